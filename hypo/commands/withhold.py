"""Take a proof, a patch, a run's output or a probe out of the archive, as after a mistake. The file becomes local: it
is kept whole in the git folder, where no push reaches it, and `git hypo restore` brings it back. The ledger says
that it was withheld and why, a short note takes its place, and `git hypo verify` still passes. A probe stays in the
worktree, and out of every commit.

Commits that were made earlier still hold the file. Squash the branch before you push it; and if it held a secret
and was pushed, change that secret.

Examples:
    git hypo withhold customers.csv -m "real addresses"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import first_few
from libhypo.loop.local_files import withhold


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="its path, or the end of that")
    arguments.add_text(parser, "WHY", "why it does not belong in the history")


def run(args: Namespace, session: Session) -> None:
    committed = session.data["inHistory"] = withhold(session.topic, args.files, arguments.text(args, "why"))
    if committed:
        tr, paths = session.tr, first_few(committed)
        session.say(tr("earlier commits still hold {paths}; squash the branch before you push it", paths=paths))
