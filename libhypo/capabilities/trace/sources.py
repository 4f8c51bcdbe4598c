"""Turn the pointers that a user typed into sources: the topic's runs and proofs, and what the repository holds."""

import os
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from libhypo.capabilities.trace.events import Source
from libhypo.disk.paths import root_of
from libhypo.evidence.pointers import ABSENT, OUTSIDE, PROSE, EventIndex, Found, Pointer, classify, quote, resolve
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.ledger import files
from libhypo.protocol.events import Event, Stored
from libhypo.protocol.fold import stored_files
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic

_POINTER_LIMIT = 2000
_COMPARE_LIMIT = 64 << 20
_RECORDED = ("run", "proof")
_FOLDER = "it is a folder"


class Resolved(NamedTuple):
    source: Source
    problem: str = ""


def _line_suffix(pointer: Pointer) -> str:
    if pointer.kind != "line":
        return ""
    return f":{pointer.first}-{pointer.last}" if pointer.last > pointer.first else f":{pointer.first}"


class _RunsAndProofs:
    """The runs and proofs of a topic, by the start of their ids and by the names of their files."""

    def __init__(self, topic: Topic) -> None:
        self.ids = EventIndex(topic.state.events.values(), _RECORDED)
        self.names: dict[str, list[tuple[Stored, Event]]] = {}
        for event in topic.state.events.values():
            if event.kind in _RECORDED:
                for file in stored_files(event):
                    self.names.setdefault(os.path.basename(file["path"]), []).append((file, event))

    def by_name(self, typed: str) -> Stored | None:
        """Return the last file whose path ends as typed. If the caller's disk has one, their content must match."""
        for file, _ in self.names.get(os.path.basename(typed), [])[::-1]:
            if os.path.isfile(typed) and os.path.getsize(typed) <= _COMPARE_LIMIT and os.access(typed, os.R_OK):
                with open(typed, "rb") as content:
                    if files.checksum(content.read()) == file["checksum"]:
                        return file
            elif ("/" + file["path"]).endswith("/" + typed) or typed.endswith("/" + file["path"]):
                return file
        return None

    def by_path(self, name: str) -> Event | None:
        return next((event for file, event in self.names.get(os.path.basename(name), ()) if file["path"] == name), None)


def _event_source(event: Event, name: str = "") -> Source:
    if event.kind == "run":
        return Source(kind="run", pointer=f"run {short(event.id)}", event=event.id)
    paths = [file["path"] for file in stored_files(event)]
    name = name or (paths[0] if len(paths) == 1 else f"proof {short(event.id)}")
    return Source(kind="proof", pointer=name, event=event.id)


def _names_file(pointer: Pointer) -> bool:
    return pointer.kind in ("line", "path", "prose") and pointer.target.isprintable()


def _filed(topic: Topic, records: _RunsAndProofs, pointer: Pointer) -> Found | None:
    """Look up the filed copy that a proof's name stands for. It may still be in the journal."""
    if not (filed := records.by_name(pointer.target) if _names_file(pointer) else None):
        return None
    name = filed["path"]
    if pointer.kind != "line":
        return Found(Pointer("path", topic.path(name)))
    pointer = pointer._replace(target=topic.path(name))
    return quote(topic.location.file(name), [pointer], "local" not in topic.state.files[name])[pointer]


def _locate_file(topic: Topic, pointer: Pointer) -> Pointer:
    """A path into the topic's worktree stands for that very file."""
    path = os.path.realpath(pointer.target) if _names_file(pointer) else ""
    return pointer._replace(target=path) if path.startswith(topic.root + "/") and os.path.isfile(path) else pointer


def _checkout(topic: Topic, root: str) -> Checkout:
    return topic.checkout if root == topic.root else open_checkout(root)


