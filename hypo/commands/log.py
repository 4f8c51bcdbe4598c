"""Show the log, oldest first. An A entry is a node: its conclusion, its learning and where its verdict is. A B entry
is a reranking: the insight, the changes to the board and the next plan. The user's decisions stand between them.

With `--tsv`, print every step instead, in the columns of a decision trail. Each cites its runs and files, or its
line of the ledger.

Examples:
    git hypo log
    git hypo log --json | jq -r '.entries[].data.message'
    git hypo log --tsv > steps.tsv
"""

from argparse import Namespace

from hypo.parser import Parser
from hypo.process import write
from hypo.session import Session
from libhypo.views.document import visible
from libhypo.views.log import log_page
from libhypo.views.plain import escape_ci_commands


def configure(parser: Parser) -> None:
    parser.add_argument("--tsv", action="store_true", help="print every step as a row of a decision trail")


def run(args: Namespace, session: Session) -> None:
    state = session.topic.state
    session.shows_next = False
    if args.tsv:
        from libhypo.capabilities.trail.steps import steps_tsv

        session.data = {"topic": state.name, "tsv": (text := steps_tsv(session.topic))}
        write("" if args.json else escape_ci_commands(visible(text)))
    elif args.json:
        entries = [{**entry.event._asdict(), "node": entry.round and entry.round.name} for entry in state.log]
        session.data = {"topic": state.name, "entries": entries}
    else:
        session.show(*log_page(state))
