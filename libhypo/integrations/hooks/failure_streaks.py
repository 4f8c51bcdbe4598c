"""After a test run: notice one command that keeps failing while the code keeps changing."""

from typing import Any

from libhypo.git.changes import start_tree_diff
from libhypo.git.checkout import Checkout
from libhypo.git.runner import split
from libhypo.integrations.hooks.session_state import SessionState
from libhypo.integrations.hooks.shell_commands import testing_part
from libhypo.ledger.layout import DEFAULT_ROOT
from libhypo.source.path_kinds import is_under
from libhypo.source.snapshot import Snapshot, fingerprint, take
from libhypo.views.document import fence, visible

_STRIKES = 3
_STREAKS = 20  # commands remembered at once
_SHOWN = 2000  # characters of a command
_NOTES = (".md", ".rst", ".log")
_OUTPUTS = (".out", ".txt", ".xml", ".html", ".tmp", ".tap", ".info", ".lcov", ".profraw", ".db", ".sqlite3", ".png")
_REPORTS = frozenset({"coverage", "htmlcov", "test-results", "reports", "report.json", "results.json", "coverage.json"})


def _code(snapshot: Snapshot) -> dict[str, str]:
    """Return the dirty files, without notes and without what a test run itself leaves behind."""
    outputs = {path for path in snapshot.untracked if path.endswith(_OUTPUTS) or _REPORTS.intersection(path.split("/"))}
    return {path: content for path, content in snapshot.dirty.items() if path not in outputs and _is_code(path)}


def _is_code(path: str) -> bool:
    return not path.endswith(_NOTES) and not is_under(path, [DEFAULT_ROOT])


def _has_changed(checkout: Checkout, streak: dict[str, Any], head: str, code: dict[str, str]) -> bool:
    """Whether the code differs from the last failure's. To stage or commit the same content is no change."""
    earlier = streak["code"]
    paths = set(code)
    if head and streak["head"] not in ("", head):
        paths.update(filter(_is_code, split(start_tree_diff(checkout.exact, streak["head"], head).output())))
    return not paths <= earlier.keys() or any(
        content != (code.get(path) or fingerprint(checkout.root, path)) for path, content in earlier.items()
    )


def _quoted(command: str) -> str:
    """Return the command as it was typed, fenced if it has several lines. Of a long one, the test run is kept."""
    text = visible(command.strip("\n") if len(command) <= _SHOWN else testing_part(command))
    text = text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
    return f"\n{fence(text, 3)}\n{text}\n{fence(text, 3)}" if "\n" in text else f" {text}"


def advice(session: SessionState, key: str, command: str, exit_status: int) -> str:
    """Count one run of the command that `key` names, and return advice at its third failure, else "".

    A pass ends its streak, and a rerun of the same code does not count.
    """
    streaks = session.load("streaks")
    streak = streaks.pop(key, None)
    is_third = False
    if exit_status:
        snapshot = take(session.checkout, ())
        code = _code(snapshot)
        counts = streak is None or _has_changed(session.checkout, streak, snapshot.head, code)
        failures = (streak["failures"] if streak else 0) + counts
        streaks[key] = {"failures": failures, "head": snapshot.head, "code": code}
        is_third = counts and failures == _STRIKES
    session.save("streaks", dict(list(streaks.items())[-_STREAKS:]))
    if not is_third:
        return ""
    return (
        f"git-hypo: this test command has failed three times running, with code changes between:"
        f"{_quoted(command)}\n"
        "Stop changing code on a guess. Name the possible causes, and test each before the next fix. Begin with: "
        "git hypo start TOPIC -- COMMAND (in an open topic: git hypo status)."
    )
