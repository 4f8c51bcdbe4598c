"""Check archives from their files alone. No recorded command is ever run."""

import os
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from libhypo.errors import Failed, HypoError, TooNew
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.objects import Objects
from libhypo.git.revisions import merge_base, resolve
from libhypo.git.worktrees import Worktree, list_worktrees
from libhypo.ledger import files
from libhypo.ledger.history import History
from libhypo.ledger.layout import ASIDE, DEFAULT_ROOT, FOLDER, Layout
from libhypo.ledger.problems import Problem
from libhypo.protocol import rules
from libhypo.protocol.capability import every
from libhypo.protocol.fold import adopt, apply, stored_files
from libhypo.protocol.state import State
from libhypo.topic.capability import StepHooks
from libhypo.topic.journal import FILES, LEDGER
from libhypo.topic.locate import Location, archive_root, find_topics, locations_in, pick
from libhypo.topic.stale_pages import stale_pages

_RESTORE = "restore it from git"


class Verification(NamedTuple):
    topics: list[str]
    events: int
    problems: list[Problem]
    unchecked: list[str]


def _broken_rules(history: History) -> Iterator[Problem]:
    """Replay each line of descent through the rules."""
    seen: set[str] = set()
    for head in (*history.heads, *(parent for event in history.events.values() for parent in event.parents[1:])):
        line = history.line(head)
        state, own = State(line[0]), {event.id for event in line}
        adopt(state, {key: event for key, event in history.events.items() if key not in own})
        for event in line[1:]:
            try:
                if event.id not in seen:
                    rules.check(state, event.kind, event.data, event.actor)
            except HypoError as error:
                yield Problem(
                    "rule",
                    history.name,
                    list(history.events).index(event.id) + 1,
                    f"event {event.id} breaks the rule {error.code}: {error.message}",
                    _RESTORE,
                )
            seen.add(event.id)
            apply(state, event)


def _changed_files(
    location: Location, history: History, unchecked: list[str], published: Container[str] | None = None
) -> Iterator[Problem]:
    """Check the files in the worktree; or in the journal, those of the events that are not `published`."""
    local = {f["path"] for event in history.events.values() for f in stored_files(event) if "local" in f}
    events = (event for event in history.events.values() if event.id not in (published or ()))
    for name, wanted in sorted({(f["path"], f["checksum"]) for event in events for f in stored_files(event)}):
        if name in local:
            if (note := f"{location.folder}/{name}, which is local to the clone that recorded it") not in unchecked:
                unchecked.append(note)
            continue
        content = (None if published is None else location.journal.read(FILES + name)) or location.read(name)
        if content is not None and content.startswith(b"version https://git-lfs.github.com/spec/"):
            unchecked.append(f"{location.folder}/{name} is a Git LFS pointer; fetch it with git lfs pull")
        elif (content is None or files.checksum(content) != wanted) and (
            files.checksum(location.read(files.name_with_checksum(name, wanted)) or b"\0") != wanted
        ):
            why = "it is recorded, but missing" if content is None else "its checksum is not the recorded one"
            yield Problem("checksum", f"{location.folder}/{name}", 0, why, _RESTORE)


def _misplaced(location: Location, state: State) -> Iterator[Problem]:
    layout, top = Layout(location.name), f"{location.worktree.root}/{location.folder}"
    verdicts = {layout.verdict(round_.name) for round_ in state.rounds.values()}
    for part in (layout.proofs, layout.verdicts):
        if os.path.islink(f"{top}/{part}"):
            yield Problem("layout", f"{location.folder}/{part}", 0, "it is a symlink, where a folder belongs", _RESTORE)
            continue
        for folder, _, names in os.walk(f"{top}/{part}"):
            for name in (f"{folder[len(top) + 1 :]}/{name}" for name in names if name[0] != "." and ASIDE not in name):
                if part == layout.verdicts and name not in verdicts:
                    yield Problem("layout", f"{location.folder}/{name}", 0, "no round has this verdict", "remove it")
                elif part == layout.proofs and not re.match(r"[^/]+/R[0-9]{2,}-H[0-9]{2,}/[^/]+/.", name):
                    yield Problem(
                        "layout",
                        f"{location.folder}/{name}",
                        0,
                        "a proof lies under R01-H02/<purpose>/",
                        "move it away, then: git hypo proof FILE --purpose P",
                    )


def _unreadable(location: Location, error: Exception) -> Problem:
    if not isinstance(error, Failed):
        return Problem("damaged", location.ledger, 0, f"damaged: it cannot be read through ({error})", _RESTORE)
    line, reason = error.details.get("line", 0), error.details.get("reason", error.message)
    if isinstance(error, TooNew):
        return Problem("newer", location.ledger, line, reason, error.hint)
    return Problem("damaged", location.ledger, line, f"damaged: {reason}", error.hint)


