"""Control runs, in scratch checkouts: was it the attempt that turned the checks green?"""

import os
import re
import shlex
from collections.abc import Collection, Sequence

from libhypo.errors import Refused
from libhypo.evidence.check_files import named_files
from libhypo.loop.before import tree_before, tree_before_fix
from libhypo.loop.edits import Edits
from libhypo.loop.measure import broken, measure
from libhypo.loop.origin import Origin
from libhypo.protocol import evidence, repeats
from libhypo.protocol.events import Check, Event, Role
from libhypo.runs.series import Plan
from libhypo.source.path_kinds import is_test, is_under
from libhypo.topic.leftovers import Leftovers
from libhypo.topic.topic import Topic

_CHECKER = r"(?i)(?<![a-z])(?:check|repro|reproduce|probe|test|verify|assert)s?(?![a-z])"


def _run(topic: Topic, role: Role, check: Check, tree: str, jobs: int | None) -> Event:
    return measure(topic, role, check, Plan(repeats.probe_runs(topic.state, check)), jobs, tree)


def test_before(topic: Topic, test: Check, test_paths: Sequence[str], jobs: int | None) -> Event:
    """The regression test, on the code before the fix. It may fail as the defect was expected to."""
    state = topic.state
    known = [run.data["check"].get("expect") for run in evidence.confirming(state, state.current)]
    with tree_before_fix(topic, [test], test_paths) as tree:
        run = _run(topic, "test-before", test, tree, jobs)
        for expect in filter(None, dict.fromkeys([*known, state.framing.get("expect")])):
            if run.data["outcome"] == "broken" and "expect" not in test:
                run = _run(topic, "test-before", test | {"expect": expect}, tree, jobs)
    if run.data["outcome"] == "broken":
        raise broken(topic, run)
    return run


def _edited_tests(topic: Topic, edits: Edits, checks: Sequence[Check], test_paths: Sequence[str]) -> list[str]:
    """A script that a check names may be the program itself, unless its name or its age says otherwise."""
    named, start = {path for check in checks for path in named_files(topic, check)}, topic.state.start.data

    def is_checker(path: str) -> bool:
        is_old = path in start["dirty"] or topic.checkout.exact.ask("cat-file", "-e", f"{start['head']}:{path}") == ""
        return not is_old or bool(re.search(_CHECKER, os.path.basename(path)))

    return [
        path
        for path, old, new in edits.changes
        if old != new
        and (old or path in named or path.endswith("conftest.py"))
        and (is_test(path) or is_under(path, test_paths) or (path in named and is_checker(path)))
    ]


def still_able_to_fail(
    topic: Topic,
    origin: Origin,
    edits: Edits,
    checks: Sequence[Check],
    test_paths: Sequence[str],
    source: Collection[str],
    jobs: int | None,
) -> list[Event]:
    """Where the attempt edits tests, run the checks on the old code with those edits. They have to stay red."""
    from libhypo.capabilities.guard.base import surfaces_of

    edited = [path for path in _edited_tests(topic, edits, checks, test_paths) if not is_under(path, source)]
    surfaces = surfaces_of(topic) if edited else ()
    if not (edited := [path for path in edited if path not in surfaces]):  # the user judges those
        return []
    with tree_before(topic, origin, edited) as tree:
        runs = [_run(topic, "test-before", check, tree, jobs) for check in checks]
    if green := [run.data["check"] for run in runs if run.data["outcome"] == "green"]:
        with tree_before(topic, origin, ()) as tree:  # a defect that no scratch checkout shows proves nothing here
            if any(_run(topic, "triage", check, tree, jobs).data["outcome"] == "red" for check in green):
                raise Refused(
                    "test-weakened",
                    f"the edits to {', '.join(edited[:5])} turn the check green by themselves, on the old code",
                    "undo them; or, if the test is itself the defect, put that on record: "
                    f"git hypo fix -m WHAT --source {shlex.join(edited[:5])}",
                )
    return [run for run in runs if run.data["outcome"] == "red"]


def require_self_sufficient(
    topic: Topic, origin: Origin, edits: Edits, checks: Sequence[Check], jobs: int | None
) -> None:
    """The green runs saw edits that the commit will lack. Refuse if they were needed."""
    leftovers, ignored = Leftovers(topic), origin.ignored
    others = [path for path in edits.left_out if not (leftovers.is_leftover(path) or is_under(path, ignored))]

    def passes(paths: list[str]) -> bool:
        with tree_before(topic, origin, paths) as tree:
            return all(_run(topic, "triage", check, tree, jobs).data["outcome"] == "green" for check in checks)

    own = [change.path for change in edits.changes]
    if others and checks and not passes(own) and passes(own + others):
        raise Refused(
            "needs-left-out",
            f"the fix works only with changes that it leaves out, among {', '.join(others[:10])}",
            "name each path that it needs with --path: git hypo fix -m WHAT --path PATH…",
        )
