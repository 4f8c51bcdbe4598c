"""Open a topic: one hard problem. It needs a name, and a command that fails while the problem is there: after `--`, or
as one shell string in `--repro`. Without `--symptom`, the symptom is how that command fails, and success is that it
passes. With no such command yet, `--symptom` is enough.

In the main checkout it makes the branch `hypo-driven-ps-TOPIC` and a worktree
for it under `.worktrees/`. Uncommitted work is copied, never moved, and counts as the old code. It stays
uncommitted, but for the files that a fix or its reproduction turns out to need. In a linked worktree, or with
`--in-place`, the topic stays where it is. A bare repository's worktree on the default branch counts as the main
checkout. A new topic is refused during a merge or a rebase, and a start that fails leaves nothing behind.
Where `.git` is read-only, as in Codex's sandbox, a new topic stays in place, and its commits wait.

The worktree gets your submodules, and shares your dependency folders. It has no other ignored file, and `start`
lists what it lacks. `--setup` builds and installs in each checkout, which then shares no dependency folder. `--copy`
and `--link` bring other ignored paths. A failure for want of such a path is broken, and never the baseline.

It then runs the reproduction until it has failed 5 times, 100 runs at most, and commits that baseline. The
failure rate decides how many clean runs a fix will need. A reproduction that never fails, or that is broken,
exits 1 with the topic open; fix it with `git hypo set`.

It names the earlier topics that had the same failure, or whose fix or failure was in a file that this one names, with
their causes and what they ruled out (`earlier` in the JSON). Without `--suite`, it suggests the one that the command
or the project's files make evident (`suggestedSuite`), and does not run it.

On a topic that exists it resumes, also when the topic is closed, its worktree was removed, or only a remote
branch has it. Round numbers never restart.

Examples:
    git hypo start low-totals --solo -- pytest tests/test_cart.py
    cd "$(git hypo path)"

    git hypo start low-totals --symptom "totals are low" --success "totals add up" \\
        --repro "pytest tests/test_cart.py" --suite pytest
"""

import os
import shlex
from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop.evident_suite import evident_suite
from libhypo.loop.start import start
from libhypo.protocol.events import Framing
from libhypo.protocol.repeats import has_failed
from libhypo.suggestions import Suggestion
from libhypo.topic.earlier import earlier_blocks, earlier_json, earlier_topics
from libhypo.topic.topic import Topic
from libhypo.views.document import Code, Para, Strong
from libhypo.views.runs import command_text


def configure(parser: Parser) -> None:
    parser.add_argument("name", metavar="TOPIC", help="a short name, such as slow-login")
    parser.takes_command = True
    arguments.add_framing(parser)
    parser.add_argument("--lang", type=str.lower, choices=("en", "zh"), help="the language of the views and commits")
    parser.add_argument("--solo", action="store_true", help="one person is every role, and reviews their own work")
    parser.add_argument("--autonomous", action="store_true", help="do not wait for the user before each round")
    parser.add_argument("--in-place", action="store_true", help="make no branch and no worktree")
    arguments.add_wording(parser)


def _framing(args: Namespace) -> Framing:
    framing = arguments.framing(args)
    if not args.command:
        return framing
    if "repro" in framing:
        raise UsageError("usage", "the reproduction is given twice", "give it after --, or with --repro")
    if not (program := args.command[0]) or (" " in program and not args.command[1:] and not os.path.exists(program)):
        raise UsageError(
            "usage",
            f"after -- comes an argument list, and {program!r} is no program",
            "for one string of shell, use: --repro COMMAND",
        )
    return framing | {"repro": command_text(args.command)}


def _advise(topic: Topic, session: Session) -> None:
    """Tell what may help before the first round: earlier topics, and a suite."""
    state, framing, tr = topic.state, topic.state.framing, session.tr
    earlier = earlier_topics(topic.checkout, state.baseline and state.baseline.data, skipped=[topic.dated])
    session.data["earlier"] = earlier_json(earlier)
    session.show(*earlier_blocks(earlier, tr))
    if has_failed(state) and not state.hypotheses:
        session.show(Para(tr("to let experiments look for the cause: "), Code(Suggestion("why").render(topic.name))))
    folder = os.path.join(topic.root, framing.get("cwd", ""))
    if "suite" not in framing and (suite := evident_suite(folder, framing.get("repro", ""))):
        session.data["suggestedSuite"] = suite
        command = Suggestion("set", f"--suite {shlex.quote(suite)}", "-m 'all the tests'")
        session.show(Para(tr("no suite guards the fix; for the evident one: "), Code(command.render(topic.name))))


def run(args: Namespace, session: Session) -> None:
    topic = start(
        args.name,
        _framing(args),
        ".",
        args.solo,
        args.autonomous,
        args.in_place,
        args.actor,
        session.narrator,
        session.use,
        arguments.wording(args),
    )
    if not topic.state.rounds:
        _advise(topic, session)
    session.show(Para(Strong(topic.name), session.tr(" is open in "), Code(topic.root)))
    if not (os.getcwd() + "/").startswith(topic.root + "/"):
        session.show(Para(session.tr("edit the code there: "), Code(f'cd "$(git hypo path -t {topic.name})"')))
