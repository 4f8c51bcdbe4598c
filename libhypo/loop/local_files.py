"""Take a file out of the archive, and bring back what a file holds."""

import io
import os
from collections.abc import Collection, Sequence

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import confined
from libhypo.errors import Damaged, Failed, Refused, UsageError, first_few
from libhypo.git.objects import Objects
from libhypo.protocol.events import Path, Withhold
from libhypo.protocol.shapes import checker
from libhypo.topic.owed import pending_jobs
from libhypo.topic.rendering import failed_fixes
from libhypo.topic.resealing import forget_excerpts
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


def file_named(topic: Topic, typed: str) -> str:
    """Return the name of a recorded file or a probe, from any path that ends in it or any end of its own."""
    from libhypo.topic.probes import probe_files

    state, path = topic.state, "/" + os.path.abspath(typed).lstrip("/")
    names = {name: name for name in (*state.files, *(file[len(topic.folder) + 1 :] for file in probe_files(topic)))}
    names |= {copy: name for round_ in state.rounds.values() for copy, name in failed_fixes(topic.layout, round_)}
    ending = "/" + os.path.normpath(typed)
    found = sorted({real for name, real in names.items() if path.endswith("/" + name) or ("/" + name).endswith(ending)})
    if len(found) != 1:
        why = f"fits {first_few(found)}" if found else "is no proof, patch, output or probe of this topic"
        raise UsageError("no-file", f"{typed} {why}", "name one by its path; git hypo restore lists the local ones")
    return found[0]


def withhold(topic: Topic, typed: Sequence[str], reason: str) -> list[str]:
    """Make files local, and commit that. Return those that earlier commits still hold."""
    with writing(topic) as draft:
        names = list(dict.fromkeys(file_named(topic, one) for one in typed))
        forget_excerpts(topic, names)
        draft.owed = pending_jobs(topic)
        paths = [topic.path(name) for name in names if "local" not in topic.state.files.get(name, ())]
        committed = Objects(topic.checkout.exact).committed("HEAD", paths)
        read = (topic.read if topic.layout.is_evidence(name) else topic.location.read for name in names)
        held = [draft.store(name, one(name) or b"", "withheld") for name, one in zip(names, read, strict=True)]
        draft.add("withhold", Withhold(files=held, reason=reason))
        draft.commit_record([reason])
        for job in draft.owed:
            job["reviewed"] = [path for path in job["reviewed"] if path not in map(topic.path, names)]
        return list(committed)


def content_of(topic: Topic, name: str) -> bytes:
    if (content := topic.read(name)) is None:
        raise Failed(
            "not-here",
            f"{name} is local to the clone that recorded it, and this is another",
            f"in that clone, run: git hypo restore {name} --print",
        )
    return content


def restore(topic: Topic, name: str, folder: str) -> list[str]:
    """Apply a patch or unpack exact copies in the worktree, or write any other file into `folder`.

    Return the paths that were written. Nothing that is in no commit or archive is overwritten.
    """
    content = content_of(topic, name)
    if content.startswith(b"diff --git ") and name.endswith((".diff", ".patch")):
        return _apply(topic, name, content)
    if os.path.basename(name).startswith("exact-bytes-"):
        return _unpack(topic, name, content)
    target = os.path.abspath(os.path.join(folder, os.path.basename(name)))
    _require_free(name, [target] if os.path.lexists(target) else [])
    replace_file(target, content, 0o600)
    return [target]


def _require_free(name: str, taken: Sequence[str]) -> None:
    if taken:
        raise Refused(
            "in-the-way",
            f"{first_few(taken)} would be overwritten",
            f"move that away, or print the file: git hypo restore {name} --print",
        )


def _apply(topic: Topic, name: str, patch: bytes) -> list[str]:
    call = topic.checkout.exact.start("apply", "--whitespace=nowarn", "--apply", "--numstat", "-z", stdin=patch)
    status, output = call.wait()
    if status:
        raise Refused(
            "does-not-apply",
            f"the patch does not fit the files as they are now\n{call.stderr}",
            f"undo your edits to them, or merge it: git hypo restore {name} --print | git apply --3way",
        )
    return [row.split("\t", 2)[2] for row in os.fsdecode(output).split("\0")[:-1]]


def _unpack(topic: Topic, name: str, content: bytes) -> list[str]:
    import tarfile
    import zlib

    try:
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:gz") as tar:
            members = {member.name: member for member in tar if member.isfile()}
            if any(map(checker(Path), members)):
                raise tarfile.TarError("a path in it is not one of the project's")
            _require_free(name, _only_on_disk(topic, members))
            for path, member in members.items():
                if file := tar.extractfile(member):
                    replace_file(confined(topic.root, path), file.read(), member.mode & 0o777)
    except (tarfile.TarError, zlib.error, EOFError) as error:
        hint = f"to look at it: git hypo restore {name} --print >copies.tar.gz"
        raise Damaged("bad-copies", f"{name} cannot be unpacked: {error}", hint) from None
    return list(members)


def _only_on_disk(topic: Topic, paths: Collection[str]) -> list[str]:
    """Return the files whose bytes neither HEAD nor an attempt gives back, such as one that a filter strips."""
    present = [path for path in paths if os.path.lexists(confined(topic.root, path))]
    committed, stored = topic.sources.objects.committed("HEAD", present), topic.sources.on_disk(present)
    attempts = (event.data.get("files", ()) for event in topic.state.events.values() if "patch" in event.data)
    saved = {*committed.values(), *(file["new"] for attempt in attempts for file in attempt)}

    def comes_back(path: str) -> bool:
        entry = stored.get(path) or committed.get(path)  # a very large file is not stored
        if not (entry and entry.is_file and entry in saved and os.path.isfile(topic.checkout.path(path))):
            return False
        status, checked_out = topic.sources.objects.git.start(
            "cat-file", "--filters", f"--path={path}", entry.oid
        ).wait()
        with open(topic.checkout.path(path), "rb") as file:
            return not status and checked_out == file.read()

    return [path for path in present if not comes_back(path)]
