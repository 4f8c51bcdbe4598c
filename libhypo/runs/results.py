"""What became of each test in a run."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PART = " » "  # between a test's name and that of a part: a subtest, its teardown, or another failure
FAILURES = ("failed", "unstarted", "teardown")
_WEIGHT = ("passed", "idle", "skipped", "retried", "teardown", "unstarted", "failed")
_STAND_IN = (
    r'_FailedTest|" hook|^(?:setUp|tearDown)\w+ \(|^(?:setup|teardown)_\w+ failed|initializationError|classMethod'
    r"|failed to run$|::$|^$|^unhandled error$"
)
_UNSTABLE = r"0x[0-9a-f]+|(?:/private)?/(?:var/)?(?:tmp|folders)/\S+"


class Test(NamedTuple):
    name: str
    state: str  # one of _WEIGHT. `retried`: it failed, then passed. `idle`: it passed, and skipped all its subtests
    detail: str = ""  # of its failure


class Results(NamedTuple):
    tests: Sequence[Test] = ()
    passed: int = 0  # tests that were only counted
    failed: int = 0
    retried: int = 0
    is_told: bool = False  # a runner reported, if only that nothing ran
    names_vary: bool = False
    causes: Sequence[str] = ()  # details of failures, where they cannot be matched with the tests

    def having(self, *states: str) -> list[Test]:
        return [test for test in self.tests if test.state in states]

    @property
    def ran(self) -> int:
        """How many tests began."""
        begun = self.having("passed", "failed", "retried", "teardown")
        return len({whole(test.name) for test in begun}) + self.passed + self.failed

    @property
    def has_failure(self) -> bool:
        return bool(self.failed or self.having(*FAILURES))

    @property
    def names_all(self) -> bool:
        """Whether a test that is not named did not run."""
        return self.is_told and not (self.passed or self.failed)


def whole(name: str) -> str:
    """Return the name of the test that a part belongs to."""
    return name.partition(PART)[0]


def is_stand_in(name: str) -> bool:
    """Whether a runner reports a hook or a module as a test of this name, which it does only while that fails."""
    return re.search(_STAND_IN, name) is not None


def stable(text: str) -> str:
    """Return the text without addresses and temporary paths, which differ from run to run."""
    return re.sub(_UNSTABLE, "N", text) if "0x" in text or "/" in text else text


def joined(parts: Iterable[Results]) -> Results:
    all_parts = list(parts)
    return Results(
        [test for part in all_parts for test in part.tests],
        sum(part.passed for part in all_parts),
        sum(part.failed for part in all_parts),
        sum(part.retried for part in all_parts),
        any(part.is_told for part in all_parts),
        any(part.names_vary for part in all_parts),
        [cause for part in all_parts for cause in part.causes],
    )


def merged(tests: Iterable[Test], has_passed: bool, counts_failures: bool = False) -> list[Test]:
    """Return one entry for each name. If the run `has_passed`, a test that failed and then passed was retried.

    With `counts_failures`, each further failure under one name is a part, so that one cannot cover for another.
    """
    found: dict[str, Test] = {}
    further: Counter[str] = Counter()
    for test in tests:
        earlier = found.get(test.name)
        if earlier and has_passed and (earlier.state, test.state) == ("failed", "passed"):
            found[test.name] = earlier._replace(state="retried")
        elif earlier and counts_failures and not has_passed and earlier.state == test.state == "failed":
            further[test.name] += 1
            name = f"{test.name}{PART}failure {further[test.name] + 1}"
            found[name] = test._replace(name=name)
        elif earlier is None or _WEIGHT.index(test.state) >= _WEIGHT.index(earlier.state):
            found[test.name] = test._replace(detail=test.detail or (earlier.detail if earlier else ""))
    return list(found.values())
