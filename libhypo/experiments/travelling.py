"""The files of a test that are laid over every version, since the old ones lack them or have them otherwise."""

import os
import re
from collections.abc import Collection, Sequence

from libhypo import shell
from libhypo.disk.paths import files_in
from libhypo.errors import UsageError
from libhypo.evidence.bench import Bench
from libhypo.evidence.check_files import CheckFiles, looks_like_check
from libhypo.git.objects import Entry
from libhypo.protocol.events import Check
from libhypo.source.builds import is_build
from libhypo.source.path_kinds import is_cache, is_installed, is_runner_setting, is_under
from libhypo.topic.project import Project
from libhypo.views.runs import command_text


def is_check_file(path: str) -> bool:
    """Whether a path is named like a test, and so is not the code under test."""
    return looks_like_check(path) or is_runner_setting(path) or "repro" in os.path.basename(path)


class Named:
    """The files that a check names or collects."""

    def __init__(self, project: Project, check: Check) -> None:
        self._project, self._files = project, CheckFiles(project, check)
        text = project.redactor.restore(command_text(check["command"]), project.root)
        words = {part for word in shell.all_words(text) for part in (word, *re.split(r"""::|[\s=<;|&()'"]""", word))}
        folder = os.path.join(project.root, check.get("cwd", ""))
        files = (os.path.normpath(os.path.join(folder, word)) for word in words if word and "\0" not in word)
        self._words = {file.removeprefix(project.root + "/") for file in files if file.startswith(project.root + "/")}

    def among(self, paths: Collection[str]) -> list[str]:
        """Return those of the paths, less programs that a build has made."""
        named = (path for path in paths if path in self._words or self._files.covers(path))
        return sorted(path for path in named if not self._is_built(path))

    def _is_built(self, path: str) -> bool:
        parts = path.split("/")
        return not is_check_file(parts[-1] if "." in parts[-1] else "") and any(
            is_build(self._project.root, "/".join(parts[:depth])) for depth in range(1, len(parts) + 1)
        )

    def checks(self) -> list[str]:
        """Return the test files that it names, and that are here, whether git tracks or ignores them."""
        paths = (path for path in self._words | self._files.files if is_check_file(path) and not is_installed(path))
        return self.among([path for path in paths if os.path.isfile(self._project.checkout.path(path))])


def asked_for(project: Project, paths: Sequence[str]) -> list[str]:
    """Return the files at or below the paths of `--carry`."""
    if absent := [path for path in paths if not os.path.lexists(project.checkout.path(path))]:
        raise UsageError("bad-path", f"there is no {absent[0]} to carry", "name a file or a folder of this checkout")
    files = (file for path in paths for file in files_in(project.root, path))
    return sorted(file for file in files if not is_cache(file) and not is_under(file, (".git", *project.archive)))


def uncommitted_tests(bench: Bench, named: Named, dirty: Collection[str]) -> dict[str, Entry | None]:
    """Return the untracked, ignored and edited files that a check names, and the untracked that the set-up does."""
    store, setup = bench.store, bench.framing.get("setup")
    if_untracked = [*named.checks(), *(Named(bench.project, {"command": setup}).among(dirty) if setup else ())]
    tracked = store.reader.staged(if_untracked)
    found = store.on_disk([*named.among(dirty), *(path for path in if_untracked if path not in tracked)])
    return {path: entry for path, entry in found.items() if entry}
