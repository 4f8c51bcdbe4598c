"""Revise what a topic is about, and the commands that it runs."""

import os
from typing import cast

from libhypo.errors import HypoError, Refused
from libhypo.evidence.links import share_links
from libhypo.git.worktrees import exclude
from libhypo.loop.baseline import measure_baseline, require_red
from libhypo.loop.commands import recorded_framing, require_sound
from libhypo.protocol.capability import active
from libhypo.protocol.events import Frame, Framing
from libhypo.topic.capability import StepHooks
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


def link_all(topic: Topic) -> None:
    main = topic.worktrees[0].root
    share_links(topic)
    for path in topic.state.framing.get("link", ()):
        if not os.path.lexists(topic.checkout.path(path)):
            topic.listener.notice(f"there is no {path} in the main checkout to link")
        elif (
            main != topic.root
            and os.access(topic.checkout.common_dir, os.W_OK)
            and (topic.checkout.exact.ask("check-ignore", "--", "./" + path) is None)
        ):
            exclude(topic.checkout, path)  # a rule such as ".venv/" does not match a symlink


def framing_change(topic: Topic, framing: Framing) -> Framing:
    """Return what of `framing` is new, in the form in which it is recorded."""
    require_sound(framing)
    present = topic.state.framing
    change = {
        key: value
        for key, value in recorded_framing(topic, framing).items()
        if (value or None) != (present.get(key) or None)
    }
    if "repeat" in change and present.get("once") and "once" not in framing:
        change["once"] = False
    if topic.state.phase == "repair-review" and not change.keys().isdisjoint(
        ("repro", "suite", "expect", "once", "repeat")
    ):
        raise Refused(
            "fix-under-review",
            "the commands that judge a fix are frozen while it is under review",
            "send the fix back first: git hypo review rework -m WHY",
        )
    return cast(Framing, change)


def follow_framing(topic: Topic, change: Framing) -> None:
    """Make the links and the baseline fit a change that is recorded."""
    if "link" in change:
        link_all(topic)
    known = topic.state.baseline
    if change and (known is None or (known.data["outcome"] == "broken" and change.keys() & {"link", "timeout"})):
        require_red(topic, measure_baseline(topic))
    if flaw := tell_capabilities(topic, change):
        raise flaw


def tell_capabilities(topic: Topic, change: Framing) -> HypoError | None:
    """Let the capabilities follow a framing. Return the first flaw that they find in it."""
    flaws = [hooks.on_framing(topic, change) for hooks in active(StepHooks, topic.state)]
    return next(filter(None, flaws), None)


def reframe(topic: Topic, framing: Framing, reason: str) -> bool:
    """Revise the framing, and return whether it changed. `env` and `link` add to what is there."""
    framing = framing.copy()
    with writing(topic) as draft:
        present = topic.state.framing
        if "env" in framing:
            framing["env"] = present.get("env", {}) | framing["env"]
        if "link" in framing:
            framing["link"] = list(dict.fromkeys([*present.get("link", ()), *framing["link"]]))
        if change := framing_change(topic, framing):
            draft.add("frame", Frame(framing=change, reason=reason))
    follow_framing(topic, change)
    return bool(change)
