"""Ask why something happened by setting explanations against each other, so that the favourite cannot win by
default. Add them with `git hypo add --lane`, and grade what you find with `git hypo evidence`. A trace never changes
source. With no ACTION this shows the ranking, each lane's strength, the evidence and what is still missing.

Tiers are compared, never added up: any amount of weak support loses to stronger counter-evidence. Each hypothesis
below the first has a stated reason, and none is ever dropped.

Actions:
searched H for|against -m WHERE:: You looked on that side and found nothing. It counts as sought, and moves no rank.
lens systems|premortem|science -m FINDING:: Systems: queues, retries, feedback and boundaries. Premortem: if the leader
  turns out wrong, what was missed? Science: controls, confounders and biased measurement. With `--not-applicable`,
  the text says why the lens does not apply.
rebuttal [H] -m CHALLENGE:: The strongest runner-up challenges the leader.
answer --cite EVIDENCE -m ANSWER:: The leader's answer. It cites evidence for the leader or against the challenger;
  with `--concede`, the other way round.
merge H INTO --basis mechanism|evidence -m WHY:: Two are one explanation: they have one mechanism, or each has support
  from a source of its own. INTO takes over the evidence of both.
separate H H -m WHY:: Keep two apart, or undo their merge.
reason H needs-extra-assumptions|explains-less -m WHY:: A reason for a lower rank that the tool cannot derive.
unknown -m FACT:: The missing fact that matters most.
probe [H] -m WHAT [--round] [-- COMMAND]:: The probe that best tells the leaders apart. COMMAND fails while the defect
  of H, by default the leader, is there. `--round` opens a round with it; without `-m`, with the one recorded.
report [--draft]:: Write TOPIC-trace.md and commit it. It exits 3 and lists what is missing until there are three
  hypotheses in different lanes with evidence sought on both sides, the three lenses, an answered rebuttal against the
  present leader, sources on 80% of claims, and a reason for each rank. `--draft` prints it anyway, gaps marked.
export [FILE]:: Print the trace as an oms trace.json, or write it to FILE.
import FILE:: Add what is new in such a file, of up to 8 MiB; - is stdin. A tier that is not earned here is shown as
  claimed, and counts only for what its sources earn.

Examples:
    git hypo trace
    git hypo trace lens premortem -m "we read only one tenant's logs"
    git hypo trace rebuttal -m "only staging shows it, so it is configuration"
    git hypo trace answer --cite E1 -m "production has the same key"
    git hypo trace probe -m "two tenants, one id" --round -- pytest -k two_tenants
    git hypo trace report
"""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from hypo import arguments
from hypo.parser import Parser
from hypo.process import write_json
from hypo.session import Session
from libhypo.capabilities.trace import steps, views
from libhypo.capabilities.trace.completeness import LENSES
from libhypo.capabilities.trace.events import Basis, Judgement
from libhypo.capabilities.trace.facts import trace_facts
from libhypo.capabilities.trace.ranking import rank
from libhypo.capabilities.trace.record import split_ids
from libhypo.errors import UsageError
from libhypo.views.document import Items
from libhypo.views.markdown import markdown

_CHECK = ("command", "expect", "repeat", "timeout", "metric", "above", "below", "jobs")


def _choice(typed: str, choices: Sequence[str]) -> str:
    """In any case, and by any of its words: `Assumptions` is needs-extra-assumptions."""
    word = typed.strip().lower().replace(" ", "-").replace("_", "-")
    for choice in choices:
        if f"-{word}-" in f"-{choice}-" or word.replace("-", "") == choice:
            return choice
    raise UsageError("usage", f"{typed!r} is not one of {', '.join(choices)}", "git hypo help trace lists the actions")


def _number(session: Session, name: str) -> int:
    return session.topic.state.hypothesis(name).number


def _show(args: Namespace, session: Session) -> None:
    session.show(*views.overview(session.topic.state))


