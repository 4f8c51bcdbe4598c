"""Start git, and return its bytes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from libhypo.errors import Failed
from libhypo.git.child import Child

# What `git rev-parse --local-env-vars` lists, less the user's own `-c` settings. Hooks inherit these,
# and they would aim a command at the hook's repository wherever it runs.
_REPOSITORY_VARIABLES = frozenset(
    {
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_CONFIG",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
    }
)
_READING_VARIABLES = frozenset(
    {
        "GIT_ATTR_SOURCE",
        "GIT_DIFF_OPTS",
        "GIT_EXTERNAL_DIFF",
        "GIT_GLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
        "GIT_LITERAL_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
    }
)
_EXACT_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": "/dev/null/none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TRACE2": "0",
    "GIT_TRACE2_EVENT": "0",
    "GIT_TRACE2_PERF": "0",
    "LANGUAGE": "en",  # git's warnings are read below; filters keep the user's locale
}
_EXACT_SETTINGS = (
    "core.fsmonitor=false",
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.warnAmbiguousRefs=true",
    "core.hooksPath=/dev/null",
    "hook.post-index-change.enabled=false",
    "sparse.expectFilesOutsideOfPatterns=false",
)
_WARNINGS = ("warning:", "error:", "fatal:")
_HARMLESS = (
    "is deprecated",
    "Negative patterns are ignored",
    "ignoring unknown core.fsync",
    "disabling cone pattern",
    "unrecognized pattern",
    "unrecognized negative pattern",
)


def unhooked_environment() -> dict[str, str]:
    """Return this process's environment, without what git exports to its hooks."""
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


def users_environment() -> dict[str, str]:
    """Return that environment, without the folder that git puts first on the PATH of its subcommands."""
    found = unhooked_environment()
    if own := found.pop("GIT_EXEC_PATH", ""):
        found["PATH"] = found.get("PATH", "").removeprefix(own + os.pathsep)
    return found


def split(output: bytes) -> list[str]:
    """Return the fields of `-z` output."""
    return os.fsdecode(output).split("\0")[:-1]


def joined(fields: Iterable[str]) -> bytes:
    """Return the input for `-z --stdin`."""
    return os.fsencode("".join(field + "\0" for field in fields))


class Call:
    """A git process under way. Start independent calls together, then read each."""

    def __init__(self, git: Git, args: tuple[str, ...], stdin: bytes | None) -> None:
        self._git, self._args, self._stdin = git, args, stdin
        self.stderr = ""
        try:
            self._child = Child(["git", "-C", git.folder, *git.options, *args], git.environment)
        except FileNotFoundError:
            raise Failed("no-git", "git is not on PATH", "install git 2.39 or later") from None
        if not stdin:
            self._child.close_stdin()

    def wait(self) -> tuple[int, bytes]:
        """Return the exit status and the output. `stderr` then holds what git wrote to stderr."""
        status, output, errors = self._child.finish(self._stdin or b"")
        self.stderr = errors.decode(errors="replace").strip()
        return status, output

    def stop(self) -> None:
        self._child.kill()

    def warnings(self) -> list[str]:
        """Return what git only warned about, though it means that the answer may be wrong."""
        return [
            line
            for line in self.stderr.splitlines()
            if (line.startswith(_WARNINGS) or line.endswith(("Permission denied", "Input/output error")))
            and not any(text in line for text in _HARMLESS)
        ]

    def output(self) -> bytes:
        status, output = self.wait()
        if status or (self._git.is_exact and self.warnings()):
            message = self.stderr or output.decode(errors="replace").strip() or f"exit status {status}"
            raise Failed("git-failed", f"git {self._args[0]}: {message}", _hint(message))
        return output

    def answer(self) -> str | None:
        """Return the text, or None where a failure is git's way to say "there is none"."""
        status, output = self.wait()
        return None if status else os.fsdecode(output).removesuffix("\n")


def _hint(message: str) -> str:
    if "Permission denied" in message:
        return "give this user access to that path, or have git ignore it, and run the command again"
    if "filter" in message:
        return "fix that filter (git config --get-regexp '^filter\\.'), and run the command again"
    if "promisor" in message or "lazy fetch" in message or "unable to read tree" in message:
        return "objects are missing, as in a treeless clone; fetch them: git fetch --refetch --filter=blob:none"
    return "fix what git reports, and run the command again"


class Git:
    """Git, aimed at one folder. Calling it runs one command to its end."""

    def __init__(
        self, folder: str, environment: Mapping[str, str], options: tuple[str, ...] = (), is_exact: bool = False
    ) -> None:
        self.folder, self.environment, self.options, self.is_exact = folder, environment, options, is_exact

    def exact(self) -> Git:
        """Return a git that trusts no cache, runs no hook, fetches nothing, and whose warnings are failures."""
        kept = {
            name: value
            for name, value in self.environment.items()
            if name not in _READING_VARIABLES and not name.startswith("GIT_TRACE")
        }
        return Git(self.folder, kept | _EXACT_ENVIRONMENT, self.options, True).using(*_EXACT_SETTINGS)

    def using(self, *settings: str, **variables: str) -> Git:
        """Return the same git, with more `-c` settings and environment variables."""
        options = self.options + tuple(word for setting in settings for word in ("-c", setting))
        return Git(self.folder, {**self.environment, **variables}, options, self.is_exact)

    def writing_objects_to(self, folder: str, *readable: str) -> Git:
        """Return the same git, whose new objects go to `folder` while it still finds those in `readable`."""
        quoted = ['"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"' for path in readable]
        inherited = self.environment.get("GIT_ALTERNATE_OBJECT_DIRECTORIES")
        return self.using(
            GIT_OBJECT_DIRECTORY=folder, GIT_ALTERNATE_OBJECT_DIRECTORIES=":".join(filter(None, [*quoted, inherited]))
        )

    def start(self, *args: str, stdin: bytes | None = None) -> Call:
        return Call(self, args, stdin)

    def __call__(self, *args: str, stdin: bytes | None = None) -> bytes:
        return self.start(*args, stdin=stdin).output()

    def text(self, *args: str, stdin: bytes | None = None) -> str:
        return os.fsdecode(self(*args, stdin=stdin)).removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        return self.start(*args).answer()
