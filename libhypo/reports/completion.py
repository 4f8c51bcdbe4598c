"""The completion report. It states what the ledger holds, and says so where that is nothing."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from libhypo.capabilities.agents.acceptance import awaited
from libhypo.capabilities.agents.planned import statuses
from libhypo.capabilities.agents.turns import turn
from libhypo.protocol import evidence
from libhypo.protocol.events import Event
from libhypo.protocol.ids import short
from libhypo.protocol.state import Hypothesis, State
from libhypo.reports.mermaid import picture
from libhypo.reports.status import Standing, closing, fixes, kept, relapse, standing, suite_run
from libhypo.topic.topic import Topic
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Link,
    Listing,
    Para,
    Span,
    Strong,
    Text,
    one_line,
    separated,
)
from libhypo.views.labels import Labels, labels_of
from libhypo.views.runs import command_text, comparison_blocks, files_summary, files_table, run_line

_SHOWN = 30  # of a list
_WIDTH = 1000  # of a user's text; a forge takes only so much, and the archive has it whole


def status_of(topic: Topic) -> Standing:
    if topic.history.is_diverged:
        return Standing("INCOMPLETE", "Two branches continued it, and their ledgers are not joined yet.")
    return standing(topic.state, turn(topic).role == "user" or awaited(topic) is not None)


def reason(found: Standing, say: Labels) -> str:
    return say(found.reason, ids=quoted(", ".join(found.ids)))


def quoted(text: str) -> str:
    return one_line(text, _WIDTH)


def run_item(event: Event, say: Labels) -> list[str | Span]:
    check = event.data.get("check")
    return separated([run_line(event, say, False), Code(quoted(command_text(check["command"]))) if check else ""])


def probe_item(rerun: Event, say: Labels) -> list[str | Span]:
    """A probe as the review ran it. That it was a second run is of no use to a report's reader."""
    return run_item(rerun._replace(data=rerun.data | {"role": "probe"}), say)


def causes(state: State, say: Labels) -> Iterator[Text]:
    """What a review has confirmed."""
    for h in state.hypotheses.values():
        if h.status in ("confirmed", "fixed", "deferred", "fix-failed"):
            yield [h.id, " (", say.toned(h.status), ")", say.colon, quoted(h.claim)]


def opening(topic: Topic, say: Labels) -> Iterator[Block]:
    state, found = topic.state, status_of(topic)
    framing = state.framing
    yield Para(*say.field("Status", Strong(found.status), " · ", reason(found, say)))
    ending = closing(state)
    fields = (
        ("Symptom", framing.get("symptom")),
        ("Success criterion", framing.get("success")),
        ("Non-goals", "; ".join(framing.get("non_goals", ()))),
        ("Closed", ending and ending.data["message"]),
    )
    yield Items(say.field(label, quoted(text)) for label, text in fields if text)


def _prediction(state: State, say: Labels) -> Iterator[Block]:
    """A prediction is worth something only as it was first made."""
    framings = (event.data["framing"] for event in state.events.values() if event.kind in ("start", "frame"))
    if not (made := list(dict.fromkeys(filter(None, (framing.get("predict") for framing in framings))))):
        return
    first = "Predicted" if state.start.data["framing"].get("predict") else "Predicted after the start"
    refuted = ", ".join(h.id for h in state.hypotheses.values() if h.status == "ruled-out")
    units: list[Text] = [f"{name} {say(status)}" for name, status in statuses(state).items()]
    happened = [*causes(state, say), *units] or [say("no cause is confirmed")]
    yield Heading(2, say("Prediction"))
    yield Items(
        [
            *(say.field("Revised to" if place else first, quoted(text)) for place, text in enumerate(made)),
            say.field("What happened", separated([*happened, f"{say('ruled-out')} {refuted}" * bool(refuted)], "; ")),
        ]
    )


