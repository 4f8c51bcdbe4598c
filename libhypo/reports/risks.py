"""What a report owes its reader besides the proof: weak evidence, and loose ends."""

from collections.abc import Iterator

from libhypo.protocol import evidence
from libhypo.protocol.capability import active, causes, kept_changes
from libhypo.protocol.state import Hypothesis, State
from libhypo.reports.proof import findings, revisions
from libhypo.views.briefing import learning
from libhypo.views.capability import Views
from libhypo.views.checks import suite_run
from libhypo.views.document import Link, Text, code_list, one_line, separated
from libhypo.views.findings import capped, quoted, weighings
from libhypo.views.labels import Labels


def _weak_evidence(state: State, tr: Labels) -> Iterator[Text]:
    if state.solo:
        yield tr("It is self-reviewed: nobody else checked the work.")
    if state.framing.get("once"):
        yield tr("declared deterministic with --once, so not repeated")
    baseline = state.baseline.data if state.baseline and state.baseline.data["outcome"] == "red" else None
    if baseline and baseline["reds"] < baseline["count"]:
        yield tr("The failure comes and goes, so clean runs make it unlikely, not impossible.")
    elif not baseline and not state.framing.get("done") and state.ending != "explained":
        yield tr("No reproduction was seen to fail before the work.")
    caveats_of: dict[str, list[str]] = {}
    for name, attempt, approval in kept_changes(state):
        runs, suite = state.cited(approval.data), suite_run(state, approval)
        result = suite and suite.data["suite"]["result"]
        has_test = attempt.kind != "attempt" or any(run.data["role"] == "test" for run in runs)
        caveats = {
            "partial: one cause of several": approval.data.get("partial"),
            "rests on an observation": len(evidence.scripted(runs)) < len(runs),
            "no regression test was recorded with the fix": not has_test,
            "nobody reviewed it": attempt is approval and not state.solo,
            "no suite was run": not suite,
            "the suite could not be compared": result == "unknown",
            "no new failure, but tests were lost": result == "tests-lost",
        }
        for caveat in filter(caveats.get, caveats):
            caveats_of.setdefault(caveat, []).append(name)
        for label, key in (("Tests declared to be at fault", "source"), ("Changed, but left out", "left_out")):
            if paths := attempt.data.get(key):
                yield [name, tr.colon, *tr.field(label, code_list(paths[:10]))]
    yield from ([", ".join(names), tr.colon, tr(caveat)] for caveat, names in caveats_of.items())
    for round_ in (round_ for round_ in state.fixes if round_.accepted):
        yield [round_.name, tr.colon, *tr.field("Costly fix", tr.comma.join(map(tr, sorted(round_.accepted))))]


def _deferred_patch(h: Hypothesis, tr: Labels) -> Text:
    """Return a link to the edits of a deferred fix, if any were archived."""
    patch = h.rounds[-1].deferred_patch if h.status == "deferred" and h.rounds else ""
    return tr.field("Rolled back", Link(tr("patch"), patch)) if patch else ""


def _loose_ends(state: State, tr: Labels) -> Iterator[Text]:
    ending, weighed, explanations = state.closing, weighings(state, tr), causes(state)
    if ending and state.ending == "mitigated":
        yield tr.field("Monitoring", quoted(ending.data["monitoring"]) or tr("none"))
    for h in state.ranked():
        if h.status in ("confirmed", "deferred", "fix-failed", "inconclusive") and h.number not in weighed:
            learnt = one_line(learning(h, tr), 400)
            yield separated([h.id, tr.toned(h.status), one_line(h.claim, 200), learnt, _deferred_patch(h, tr)])
    rivals: list[Text] = []
    for number, found in weighed.items():
        if (h := state.hypotheses[number]) in explanations:
            yield tr("No round has put {id} to the test.", id=h.id)
        elif not (found.is_refuted or found.is_the_cause):
            rivals.append(separated([h.id, one_line(h.claim, 200), found.strength, *found.evidence[:1]]))
    yield from (tr.field("Not ruled out", text) for text in capped(rivals, tr))
    untested = [separated([h.id, one_line(h.claim, 200)]) for h in state.queue() if h.number not in weighed]
    yield from (tr.field("Not tested", text) for text in capped(untested, tr))
    yield from revisions(state, tr)


def risks(state: State, tr: Labels) -> list[Text]:
    theirs = [risk for views in active(Views, state) for risk in views.risks(state)]
    return [*theirs, *findings(state, tr), *_weak_evidence(state, tr), *_loose_ends(state, tr)]
