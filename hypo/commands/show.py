"""Show a round's verdict page, a hypothesis with all of its rounds, or one run with its stored output. A run goes by
the first characters of its id, as other commands print it. Nothing is run.

Examples:
    git hypo show R02
    git hypo show H3
    git hypo show 3fa85f64
"""

import re
from argparse import Namespace

from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.evidence.pointers import find_run
from libhypo.protocol.state import Round
from libhypo.views.board import hypothesis_table
from libhypo.views.document import Listing
from libhypo.views.labels import labels_of
from libhypo.views.runs import run_blocks
from libhypo.views.verdict import verdict_page


def configure(parser: Parser) -> None:
    parser.add_argument("name", metavar="ID", help="a round (R01), a hypothesis (H2) or a run")


def _facts(round_: Round) -> dict[str, object]:
    return {
        "round": round_.number,
        "hypothesis": round_.hypothesis.id,
        "claim": round_.claim,
        "criterion": round_.criterion,
        "events": [{**event._asdict(), "phase": phase} for phase, event in round_.events],
    }


def run(args: Namespace, session: Session) -> None:
    state = session.topic.state
    tr, session.shows_next = labels_of(state), False
    if match := re.fullmatch(r"[Rr]([0-9]{1,9})(?:-[Hh][0-9]+)?", args.name):
        if not (round_ := state.rounds.get(int(match[1]))):
            raise UsageError("no-round", f"there is no round {int(match[1])}", "see the rounds: git hypo log")
        session.data = _facts(round_)
        session.show(*verdict_page(state, round_))
    elif args.name[:1] in ("H", "h"):
        h = state.hypothesis(args.name)
        session.data = {"id": h.id, **h.traits, "status": h.status, "rounds": [_facts(round_) for round_ in h.rounds]}
        session.show(
            hypothesis_table([h], tr, session.topic.layout),
            *(block for round_ in h.rounds for block in verdict_page(state, round_)),
        )
    else:
        event = find_run(state, args.name)
        output = session.topic.text(event.data.get("output"))
        session.data = {"id": event.id[:8], "outcome": event.data["outcome"], "run": event.data, "output": output}
        if output:  # in place of the excerpt
            event = event._replace(data={key: value for key, value in event.data.items() if key != "excerpt"})
        session.show(*run_blocks(event, tr), *([Listing(output)] if output else []))
