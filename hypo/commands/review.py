"""Judge the diagnosis or the fix. The reviewer is not its author, except in a solo topic.

`approve` runs the evidence again now, and exits 1 without approving unless it holds. For a fix it then runs the
suite, where only failures that the code before the fix lacks count. It is refused if a probe or the attempt has
changed since it was submitted. Approval writes the log entry and commits. `--partial` accepts a fix whose probes
are green while the reproduction stays red: one cause of several.

`rework` sends the work back, with no log entry and no strike. `fail` is a strike against a fix. Every failed
attempt is archived. After the first two the edits stay, to build on; the third rolls the attempt's paths back to
their state at the diagnosis review, once the archive has been shown to restore them.

Under `--rigor high` it also judges a planned unit whose try has passed. `approve` runs its checks again and commits,
`rework` leaves the edits with their author, and `fail` archives and reverts them at once.

Examples:
    git hypo review approve --as reviewer -m "the slice drops the first price"
    git hypo review fail --as reviewer -m "it only special-cases one item"
"""

from argparse import Namespace
from typing import get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop.review import review
from libhypo.protocol.capability import has_plan
from libhypo.protocol.events import Decision


def configure(parser: Parser) -> None:
    parser.add_argument("decision", type=str.lower, choices=get_args(Decision), help="the judgment")
    arguments.add_text(parser, "LEARNING", "what was learnt, or what is wrong")
    parser.add_argument("--partial", action="store_true", help="approve a fix for one cause of several")
    arguments.add_jobs(parser)


def run(args: Namespace, session: Session) -> None:
    if args.partial and args.decision != "approve":
        raise UsageError("usage", "--partial goes with approve", "git hypo review approve --partial -m LEARNING")
    topic, learning = session.topic, arguments.text(args, "what was learnt")
    if has_plan(topic.state) and not topic.state.open_round:
        from libhypo.capabilities.units import trying, views

        if args.partial:
            raise UsageError("usage", "--partial judges a fix, not a unit", "git hypo review approve -m LEARNING")
        event = trying.review_unit(topic, args.decision, learning, args.jobs)
        session.data |= views.step_facts(topic.state, event)
        session.show(views.step_para(topic.state, event))
    else:
        review(topic, args.decision, learning, args.partial, args.jobs)
