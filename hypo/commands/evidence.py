"""Record one observation, and which hypotheses it bears on. `--gap` is for something that a hypothesis predicts and
that is not there. Nothing is run, and no source is changed. `git hypo trace` shows the ranking that follows.

A tier is earned, or refused with exit 3:

1 controlled experiment:: Needs a recorded run that is not broken, or a proof. An approved round counts as one.
2 primary artefact:: Needs a source that resolves.
3 independent sources that agree:: Needs two distinct sources.
4 inference from one code path:: Needs nothing.
5 circumstantial:: Needs nothing.
6 hunch:: The default.

A pointer is FILE:LINE (or FILE:FIRST-LAST, or a whole file), a commit, a run's id, a proof's id or file name, or a
URL, which is marked as not checked. A cited line's text is pinned, so that it outlives edits. It is redacted first,
and withheld if the file is ignored or named like one that holds secrets. A pointer that does not resolve is kept and
marked, and does not count as a source.

`--replace` corrects an observation, and keeps whatever is not given anew. `--withdraw` takes one back. Either way
the old one stays in the ledger and in the report.

Examples:
    git hypo evidence --for H1 --against H2 --tier 2 --source cache.py:14 -m "the key lacks the tenant"
    git hypo evidence --gap H3 --tier 2 --source logs/app.log -m "no timeout was logged"
    git hypo evidence --for H1 --tier 1 --source 3fa85f64 -m "it fails only with the cache on"
    git hypo evidence --replace E4 --source deploy/prod.toml:7
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.capabilities.trace import steps
from libhypo.capabilities.trace.facts import evidence_facts
from libhypo.capabilities.trace.ranking import SIDES, rank
from libhypo.capabilities.trace.record import split_ids
from libhypo.capabilities.trace.tiers import TIERS
from libhypo.capabilities.trace.views import evidence_text, ranking_line
from libhypo.errors import UsageError
from libhypo.views.document import Para


def configure(parser: Parser) -> None:
    helps = {"for": "it supports H", "against": "it speaks against H", "gap": "H predicts something that is missing"}
    for side, what in helps.items():
        parser.add_argument(
            f"--{side}", action="extend", type=split_ids, default=[], metavar="H", help=f"{what}; may be repeated"
        )
    parser.add_argument("--tier", type=int, choices=TIERS, metavar="N", help="1, the strongest, to 6, the default")
    parser.add_argument(
        "--source", action="append", default=[], metavar="POINTER", help="where to see it; may be repeated"
    )
    arguments.add_text(parser, "CLAIM", "what was observed; with --withdraw, why it is taken back")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--replace", metavar="EVIDENCE", help="correct that observation, such as E3")
    group.add_argument("--withdraw", metavar="EVIDENCE", help="take that observation back")


def run(args: Namespace, session: Session) -> None:
    sides = {side: getattr(args, side) for side in SIDES}
    is_given = any((*sides.values(), args.tier, args.source))
    if args.withdraw:
        if is_given:
            raise UsageError(
                "usage", "--withdraw takes only a reason", "to correct it: git hypo evidence --replace EVIDENCE …"
            )
        found = steps.withdraw(session.topic, args.withdraw, arguments.text(args, "why"))
    else:
        claim = arguments.text(args, "" if args.replace and is_given else "what was observed")
        pointers = [pointer for pointer in args.source if pointer.strip()]
        found = steps.observe(session.topic, claim, sides, args.tier, pointers, args.replace)
    session.data = evidence_facts(found)
    session.show(
        Para(session.tr("withdrawn: ") if args.withdraw else "", *evidence_text(found, session.tr, False)),
        ranking_line(rank(session.topic.state)),
    )
