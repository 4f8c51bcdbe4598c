"""Each check of a topic with its result before the work and after it, side by side."""

from collections.abc import Iterable, Iterator, Sequence

from libhypo.protocol.capability import active, kept_changes
from libhypo.protocol.events import Check, Event, Run
from libhypo.protocol.evidence import OLD_ROLES, command_key
from libhypo.protocol.state import State
from libhypo.views.capability import Views
from libhypo.views.document import (
    Block,
    Code,
    Items,
    Para,
    Span,
    Table,
    Text,
    code_list,
    separated,
    spans,
    texts_of,
    with_code,
)
from libhypo.views.labels import Labels
from libhypo.views.runs import COMPARISONS, REASONS, ROLES, command_text, comparison_details, file_link

_ROLES = {"baseline": "repro", "rerun": "probe", "unit-before": "unit"}  # what a run's role makes of its check


class NamedCommand(Code):
    """A command in the one place that shows it. Other places refer to it by `name`."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name


class CheckRow:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.roles: set[str] = set()
        self.befores: list[Event] = []
        self.after: Event | None = None

    @property
    def before(self) -> Event | None:
        """Return the first run that showed the failure or gave a figure, else the first."""
        return min(
            self.befores, key=lambda run: run.data["outcome"] != "red" and "median" not in run.data, default=None
        )


def suite_run(state: State, approval: Event) -> Event | None:
    return next((run for run in reversed(state.cited(approval.data)) if "suite" in run.data), None)


def recurrence(state: State) -> Event | None:
    """Return the latest run that looked for the problem after a whole fix was approved, if it was red."""
    approvals = {round_.fix.id for round_ in state.fixes if round_.fix and not round_.fix.data.get("partial")}
    for event in reversed(state.events.values()) if approvals else ():
        if event.id in approvals:
            break
        role = event.data["role"] if event.kind == "run" and event.id not in state.waived else None
        if role == "repro" or (role == "rerun" and not event.data["round"]):  # the latter is a run at closing
            return event if event.data["outcome"] == "red" else None
    return None


def _key(run: Run) -> object:
    """Return a key that one check's runs share, whatever limit its metric has. So do a round's observations."""
    if "check" not in run:
        return run["round"]
    metric = (check := run["check"].copy()).pop("metric", None)
    return command_key(check), metric and metric["pattern"]


def _measured_first(state: State, tr: Labels) -> Iterator[tuple[str, Event]]:
    """Yield the runs that showed what was wrong, each with the name of its check."""
    if state.baseline:
        yield tr("Reproduction"), state.baseline
    for views in active(Views, state):
        yield from views.checks(state)
    rounds = state.confirmed_rounds()
    for round_ in rounds:
        name = tr("Probe") + f" {round_.hypothesis.id}" * (len(rounds) > 1)
        runs = state.cited(round_.diagnosis.data) if round_.diagnosis else []
        yield from ((name, run) for run in runs if not run.data["role"].startswith("suite"))


def check_rows(state: State, tr: Labels) -> list[CheckRow]:
    rows: dict[object, CheckRow] = {}

    def row_of(run: Event, name: str) -> CheckRow:
        row, role = rows.setdefault(_key(run.data), CheckRow()), _ROLES.get(run.data["role"], run.data["role"])
        if name or role not in row.roles:
            row.names.append(name or tr(ROLES.get(role, role)))
        row.roles.add(role)
        return row

    for name, run in _measured_first(state, tr):
        row_of(run, name).befores.append(run)
    proofs = [*(change.approval for change in kept_changes(state)), *filter(None, [state.closing])]
    runs = [run for event in proofs for run in state.cited(event.data) if not run.data["role"].startswith("suite")]
    for run in (*runs, *filter(None, [recurrence(state)])):
        role = run.data["role"]
        is_replaced = _key(run.data) not in rows and (role == "unit" or (role == "repro" and state.baseline))
        if role not in OLD_ROLES and not is_replaced:  # a check that was revised since may no longer pass
            row_of(run, "").after = run
    for run in runs:
        if run.data["role"] in OLD_ROLES and (row := rows.get(_key(run.data))):
            row.befores.append(run)
    return list(rows.values())


def result_text(event: Event | None, tr: Labels) -> list[str | Span]:
    """Return what came of a run, in a word or two."""
    if event is None:
        return [tr("not shown")]
    run: Run = event.data
    total, outcome = run["count"] + run.get("pooled", 0), tr.toned(run["outcome"])
    parts: list[Text] = [outcome]
    if "median" in run:
        parts = [run["median"], outcome if "limit" in run.get("check", {}).get("metric", ()) else ""]
    elif total > 1 and run["outcome"] != "broken":
        parts.append(f"{run['reds'] if run['outcome'] == 'red' else total}/{total}")
    if run["reason"] in REASONS and (run["outcome"] == "broken" or "check" not in run):
        parts.append(tr.aside(tr(REASONS[run["reason"]])).strip())
    if "without" in run:
        parts += [tr("without the edits to"), code_list(run["without"][:5])]
    return separated([*parts, *map(file_link, run.get("proofs", ()))], " ")


def check_text(check: Check, name: str, tr: Labels) -> list[str | Span]:
    """Return a check's command, and what else it takes to run it as it ran."""
    parts: list[Text] = [NamedCommand(command_text(check["command"]), name)]
    if check.get("cwd"):
        parts.append([tr("in the folder"), " ", Code(check["cwd"])])
    if "on" in check:
        parts.append([tr("commit"), " ", Code(check["on"]["commit"][:12])])
    if "expect" in check:
        parts.append([tr("red means"), " ", Code(check["expect"])])
    return separated(parts)


