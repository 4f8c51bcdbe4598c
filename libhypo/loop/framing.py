"""Revise what a topic is about, and the commands that it runs."""

from collections.abc import Sequence
from typing import cast

from libhypo.errors import HypoError, Refused, UsageError, first_few
from libhypo.loop.baseline import measure_baseline, require_red
from libhypo.loop.commands import recorded_framing, require_sound
from libhypo.loop.furnishing import furnish, require_no_shared_build
from libhypo.protocol.capability import active
from libhypo.protocol.events import Frame, Framing
from libhypo.topic.capability import StepHooks
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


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


def added_to(present: Framing, more: Framing) -> Framing:
    """Return `more`, with what `present` has of the settings that add up: `env`, `link` and `copy`."""
    whole = more.copy()
    if "env" in more:
        whole["env"] = present.get("env", {}) | more["env"]
    for key in ("link", "copy"):
        if key in more:
            whole[key] = list(dict.fromkeys([*present.get(key, ()), *more[key]]))
    return whole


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
    with writing(topic) as draft:
        present = topic.state.framing
        if change := framing_change(topic, _without(present, added_to(present, framing), unlinked)):
            draft.add("frame", Frame(framing=change, reason=reason))
    follow_framing(topic, change, present)
    return bool(change)
