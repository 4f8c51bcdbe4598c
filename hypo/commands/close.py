"""End the topic, and commit. As solved, it needs an approved fix, and tries the branch as it will be merged: in a
clean checkout, the reproduction has to be green now, and the suite may have no new failure. A commit that was made
since the approval is held to the old tests too; `--source` says that such a test was at fault. `--mitigated` is for
a cause outside the repository, and records the mitigation and how it is watched. `--abandon` works in any phase.

`--explained` ends a topic that asked why, and changed no source. It needs a confirmed round, or a complete and current
trace report whose leader has support. The reports then give that explanation as the cause.

With planned units, each has to be verified, or dropped with a reason; they stand in for the fix. The check of each
verified unit has to hold still. A `--done` predicate has to be green now, and to fail without the work.

A bug that can only be observed, or a check that runs only in the worktree, closes as solved without PASS.

It lists the edits that are left, and prints how to merge, open a pull request or clean up. It never merges.
Where uncommitted work is in their way, those commands put it in the stash first.

Examples:
    git hypo close -m "an off-by-one slice"
    git hypo close --explained -m "the cache key leaves out the tenant"
    git hypo close --mitigated -m "retry the vendor's 502s" --monitoring "alert above 1% retries"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from hypo.ways_on import show_ways_on
from libhypo.loop.closing import close
from libhypo.loop.commands import source_paths
from libhypo.protocol.events import Ending


def configure(parser: Parser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--explained", action="store_true", help="the cause is known, and nothing was changed")
    group.add_argument("--mitigated", action="store_true", help="the cause lies outside, and is worked around")
    group.add_argument("--abandon", action="store_true", help="give up")
    arguments.add_text(parser, "TEXT", "the summary, the answer, the mitigation or the reason")
    parser.add_argument("--monitoring", default="", metavar="TEXT", help="how a mitigation is watched")
    arguments.add_source(parser)
    arguments.add_jobs(parser)


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    flags: dict[Ending, bool] = {"explained": args.explained, "mitigated": args.mitigated, "abandoned": args.abandon}
    ending: Ending = next((ending for ending, is_given in flags.items() if is_given), "solved")
    close(
        topic,
        ending,
        arguments.text(args, "how it ended"),
        args.monitoring,
        args.jobs,
        source_paths(topic, args.source),
    )
    session.say(session.tr("{topic} is closed as {ending}", topic=topic.name, ending=session.tr(ending)))
    show_ways_on(session)
