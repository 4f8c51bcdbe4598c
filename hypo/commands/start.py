"""Open a topic: one hard problem. In the main checkout it makes the branch `hypo-driven-ps-TOPIC` and a worktree
for it under `.worktrees/`. Uncommitted work is copied, never moved, and counts as the old code. It stays
uncommitted, but for the files that a fix or its reproduction turns out to need. In a linked worktree, or with
`--in-place`, the topic stays where it is. A bare repository's worktree on the default branch counts as the main
checkout. A new topic is refused during a merge or a rebase, and a start that fails leaves nothing behind.

The worktree gets your submodules, and shares your dependency folders. It has no other ignored file, and `start`
lists what it lacks. `--setup` builds and installs in each checkout, which then shares no dependency folder. `--copy`
and `--link` bring other ignored paths. A failure for want of such a path is broken, and never the baseline.

It then runs the reproduction until it has failed 5 times, 100 runs at most, and commits that baseline. The
failure rate decides how many clean runs a fix will need. A reproduction that never fails, or that is broken,
exits 1 with the topic open; fix it with `git hypo set`.

On a topic that exists it resumes, also when the topic is closed, its worktree was removed, or only a remote
branch has it. Round numbers never restart.

Examples:
    git hypo start low-totals --solo --symptom "totals are low" --success "totals add up" \\
        --repro "pytest tests/test_cart.py" --suite pytest
    cd "$(git hypo path)"
"""

import os
from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.start import start
from libhypo.views.document import Code, Para, Strong


def configure(parser: Parser) -> None:
    parser.add_argument("name", metavar="TOPIC", help="a short name, such as slow-login")
    arguments.add_framing(parser)
    parser.add_argument("--lang", type=str.lower, choices=("en", "zh"), help="the language of the views and commits")
    parser.add_argument("--solo", action="store_true", help="one person is every role, and reviews their own work")
    parser.add_argument("--autonomous", action="store_true", help="do not wait for the user before each round")
    parser.add_argument("--in-place", action="store_true", help="make no branch and no worktree")
    arguments.add_wording(parser)


def run(args: Namespace, session: Session) -> None:
    topic = start(
        args.name,
        arguments.framing(args),
        ".",
        args.solo,
        args.autonomous,
        args.in_place,
        args.actor,
        session.narrator,
        session.use,
        arguments.wording(args),
    )
    session.show(Para(Strong(topic.name), " is open in ", Code(topic.root)))
    if not (os.getcwd() + "/").startswith(topic.root + "/"):
        session.show(Para("edit the code there: ", Code(f'cd "$(git hypo path -t {topic.name})"')))
