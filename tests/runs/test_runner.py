import os

import pytest

from libhypo.runs.redact import Redactor
from libhypo.runs.runner import Runner
from libhypo.runs.strategy import Repeat, Variant


@pytest.mark.parametrize(
    ("output", "median"),
    [
        (".5", 0.5),
        ("p99=7", 7),
        ("real 1m7.5s", 67.5),
        ("1,234.5 ms", 1234.5),
        ("-2e3", -2000),
        ("1,5", None),
        ("no", None),
    ],
)
def test_a_metric_is_one_number_or_broken(runner, output, median):
    check = {"command": ["echo", output], "metric": {"pattern": ".+", "red": "above", "limit": "1"}}
    series = runner.run(Repeat(Variant(check)))
    assert series.median == median and (series.result.outcome == "broken") == (median is None)


def test_runs_side_by_side_count_in_their_order(runner):
    runner.jobs = 4
    series = runner.run(Repeat(Variant({"command": "test $HYPO_RUN != 2 || sleep 0.3; test $HYPO_RUN = 1"}), 8))
    assert (len(series.seeds), series.reds, series.shown.seed) == (2, 1, series.seeds[1])


def test_an_answer_stops_the_runs_under_way(runner, p):
    runner.jobs = 2
    script = "test $HYPO_RUN = 1 || { echo $$ > pid; exec sleep 600; }; until test -s pid; do sleep 0.01; done; false"
    assert runner.run(Repeat(Variant({"command": script}), 2)).reds == 1
    with pytest.raises(ProcessLookupError):
        os.kill(int((p.root / "pid").read_text()), 0)


def test_a_variant_sets_and_unsets(runner):
    variant = Variant(
        {"command": 'echo "$NEW ${LC_ALL-unset} $HYPO_SEED"'}, None, {"NEW": "set", "LC_ALL": None}, seed=7
    )
    assert runner.run(Repeat(variant)).shown.output.text() == "set unset 7\n"


def test_it_runs_on_other_code_and_writes_no_record(runner, store, p):
    first = store.at("HEAD")
    p.commit({"notes.txt": "later\n"})
    check = {"command": "grep -q later notes.txt"}
    outcomes = [runner.run(Repeat(Variant(check, source))).result.outcome for source in (first, None, store.at("HEAD"))]
    assert outcomes == ["red", "green", "green"] and p.dirt() == []


def test_a_failed_set_up_breaks_its_run_and_is_tried_again(pool, p):
    runner = Runner(pool, Redactor(os.environ, pool.store.root), setup=f"echo >> {p.top}/tries; test -e {p.top}/online")
    variant = Variant({"command": "true"}, pool.store.at("HEAD"))
    assert runner.run(Repeat(variant)).result.reason == "setup-command"
    p.write(p.top / "online", "")
    assert runner.run(Repeat(variant, 3)).result.outcome == "green"
    assert (p.top / "tries").read_text() == "\n\n"


def test_a_failure_reads_the_same_in_a_scratch_checkout(runner, store):
    check = {"command": 'echo "Error: bad total in $PWD/shop.py"; false'}
    here, there = (runner.run(Repeat(Variant(check, source))).result for source in (None, store.at("HEAD")))
    assert here.signature == there.signature and "./shop.py" in here.signature
