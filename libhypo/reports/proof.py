"""What a report says of its own proof: the content that it covers, what the trials left open, and what was revised."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from libhypo.protocol.capability import kept_changes
from libhypo.protocol.events import Remark
from libhypo.protocol.ids import short
from libhypo.protocol.state import State
from libhypo.source.model import Source
from libhypo.topic.topic import Topic
from libhypo.views.document import Code, Text, code_list, one_line, separated
from libhypo.views.labels import Labels
from libhypo.views.remarks import remark_line, remarks_of, revised
from libhypo.views.runs import command_text

_JUDGING = ("success", "repro", "expect", "suite", "done", "env", "setup", "copy", "link", "repeat", "once", "cwd")


class Vouched(NamedTuple):
    tree: str  # without the records
    commit: str
    moved: list[str]  # the paths that the topic's branch has changed since


def vouched_for(topic: Topic) -> Vouched | None:
    """Return what was tried at closing."""
    closing = topic.state.closing
    if not closing or "trial" not in closing.data:
        return None
    tree, commit, branch = closing.data["trial"]["tree"], closing.data["head"], topic.state.branch
    if topic.location.is_homeless:
        return Vouched(tree, commit, [])
    store = topic.sources
    tip = topic.checkout.exact.ask("rev-parse", "-q", "--verify", f"refs/heads/{branch}" if branch else "HEAD")
    tried = store.of_tree(tree) or (Source(commit) if store.has(Source(commit)) else None)
    if tip and tried:
        return Vouched(tree, commit, [change.path for change in store.diff(tried, Source(tip))])
    return Vouched(tree, commit, ["."] if tip and store.tree(Source(tip)) != tree else [])


def findings(state: State, tr: Labels) -> Iterator[Text]:
    """Yield what the trials left open, and the reds that the user withdrew. Only a closing's doubts outlast it."""
    closing = state.closing if state.closing and "trial" in state.closing.data else None
    said: list[Remark] = []
    for name, attempt, approval in kept_changes(state):
        doubts = approval.data.get("trial", {}).get("doubts", [])
        risks = (risk for one in (attempt, approval) for risk in one.data.get("trial", {}).get("risks", ()))
        own: list[Remark] = []
        for remark in (*(() if closing else doubts), *risks):
            own += [] if remark in own else [remark]
        yield from ([name, tr.colon, *remark_line(remark, tr)] for remark in own)
        said += own
    if closing:
        yield from (tr.field("At closing", remark_line(one, tr)) for one in remarks_of(closing) if one not in said)
        if paths := closing.data.get("source"):
            yield [tr("At closing"), tr.colon, *tr.field("Tests declared to be at fault", code_list(paths[:10]))]
    for event in state.events.values():
        if event.kind == "waive":
            run = state.cited(event.data)[-1]
            command = Code(command_text(run.data["check"]["command"])) if "check" in run.data else ""
            parts: list[Text] = [Code(short(run.id)), command, one_line(event.data["reason"], 1000), event.actor]
            yield tr.field("A red run was withdrawn", separated(parts))


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return shlex.join(f"{name}={text}" for name, text in value.items())
    return shlex.join(value) if isinstance(value, list) else str(value or "")


def revisions(state: State, tr: Labels) -> Iterator[Text]:
    """Yield each revision of what judges the work, with its old value, its new one and its reason.

    How a checkout is furnished counts only once there is a diagnosis.
    """
    framing: dict[str, object] = dict(state.start.data["framing"])
    is_diagnosed = False
    for event in state.events.values():
        is_diagnosed |= "base" in event.data
        for key in _JUDGING[: None if is_diagnosed else 5] if event.kind == "frame" else ():
            if key in event.data["framing"]:
                line = revised(f"--{key}", _shown(framing.get(key)), _shown(event.data["framing"][key]), tr)
                yield separated([line, one_line(event.data["reason"], 300)])
        framing |= event.data["framing"] if event.kind == "frame" else {}
