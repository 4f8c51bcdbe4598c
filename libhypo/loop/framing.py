"""Revise what a topic is about, and the commands that it runs."""

from collections.abc import Sequence
from typing import cast

from libhypo.errors import HypoError, Negative, Refused, UsageError, first_few
from libhypo.evidence.bench import Measurement
from libhypo.evidence.broken import broken
from libhypo.evidence.record import Recorder, draft_run
from libhypo.loop.baseline import measure_baseline, on_old_code, require_red
from libhypo.loop.commands import added_to, recorded_framing, require_sound
from libhypo.loop.furnishing import furnish, require_no_shared_build
from libhypo.protocol import evidence, repeats
from libhypo.protocol.capability import active
from libhypo.protocol.events import Frame, Framing
from libhypo.protocol.repeats import BASELINE_SETTINGS
from libhypo.topic.capability import StepHooks
from libhypo.topic.draft import Draft
from libhypo.topic.topic import Topic
from libhypo.topic.writing import allow, writing


def framing_change(topic: Topic, framing: Framing) -> Framing:
    """Return what of `framing` is new, in the form in which it is recorded."""
    require_sound(framing)
    present = topic.state.framing
    added = [path for path in framing.get("link", ()) if path not in present.get("link", ())]
    require_no_shared_build(topic.worktrees[0].root, framing | {"link": added})
    change = {
        key: value
        for key, value in recorded_framing(topic, framing).items()
        if (value or None) != (present.get(key) or None)
    }
    if "repeat" in change and present.get("once") and "once" not in framing:
        change["once"] = False
    if topic.state.phase == "repair-review" and not change.keys().isdisjoint(
        ("repro", "suite", "expect", "once", "repeat", "setup")
    ):
        raise Refused(
            "fix-under-review",
            "the commands that judge a fix are frozen while it is under review",
            "send the fix back first: git hypo review rework -m WHY",
        )
    return cast(Framing, change)


def require_failure_shown(topic: Topic, change: Framing) -> Measurement | None:
    """After a diagnosis, refuse a change under which the old code does not fail. Return the new baseline."""
    state, framing = topic.state, topic.state.framing | change
    is_diagnosed = any(one.diagnosis and "base" in one.diagnosis.data for one in state.rounds.values())
    has_failed, check = repeats.has_failed(state), evidence.reproduction_in(framing)
    if not is_diagnosed or change.keys().isdisjoint(BASELINE_SETTINGS if has_failed else ("repro",)):
        return None
    hint = "the topic keeps its commands; to go on with a new diagnosis, start another topic"
    if check is None:
        if has_failed:
            raise Refused("needs-reproduction", "after a diagnosis, a reproduction that has failed stays", hint)
        return None
    known = state.baseline.data if state.baseline and repeats.is_flaky(state) else None
    is_same = change.keys().isdisjoint(("repro", "expect", "env", "setup"))
    if known and is_same and (framing.get("once") or framing.get("repeat", known["count"]) < known["count"]):
        rate = f"{known['reds']} of {known['count']} runs"
        raise Refused("fewer-runs", f"the failure comes and goes ({rate}), so fewer runs would prove nothing", hint)
    with Recorder(topic, framing=framing) as recorder:
        found = on_old_code(recorder, check, change.keys().isdisjoint(("setup", "copy", "link")))
        if found.outcome == "red":
            return found
        run = recorder.note(found.having(round=state.filing_round), "old")
    if found.outcome == "broken":
        error = broken(topic, run._replace(data=run.data | {"role": "baseline"}))
        raise Negative(error.code, f"nothing is changed: on the old code, {error.message}", error.hint)
    raise Negative(
        "never-fails",
        f"nothing is changed: with this, the old code did not fail in {found.run['count']} runs",
        "after a diagnosis, new commands have to show the failure again: git hypo set --repro COMMAND -m WHY",
    )


def draft_framing(draft: Draft, change: Framing, reason: str, baseline: Measurement | None) -> None:
    if change:
        draft.add("frame", Frame(framing=change, reason=reason))
    if baseline:
        draft_run(draft, baseline)


def follow_framing(topic: Topic, change: Framing, before: Framing) -> None:
    """Make the worktree and the baseline fit a change that is recorded. `before` is the framing without it."""
    if change.keys() & {"link", "copy", "setup"}:
        furnish(topic, set(before.get("link", ())).difference(topic.state.framing.get("link", ())))
    known = topic.state.baseline
    if change and (known is None or (known.data["outcome"] == "broken" and change.keys() & {"link", "timeout"})):
        require_red(topic, measure_baseline(topic))
    if flaw := tell_capabilities(topic, change):
        raise flaw


def tell_capabilities(topic: Topic, change: Framing) -> HypoError | None:
    """Let the capabilities follow a framing. Return the first flaw that they find in it."""
    flaws = [hooks.on_framing(topic, change) for hooks in active(StepHooks, topic.state)]
    return next(filter(None, flaws), None)


def _without(present: Framing, framing: Framing, unlinked: Sequence[str]) -> Framing:
    """Return the framing with these paths neither linked nor copied."""
    whole, found = present | framing, framing.copy()
    if unknown := set(unlinked).difference(whole.get("link", ()), whole.get("copy", ())):
        links = first_few(whole.get("link", ()), 20) or "none"
        raise UsageError("no-link", f"{min(unknown)} is not linked", f"name one of the links, which are: {links}")
    for key in ("link", "copy"):
        if key in whole and unlinked:
            found[key] = [path for path in whole[key] if path not in unlinked]
    return found


def reframe(topic: Topic, framing: Framing, reason: str, unlinked: Sequence[str] = ()) -> bool:
    """Revise the framing, and return whether it changed."""
    topic.refresh()
    present = topic.state.framing
    if change := framing_change(topic, _without(present, added_to(present, framing), unlinked)):
        allow(topic, "any")
        baseline = require_failure_shown(topic, change)
        with writing(topic) as draft:
            draft_framing(draft, change, reason, baseline)
    follow_framing(topic, change, present)
    return bool(change)
