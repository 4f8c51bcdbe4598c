"""End the topic, and commit. As solved, it needs an approved fix and a green reproduction now. `--mitigated` is for
a cause outside the repository, and records the mitigation and how it is watched. `--abandon` works in any phase.

With planned units, each has to be verified, or dropped with a reason; they stand in for the fix. A `--done`
predicate has to be green now, and to have failed before the work.

It lists the edits that are left, and prints how to merge, open a pull request or clean up. It never merges.

Examples:
    git hypo close -m "an off-by-one slice"
    git hypo close --mitigated -m "retry the vendor's 502s" --monitoring "alert above 1% retries"
"""

from argparse import Namespace
from shlex import quote

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import first_few
from libhypo.loop.closing import close, leftover_edits
from libhypo.protocol.events import Ending
from libhypo.topic.topic import Topic
from libhypo.views.document import Code, Items, Para


def configure(parser: Parser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--mitigated", action="store_true", help="the cause lies outside, and is worked around")
    group.add_argument("--abandon", action="store_true", help="give up")
    arguments.add_text(parser, "TEXT", "the summary, the mitigation or the reason")
    parser.add_argument("--monitoring", default="", metavar="TEXT", help="how a mitigation is watched")
    arguments.add_jobs(parser)


def _follow_ups(topic: Topic) -> dict[str, str]:
    branch, main = quote(topic.branch or topic.checkout.exact.text("rev-parse", "HEAD")), topic.worktrees[0]
    push = {"open a pull request": f"git push -u origin {branch}"}
    if main.root == topic.root:
        return push
    git = f"git -C {quote(main.root)}"
    clean_up = f"{git} worktree remove {quote(topic.root)} && {git} branch -d {branch}"
    return {"merge": f"{git} merge {branch}", **push, "clean up": clean_up}


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    ending: Ending = "mitigated" if args.mitigated else "abandoned" if args.abandon else "solved"
    close(topic, ending, arguments.text(args, "how it ended"), args.monitoring, args.jobs)
    left, follow_ups = leftover_edits(topic), _follow_ups(topic)
    session.data |= {"leftovers": list(left), "waysOn": follow_ups}
    session.say(f"{topic.name} is closed as {ending}")
    if edits := [path for path, is_copy in left.items() if not is_copy]:
        session.show(Para("these edits are left, and are in no commit:"), Items(map(Code, edits)))
    if copies := [path for path, is_copy in left.items() if is_copy]:
        names = first_few(copies, 3)
        session.say(f"untracked, and the same in the main checkout: {names}; removing the worktree then needs --force")
    session.show(*(Para(f"to {what}: ", Code(command)) for what, command in follow_ups.items()))
