"""Check every topic from its files alone: the ledger's chain, the rules, the checksums of patches, proofs and output,
the layout, and whether the views say what the ledger says. It works after a squash, a rebase, a shallow clone, a
CRLF checkout or a formatter's pass, and never runs a recorded command. It exits 1 with the file and the reason,
and says what it could not check. On GitHub Actions it adds annotations.

Without `--base`, what is pending in this clone's journal is checked too. With it, the tracked files alone are judged,
and every event, topic and row of a decision trail at the merge base has to survive.

It cannot prove who acted, since names are self-declared. Nor can it see a ledger that was rewritten and hashed
anew before it was merged: only `--base` anchors events.

Examples:
    git hypo verify --base origin/main
"""

from argparse import Namespace

from hypo.annotations import annotate
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Negative
from libhypo.loop.verify import verify


def configure(parser: Parser) -> None:
    parser.add_argument("--base", metavar="REF", help="also demand that nothing at the merge base with REF is lost")


def run(args: Namespace, session: Session) -> None:
    found = verify(".", args.base, args.topic)
    session.data = {
        "ok": not found.problems,
        "topics": found.topics,
        "events": found.events,
        "problems": [problem._asdict() for problem in found.problems],
        "unchecked": found.unchecked,
    }
    for problem in found.problems:
        where = f"{problem.file}:{problem.line}" if problem.line else problem.file
        session.say(f"{where}: {problem.reason}")
        title = f"git hypo verify: {problem.kind}"
        annotate(args.json, problem.file, problem.line, title, f"{problem.reason}; {problem.hint}")
    for what in found.unchecked:
        session.say(f"not checked: {what}")
    if found.problems:
        hints = list(dict.fromkeys(problem.hint for problem in found.problems))
        raise Negative("verify-failed", f"problems found: {len(found.problems)}", "\n".join(hints[:5]))
    topics = "1 topic" if len(found.topics) == 1 else f"{len(found.topics)} topics"
    session.say(f"verified: {topics}, {found.events} events")