def _works(state: State, say: Labels) -> Iterator[Block]:
    if state.baseline:
        yield Items([run_item(state.baseline, say)])
    for told, attempt, approval in fixes(state):
        files, is_partial = attempt.data["files"], approval.data.get("partial")
        reviewer = say("{name}, self-reviewed", name=approval.actor) if state.solo else approval.actor
        before = state.cited(told.diagnosis.data) if told.diagnosis else []
        yield Heading(3, [told.name, say.colon, one_line(told.claim, 200)])
        yield Items(
            [
                *([say.field("Root cause", quoted(told.verdict.data["message"]))] if told.verdict else ()),
                say.field("partly fixed" if is_partial else "Fix", quoted(attempt.data["message"])),
                say.field("Approved by", reviewer, " · ", quoted(approval.data["message"])),
                *(say.field("Before the fix", probe_item(run, say)) for run in before),
                *(run_item(run, say) for run in state.cited(approval.data) if "suite" not in run.data),
            ]
        )
        yield files_table(files[:_SHOWN], say)
        if len(files) > _SHOWN:
            yield Para(say("{n} more", n=len(files) - _SHOWN), f" ({files_summary(files, say)})")
    if "units" in state.extra:
        from libhypo.capabilities.units.views import report_blocks

        yield from (Heading(3, block.text) if isinstance(block, Heading) else block for block in report_blocks(state))
    ending, again = closing(state), relapse(state)
    if ending and ending.data["runs"]:
        yield Items(say.field("At closing", run_item(run, say)) for run in state.cited(ending.data))
    elif again:
        yield Items([say.field("After the fix", run_item(again, say))])
    elif not state.fixes and "units" not in state.extra:
        yield Para(say("Not shown: no fix is approved."))


def _no_regression(state: State, say: Labels) -> Iterator[Block]:
    changes = kept(state)
    for name, _, approval in changes:
        if run := suite_run(state, approval):
            yield Para(name, " · ", *run_item(run, say))
            yield from comparison_blocks(run.data["suite"], say)
    if unchecked := [name for name, _, approval in changes if not suite_run(state, approval)]:
        yield Para(", ".join(unchecked), " · ", say("Not checked: no suite was set."))
    if not changes:
        yield Para(say("Not checked: no fix is approved."))


def _weak_evidence(state: State, say: Labels) -> Iterator[Text]:
    if state.solo:
        yield say("It is self-reviewed: nobody else checked the work.")
    if state.framing.get("once"):
        yield say("declared deterministic with --once, so not repeated")
    baseline = state.baseline.data if state.baseline and state.baseline.data["outcome"] == "red" else None
    if baseline and baseline["reds"] < baseline["count"]:
        yield say("The failure comes and goes, so clean runs make it unlikely, not impossible.")
    elif not baseline and not state.framing.get("done"):
        yield say("No reproduction was seen to fail before the work.")
    doubted: dict[str, list[str]] = {}
    for name, attempt, approval in kept(state):
        runs, suite = state.cited(approval.data), suite_run(state, approval)
        result = suite and suite.data["suite"]["result"]
        has_test = attempt.kind != "attempt" or any(run.data["role"] == "test" for run in runs)
        doubts = {
            "partial: one cause of several": approval.data.get("partial"),
            "rests on an observation": len(evidence.scripted(runs)) < len(runs),
            "no regression test was recorded with the fix": not has_test,
            "nobody reviewed it": attempt is approval and not state.solo,
            "no suite was run": not suite,
            "the suite could not be compared": result == "unknown",
            "no new failure, but tests were lost": result == "tests-lost",
        }
        for doubt in filter(doubts.get, doubts):
            doubted.setdefault(doubt, []).append(name)
        for label, key in (("Tests declared to be at fault", "source"), ("Changed, but left out", "left_out")):
            if paths := attempt.data.get(key):
                yield [name, say.colon, *say.field(label, separated(map(Code, paths[:10]), ", "))]
    yield from ([", ".join(names), say.colon, say(doubt)] for doubt, names in doubted.items())
    for told in (told for told in state.fixes if told.accepted):
        yield [told.name, say.colon, *say.field("Costly fix", ", ".join(map(say, sorted(told.accepted))))]


def _guarded(state: State) -> Iterator[Text]:
    """The reviewers' open findings, and the changes to acceptance tests that the user let through."""
    if "guard" in state.extra:
        from libhypo.capabilities.guard import views

        say = labels_of(state)
        yield from views.open_findings(state, say)
        yield from (views.acceptance_line(event, say) for event in state.extra["guard"] if event.kind == "guard.accept")


def _put_off(h: Hypothesis, say: Labels) -> Text:
    """Where the edits of a deferred fix are kept."""
    decisions = h.rounds[-1].events("decide") if h.status == "deferred" and h.rounds else []
    archives = [archive for event in decisions for archive in event.data.get("rollback", {}).get("archives", ())]
    return say.field("Rolled back", Link(say("patch"), archives[0]["path"])) if archives else ""


