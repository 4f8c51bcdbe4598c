"""Leave an instruction for a role. It never interrupts a step, and it changes no phase: it is held in the ledger, and
stands near the top of that role's next brief.

It stays in the brief until the role has read it whole and then finished a step. A role that crashes gets it again,
and a look at the brief by someone else does not use it up. For what must hold to the end of the topic, use
`git hypo set --non-goal`.

Examples:
    git hypo tell diagnostician -m "leave the vendored parser alone"
    git hypo tell orchestrator -m "it began with the March release"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.capabilities.agents.capability import AGENTS
from libhypo.capabilities.agents.tells import pending_tells, tell


def configure(parser: Parser) -> None:
    parser.add_argument("role", type=str.lower, choices=AGENTS, help="who is to hear it")
    arguments.add_text(parser, "TEXT", "the instruction")


def run(args: Namespace, session: Session) -> None:
    tell(session.topic, args.role, arguments.text(args, "what the role is to do"))
    count = len(pending_tells(session.topic.state, args.role))
    session.data |= {"role": args.role, "held": count}
    tr = session.tr
    more = tr(", with {n} more", n=count - 1) if count > 1 else ""
    session.say(tr("held for the {role}'s next brief", role=tr(args.role)), more)
