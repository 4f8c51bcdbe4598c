"""From an event to its answer. Each kind of work is imported only when there is some."""

import os

from libhypo.disk.lock import locked
from libhypo.errors import Failed, HypoError
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.integrations.hooks.clients import CODEX, START, STOP, SUBAGENT_STOP, Event
from libhypo.integrations.hooks.reached import other_worktrees
from libhypo.integrations.hooks.session_state import SessionState, record_run, record_settings


def checkout_around(folder: str) -> Checkout | None:
    """Return the checkout around a folder; None outside git, and for a folder that is gone."""
    try:
        return open_checkout(folder) if os.path.isdir(folder) else None
    except Failed as error:
        if error.code in ("no-repository", "no-worktree"):
            return None
        raise


def _at_stop(session: SessionState, event: Event, several: bool) -> list[str]:
    """Return the new findings in every worktree of the session: it may have gone into a topic's and come back."""
    from libhypo.integrations.hooks.stop import unreported

    lines = []
    try:
        for root in (start["root"] for start in session.starts()):
            is_here = root == session.checkout.root
            if there := session if is_here else _session_in(root, event):
                lead = "" if is_here and not several else root + "/"
                lines += [lead + line for line in unreported(there, event)]
    except HypoError as error:
        if not lines:
            raise
        lines.append(f"the rest was not checked: {error.message}")  # these lines are marked as reported
    return lines


def _meet(session: SessionState, is_checked: bool = False) -> None:
    """Give a worktree a starting point if it has none. `is_checked` reads that, and does not only look for it."""
    if not (session.load("start") if is_checked else os.path.exists(session.path("start"))):
        from libhypo.integrations.hooks.session_start import assume_start

        assume_start(session)


def _session_in(root: str, event: Event) -> SessionState | None:
    """Return the session's state for a worktree, unless that is gone."""
    checkout = checkout_around(root)
    return SessionState(checkout, event.session) if checkout and checkout.root == root else None


def _after_tool(session: SessionState, event: Event) -> list[str]:
    others = list(filter(None, (_session_in(root, event) for root in other_worktrees(session.checkout, event))))
    for other in others:
        _meet(other)
    if not event.command or (status := event.exit_status) is None:
        return []
    from libhypo.integrations.hooks.shell_commands import testing_part

    command = testing_part(event.command)
    if len(others) == 1 and command.startswith(("cd ", "pushd ")):  # the code under test is there
        session = others[0]
    if not command or not (status or os.path.exists(session.path("streaks"))):
        return []
    from libhypo.integrations.hooks.failure_streaks import advice

    text = advice(session, "\0".join([event.agent, event.folders[0], command]), event.command, status)
    return [text] if text else []


def _serve(checkout: Checkout, event: Event, several: bool) -> list[str]:
    session = SessionState(checkout, event.session)
    with locked(session.folder):  # clients run hooks side by side
        if event.name == START:
            from libhypo.integrations.hooks.session_start import save_start

            save_start(session)
            if event.client is CODEX:  # for doctor: it runs only the hooks that were trusted as they are
                paths = [f"{CODEX.folder(root)}/{CODEX.files[0]}" for root in (checkout.root, None)]
                record_settings(checkout, CODEX.name, paths)
            return []
        is_stop = event.name in (STOP, SUBAGENT_STOP)
        _meet(session, is_stop)
        if is_stop:
            return [] if event.is_aborted else _at_stop(session, event, several)
        return _after_tool(session, event)


def message_for(event: Event) -> str:
    """Return the message for the agent, or "". A failure in one workspace root hides no finding in another."""
    found = filter(None, map(checkout_around, event.folders if event.name else ()))
    checkouts = {checkout.root: checkout for checkout in found}
    lines, failure = [], None
    for checkout in checkouts.values():
        record_run(checkout, event.client.name, event.name)
        try:
            lines += _serve(checkout, event, len(checkouts) > 1)
        except HypoError as error:
            record_run(checkout, event.client.name, event.name, error.message)
            failure = error
    if failure and not lines:
        raise failure
    if lines and event.name in (STOP, SUBAGENT_STOP):
        from libhypo.integrations.hooks.stop import block_message

        return block_message(lines)
    return "\n".join(lines)
