"""Have the test runners of one run report each test, replay nothing and retry nothing."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from glob import escape, glob
from itertools import pairwise

from libhypo import shell
from libhypo.runs import runners
from libhypo.runs.environment import SHIM
from libhypo.runs.own_code import scripts_of

_DEPTHS = ("", "*/", "*/*/", "*/*/*/")  # at which a build has its modules
_NODE_RUNNERS = r"\b(?:jest|vitest|mocha|workspaces)\b"
_REPORT_OPTIONS = ("--junitxml", "--junit-xml", "--output-junit", "--junitfile")


class Reporting:
    """The reports of one run go to the empty `folder`. Where a check reads the output, that is left as it is."""

    def __init__(self, folder: str, argv: Sequence[str], cwd: str, root: str, is_output_read: bool) -> None:
        self._folder, self._is_output_read = folder, is_output_read
        self._may_list = not is_output_read and not any(
            "grep " in text for text in scripts_of(" ".join(argv), cwd, root, {})
        )
        commands = list(shell.walk(argv, cwd))
        self._places = {os.path.normpath(place) for place in (root, *(place for place, _ in commands))}
        self._words = {os.path.basename(word) for _, command in commands for word in command.words}
        self._globs = [escape(folder) + name for name in ("/*.jsonl", "/junit.xml", "/junit.xml/*.xml")]
        self._globs += (escape(path) for place, command in commands for path in named_reports(place, command))
        for row in runners.rows().values():
            if self._uses(row.get("used_with", ())):
                globs = [
                    f"{escape(p)}/{depth}{name}" for p in self._places for depth in _DEPTHS for name in row["reports"]
                ]
                self._globs += globs
                for _, path in _written(globs) if row.get("stale") and self._words.intersection(row["calls"]) else ():
                    with suppress(FileNotFoundError):  # another run has been quicker
                        os.unlink(path)
        self._before = _written(self._globs)

    def _uses(self, names: Sequence[str]) -> bool:
        return any(name in self._words or os.path.isfile(f"{place}/{name}") for name in names for place in self._places)

    def _may_run_node_tests(self) -> bool:
        """Whether a runner is in use that the shim can join. Under Node's permission model, it could not be read."""
        texts = [" ".join(self._words)]
        for place in self._places:
            with suppress(OSError), open(place + "/package.json", errors="replace") as file:
                texts.append(file.read())
        text = "\n".join(texts)
        return bool(re.search(_NODE_RUNNERS, text)) and not re.search(r"--(?:experimental-)?permission\b", text)

    def environment(self, inherited: Mapping[str, str], may_retry: bool) -> dict[str, str]:
        found = {**inherited, "HYPO_JUNIT": self._folder + "/junit.xml"}
        for name in ("HYPO_RESULTS", "HYPO_RETRIES"):
            found.pop(name, None)
        if "GOFLAGS" not in found:
            found["GOFLAGS"] = _saved_go_flags(found)
        for row in runners.rows().values():
            separator = row.get("separator", " ")
            for key in ("add", *["listing"] * self._may_list, *["once"] * (not may_retry)):
                for name, value in row.get(key, {}).items():
                    present = separator + found[name] if separator and found.get(name) else ""
                    found[name] = value.format(shim=SHIM) + present
        if not self._is_output_read:
            found["HYPO_RESULTS"] = self._folder
            if self._may_run_node_tests():
                script = re.sub(r'["\\]', r"\\\g<0>", SHIM + "/results.cjs")
                found["NODE_OPTIONS"] = f'--require "{script}" {found.get("NODE_OPTIONS", "")}'.strip()
        return found

    def files(self) -> dict[str, bytes]:
        """Return the reports that were written since this was made, oldest first."""
        found = {}
        for _, path in sorted(_written(self._globs) - self._before):
            with suppress(FileNotFoundError), open(path, "rb") as file:
                found[path] = file.read()
        return found


def _written(globs: Sequence[str]) -> set[tuple[int, str]]:
    """Return when each matching file was written, and its path."""
    paths = (os.path.normpath(path) for pattern in globs for path in glob(pattern))
    return {(os.stat(path).st_mtime_ns, path) for path in paths if os.path.isfile(path)}


def named_reports(folder: str, command: shell.SimpleCommand) -> list[str]:
    """Return the reports that a command's own options name."""
    words: list[str] = []
    for word in command.words:  # a variable such as PYTEST_ADDOPTS may hold the option
        words += shell.all_words(word.partition("=")[2]) if shell.is_assignment(word) else [word]
    options = ((*word.partition("=")[::2], following) for word, following in pairwise([*words, ""]))
    return [
        os.path.join(folder, path or following)
        for option, path, following in options
        if option in _REPORT_OPTIONS and (path or following)
    ]


def _saved_go_flags(environment: Mapping[str, str]) -> str:
    """Return what `go env -w` has set. The variable would hide it."""
    home = environment.get("HOME", "")
    folders = (environment.get("XDG_CONFIG_HOME") or home + "/.config", home + "/Library/Application Support")
    for path in [environment["GOENV"]] if environment.get("GOENV") else (folder + "/go/env" for folder in folders):
        with suppress(OSError), open(path, errors="replace") as file:
            return "".join(re.findall(r"(?m)^GOFLAGS=(.*)", file.read())[-1:])
    return ""
