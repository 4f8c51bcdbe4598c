"""Find out whether a baseline fails only for want of ignored files, by lending the worktree copies of them.

The command never runs in the user's own checkout, which it might damage.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from libhypo.errors import first_few
from libhypo.evidence.missing import absent_paths
from libhypo.evidence.record import Count, Measurement, Recorder
from libhypo.git.worktrees import remove_file
from libhypo.runs.copies import copy_absent, files_in
from libhypo.source.builds import is_bound
from libhypo.source.path_kinds import is_dependency, is_scrap, is_secret_file
from libhypo.subsets import fewest

_BYTES_LIMIT = 128 << 20  # of all that is lent
_FILES_LIMIT = 5000


def _lendable(main: str, tree: str) -> list[str]:
    """Return what only the main checkout has and a test may read, the smallest first, as far as the limits go."""
    sizes = {}
    for path in absent_paths(main, tree):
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


def checked_for_parity(recorder: Recorder, baseline: Measurement) -> Measurement:
    """Return a baseline that always failed as broken, if the main checkout's ignored files change its result.

    It costs one run where there are such files, and a few more where they matter.
    """
    topic, run = recorder.topic, baseline.run
    main = topic.worktrees[0].root
    if main == topic.root or run["outcome"] != "red" or run["reds"] < run["count"]:
        return baseline
    if run["reason"] == "expected" or not (paths := _lendable(main, topic.root)):
        return baseline

    def result(found: Measurement) -> object:
        return found.outcome, found.run.get("signature"), found.run.get("decisive")

    def result_with(lent: Sequence[str], times: int = 1) -> object:
        with _lent(main, topic.root, lent):
            found = recorder.run("baseline", recorder.variant(run["check"]), Count(times))
        return result(baseline if found.outcome == "broken" else found)

    topic.listener.notice(f"finding out whether it fails only for want of {first_few(paths)}")
    other = result_with(paths)
    if other == result(baseline) or result_with([]) != result(baseline) or result_with(paths, 3) != other:
        return baseline
    needed = fewest(lambda lent: result_with(lent) == other, [], paths)
    return baseline._replace(run=run | {"outcome": "broken", "reason": "lacks-file", "missing": needed})
