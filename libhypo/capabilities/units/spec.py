"""Turn what a user typed into the terms of a unit."""

import re
from collections.abc import Sequence
from typing import Literal

from libhypo.capabilities.units.events import Terms
from libhypo.capabilities.units.plan import plan_of
from libhypo.errors import UsageError
from libhypo.loop.commands import folder_in, make_check, source_paths, with_options
from libhypo.protocol.events import Check, Level, Metric
from libhypo.topic.topic import Topic

Better = Literal["lower", "higher"]
# Taking lower for better would keep a change for the worse here.
_RATE = r"(?i)/s(?:ec)?\b|per.?s|\b(?:ops|[qrtf]ps)\b|throughput|speed|accuracy|coverage|precision|recall"


def _metric(
    known: Metric | None, pattern: str, above: float | None, below: float | None, better: Better | None
) -> Metric:
    implied: Better | None = "lower" if above is not None else "higher" if below is not None else None
    if better and implied and better != implied:
        raise UsageError("usage", f"that limit makes {implied} better, and --better says {better}", "leave one out")
    if not (better or implied or known) and re.search(_RATE, pattern):
        raise UsageError("usage", "this metric looks like one that should rise", "say so: --better higher, or lower")
    red = {"lower": "above", "higher": "below"}.get(better or implied or "", known["red"] if known else "above")
    metric = Metric(pattern=pattern, red="above" if red == "above" else "below")
    if implied:
        metric["limit"] = f"{below if above is None else above:.12g}"
    elif known and "limit" in known and known["red"] == red:
        metric["limit"] = known["limit"]
    return metric


def make_terms(
    topic: Topic,
    known: Terms | None,
    title: str | None = None,
    check: str | None = None,
    risk: Level | None = None,
    after: Sequence[str] | None = None,
    guard: bool | None = None,
    metric: str | None = None,
    above: float | None = None,
    below: float | None = None,
    better: Better | None = None,
    repeat: int | None = None,
    timeout: float | None = None,
    check_path: Sequence[str] | None = None,
    subject: Sequence[str] | None = None,
) -> Terms:
    """Return `known` with the given options laid over it. An empty `metric` or `after` removes it."""
    terms = known.copy() if known else Terms(title="", check=Check(command=""), risk="medium", after=[], guard=False)
    command = terms["check"].copy()
    if check is not None or not known:
        command.update(make_check(topic, check or "", folder_in(topic)))
    old = command.pop("metric", None)
    pattern = old["pattern"] if old and metric is None else metric
    if not pattern and (better or above is not None or below is not None):
        raise UsageError("usage", "--better, --above and --below go with --metric", r"as in: --metric 'took ([\d.]+)'")
    new = _metric(old, pattern, above, below, better) if pattern else None
    terms["check"] = with_options(topic, command, None, timeout, repeat, new)
    terms["title"] = terms["title"] if title is None else title.strip()
    terms["risk"] = risk or terms["risk"]
    terms["guard"] = terms["guard"] if guard is None else guard
    if after is not None:
        names = [name for typed in after for name in typed.replace(",", " ").split()]
        terms["after"] = sorted({plan_of(topic.state).unit(name).number for name in names})
    if check_path:
        terms["check_paths"] = sorted({*terms.get("check_paths", ()), *source_paths(topic, check_path)})
    if subject:
        terms["subjects"] = sorted({*terms.get("subjects", ()), *source_paths(topic, subject)})
    return terms