def _searched(args: Namespace, session: Session, name: str, side: str) -> str:
    number, side = _number(session, name), _choice(side, ("for", "against"))
    data = {"hypothesis": number, "side": side, "message": arguments.text(args, "where you looked")}
    steps.record(session.topic, "search", data)
    label = "sought for {id}, and none found" if side == "for" else "sought against {id}, and none found"
    return session.tr(label, id=f"H{number}")


def _lens(args: Namespace, session: Session, name: str) -> str:
    lens, text = _choice(name, LENSES), arguments.text(args, "the finding, or why the lens does not apply")
    steps.record(session.topic, "lens", {"lens": lens, "applies": not args.not_applicable, "message": text})
    tr = session.tr
    return tr("the {lens} lens does not apply" if args.not_applicable else "the {lens} lens is recorded", lens=tr(lens))


def _rebuttal(args: Namespace, session: Session, name: str | None = None) -> str:
    data = steps.challenge(session.topic, name, arguments.text(args, "the challenge")).data
    return session.tr("{id} challenges {other}", id=f"H{data['hypothesis']}", other=f"H{data['other']}")


def _answer(args: Namespace, session: Session) -> str:
    event = steps.answer(session.topic, args.cite or (), arguments.text(args, "the answer"), args.concede)
    winner, loser = rank(session.topic.state).trace.rebuttals[event.data["of"]].sides
    return session.tr("{id} lost the rebuttal to {other}", id=f"H{loser}", other=f"H{winner}")


def _merge(args: Namespace, session: Session, name: str, into: str) -> str:
    data = steps.merge(session.topic, name, into, args.basis, arguments.text(args, "why the two are one")).data
    return session.tr("{id} is merged into {other}", id=f"H{data['hypothesis']}", other=f"H{data['other']}")


def _separate(args: Namespace, session: Session, *names: str) -> str:
    one, other = (_number(session, name) for name in names)
    data = {"hypothesis": one, "other": other, "message": arguments.text(args, "how the two differ")}
    steps.record(session.topic, "separate", data)
    return session.tr("{id} and {other} stay apart", id=f"H{one}", other=f"H{other}")


def _reason(args: Namespace, session: Session, name: str, reason: str) -> str:
    number, reason = _number(session, name), _choice(reason, get_args(Judgement))
    data = {"hypothesis": number, "judgement": reason, "message": arguments.text(args, "why")}
    steps.record(session.topic, "reason", data)
    return f"H{number} {session.tr(reason.replace('-', ' '))}"


def _unknown(args: Namespace, session: Session) -> str:
    steps.record(session.topic, "unknown", {"message": arguments.text(args, "which fact is missing")})
    return session.tr("the critical unknown is recorded")


def _probe(args: Namespace, session: Session, name: str | None = None) -> str | None:
    topic = session.topic
    recorded = rank(topic.state).trace.probe
    is_optional = args.round and (recorded or not args.command)
    text = arguments.text(args, "" if is_optional else "how the probe tells the leaders apart")
    check = arguments.check(topic, args, recorded.get("check") if recorded and not text else None)
    if text:
        number = steps.set_probe(topic, name, text, check, args.round).data["hypothesis"]
        if not args.round:
            return session.tr("the discriminating probe is recorded, for {id}", id=f"H{number}")
    steps.probe_round(topic, name, check, args.jobs)
    return None


def _report(args: Namespace, session: Session) -> None:
    from libhypo.capabilities.trace.report import report_page

    if args.draft:
        page = report_page(session.topic.state, is_draft=True)
        session.data["report"] = markdown(page) if args.json else ""
        session.show(*page)
    else:
        from libhypo.capabilities.trace.brief import summary

        session.data["path"] = steps.write_report(session.topic)
        session.show(*(block for block in summary(session.topic.state) if isinstance(block, Items)))


def _export(args: Namespace, session: Session, path: str = "-") -> None:
    from libhypo.capabilities.trace.oms.exporting import export, save

    session.shows_next, session.data = False, export(session.topic)
    if path != "-":
        save(session.data, path)
        session.say(session.tr("wrote {path}", path=path))
    elif not args.json:
        write_json(session.data)


