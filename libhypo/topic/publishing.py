"""Write what the journal has into the topic's tracked folder. Only a commit and `git hypo render` do."""

import os
from collections.abc import Collection, Iterable

from libhypo.disk.atomic import PARTIAL
from libhypo.git.runner import split
from libhypo.ledger import files
from libhypo.ledger.history import History
from libhypo.ledger.layout import ASIDE
from libhypo.protocol.events import Stored, Withhold
from libhypo.protocol.fold import stored_files
from libhypo.protocol.state import State
from libhypo.source.path_kinds import is_junk, is_secret_file
from libhypo.source.snapshot import FILE_LIMIT
from libhypo.topic.appending import append, note_published
from libhypo.topic.draft import Draft, PendingCommit
from libhypo.topic.gate import stand_in, why_local
from libhypo.topic.growing import growing_file
from libhypo.topic.journal import FILES
from libhypo.topic.probes import judged_when_run, shield_probes
from libhypo.topic.rendering import failed_fixes, render, write_page
from libhypo.topic.topic import Topic
from libhypo.topic.tracked_folder import TrackedFolder


def uncommitted_archive(topic: Topic) -> list[str]:
    """Return what in the topic's folder differs from HEAD and belongs to the record, whatever ignore rules say.

    Names are relative to the folder. Call it with the lock held.
    """
    git = topic.checkout.exact.using(GIT_LITERAL_PATHSPECS="1")
    calls = [git.start("diff-index", "-z", "--name-only", "--no-renames", "HEAD", "--", topic.folder)]
    if os.path.isdir(topic.checkout.path(topic.folder)):
        calls.append(git.start("ls-files", "-z", "--others", "--", topic.folder))
    artifacts, names = topic.sources.artifacts(), []
    for path in sorted({path for call in calls for path in split(call.output())}):
        name, file = path[len(topic.folder) + 1 :], topic.checkout.path(path)
        is_recorded = name in topic.state.files or name == topic.layout.ledger
        if name.endswith(PARTIAL) and os.path.lexists(file):  # a crash left it
            os.unlink(file)
        elif not os.path.lexists(file):
            if not is_recorded:  # a record's deletion is not committed
                names.append(name)
        elif is_recorded or not (
            name.endswith("/")
            or ASIDE in name
            or is_junk(name)
            or path in artifacts
            or os.lstat(file).st_size > FILE_LIMIT
        ):
            names.append(name)
    return names


def _published_events(topic: Topic) -> Collection[str]:
    """Return the ids of the events that the ledger in the worktree has."""
    history, tracked = topic.history, topic.location.content()
    if history.content().startswith(tracked):
        return set(list(history.events)[: tracked.count(b"\n")])
    return History(history.name, tracked).events.keys()


def _new_files(topic: Topic, published: Collection[str]) -> set[str]:
    events = (event for key, event in topic.history.events.items() if key not in published)
    return {file["path"] for event in events for file in stored_files(event)}


def is_held_back(topic: Topic, name: str) -> bool:
    """Whether a probe, or another file that a person wrote, stays out of commits. An edit can cure it."""
    file = topic.state.files.get(name)
    if not file or "local" not in file or topic.layout.is_evidence(name):
        return False
    return file["local"] == "withheld" or files.checksum(topic.location.read(name) or b"") == file["checksum"]


