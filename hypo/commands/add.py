"""Put a hypothesis on the board. It needs a criterion or a probe: something that could show it to be false. With
neither, `--unmeasurable` adds it as inconclusive, so that it is not forgotten.

Priority is gain divided by cost. Likelihood breaks ties, and then the id.

With `--lane` the topic is a trace, which `git hypo trace` ranks by evidence. There `--predicts` or `--refuted-by`
can stand for the criterion.

Examples:
    git hypo add "the first price is skipped" --criterion "total([5]) is not 5" --cost low
    git hypo add "the cache is stale" --probe "pytest -k fresh_cache" --likelihood high
    git hypo add "staging has another zone" --lane config-env --refuted-by "TZ is the same on both"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.loop.board import add


def configure(parser: Parser) -> None:
    parser.add_argument("claim", metavar="CLAIM", help="what may be the cause")
    arguments.add_traits(parser)
    parser.add_argument("--expect", metavar="REGEX", help="the probe's failure is red only if its output matches")
    parser.add_argument("--unmeasurable", action="store_true", help="it cannot be tested now")


def run(args: Namespace, session: Session) -> None:
    event = add(session.topic, arguments.traits(session.topic, args), args.unmeasurable)
    session.data["id"] = f"H{event.data['hypothesis']}"
