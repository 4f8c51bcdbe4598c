"""Turn the pointers that a user typed into sources: the topic's runs and proofs, and what the repository holds."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from libhypo.git.checkout import open_checkout
from libhypo.git.pointers import Found, Pointer, classify, resolve
from libhypo.ledger import files
from libhypo.protocol.events import Event, Stored
from libhypo.protocol.fold import stored_files
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.trace.events import Source

_POINTER_LIMIT = 2000
_COMPARED = 64 << 20


class Resolved(NamedTuple):
    source: Source
    problem: str = ""


def _lines(pointer: Pointer) -> str:
    return f":{pointer.first}" * (pointer.kind == "line") + f"-{pointer.last}" * (pointer.last > pointer.first)


class _Records:
    """The runs and proofs of a topic, by the start of their ids and by the names of their files."""

    def __init__(self, topic: Topic) -> None:
        self.ids: dict[str, list[Event]] = {}
        self.names: dict[str, list[tuple[Stored, Event]]] = {}
        for event in topic.state.events.values():
            if event.kind in ("run", "proof"):
                self.ids.setdefault(event.id[:4], []).append(event)
                for file in stored_files(event):
                    self.names.setdefault(os.path.basename(file["path"]), []).append((file, event))

    def by_id(self, typed: str) -> Event | None:
        found = [event for event in self.ids.get(typed[:4].lower(), ()) if event.id.startswith(typed.lower())]
        return found[0] if len(found) == 1 else None

    def by_name(self, typed: str) -> tuple[Stored, Event] | None:
        """The last file whose path ends as typed. A name that is on the caller's disk must hold the same content."""
        for file, event in reversed(self.names.get(os.path.basename(typed), ())):
            if os.path.isfile(typed) and os.path.getsize(typed) <= _COMPARED and os.access(typed, os.R_OK):
                with open(typed, "rb") as content:
                    if files.checksum(content.read()) == file["checksum"]:
                        return file, event
            elif ("/" + file["path"]).endswith("/" + typed):
                return file, event
        return None

    def by_path(self, name: str) -> Event | None:
        return next((event for file, event in self.names.get(os.path.basename(name), ()) if file["path"] == name), None)


def _recorded(event: Event, name: str = "") -> Source:
    if event.kind == "run":
        return Source(kind="run", pointer=f"run {short(event.id)}", event=event.id)
    paths = [file["path"] for file in stored_files(event)]
    return Source(
        kind="proof", pointer=name or (paths[0] if len(paths) == 1 else f"proof {short(event.id)}"), event=event.id
    )


def _aimed(topic: Topic, records: _Records, pointer: Pointer) -> Pointer:
    """A proof's name stands for the filed copy, and a path into the topic's worktree for that very file."""
    if pointer.kind not in ("line", "path", "prose") or not pointer.target.isprintable():
        return pointer
    if filed := records.by_name(pointer.target):
        return pointer._replace(target=topic.checkout.path(topic.path(filed[0]["path"])))
    path = os.path.realpath(pointer.target)
    return pointer._replace(target=path) if path.startswith(topic.root + "/") and os.path.isfile(path) else pointer


def _attempts(topic: Topic, pointers: list[Pointer]) -> Iterator[list[Found]]:
    """Ever further places to look: the topic's worktree, revisions, then the caller's and the main checkout."""
    here = os.path.realpath(".") + "/"
    roots = [tree.root for tree in topic.worktrees]
    home = max((root for root in roots if here.startswith(root + "/")), key=len, default=topic.root)
    folders = (here[len(home) + 1 :], "") if here.startswith(home + "/") else ("",)
    yield resolve(topic.checkout, pointers, (*folders, topic.folder))
    names = [Pointer("commit", one.target) if one.kind in ("path", "prose") else one for one in pointers]
    yield resolve(topic.checkout, names)
    # Ignored files, such as logs, were not copied into the topic's worktree.
    for root in dict.fromkeys((home, roots[0])):
        if root != topic.root and os.path.lexists(root + "/.git"):
            yield resolve(open_checkout(root), pointers, folders)


def _look_up(topic: Topic, pointers: list[Pointer]) -> list[Found]:
    best: list[Found] = []
    for attempt in _attempts(topic, pointers):
        best = [
            old if _is_final(old) or new.problem else new for old, new in zip(best or attempt, attempt, strict=True)
        ]
        if all(map(_is_final, best)):
            break
    return best


def _is_final(found: Found) -> bool:
    """A file that the topic's worktree has is never looked for elsewhere, even if it lacks that line."""
    return not found.problem.startswith(("no such file", "it lies outside", "it is only prose"))


def _source(topic: Topic, records: _Records, typed: str, found: Found) -> Resolved:
    pointer, problem = found.pointer, found.problem
    name = pointer.target.removeprefix(topic.folder + "/")
    event = records.by_path(name) if name != pointer.target else None
    if pointer.kind == "run":
        problem = "it names no single run of this topic"
    elif not problem and pointer.kind in ("line", "path"):
        if name != pointer.target and not event and not name.startswith(topic.layout.probes + "/"):
            problem = "the topic's own pages are no evidence"
        elif os.path.isdir(topic.checkout.path(pointer.target)):
            problem = "it is a folder"
    if problem or pointer.kind == "pull-request":
        text = " ".join(topic.redactor.output(typed).split())[:_POINTER_LIMIT]
        return Resolved(Source(kind="unresolved", pointer=text), problem or "only its URL can be cited")
    if pointer.kind == "url":
        return Resolved(Source(kind="url", pointer=topic.redactor.output(pointer.target)[:_POINTER_LIMIT]))
    if pointer.kind == "commit":
        return Resolved(Source(kind="commit", pointer=pointer.target))
    source = Source(kind="line" if pointer.kind == "line" else "file", pointer=pointer.target + _lines(pointer))
    if event:
        source = _recorded(event, name + _lines(pointer))
    if found.lines is not None:
        from libhypo.trace.pins import pin

        source["text"] = pin(topic.redactor, pointer.target, found.lines)
    return Resolved(source)


def resolve_sources(topic: Topic, typed: Iterable[str]) -> dict[str, Resolved]:
    """Each pointer as it would be recorded. One that does not resolve is kept as typed, and earns nothing."""
    records, resolved, pointers = _Records(topic), {}, {}
    for text in typed:
        pointer = classify(re.sub(r"(?i)^\s*proof(?::\s*|\s+)", "", text[:_POINTER_LIMIT]))
        if pointer.kind != "line" and (event := records.by_id(pointer.target)):
            resolved[text] = Resolved(_recorded(event))
        else:
            pointers[text] = _aimed(topic, records, pointer)
    for text, found in zip(pointers, _look_up(topic, list(pointers.values())), strict=True):
        resolved[text] = _source(topic, records, text, found)
    return resolved


def distinct(resolved: Iterable[Resolved]) -> list[Source]:
    return list({one.source["pointer"]: one.source for one in resolved}.values())