def hold_back(draft: Draft, uncommitted: Iterable[str]) -> None:
    """Pass all that is about to be published through the gate, and record what stays local.

    A file was judged when it was stored, but a secret may have become known since.
    """
    topic, layout, state = draft.topic, draft.topic.layout, draft.topic.state
    views = {layout.ledger, layout.story, layout.board, layout.log, layout.trail}
    views.update(name for round_ in state.rounds.values() for name, _ in failed_fixes(layout, round_))
    held: list[Stored] = []
    for name in sorted({*uncommitted, *_new_files(topic, _published_events(topic))} - views):
        is_stored = name in state.files and layout.is_evidence(name)
        if name.startswith(layout.verdicts + "/") or (is_stored and "local" in state.files[name]):
            continue
        if os.path.islink(topic.checkout.path(topic.path(name))) or is_held_back(topic, name):
            continue
        content = topic.read(name) if is_stored else topic.location.read(name)
        local = None if is_stored else "kept-out" if is_secret_file(name) else judged_when_run(topic, name)
        if content and (local := local or why_local(topic, content)):
            held.append(draft.store(name, content, local))
        elif content and not is_stored and name.endswith((".md", ".rst")) and name.startswith(layout.probes + "/"):
            topic.listener.notice(f"a site builder may take {name} for a page; file notes with git hypo proof")
    if held:
        draft.add("withhold", Withhold(files=held, reason=""))


def publish(
    folder: TrackedFolder, jobs: Iterable[PendingCommit], through: str = "", rounds: Iterable[int] = ()
) -> None:
    """Write the record as of the event `through`, by default all of it. The pages of `rounds` are checked too."""
    topic, history, state = folder.topic, folder.topic.history, folder.topic.state
    published, order = _published_events(topic), list(history.events)
    if through and all(len(event.parents) < 2 for event in history.events.values()):
        through = order[max(order.index(through), len(published) - 1)]
        state = state if through == state.last.id else history.state(through)
    else:
        through = ""
    shield_probes(folder)
    _write_files(folder, state, _new_files(topic, published))
    if trail := growing_file(topic.location, topic.layout.trail, is_reading=True):
        with open(trail, "rb") as file:
            folder.write(topic.layout.trail, _without_secrets(topic, file.read()))
    touched = {event.data.get("round") for key, event in state.events.items() if key not in published}
    touched.update(
        round_.number
        for round_ in state.rounds.values()
        if not folder.has(topic.layout.verdict(round_.name))
        or any(event.id not in published for _, event in round_.events[-1:])
        or any(topic.layout.proof(round_.name, "", "")[:-1] in name for name in folder.before)
    )
    render(folder, state, sorted({*rounds, *touched, state.last_round} & state.rounds.keys()))
    for job in jobs:
        for name, text in job.get("pages", {}).items():
            write_page(folder, name, text)
    folder.write(topic.layout.ledger, history.content(through))  # last: it says what has been published
    topic.mark(is_current=True)


def publish_all(draft: Draft) -> TrackedFolder:
    """Record the draft at once, and write the whole record with every page, committing nothing."""
    topic = draft.topic
    hold_back(draft, uncommitted_archive(topic))
    append(draft)
    publish(folder := TrackedFolder(topic), draft.owed, rounds=topic.state.rounds)
    note_published(topic, topic.state.last.id)
    return folder


def _without_secrets(topic: Topic, trail: bytes) -> bytes:
    """Redact the rows of a trail that no commit has yet. They may have been typed into the file."""
    if not topic.redactor.secret_in(trail):
        return trail
    name = topic.layout.trail
    committed = set(topic.checkout.exact.start("cat-file", "blob", f"HEAD:{topic.path(name)}").wait()[1].splitlines())
    rows = (
        row if row.rstrip(b"\r\n") in committed else os.fsencode(topic.redactor.output(os.fsdecode(row)))
        for row in trail.splitlines(True)
    )
    topic.journal.write(FILES + name, trail := b"".join(rows))
    return trail


def _write_files(folder: TrackedFolder, state: State, new: Collection[str]) -> None:
    topic = folder.topic
    for name in filter(topic.layout.is_evidence, state.files):
        if "local" in (file := topic.state.files[name]):
            folder.write(name, stand_in(topic, file))
        elif (name in new or not folder.has(name)) and (content := topic.journal.read(FILES + name)) is not None:
            found = folder.read(name)
            if found is None or (checksum := files.checksum(found)) != files.checksum(content):
                if found is not None and checksum.encode() in topic.location.content():  # another clone's
                    folder.write(files.name_with_checksum(name, checksum), found)
                folder.write(name, content)
