"""Word the verdict that a solo round gives by itself."""

from libhypo.protocol.events import Run
from libhypo.topic.failure import failed_tests, failure_line
from libhypo.views.labels import Labels
from libhypo.views.runs import REASONS


def _seen(run: Run, tr: Labels) -> str:
    if "check" not in run:
        return tr(REASONS["observed"])
    if "median" in run:
        return tr("median {median} of {count} runs", median=run["median"], count=run["count"])
    if run["outcome"] == "green":
        said = tr("{what} passes", what=tr("the probe"))
    else:
        tests = failed_tests(run)
        said = tr("{what} fails", what=tests[0] if len(tests) == 1 else tr("the probe"))
        said = tr.colon.join(filter(None, (said, failure_line(run))))
    rate = tr("{reds} of {count} runs red", reds=run["reds"], count=run["count"])
    return said + tr.aside(rate) if run["count"] > 1 else said


def verdict_message(run: Run, why: str, tr: Labels) -> str:
    """Return what was seen, and the author's own words."""
    return tr.semicolon.join(filter(None, (_seen(run, tr), why)))
