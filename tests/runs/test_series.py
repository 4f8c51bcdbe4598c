import os

import pytest

from libhypo.runs.outcome import Judge
from libhypo.runs.series import Job, Plan, run_series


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
def test_a_metric_is_one_number_or_broken(output, median):
    metric = {"pattern": ".+", "red": "above", "limit": "1"}
    series = run_series(Job(["echo", output], ".", os.environ, 60, Judge(), metric), Plan(), 1, id)
    assert series.median == median and (series.judgment.outcome == "broken") == (median is None)


def test_runs_side_by_side_count_in_their_order():
    script = "test $HYPO_RUN != 2 || sleep 0.3; test $HYPO_RUN = 1"
    series = run_series(Job(["sh", "-c", script], ".", os.environ, 60, Judge()), Plan(8), 4, id)
    assert (series.total, series.reds, series.seed) == (2, 1, series.seeds[1])
