"""The uncommitted work that `start` copied into a topic's worktree, and which of it a change needs."""

import os
from collections.abc import Callable, Collection, Sequence

from libhypo.changes.candidate import Candidate
from libhypo.errors import first_few
from libhypo.evidence.check_files import named_files
from libhypo.git.commits import carry_over, hidden_flags
from libhypo.git.objects import Change
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_secret_file
from libhypo.subsets import fewest
from libhypo.topic.gate import SIZE_LIMIT
from libhypo.topic.topic import Topic


def carried_work(topic: Topic, candidate: Candidate) -> dict[str, Change]:
    """Return what of it is still uncommitted, less what may never be committed unasked."""
    objects, old = topic.sources.objects, candidate.old
    paths = [path for path in topic.journal.load("carried") or () if path in old.overlay]
    head, then = objects.committed("HEAD", paths), objects.committed(old.commit, paths)
    hidden = hidden_flags(topic.checkout, paths)
    return {
        path: Change(path, head.get(path), old.overlay[path])
        for path in paths
        if old.overlay[path] != head.get(path) == then.get(path)
        and path not in hidden
        and (path in head or not is_secret_file(path))
        and not (os.path.isfile(file := topic.checkout.path(path)) and os.path.getsize(file) > SIZE_LIMIT)
    }


def needed_work(
    topic: Topic, candidate: Candidate, named: Collection[str], is_proved: Callable[[Source, Source], bool]
) -> list[Change]:
    """Return the fewest carried files with which the change `is_proved`, from the code before it and after it.

    Where no scratch checkout can prove it, those are the files that the checks have `named`, and the tracked ones.
    """
    carried, objects = carried_work(topic, candidate), topic.sources.objects
    if not carried:
        return []
    alone = {c.path: carry_over(objects, c, carried[c.path].old) for c in candidate.changes if c.path in carried}
    certain = [path for path, (fits, _) in alone.items() if not fits or path in candidate.whole]
    if done := topic.state.framing.get("done"):  # it cannot pass yet, so no run could tell
        scripts = named_files(topic, {"command": done, "cwd": topic.state.framing.get("cwd", "")})
        certain += [path for path in scripts if path in carried]

    def suffices(paths: Sequence[str]) -> bool:
        left = carried.keys() - {*certain, *paths}
        old = candidate.old.laid({path: carried[path].old for path in left})
        return is_proved(old, old.apply(candidate.changes).laid({path: alone[path][1] for path in left & alone.keys()}))

    rest = sorted(carried.keys() - set(certain))
    likely = [path for path in rest if path in named]
    if rest:
        topic.listener.notice(f"finding out whether the change needs any of the uncommitted {first_few(rest)}")
    if not rest or suffices([]):
        found = []
    elif likely and likely != rest and suffices(likely):
        found = fewest(suffices, [], likely)
    elif suffices(rest):
        found = fewest(suffices, [], rest)
    else:
        found = [path for path in rest if path in named or carried[path].old]
    return _without_secrets(topic, [carried[path] for path in sorted({*certain, *found})])


def _without_secrets(topic: Topic, changes: list[Change]) -> list[Change]:
    blobs = topic.sources.objects.blobs(entry for change in changes for entry in change[1:])
    secret = [
        c for c in changes if topic.redactor.secret_in(blobs[c.new]) and not topic.redactor.secret_in(blobs[c.old])
    ]
    for change in secret:
        topic.listener.notice(f"{change.path} is needed, but holds a secret, so its uncommitted work stays out")
    return [change for change in changes if change not in secret]