def _check(location: Location, problems: list[Problem], unchecked: list[str]) -> History | None:
    history = None
    try:
        if location.size < 0:
            if (
                os.path.isdir(top := f"{location.worktree.root}/{location.folder}")
                and not location.journal.find(LEDGER)
                and any(name.startswith(location.name + "-") for name in os.listdir(top))
            ):
                problems.append(Problem("damaged", location.ledger, 0, "the ledger is missing", _RESTORE))
            return None
        history = History(location.ledger, location.content(), strict=True)
        state = history.state()
        if state.name != location.name:
            raise history.damaged("it is the ledger of another topic")
        problems += [*_broken_rules(history), *_changed_files(location, history, unchecked)]
        if history.is_diverged:
            problems.append(_diverged(location))
            unchecked.append(f"the views of {location.dated}, whose ledger has diverged")
        else:
            problems += [*stale_pages(location, state, unchecked), *_misplaced(location, state)]
    except (Failed, LookupError, ValueError, OSError) as error:
        problems.append(_unreadable(location, error))
        unchecked.append(f"the rest of {location.dated}")
    return history


def _check_pending(
    location: Location, tracked: History | None, problems: list[Problem], unchecked: list[str]
) -> History | None:
    """Check the events that only the journal has. Return the whole history."""
    published = tracked.events if tracked else {}
    if (location.size >= 0 and not tracked) or location.journal.read(LEDGER) in (None, tracked and tracked.content()):
        return tracked
    try:
        history = location.history(strict=True)
        found = [*_broken_rules(history), *_changed_files(location, history, unchecked, published)]
        if history.is_diverged:
            found.append(_diverged(location))
        problems += [problem for problem in found if problem not in problems]
    except (Failed, LookupError, ValueError, OSError) as error:
        problems.append(_unreadable(location, error))
        return tracked
    return history


def _diverged(location: Location) -> Problem:
    return Problem("diverged", location.ledger, 0, "two branches continued it", "git hypo reconcile")


def _lost(checkout: Checkout, fork: str, histories: dict[str, History | None]) -> Iterator[Problem]:
    roots = [root + "/" for root in {archive_root(checkout.root), DEFAULT_ROOT}]
    entries = Objects(checkout.exact).committed_under(fork, roots)
    ledgers = {
        path: entry
        for path, entry in entries.items()
        if path.endswith("-ledger.jsonl")
        and (match := FOLDER.fullmatch(path.split("/")[-2]))
        and path.endswith("/" + Layout(match[2]).ledger)
    }
    blobs = Objects(checkout.exact).blobs(ledgers.values())
    for path, entry in ledgers.items():
        dated, hint = path.split("/")[-2], f"bring it back: git checkout {fork[:12]} -- {os.path.dirname(path)}"
        ids = {found.decode() for found in re.findall(rb'"id": ?"([0-9a-f]{20})"', blobs[entry])}
        if dated not in histories:
            yield Problem("lost", path, 0, "this topic is at the merge base, and is gone now", hint)
        elif (history := histories[dated]) and (gone := ids - history.events.keys()):
            yield Problem(
                "lost", path, 0, f"{len(gone)} of the events at the merge base are gone, such as {min(gone)}", hint
            )


def verify(folder: str = ".", base: str | None = None, name: str | None = None) -> Verification:
    """Every topic of the worktree around `folder`, and those that only other worktrees have; or the one of `name`."""
    try:
        checkout = open_checkout(folder)
        here, worktrees = checkout.root, list_worktrees(checkout)
    except Failed as error:
        here = os.path.realpath(folder)
        if error.code != "no-repository" or base or not os.path.isdir(os.path.join(here, archive_root(here))):
            raise
        worktrees = [Worktree(here, "", True)]
    own = [location for tree in worktrees if tree.root == here for location in locations_in(tree, worktrees)]
    dates = {location.dated for location in own}
    places = own + [location for location in find_topics(worktrees, here) if location.dated not in dates]
    if name:
        places = [location for location in places if name in (location.name, location.dated)] or [
            pick(worktrees, here, name)
        ]
    problems: list[Problem] = []
    unchecked: list[str] = []
    histories = {location.dated: _check(location, problems, unchecked) for location in places}
    if base:
        fork = merge_base(checkout, *resolve(checkout, base, "HEAD"))
        problems += _lost(checkout, fork, {location.dated: histories.get(location.dated) for location in own})
        for hooks in every(StepHooks):
            problems += hooks.verify(checkout, fork, unchecked)
    else:
        histories = {one.dated: _check_pending(one, histories[one.dated], problems, unchecked) for one in places}
        unchecked.append("whether events or topics were removed from the end; --base REF checks that")
    return Verification(
        [dated for dated, history in histories.items() if history],
        sum(len(history.events) for history in histories.values() if history),
        problems,
        unchecked,
    )
