"""Random command sequences, through the library."""

import os
import random

import pytest

from libhypo.loop.verify import verify
from libhypo.protocol.guide import next_step
from libhypo.topic.topic import open_topic
from libhypo.views.status import status_facts
from tests.project import Project, call

PROBE = "grep -q good source"
WILD = [
    *("add claim --criterion text", "add claim --unmeasurable", "set H1 --moot -m x", "set H1 --reopen -m x"),
    *("round", "round H2", "round -- true", "probe -- true", "probe -- false", "probe -- no-such-program"),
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
            subject, runs = events[event.data["of"]], [events[run].data["outcome"] for run in event.data["runs"]]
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
