"""Find out whether a run fails only for want of ignored files, by lending the worktree copies of them.

The command never runs in the user's own checkout, which it might damage.
"""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from libhypo.disk.paths import files_in
from libhypo.errors import first_few
from libhypo.evidence.missing import absent_paths, text_of
from libhypo.git.worktrees import remove_file
from libhypo.protocol.events import Check
from libhypo.runs.copies import copy_absent
from libhypo.source.builds import is_bound
from libhypo.source.path_kinds import is_dependency, is_scrap, is_secret_file, is_under
from libhypo.subsets import fewest
from libhypo.topic.topic import Topic

_BYTES_LIMIT = 128 << 20  # of all that is lent
_FILES_LIMIT = 5000


def _lendable(main: str, paths: Iterable[str]) -> list[str]:
    """Return those that a test may read and a copy can stand in for, the smallest first, as far as the limits go."""
    sizes = {}
    for path in paths:
        if not (is_scrap(path) or is_dependency(path) or is_secret_file(path) or is_bound(main, path)):
            files = list(islice(files_in(main, path), _FILES_LIMIT + 1))
            if all(os.access(f"{main}/{name}", os.R_OK, follow_symlinks=False) for name in files):
                sizes[path] = sum(os.lstat(f"{main}/{name}").st_size for name in files), len(files)
    found, size, count = [], 0, 0
    for path in sorted(sizes, key=sizes.__getitem__):
        if size + sizes[path][0] <= _BYTES_LIMIT and count + sizes[path][1] <= _FILES_LIMIT:
            found.append(path)
            size, count = size + sizes[path][0], count + sizes[path][1]
    return sorted(found)


@contextmanager
def _lent(main: str, tree: str, paths: Sequence[str]) -> Iterator[None]:
    try:
        copy_absent(main, tree, paths)
        yield
    finally:
        for path in paths:
            if os.path.isdir(copy := f"{tree}/{path}") and not os.path.islink(copy):
                shutil.rmtree(copy)
            elif os.path.lexists(copy):
                remove_file(tree, path)


def _unlendable_builds(topic: Topic, check: Check, absent: Sequence[str]) -> list[str]:
    """Return the builds that the check reads from by name, and for which no copy can stand in."""
    text = re.sub(r"(?m)^.*\b(?:rm|mkdir|cmake|meson)\b.*", "", text_of(check, topic.root))
    named = (path for path in absent if path in text and re.search(rf"(?<![\w.-]){re.escape(path)}/", text))
    return [path for path in named if not is_dependency(path) and is_bound(topic.worktrees[0].root, path)]


def paths_that_matter(
    topic: Topic, check: Check, named: list[str], or_any: bool, failure: object, rerun: Callable[[int], object]
) -> list[str]:
    """Return the absent paths without which a check ends in this `failure`, and with which it does not.

    Those that its output has `named` are tried, and with `or_any` all. `rerun` runs it up to so many times, and
    returns what it ends in. It costs one run where there are such paths, and a few more where they matter.
    """
    main = topic.worktrees[0].root
    absent = absent_paths(main, topic.root) if or_any else []
    named = named or (_unlendable_builds(topic, check, absent) if absent else [])
    if _lendable(main, named) != sorted(named):
        return named  # no trial can clear them
    paths = _lendable(main, absent)
    paths += [path for path in named if not is_under(path, paths)]

    def result_with(lent: Sequence[str], times: int = 1) -> object:
        with _lent(main, topic.root, lent):
            return rerun(times)

    if paths:
        topic.listener.notice(f"finding out whether it fails only for want of {first_few(paths)}")
    if not paths or (other := result_with(paths)) == failure:
        return []
    if named and (named == paths or result_with(named) == other):
        return named
    if result_with([]) != failure or result_with(paths, 3) != other:  # it is flaky
        return []
    return fewest(lambda lent: result_with(lent) == other, [], paths)
