"""For work that is not a bug, such as a migration or a speed-up. Start the topic with `--done`, then plan small
units, each with a check. `list`, the default, shows them: riskiest first, within their dependencies.

`add TITLE` measures the check before any change. One that already passes is flagged and can verify nothing, unless
it is a `--guard`: a check that has to stay green through every unit. Unless the topic is autonomous, the plan waits
once for `git hypo decide go`.

`try [U]` measures all that changed since the last kept unit, committed or not, by U's check, the guards and the
suite. Older uncommitted work and files that runs left behind are not part of it. Each try writes a trail row.
VERIFIED commits the edits. NOT VERIFIED archives the patch, reverts, and exits 1. INCONCLUSIVE (a broken run, or a
difference within noise) leaves the edits, and exits 1. A commit made by hand is named, and left for you to revert.
With `--rigor high`, except solo, edits that pass wait for someone else's `git hypo review`.

With `--metric`, a try measures the old code and the new side by side, and compares the values. Lower is better,
unless `--better higher` or `--below` says otherwise.

A unit may not edit its own check. `set U` revises the unit, commits the edits to its check's files as a change of
their own, and measures it again. Without U, it does that for the files of the `--done` predicate.

`drop U` gives a unit up, with a reason. Edits that its last try left in place are archived and reverted.

The JSON has `units` in order (`id`, `title`, `status`, `flag`, …), the `unit` that was acted on, and after a try its
`result` and `cause`.

Examples:
    git hypo unit add "parse with the new reader" --check "pytest tests/test_reader.py" --risk high
    git hypo unit add "remove the old reader" --check "! git grep -q old_reader -- src" --after U1
    git hypo unit add "cache the lookup" --check ./bench.sh --metric 'took ([0-9.]+) ms'
    git hypo unit try
    git hypo unit set U1 -m "the test expected the wrong order"
    git hypo unit drop U3 -m "the lookup is not the slow part"
"""

from __future__ import annotations

from argparse import SUPPRESS, BooleanOptionalAction, Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.capabilities.units import views
from libhypo.capabilities.units.plan import Unit, plan_of
from libhypo.capabilities.units.rules import ADD_UNIT
from libhypo.errors import UsageError
from libhypo.views.document import Para, Strong

_TERMS = ("check", "risk", "after", "guard", "metric", "above", "below", "better", "repeat", "timeout")
_PATHS = ("check_path", "subject")
# The options that only some actions take.
_OPTIONS = {"add": (*_TERMS, *_PATHS), "set": (*_TERMS, *_PATHS, "title"), "try": ("path",)}


def configure(parser: Parser) -> None:
    actions = ("add", "try", "set", "drop", "list")
    parser.add_argument("action", nargs="?", default="list", type=str.lower, choices=actions, help="what to do")
    parser.add_argument("name", nargs="?", metavar="U", help="the unit; for add, its title")
    arguments.add_text(parser, "WHY", "the reason; for add and try, a note")
    parser.add_argument("--reason", dest="message", action="append", help=SUPPRESS)
    parser.add_argument("--check", metavar="COMMAND", help="a command that passes once the unit is done")
    parser.add_argument(
        "--risk",
        type=str.lower,
        choices=arguments.LEVELS,
        metavar="LEVEL",
        help="how much is unknown: high, medium (the default) or low",
    )
    parser.add_argument("--after", action="append", metavar="U", help="a unit that has to be settled first")
    parser.add_argument("--guard", action=BooleanOptionalAction, help="the check passes now, and has to stay green")
    arguments.add_metric(parser)
    parser.add_argument("--better", type=str.lower, choices=("lower", "higher"), help="which way the metric should go")
    parser.add_argument("--repeat", type=int, metavar="N", help="run the check at least N times")
    parser.add_argument("--timeout", type=arguments.number, metavar="SECONDS", help="end a run after this long")
    parser.add_argument("--title", metavar="TEXT", help="for set: another title")
    for name, what in (
        ("--check-path", "a file or folder of the check that its command does not reveal"),
        ("--subject", "a file that the command runs, but that is the work"),
        ("--path", "for try: limit the edits to this file or folder"),
    ):
        parser.add_argument(name, action="extend", nargs="+", metavar="PATH", help=what)
    arguments.add_jobs(parser)


def _require_fitting(args: Namespace) -> None:
    for option in arguments.given(args, *_OPTIONS["set"], "path").keys() - set(_OPTIONS.get(args.action, ())):
        raise UsageError("usage", f"--{option.replace('_', '-')} does not go with {args.action}", "git hypo help unit")
    if args.action == "add" and not (args.name and args.check):
        raise UsageError("usage", "a unit needs a title and a check", ADD_UNIT)
    if not args.name and (args.action == "drop" or arguments.given(args, *_OPTIONS["set"])):
        raise UsageError("no-unit", f"name the unit to {args.action}", f"as in: git hypo unit {args.action} U1 -m WHY")


def _tell(session: Session, unit: Unit, what: str) -> None:
    session.data["unit"] = views.unit_facts(unit)
    tr = session.tr
    session.show(Para(Strong(unit.id), f" {tr(what)}{tr.colon}", unit.title))
    if unit.is_compared:
        session.say(tr("{better} is better", better=tr(unit.better or "")))
    if unit.flag:
        guard = tr("; if it has to stay green: ") + f"git hypo unit set {unit.id} --guard -m WHY"
        session.say(tr("flagged: "), tr(views.FLAGS[unit.flag]), guard if unit.flag == "already-passes" else "")


def _plan(args: Namespace, session: Session) -> None:
    from libhypo.capabilities.units import planning
    from libhypo.capabilities.units.spec import make_terms

    topic, typed = session.topic, arguments.given(args, *_OPTIONS["set"])
    if args.action == "add":
        terms = make_terms(topic, None, **typed | {"title": args.name})
        _tell(session, planning.add_unit(topic, terms, arguments.text(args), args.jobs), "added")
    elif args.name:
        why, terms = arguments.text(args, "why"), make_terms(topic, plan_of(topic.state).unit(args.name).terms, **typed)
        _tell(session, planning.revise_unit(topic, args.name, terms, why, args.jobs), "revised")
    else:
        from libhypo.capabilities.units.predicate import revise_predicate

        revise_predicate(topic, arguments.text(args, "why"), args.jobs)


def _try(args: Namespace, session: Session) -> None:
    from libhypo.capabilities.units import trying
    from libhypo.loop.commands import source_paths

    topic = session.topic
    event = trying.try_unit(topic, args.name, arguments.text(args), source_paths(topic, args.path or ()), args.jobs)
    session.show(*views.try_blocks(event, session.tr))
    session.data |= views.step_facts(topic.state, event)
    session.show(views.step_para(topic.state, event))
    trying.require_verified(topic, event)


def run(args: Namespace, session: Session) -> None:
    _require_fitting(args)
    if args.action in ("add", "set"):
        _plan(args, session)
    elif args.action == "try":
        _try(args, session)
    elif args.action == "drop":
        from libhypo.capabilities.units.trying import drop_unit

        event = drop_unit(session.topic, args.name, arguments.text(args, "why the unit is dropped"))
        session.data |= views.step_facts(session.topic.state, event)
        session.show(views.step_para(session.topic.state, event))
    elif plan_of(state := session.topic.state).units:
        session.show(*views.board_blocks(state))
    else:
        session.data["units"] = []
        session.say(session.tr("no unit is planned; add one: "), str(ADD_UNIT))
