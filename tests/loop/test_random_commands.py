"""Random command sequences, through the library."""

import os
import random

import pytest

from libhypo.loop.verify import verify
from libhypo.protocol.capability import kept_changes
from libhypo.protocol.guide import next_step
from libhypo.topic.topic import open_topic
from libhypo.views.status import status_facts
from tests.project import Project, call

PROBE = "grep -q good source"
WILD = [
    *("add claim --criterion text", "add claim --unmeasurable", "set H1 --moot -m x", "set H1 --reopen -m x"),
    *("round", "round H2", "round -- true", "round hunch -- false", "round H99 -- true"),
    *("probe -- true", "probe -- false", "probe -- no-such-program"),
    *(f"decide {choice}" for choice in ("go", "fix", "defer", "continue", "autonomous", "supervised")),
    *(f"verdict {finding} -m x" for finding in ("true", "false", "inconclusive")),
    *(f"review {how} -m x{who}" for how in ("approve", "rework", "fail") for who in ("", " --as other")),
    *("cost --signal risk -m x", "fix -m x", "retract -m x", "rank H2 -m x", "close -m x", "set H2 --claim y -m x"),
]


def check_rules(topic):
    """What the protocol promises, round_ from the events alone."""
    events = topic.history.events
    for event in events.values():
        if event.kind == "review" and event.data["decision"] == "approve":
            subject, cited = events[event.data["of"]], [events[run].data for run in event.data["runs"]]
            runs = [run["outcome"] for run in cited if run["role"] != "without"]
            assert all(run["outcome"] == "red" for run in cited if run["role"] == "without")
            assert topic.state.solo or subject.actor != event.actor
            expected = {"true": {"red"}, "false": {"green"}, "inconclusive": set(), None: {"green"}}
            assert set(runs) == expected[subject.data.get("finding")] or event.data.get("partial")
    for round_ in topic.state.rounds.values():
        assert round_.strikes <= 3 and (not round_.attempts or round_.verdict.data["finding"] == "true")
    assert topic.state.ending != "solved" or topic.state.fixes


@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", 8))))
def test_random_commands(seed, tmp_path, in_process):
    rng, p = random.Random(seed), Project(tmp_path, {"source": "bad\n"})
    p.start("--once", *["--solo"] * (seed % 2), repro=PROBE)
    live, grown = open_topic(str(p.work)), {}
    for step in range(70):
        offered, before = next_step(live.state).commands, len(live.history.events)
        if live.state.phase == "repair":
            p.write(p.work / "source", f"{rng.choice(['good', 'bad', 'bad', 'bad'])} {step}\n")
        if live.state.ending:
            p.write(p.work / "source", "bad\n")
            assert call(p.work, "start total") == 0
        elif is_guided := rng.random() < 0.6:
            line = str(rng.choice([offered[0]] * 4 + offered)).removeprefix("git hypo ").replace("SIGNAL", "risk")
            line = line.replace("CLAIM", f"claim-{step}")
            if "--as" in line:
                assert call(p.work, line.replace("REVIEWER", live.actor)) == 3
            status = call(p.work, line.replace("COMMAND", rng.choice([PROBE, PROBE, "true"])))
            assert status in (0, 1), line
        else:
            status = call(p.work, rng.choice(WILD))
        live.refresh()
        new = list(live.history.events.values())[before:]
        if not live.state.ending and offered:
            assert new or not is_guided
            assert status < 2 or all(event.kind in ("run", "rank") for event in new)
        assert live.state.ending or next_step(live.state).commands
        check_rules(live)
        for file in (p.ledger, p.folder / "total-log.md", *p.folder.glob("*-verdicts/*")):
            assert file.read_text().startswith(grown.get(file, ""))
            grown[file] = file.read_text()
    assert verify(str(p.work)).problems == [] and not list(p.folder.rglob("*.md?*"))
    assert status_facts(live.state).items() <= p.status().items()


WILD_UNITS = [
    *(f"unit add t --check '{check}'" for check in (PROBE, "true", "grep -q better source", "no-such-program")),
    *("unit add g --check 'test -s source' --guard", "unit try", "unit try U2", "unit try --path source"),
    *("unit drop U1 -m x", "unit drop U3 -m x", "unit set U2 -m x", "unit set U1 --risk high -m x", "decide go"),
    *("review approve -m x --as other", "review fail -m x --as other", "review rework -m x --as other"),
    "close -m x",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", 4))))
def test_random_unit_commands(seed, tmp_path, in_process):
    rng, p = random.Random(seed), Project(tmp_path, {"source": "bad\n", "other": ""})
    p.open("--once", "--autonomous", "--rigor", ["low", "high"][seed % 2])
    p.hypo("unit", "add", "first", "--check", PROBE)
    live, written = open_topic(str(p.work)), set()
    for step in range(45):
        offered = next_step(live.state).commands
        if live.state.ending:
            assert any(change.attempt.data["files"] for change in kept_changes(live.state))
            break
        if offered[0].verb == "unit try":
            written.add(text := f"{rng.choice(['good', 'good better', 'bad'])} {step}\n")
            p.write(p.work / "source", text)
            p.write(p.work / "other", rng.choice(["", text]))
        line = str(offered[0]).removeprefix("git hypo ").replace("COMMAND", f"'grep -q \" {step + 1}$\" source'")
        before = (p.work / "source").read_text()
        assert call(p.work, line if offered[0].verb != "close" and rng.random() < 0.5 else rng.choice(WILD_UNITS)) < 4
        live.refresh()
        if (p.work / "source").read_text() != before:  # what was reverted is in a patch
            assert any(f"+{before}" in patch.read_text() for patch in p.folder.rglob("*.patch"))
    for change in kept_changes(live.state):
        runs = [run.data for run in live.state.cited(change.approval.data) if run.data["role"] == "unit"]
        assert runs and all(run["outcome"] == "green" for run in runs)
    assert written and verify(str(p.work)).problems == []
