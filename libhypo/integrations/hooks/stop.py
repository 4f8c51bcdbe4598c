"""At a stop: scan from the session's start, and report what is new to the agent."""

from __future__ import annotations

from libhypo.errors import Failed
from libhypo.integrations.hooks.clients import SUBAGENT_STOP, Event
from libhypo.integrations.hooks.session_start import starting_point, survey
from libhypo.integrations.hooks.session_state import SessionState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BLOCKS_IN_A_ROW = 8  # Codex has no cap of its own
_LINES, _WIDTH = 20, 240  # clients cut a message at about 10,000 characters


def _scan(session: SessionState, start: dict[str, Any], head: str) -> tuple[dict[str, str], Failed | None]:
    """Return {key: line} for all that the session did, and the error if only the surfaces could be checked."""
    from libhypo.capabilities.guard.scan import missing_parser, scan

    if failure := missing_parser():
        message = f"only acceptance surfaces were checked: {failure.message}"
        failure = Failed(failure.code, message, failure.details["install"])
    source, objects, untouched = starting_point(session, start, head)
    result = scan(session.checkout, source, acceptance_only=failure is not None, objects=objects, untouched=untouched)
    surfaces = {
        f"{path}\0{content}": f"{path}: acceptance-surface ({result.acceptance_source})"
        for path, content in result.acceptance_changes.items()
    }
    return surfaces | {finding.key: str(finding) for finding in result.findings}, failure


def unreported(session: SessionState, event: Event) -> list[str]:
    """Return the lines that block this stop. A finding that went away and came back is new again.

    Subagents are not stopped for what was reported to anyone. The main agent gets all, as it alone answers the user.
    """
    start, reported = session.load("start"), session.load("told")
    head, stamps = survey(session.checkout)
    if (head, stamps) == (start["head"], start["stamps"]):
        if reported:
            session.save("told", {})
        return []
    failure = None
    if reported.get("scanned") == [head, stamps]:
        found = reported["found"]
    else:
        found, failure = _scan(session, start, head)
    known = {who: found.keys() & reported.get(who, ()) for who in ("main", "subagents")}
    who = "subagents" if event.name == SUBAGENT_STOP else "main"
    blocks = reported.get("blocks", 0) if event.follows_block else 0
    new = [key for key in found if key not in known["main"] and key not in known[who] and blocks < _BLOCKS_IN_A_ROW]
    known[who].update(new)
    state = {"scanned": [head, stamps], "found": found, "blocks": blocks + bool(new)}
    session.save("told", state | {who: sorted(keys) for who, keys in known.items()})
    if failure and not new:
        raise failure
    return [found[key] for key in new] + ([failure.message] if failure else [])


def block_message(lines: list[str]) -> str:
    from libhypo.views.document import one_line

    items = [f"- {one_line(line, _WIDTH)}" for line in lines[:_LINES]]
    if len(lines) > _LINES:
        items.append(f"- and {len(lines) - _LINES} more; git hypo scan --base REF lists all since a commit")
    advice = (
        "Acceptance surfaces are frozen: undo such an edit unless the user asked for it. "
        "Let each error through, or catch only the one that you can handle. "
        "Where a change is right as it is, keep it and tell the user why. You will not be stopped for it again."
    )
    return "\n".join(["git-hypo found these among this session's changes:", *items, advice])
