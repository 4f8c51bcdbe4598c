"""Run a command as a recorded run would be run, and record nothing. It gets the worktree, the topic's `--env`, its
links and its set-up, and Python imports the worktree's code though the project is installed from another checkout.

The command keeps your terminal, and its exit status is this one's. It runs in your folder if that is inside the
worktree, else at the worktree's root. What it changes there counts as your edit.

Examples:
    git hypo exec -- pytest --pdb tests/test_cart.py
    git hypo exec -- bash
"""

import os
import signal
from argparse import Namespace

from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Failed, UsageError
from libhypo.evidence.record import Recorder
from libhypo.loop.commands import folder_in


def configure(parser: Parser) -> None:
    parser.takes_command = True


def run(args: Namespace, session: Session) -> None:
    if not args.command:
        raise UsageError("no-command", "no command is given", "git hypo exec -- COMMAND")
    if args.json:
        raise UsageError("usage", "exec prints only what its command prints", "leave out --json")
    topic = session.topic
    with Recorder(topic) as recorder:
        argv, cwd, environment = recorder.command(args.command, folder_in(topic))
    os.chdir(cwd)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and a program would inherit that
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvpe(argv[0], argv, environment)
    except (OSError, ValueError) as error:
        hint = "check its name; for shell syntax, use: git hypo exec -- bash -c 'COMMAND'"
        raise Failed("cannot-start", f"cannot start {argv[0]}: {getattr(error, 'strerror', error)}", hint) from None
