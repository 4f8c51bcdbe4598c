"""A ledger is untrusted: whatever it holds, the reader gives a state or a clear error."""

import copy
import json
import os
import random
import shutil
from hashlib import sha256

import pytest

from libhypo.errors import Damaged, HypoError, TooNew
from libhypo.ledger.history import History
from libhypo.loop.verify import verify
from libhypo.views.pages import pages
from libhypo.views.plain import plain
from libhypo.views.status import status_facts, status_page
from tests.project import ONCE, ROOT, call

SAMPLE = next((ROOT / "tests/formats/v1").rglob("loop-ledger.jsonl"))
ODD = [
    None,
    True,
    0,
    1,
    -1,
    2,
    10**30,
    1.5,
    "",
    "x",
    "../../x",
    "\0",
    "\ud800",
    "(",
    "9" * 20,
    [],
    {},
    [[]],
    [1],
    ["x"],
]


def rehashed(events):
    """The lines of these events, with the ids that gitformat-hypo(5) prescribes."""
    text, ids = "", {}
    for event in events:
        line = json.dumps({key: value for key, value in event.items() if key != "id"}, sort_keys=True)
        for old, new in ids.items():
            line = line.replace(old, new)
        body = json.loads(line)
        canonical = json.dumps(body, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        ids[event["id"]] = sha256(canonical.encode(errors="backslashreplace")).hexdigest()[:20]
        text += json.dumps({"id": ids[event["id"]], **body}) + "\n"
    return text.encode()


def mutated(rng, events):
    events = copy.deepcopy(events)
    event = rng.choice(events)
    if rng.random() < 0.3:  # a step in the wrong place
        other = rng.choice(events)
        event["kind"], event["data"] = other["kind"], other["data"]
        return events
    holder, key = event, rng.choice(["data"] * 9 + ["v", "parents", "time", "kind", "actor"])
    while isinstance(holder[key], (dict, list)) and holder[key] and rng.random() < 0.95:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if rng.random() < 0.3:
        del holder[key]
    else:
        holder[key] = rng.choice([*ODD, *(other["id"] for other in rng.sample(events, 8))])
    return events


def read_all(content):
    state = History("ledger", content).state()
    return list(pages(state, state.rounds)), status_facts(state), plain(status_page(state))


@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", 3))))
def test_fuzz(seed, tmp_path, in_process):
    rng, content = random.Random(seed), SAMPLE.read_bytes()
    events = [json.loads(line) for line in content.splitlines()]
    folder = shutil.copytree(SAMPLE.parent, tmp_path / "docs/hypo-driven-ps" / SAMPLE.parent.name)
    for trial in range(150):
        place = rng.randrange(len(content))
        torn = content[:place] + rng.randbytes(rng.randrange(3)) + content[place + rng.choice([1, 99, 10**9]) :]
        odd = rehashed(mutated(rng, events)) if trial % 5 else torn
        try:
            read_all(odd)
        except HypoError as error:
            assert error.message.startswith("ledger") and error.hint
        if trial % 3 == 0:
            (folder / SAMPLE.name).write_bytes(odd)
            assert all(problem.reason for problem in verify(str(tmp_path)).problems)


COMMANDS = {
    "loop": ["show R2", "log --tsv", "start loop --in-place", "round H4", "retract -m x"],
    "why": ["trace", "trace report --draft", "trace export", "brief --lane code-path", "report --review", "start why"],
    "plan": ["unit list", "start plan --in-place", "unit drop U1 -m x"],
}


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", 1))))
def test_fuzz_through_the_commands(p, name, seed, in_process):
    rng, sample = random.Random(seed), next(SAMPLE.parents[1].glob(f"*/{name}-ledger.jsonl"))
    events = [json.loads(line) for line in sample.read_bytes().splitlines()]
    folder = shutil.copytree(sample.parent, p.root / "docs/hypo-driven-ps" / sample.parent.name)
    statuses = set()
    for _ in range(40):
        (folder / sample.name).write_bytes(rehashed(mutated(rng, events)))
        if (status := call(p.root, "status")) == 0:
            lines = ["board", "verify", "report", "report --postmortem", "brief reviewer", "brief orchestrator"]
            assert {call(p.root, line) for line in (*lines, *COMMANDS[name])} <= {0, 1, 2, 3, 4}
        statuses.add(status)
    assert statuses == {0, 4}


def test_ids_and_order_follow_from_values_alone():
    content = SAMPLE.read_bytes()
    lines = rehashed(map(json.loads, content.splitlines())).splitlines()
    random.Random(0).shuffle(lines)
    assert read_all(b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines)) == read_all(content)


@pytest.mark.parametrize(
    ("change", "error"),
    [({"v": 2}, TooNew), ({"kind": "later"}, TooNew), ({"v": 1.0}, Damaged), ({"parents": ["0" * 20]}, Damaged)],
)
def test_newer_is_not_damaged(change, error):
    events = [json.loads(line) for line in SAMPLE.read_bytes().splitlines()]
    with pytest.raises(error):
        History("ledger", rehashed([*events[:-1], events[-1] | change]))


def test_a_rehashed_ledger_that_breaks_a_rule_fails_verify(p):
    p.start("--autonomous", ONCE).confirm()
    p.ledger.write_bytes(rehashed(event | {"actor": "author"} for event in p.events()))
    assert "reviewer-is-author" in p.hypo("verify", cwd=p.work, code=1).stdout


@pytest.mark.parametrize("path", ["../../../../../../outside", "/outside", "x/../../../../.git"])
def test_a_ledger_path_cannot_lead_out(p, path):
    events = p.start(ONCE).events()
    events[1]["data"]["output"]["path"] = path
    p.ledger.write_bytes(rehashed(events))
    assert p.error("show", events[1]["id"][:8], code=4) == "damaged-ledger"


@pytest.mark.parametrize("name", ["total-board.md", "total-proofs", "total-verdicts"])
def test_a_symlink_cannot_lead_out(p, name):
    p.open("--solo").hypo("add", "a claim", "--probe", "echo output")
    kept = p.write(p.top / "outside/kept", "kept")
    (p.folder / name).unlink(missing_ok=True)
    (p.folder / name).symlink_to(kept if "." in name else kept.parent)
    assert "symlink" in p.hypo("round", code=4).stderr
    assert list(kept.parent.iterdir()) == [kept] and kept.read_text() == "kept"


def test_reading_runs_nothing_and_a_rerun_shows_its_command_first(p):
    marker = p.top / "ran"
    p.start("--solo", ONCE, repro=f"touch {marker}; false")
    p.hypo("set", "H1", "--probe", f"touch {marker}", "-m", "scripted")
    marker.unlink()
    for words in ("status", "board", "log", "list", "show H1", "verify", "render"):
        p.hypo(*words.split(), cwd=p.work)
    assert not marker.exists()
    assert f"probe: touch {marker}\nProbe " in p.hypo("round").stdout