def _look_up(topic: Topic, pointers: Collection[Pointer]) -> dict[Pointer, Found]:
    """Ignored files, such as logs, are not in the topic's worktree, so the caller's and the main one come after it.

    The first that has a file decides, even if it lacks the line. A revision means what it means to the caller's git.
    """
    here = os.path.realpath(".") + "/"
    roots = [tree.root for tree in topic.worktrees if os.path.lexists(tree.root + "/.git")]
    own_root = root_of(here, roots)
    folders = (here[len(own_root) + 1 :], "", topic.folder) if own_root else ("", topic.folder)
    found: dict[Pointer, Found] = {}
    absent = [pointer for pointer in pointers if pointer.kind != "commit"]
    for root in dict.fromkeys(filter(None, (topic.root, own_root, *roots[:1]))):
        if not absent:
            break
        for pointer, one in zip(absent, resolve(_checkout(topic, root), absent, folders), strict=True):
            is_folder = one.pointer.kind == "path" and os.path.isdir(os.path.join(root, one.pointer.target))
            found[pointer] = one._replace(problem=_FOLDER) if is_folder and not one.problem else one
        absent = [pointer for pointer in absent if found[pointer].problem in (ABSENT, OUTSIDE, PROSE, _FOLDER)]
    names = [one for one in pointers if one.kind == "commit"] + [one for one in absent if one.kind != "line"]
    if names:  # what no file is named may be a branch or a tag
        revisions = resolve(_checkout(topic, own_root or topic.root), [Pointer("commit", one.target) for one in names])
        for pointer, one in zip(names, revisions, strict=True):
            found[pointer] = found.get(pointer, one) if one.problem else one
    return found


def _source(topic: Topic, records: _RunsAndProofs, typed: str, found: Found) -> Resolved:
    pointer, problem = found.pointer, found.problem
    name = pointer.target.removeprefix(topic.folder + "/")
    event = records.by_path(name) if name != pointer.target else None
    if pointer.kind == "run":
        problem = "it names no single run of this topic"
    elif name != pointer.target and not (problem or event or name.startswith(topic.layout.probes + "/")):
        problem = "the topic's own pages are no evidence"
    if problem or pointer.kind == "pull-request":
        text = " ".join(topic.redactor.output(typed).split())[:_POINTER_LIMIT]
        return Resolved(Source(kind="unresolved", pointer=text), problem or "only its URL can be cited")
    if pointer.kind == "url":
        return Resolved(Source(kind="url", pointer=topic.redactor.output(pointer.target)[:_POINTER_LIMIT]))
    if pointer.kind == "commit":
        return Resolved(Source(kind="commit", pointer=pointer.target))
    source = Source(kind="line" if pointer.kind == "line" else "file", pointer=pointer.target + _line_suffix(pointer))
    if event:
        source = _event_source(event, name + _line_suffix(pointer))
    if found.lines is not None:
        from libhypo.capabilities.trace.excerpts import redacted_excerpt

        source["text"] = redacted_excerpt(topic.redactor, pointer.target, found.lines)
    return Resolved(source)


def resolve_sources(topic: Topic, typed: Iterable[str]) -> dict[str, Resolved]:
    """Return each pointer as it would be recorded. One that does not resolve stays as typed, and earns nothing."""
    records, resolved, pointers = _RunsAndProofs(topic), {}, {}
    for text in typed:
        pointer = classify(re.sub(r"(?i)^\s*proof(?::\s*|\s+)", "", text[:_POINTER_LIMIT]))
        if pointer.kind != "line" and (event := records.ids.find(pointer.target)):
            resolved[text] = Resolved(_event_source(event))
        elif filed := _filed(topic, records, pointer):
            resolved[text] = _source(topic, records, text, filed)
        else:
            pointers[text] = _locate_file(topic, pointer)
    found = _look_up(topic, pointers.values())
    return resolved | {text: _source(topic, records, text, found[pointer]) for text, pointer in pointers.items()}


def distinct(resolved: Iterable[Resolved]) -> list[Source]:
    """Return the sources, each pointer once."""
    return list({one.source["pointer"]: one.source for one in resolved}.values())