def _loose_ends(state: State, say: Labels) -> Iterator[Text]:
    from libhypo.views.briefing import learning

    ending = closing(state)
    if ending and state.ending == "mitigated":
        yield say.field("Monitoring", quoted(ending.data["monitoring"]) or say("none"))
    for h in state.ranked():
        if h.status in ("confirmed", "deferred", "fix-failed", "inconclusive"):
            learnt = one_line(learning(h), 400)
            yield separated([h.id, say.toned(h.status), one_line(h.claim, 200), learnt, _put_off(h, say)])
    pending = state.queue()
    yield from (say.field("Not tested", separated([h.id, one_line(h.claim, 200)])) for h in pending[:_SHOWN])
    if len(pending) > _SHOWN:
        yield say.field("Not tested", say("{n} more", n=len(pending) - _SHOWN))
    if any(
        event.kind == "frame" and event.data["framing"].keys() & {"success", "repro", "suite", "done", "expect"}
        for event in state.events.values()
    ):
        yield say("The success criterion or its commands were revised after the start.")


def risks(state: State, say: Labels) -> list[Text]:
    return [*_guarded(state), *_weak_evidence(state, say), *_loose_ends(state, say)]


def commits_of(topic: Topic, events: Sequence[Event]) -> dict[str, str]:
    """The commit that names each event, where this history still has it."""
    greps = [f"--grep=Hypo-Event: {event.id}" for event in events]
    shape = "--format=%h %(trailers:key=Hypo-Event,valueonly,separator=%x20)"
    span = f"{topic.state.start.data['head']}..HEAD"
    found = topic.checkout.exact.ask("rev-list", "--no-commit-header", shape, *greps, span, "--") if events else ""
    rows = (line.split() for line in (found or "").split("\n"))
    return {row[1]: row[0] for row in rows if len(row) == 2}


def _undo(topic: Topic, say: Labels) -> Iterator[Block]:
    changes = [change for change in kept(topic.state) if "patch" in change.attempt.data]
    if not changes:
        yield Para(say("Nothing to undo: no change to the source was approved."))
        return
    commits = commits_of(topic, [change.approval for change in changes])
    patches = (topic.path(change.attempt.data["patch"]["path"]) for change in reversed(changes))
    yield Para(
        say("From the repository's root. It works after a squash too, and unlike git revert it keeps the record.")
    )
    yield Listing("\n".join(f"git apply -R {shlex.quote(patch)}" for patch in patches), "sh")
    yield Items(
        [name, say.colon, say("commit"), " ", Code(commits[approval.id])]
        for name, _, approval in changes
        if approval.id in commits
    )


def _trace(state: State) -> list[Block]:
    if "trace" not in state.extra:
        return []
    from libhypo.capabilities.trace.brief import summary

    return summary(state)


def _hypotheses(state: State, say: Labels) -> Iterator[Block]:
    """The picture, and what ruled each one out."""
    yield picture(state, say)
    items: list[Text] = []
    for h in state.hypotheses.values():
        if h.status == "ruled-out" and h.rounds and (approval := h.rounds[-1].diagnosis):
            runs = [probe_item(run, say) for run in state.cited(approval.data)[:1]]
            items.append(separated([h.id, say.toned(h.status), one_line(approval.data["message"], 400), *runs]))
    if items:
        yield Items(items[:_SHOWN] + [say("{n} more", n=len(items) - _SHOWN)] * (len(items) > _SHOWN))


def section(title: str, blocks: Iterable[Block], say: Labels) -> list[Block]:
    return [Heading(2, say(title)), *blocks]


def completion_report(topic: Topic) -> list[Block]:
    state = topic.state
    say = labels_of(state)
    return [
        Heading(1, f"{say('Report')} · {state.name}"),
        *opening(topic, say),
        *_prediction(state, say),
        *_trace(state),
        *section("Works", _works(state, say), say),
        *section("No regression", _no_regression(state, say), say),
        *section("Risk", [Items(risks(state, say) or [say("None is recorded.")])], say),
        *section("Undo", _undo(topic, say), say),
        *(section("Hypotheses", _hypotheses(state, say), say) if state.hypotheses else ()),
        Para(*say.field("The record", Code(topic.folder), " · ", say("up to event"), " ", Code(short(state.last.id)))),
    ]