def checks_table(rows: Iterable[CheckRow], tr: Labels) -> Table:
    def cells(row: CheckRow) -> list[Text]:
        names, run = list(dict.fromkeys(row.names)), row.after or row.befores[0]
        command = check_text(run.data["check"], names[0], tr) if "check" in run.data else tr("none")
        return [tr.comma.join(names), result_text(row.before, tr), result_text(row.after, tr), command]

    return Table([tr("Check"), tr("Before"), tr("After"), tr("Command")], map(cells, rows))


def _suite_result(run: Event | None, tr: Labels) -> Text:
    return separated(
        [result_text(run, tr), tr("({n} ran)", n=run.data["ran"]) if run and "ran" in run.data else ""], " "
    )


def suite_blocks(state: State, tr: Labels) -> Iterator[Block]:
    """Yield each suite before the work and after it, and what each comparison found that was not clean."""
    proofs = [(change.name, change.approval) for change in kept_changes(state)]
    suites: dict[object, list[tuple[str, Event]]] = {}
    for name, event in [*proofs, (tr("At closing"), state.closing)] if state.closing else proofs:
        for run in (run for run in state.cited(event.data) if "suite" in run.data):
            suites.setdefault(_key(run.data), []).append((name, run))
    befores = [one for one in state.events.values() if one.kind == "run" and one.data["role"] == "suite-before"]
    for key, runs in suites.items():
        own = (run for run in befores if _key(run.data) == key)
        before, after = min(own, key=lambda run: run.data["outcome"] == "broken", default=None), runs[-1][1]
        found = {repr(run.data["suite"]): (name, run.data["suite"]) for name, run in reversed(runs)}
        flawed = [(name, suite) for name, suite in reversed(found.values()) if suite["result"] != "clean"]
        results = separated([_suite_result(before, tr), _suite_result(after, tr)], " → ")
        parts = [results, "" if flawed else tr("no regression"), check_text(after.data["check"], tr("Suite"), tr)]
        yield Para(*tr.field("Suite", separated(parts)))
        details = [
            separated([[name, tr.colon, tr(COMPARISONS[suite["result"]])], *comparison_details(suite, tr)])
            for name, suite in flawed
        ]
        yield Items(details or comparison_details(after.data["suite"], tr))


def each_command_once(blocks: Sequence[Block], tr: Labels) -> list[Block]:
    """Keep the first `NamedCommand` of each text, and put a reference to it wherever else that text is code."""
    homes: dict[str, NamedCommand] = {}
    for span in (span for block in blocks for text in texts_of(block) for span in spans(text)):
        if isinstance(span, NamedCommand):
            homes.setdefault(span.text, span)

    def referred(code: Code) -> str | Span:
        home = homes.get(code.text, code)
        return tr("(see {name})", name=homes[code.text].name) if home is not code else code

    return [with_code(block, referred) for block in blocks]
