"""Answer one event of Claude Code, Codex or Cursor, read as JSON on stdin. `git hypo install` sets this up.

At a session's start it saves HEAD and the dirty files; a resume keeps them. At a stop it scans from there, as
`git hypo scan` does, and blocks once for each new finding and each further edit of an acceptance surface. After a
shell command it advises, once, when one test command has failed three times running with code changes between.
It follows the session and its subagents into the other worktrees that their commands and edits name.
Where the client states no exit status, as Codex does not, nothing is counted.

It runs no command from an event or a ledger, and does nothing outside git. Clients take exit status 2 as a block,
so every failure exits 1, with its cause on stderr and nothing on stdout.

With `--pre-push` it is git's hook: it scans each pushed commit from its merge base with `--base`, and exits 1 on
a finding or a failure. `git push --no-verify` is the user's approval.

Examples:
    git hypo hook --client claude < event.json

    # In a pre-push hook of your own.
    git hypo hook --pre-push --base origin/main || exit
"""

from argparse import Namespace
from contextlib import suppress

from hypo.arguments import load
from hypo.hook_event import answer_event
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Negative, UsageError
from libhypo.integrations.hooks.clients import CLIENTS


def configure(parser: Parser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--client", type=str.lower, choices=CLIENTS, help="who sends the event; else its fields tell")
    group.add_argument("--pre-push", action="store_true", help="read git's pre-push lines, and scan what is pushed")
    parser.add_argument("--base", metavar="REF", help="with --pre-push: what to compare with; required")
    parser.add_argument("--acceptance-only", action="store_true", help="with --pre-push: read no code")


def _pre_push(args: Namespace, session: Session) -> None:
    from libhypo.git.checkout import inherited_checkout
    from libhypo.integrations.hooks.session_state import record_run

    with suppress(OSError):  # the check matters more than the note of it
        record_run(inherited_checkout("."), "git", "pre-push")
    scan, parser = load("scan")
    flags = ["--acceptance-only"] if args.acceptance_only else []
    try:
        scan.run(parser.read(["--pre-push", f"--base={args.base}", *flags]), session)
    except Negative as found:
        hint = "fix that and commit; or, if the user approves of it as it is: git push --no-verify"
        raise Negative(found.code, found.message, hint) from None


def run(args: Namespace, session: Session) -> None:
    if args.pre_push != bool(args.base) or (args.acceptance_only and not args.pre_push):
        raise UsageError("usage", "--pre-push and --base REF go together", "git hypo hook -h lists the options")
    if args.pre_push:
        _pre_push(args, session)
    else:
        args.json = False  # the client's own format is the one object
        answer_event(args.client)
