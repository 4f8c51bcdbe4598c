"""What a change has to do: for a fix, and for all of a topic's work at its end."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from libhypo.protocol import evidence, repeats
from libhypo.protocol.events import Check, Event, Framing, Role
from libhypo.protocol.state import Round, State

Expectation = Literal["turns-green", "new-test", "improves", "stays-green", "no-regression"]


class Requirement(NamedTuple):
    """A check, and what it has to do. A `new-test` has to fail on the old code with the change's tests."""

    expect: Expectation
    check: Check
    role: Role  # of its runs with the change
    old_role: Role = "without"
    clean_runs: int = 1  # in all: earlier ones on the same tree count, but one at least is new
    tries: int = 1  # that it gets to be red
    is_flaky: bool = False
    is_optional: bool = False  # it may stay red; of a suite, that only a regression counts
    other_failures: Collection[str] = ()  # the reasons of a broken run that count as red, as from a second cause
    is_the_problem: bool = False  # no other check's failure on the old code will do in place of its own
    stands_in: bool = False  # a probe beside better checks: it may use uncommitted work, and the fix may retire it
    is_planned: bool = False  # it may fail on the old code by naming what is yet to be written
    is_known: bool = False  # a new test that the user has seen fail, whatever it names
    travels: bool = False  # the old code gets the change's tests
    measures_rate: bool = False  # for a new test: the repeat rule then says how often it has to be green
    patterns: Sequence[str] = ()  # for a new test, how else it may fail
    replaces: Sequence[Check] = ()  # its earlier forms, whose reds stand against it
    before: Event | None = None  # for a suite, an earlier run without the change


def repeated(
    expect: Expectation, check: Check, role: Role, clean_runs: int, is_flaky: bool, is_last: bool
) -> Requirement:
    """Return a check that needs `clean_runs` to be submitted. The trial that `is_last` keeps the change."""
    is_doubled = is_last and expect == "turns-green" and "metric" not in check
    total = repeats.runs_to_approve(clean_runs, is_flaky) if is_doubled else clean_runs
    return Requirement(expect, check, role, clean_runs=total, tries=clean_runs, is_flaky=is_flaky)


def of_probes(state: State, round_: Round, is_last: bool) -> list[Requirement]:
    """Return the probes that confirmed a round's defect, which have to turn green."""
    return [
        repeated(
            "turns-green",
            run.data["check"],
            "rerun",
            repeats.runs_to_confirm_fix(state, run),
            repeats.comes_and_goes(run),
            is_last,
        )
        for run in evidence.confirming(state, round_)
    ]


def of_reproduction(state: State, turns_green: bool, is_last: bool) -> list[Requirement]:
    """Return the reproduction, if there is one. After one cause of several is fixed, it may fail in another way."""
    if not (check := evidence.reproduction(state)):
        return []
    expect: Expectation = "turns-green" if turns_green and repeats.has_failed(state) else "stays-green"
    found = repeated(expect, check, "repro", repeats.repro_runs(state), repeats.is_flaky(state), is_last)
    runs = (event.data for event in state.events.values() if event.kind == "run" and event.data["role"] == "repro")
    earlier = {repr(run["check"]): run["check"] for run in runs if run["check"] != check}
    return [found._replace(is_the_problem=True, replaces=list(earlier.values()))]


def of_tests(state: State, round_: Round, tests: Sequence[Check]) -> list[Requirement]:
    """Return the regression tests, which may fail on the old code as the defect was expected to."""
    known = [
        *(run.data["check"].get("expect") for run in evidence.confirming(state, round_)),
        state.framing.get("expect"),
    ]
    patterns = list(filter(None, dict.fromkeys(known)))
    return [
        Requirement("new-test", test, "test", "test-before", tries=repeats.probe_runs(state, test), patterns=patterns)
        for test in tests
    ]


def tests_in(state: State, event: Event) -> list[Check]:
    return [run.data["check"] for run in state.cited(event.data) if run.data["role"] == "test"]


def suite_check(framing: Framing) -> Check | None:
    return Check(command=framing["suite"], cwd=framing.get("cwd", "")) if framing.get("suite") else None


def _earlier_suites(state: State) -> Iterator[Check]:
    """Yield the suite as it was each time that it ran, with the variables that have been revised since."""
    env, now = state.start.data["framing"].get("env", {}), state.framing.get("env", {})
    for event in state.events.values():
        data = event.data
        if event.kind == "frame":
            env = data["framing"].get("env", env)
        elif event.kind == "run" and data["role"].startswith("suite") and data["outcome"] != "broken":
            then = {name: env.get(name) for name in sorted({*env, *now}) if env.get(name) != now.get(name)}
            if "on" not in data["check"]:
                yield data["check"] | ({"on": {"commit": state.start.data["head"], "env": then}} if then else {})


def of_suites(state: State, befores: Sequence[Event]) -> list[Requirement]:
    """Return the suite, after any that it replaced once they had run. Each has its last run among the `befores`."""
    present, earlier = suite_check(state.framing), {repr(check): check for check in _earlier_suites(state)}
    checks = [*(check for check in earlier.values() if check != present), *filter(None, [present])]
    return [
        Requirement(
            "no-regression",
            check,
            "suite",
            "suite-before",
            is_optional=check != present,
            before=next((run for run in reversed(befores) if run.data["check"] == check), None),
        )
        for check in checks
    ]
