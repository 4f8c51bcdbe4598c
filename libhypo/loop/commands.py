"""Turn what a user typed into a command that can be recorded, and run again by anyone."""

import os
import re
from collections.abc import Sequence

from libhypo.disk.paths import root_of
from libhypo.errors import UsageError
from libhypo.git.worktrees import HOME
from libhypo.protocol.events import Check, Command, Framing, Metric
from libhypo.protocol.repeats import JOBS_LIMIT
from libhypo.source.path_kinds import is_under
from libhypo.stats import REPEAT_LIMIT
from libhypo.topic.project import Project


def folder_in(project: Project, folder: str = ".") -> str:
    """Return where commands run: the caller's folder if that is inside the topic's worktree, else the root."""
    real = os.path.realpath(folder)
    home = root_of(real, (tree.root for tree in project.worktrees))
    return real[len(home) + 1 :] if home == project.root else ""


def portable(project: Project, text: str) -> str:
    """Return a command without secrets or this machine's paths. A path into the main checkout becomes ours."""
    main = project.worktrees[0].root
    if main != project.root and main in text:

        def ours(match: re.Match[str]) -> str:
            twin = project.root + match[1]
            is_ours = (match[0] + "/").startswith(project.root + "/") or match.string.startswith(
                project.root, match.start()
            )
            return twin if not is_ours and os.path.exists(twin) else match[0]

        text = re.sub(rf"(?<![\w./-]){re.escape(main)}((?:/[^\s'\";:&|)]*)?)(?![\w.-])", ours, text)
    recorded = project.recordable(text)
    for name in dict.fromkeys(re.findall(r"\[redacted:(\w+)\]", recorded)):
        if name not in os.environ:
            project.listener.notice(
                f"what looks like a secret is recorded as [redacted:{name}]; a rerun needs the variable {name}"
            )
    return recorded


def require_pattern(pattern: str, option: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise UsageError(
            "bad-pattern",
            f"{option} is not a regular expression: {error}",
            "put a backslash before any of ( ) [ ] { } . * + ? that stands for itself",
        ) from None


def _require_range(option: str, value: float | None, most: int) -> None:
    if value is not None and not 0 < value <= most:
        raise UsageError("bad-value", f"{option} must be above 0, and at most {most}", f"pass another {option}")


def require_jobs(jobs: int | None) -> None:
    _require_range("--jobs", jobs, JOBS_LIMIT)


def make_check(
    topic: Project,
    command: str | Sequence[str],
    cwd: str = "",
    expect: str | None = None,
    timeout: float | None = None,
    repeat: int | None = None,
    metric: Metric | None = None,
) -> Check:
    """Return a check that can be recorded. A string runs under bash; a sequence is an argument list."""
    if not command or not command[0] or (isinstance(command, str) and not command.strip()):
        raise UsageError("no-command", "the command is empty", "give one, as in: git hypo probe -- pytest -k name")
    recorded: Command = (
        portable(topic, command) if isinstance(command, str) else [portable(topic, word) for word in command]
    )
    return with_options(topic, Check(command=recorded, cwd=cwd), expect, timeout, repeat, metric)


def with_options(
    project: Project,
    check: Check,
    expect: str | None = None,
    timeout: float | None = None,
    repeat: int | None = None,
    metric: Metric | None = None,
) -> Check:
    check = check.copy()
    _require_range("--timeout", timeout, 7 * 86400)
    _require_range("--repeat", repeat, REPEAT_LIMIT)
    if expect:
        require_pattern(expect, "--expect")
        check["expect"] = project.recordable(expect)
    if timeout:
        check["timeout"] = f"{timeout:g}"
    if repeat:
        check["repeat"] = repeat
    if metric:
        require_pattern(metric["pattern"], "--metric")
        check["metric"] = metric | {"pattern": project.recordable(metric["pattern"])}
    return check


def require_sound(framing: Framing) -> None:
    require_pattern(framing.get("expect", ""), "--expect")
    _require_range("--repeat", framing.get("repeat"), REPEAT_LIMIT)
    _require_range("--timeout", float(framing["timeout"]) if "timeout" in framing else None, 7 * 86400)
    require_jobs(framing.get("jobs"))
    for name in framing.get("env", ()):
        if not re.fullmatch(r"\w+", name):
            raise UsageError("bad-value", f"{name!r} is not the name of a variable", "pass --env NAME=VALUE")
    for option, paths in (("--link", framing.get("link", ())), ("--copy", framing.get("copy", ()))):
        for path in paths:
            if os.path.isabs(path) or not {"", ".", "..", ".git", HOME}.isdisjoint(path.lower().split("/")):
                raise UsageError(
                    "bad-value",
                    f"{option} takes a path from the repository's root, not {path!r}",
                    f"as in: {option} data",
                )


def added_to(present: Framing, more: Framing) -> Framing:
    """Return `more`, with what `present` has of the settings that add up: `env`, `link` and `copy`."""
    whole = more.copy()
    if "env" in more:
        whole["env"] = present.get("env", {}) | more["env"]
    for key in ("link", "copy"):
        if key in more:
            whole[key] = list(dict.fromkeys([*present.get(key, ()), *more[key]]))
    return whole


def recorded_framing(project: Project, framing: Framing) -> Framing:
    framing = framing.copy()
    if "env" in framing:  # first, so that a secret among these is known when it stands in a command
        framing["env"] = {name: project.redactor.variable(name, value) for name, value in framing["env"].items()}
    for key in ("repro", "suite", "done", "expect", "setup"):
        if key in framing:
            framing[key] = portable(project, framing[key])
    return framing


def source_paths(project: Project, typed: Sequence[str], folder: str = ".") -> list[str]:
    """Return paths as a user typed them in `folder`, from the worktree's root. Every character is literal.

    Hints give paths from the root, so one that leads nowhere from the folder is taken so.
    """

    def is_known(path: str) -> bool:
        return os.path.lexists(path) or bool(project.checkout.exact.ask("--literal-pathspecs", "ls-files", "--", path))

    found = []
    for name in typed:
        path, from_root = (
            os.path.normpath(os.path.join(project.root, at, name)) for at in (folder_in(project, folder), "")
        )
        path = from_root if path != from_root and not is_known(path) and is_known(from_root) else path
        root = root_of(path, (tree.root for tree in project.worktrees))
        inside = path[len(root) + 1 :]
        if not root or is_under(inside, (*project.archive, ".git")):
            if not project.has_own_worktree:
                raise UsageError("bad-path", f"{name} is not source in this checkout", f"name a path in {project.root}")
            raise UsageError(
                "bad-path", f"{name} is not source in the topic's worktree", "see where that is: git hypo path"
            )
        found.append(inside)
    return found