def _import(args: Namespace, session: Session, path: str) -> str:
    from libhypo.capabilities.trace.oms.importing import import_trace
    from libhypo.capabilities.trace.oms.reading import load

    counts = import_trace(session.topic, load(path))
    session.data["imported"] = counts._asdict()
    tr = session.tr
    said = tr("new hypotheses: {n}; new observations: {other}", n=counts.hypotheses, other=counts.evidence)
    unearned = tr("; shown as claimed, since their tier is not earned here: {n}", n=counts.unearned)
    return said + unearned * bool(counts.unearned)


class _Action(NamedTuple):
    """`run` takes the operands, and returns what to say of a step that it recorded."""

    run: Callable[..., str | None]
    operands: str = ""
    options: tuple[str, ...] = ()


_TEXT = ("message", "message_file")
_ACTIONS = {
    "show": _Action(_show),
    "searched": _Action(_searched, "H for|against", _TEXT),
    "lens": _Action(_lens, "|".join(LENSES), (*_TEXT, "not_applicable")),
    "rebuttal": _Action(_rebuttal, "[H]", _TEXT),
    "answer": _Action(_answer, "", (*_TEXT, "cite", "concede")),
    "merge": _Action(_merge, "H INTO", (*_TEXT, "basis")),
    "separate": _Action(_separate, "H H", _TEXT),
    "reason": _Action(_reason, f"H {'|'.join(get_args(Judgement))}", _TEXT),
    "unknown": _Action(_unknown, "", _TEXT),
    "probe": _Action(_probe, "[H]", (*_TEXT, "round", *_CHECK)),
    "report": _Action(_report, "", ("draft",)),
    "export": _Action(_export, "[FILE]"),
    "import": _Action(_import, "FILE"),
}


def configure(parser: Parser) -> None:
    uses = "; ".join(f"{name} {action.operands}".strip() for name, action in _ACTIONS.items())
    parser.add_argument("action", nargs="?", choices=_ACTIONS, default="show", metavar="ACTION", help=uses)
    parser.add_argument("operands", nargs="*", metavar="H", help="a hypothesis, or what else the action takes")
    arguments.add_text(parser, "TEXT", "what the action records")
    parser.add_argument("--not-applicable", action="store_true", help="lens: the text says why it does not apply")
    parser.add_argument(
        "--cite", action="extend", type=split_ids, metavar="EVIDENCE", help="answer: such as E3 or R01; may be repeated"
    )
    parser.add_argument("--concede", action="store_true", help="answer: the challenger is right")
    parser.add_argument(
        "--basis", type=str.lower, choices=get_args(Basis), help="merge: one mechanism, or independent evidence"
    )
    parser.add_argument("--round", action="store_true", help="probe: open a round with it")
    parser.add_argument("--draft", action="store_true", help="report: print it with the gaps marked, and write nothing")
    arguments.add_check(parser)


def run(args: Namespace, session: Session) -> None:
    action = _ACTIONS[args.action]
    takes_text, operands = "message" in action.options, action.operands.split()
    usage = f"git hypo trace {args.action} {action.operands}".strip() + (" -m TEXT" if takes_text else "")
    if not sum(not operand.startswith("[") for operand in operands) <= len(args.operands) <= len(operands):
        where = "; its text goes after -m" if takes_text and len(args.operands) > len(operands) else ""
        raise UsageError("usage", f"{args.action} takes {action.operands or 'no operand'}{where}", usage)
    for option in sorted({option for other in _ACTIONS.values() for option in other.options} - set(action.options)):
        if getattr(args, option) not in (None, False):
            name = {"command": "a command", "message_file": "--file"}.get(option, "--" + option.replace("_", "-"))
            raise UsageError("usage", f"{name} does not go with {args.action}", usage)
    if message := action.run(args, session, *args.operands):
        session.say(message)
        session.show(views.ranking_line(rank(session.topic.state)))
    if args.json and args.action != "export":
        session.data |= trace_facts(session.topic.state)
