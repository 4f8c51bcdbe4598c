"""Show the log, oldest first. An A entry is a node: its conclusion, its learning and where its verdict is. A B entry
is a reranking: the insight, the changes to the board and the next plan. The user's decisions stand between them.

Examples:
    git hypo log
    git hypo log --json | jq -r '.entries[].data.message'
"""

from argparse import Namespace

from hypo.parser import Parser
from hypo.session import Session
from libhypo.views.log import log_page


def configure(parser: Parser) -> None:
    pass


def run(args: Namespace, session: Session) -> None:
    state = session.topic.state
    session.names_next = False
    if args.json:
        session.data = {
            "topic": state.name,
            "entries": [{**entry.event._asdict(), "node": entry.round and entry.round.name} for entry in state.log],
        }
    else:
        session.show(*log_page(state))
