"""Open the next round, on H or on the top pending hypothesis, and print the briefing: every status, why the top
three lead, and what the last round changed. The round then waits for `git hypo decide go`, unless the topic is
autonomous. A command after `--` is kept as the round's probe. With a round open, this shows where it stands and
exits 3.

In a solo topic it does the whole of node 1: it probes, concludes, runs the probe again, logs and commits. If the
hypothesis is true it stops in repair; if false it reranks. After a broken probe (exit 1), the same command
continues the open round.

Examples:
    git hypo round H2 -m "cheapest to refute"

    # Solo: one hypothesis, or the whole board until something is confirmed.
    git hypo round H2 -- pytest -k first_price
    while git hypo round; do :; done
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Refused
from libhypo.loop.board import open_round
from libhypo.views.status import status_page


def configure(parser: Parser) -> None:
    parser.add_argument("hypothesis", nargs="?", metavar="H", help="the hypothesis to test")
    arguments.add_text(parser, "WHY", "why this one, now")
    arguments.add_check(parser)


def run(args: Namespace, session: Session) -> None:
    topic, why = session.topic, arguments.text(args)
    try:
        if topic.state.solo:
            from libhypo.loop.solo import solo_round

            solo_round(topic, args.hypothesis, why, lambda stored: arguments.check(topic, args, stored), args.jobs)
        else:
            open_round(topic, args.hypothesis, why, arguments.check(topic, args) if args.command else None)
    except Refused as refusal:
        if (
            refusal.code in ("one-round-at-a-time", "checkpoint", "cost-gate", "escalation")
            and not session.narrator.events
        ):
            session.show(*status_page(topic.state))
        raise
