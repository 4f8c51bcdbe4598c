"""Isolate the pytest tests that make a later one fail. Importing a file of tests is an item too."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from libhypo import shell
from libhypo.errors import UsageError, first_few
from libhypo.experiments.isolate import Cause, Isolation, Isolator, require_few
from libhypo.experiments.lab import Lab, Version
from libhypo.protocol.events import Check
from libhypo.runs.strategy import Sample
from libhypo.search.search import BASELINE_REDS, Baseline
from libhypo.search.sets import Shrinker, by_parts, singly
from libhypo.views.runs import command_text

_IN_ORDER = {"randomly": "--randomly-dont-reorganize", "random_order": "--random-order-bucket=none", "xdist": "-n0"}
_IMPORT = 0.1  # the weight of a file's import, where a test's is 1


def ordered(version: Version, **order: object) -> Version:
    """Return a version whose pytest session follows an order. runs/shim/hypo_order.py says what that may hold."""
    return version._replace(file=("HYPO_ORDER", "order.json", json.dumps(order).encode()))


def session_of(sample: Sample) -> dict[str, Any]:
    """Return the order of such a run, with what pytest has written back."""
    with open(sample.variant.env["HYPO_ORDER"] or "", "rb") as file:
        return dict(json.load(file))


class Polluters(Isolator[range]):
    """An item is some of the files and the tests, by their numbers. The files come first, as they do in a session.

    `place` says where they run.
    """

    noun = "tests"
    no_failure_hint = "give the command and the seed with which the victim failed; for a rarer failure: --repeat N"
    no_change_hint = (
        "the victim fails alone: git hypo bisect\nif an earlier run has left a file that breaks it, remove that"
    )
    misled_hint = "the cause may be a conftest.py or a plugin that only the whole session loads"

    def __init__(self, lab: Lab, place: Version, victim: str) -> None:
        super().__init__(lab, [])
        self._place, self._typed = place, victim
        self._modules: list[str] = []
        self._session: Mapping[str, Sequence[str]] = {}
        self._tests: list[list[str]] = []  # the id and the file of each, up to the victim

    def _ordered(self, label: str, **order: object) -> Version:
        return ordered(self._place._replace(label=label), victim=self._typed, **order)

    def _read_order(self, sample: Sample) -> None:
        """Take the order of a run in which pytest chose it."""
        order = session_of(sample)
        if "tests" not in order:
            if sample.result.outcome != "broken":
                hint = "give one that runs pytest here; for another runner: git hypo isolate lines FILE -- COMMAND"
                raise UsageError("not-pytest", "the command started no pytest session that can be ordered", hint)
            return
        names = [name for name, _ in order["tests"]]
        if not order["has_victim"] and names and not sample.result.results.having("unstarted"):
            near = [name for name in names if self._typed.rpartition("/")[2] in name] or get_close_matches(
                self._typed, names[:5000]
            )
            hint = f"did you mean {first_few(near, 3)}?" if near else "pytest --collect-only -q lists the ids"
            raise UsageError("no-victim", f"the command runs no test {self._typed}", hint)
        require_few(len(names), self.noun)
        if order["has_victim"] and self.lab.key(self._ordered("its own order")) not in self.lab.reds:
            self._tests, self._modules, self._session = order["tests"], order["modules"], order
            self.lab.chased.victim = " ".join(names[-1].split())

    def learn_order(self) -> bool:
        """Run the command until the victim fails, and return whether it does. From then on, that order is kept."""
        lab, version = self.lab, self._ordered("its own order")
        with lab.watching(self._read_order):
            if lab.reds:
                lab.play(Baseline(lab.tries, 1), lambda _: version)
            else:
                lab.baseline(version, reds=1)
        self.items = singly(range(len(self._modules) + len(self._tests) - 1))
        self.weights = dict.fromkeys(self.items[: len(self._modules)], _IMPORT)
        return lab.key(version) in lab.reds

    def baseline(self) -> bool:
        lab = self.lab
        return self.learn_order() and (lab.is_steady or lab.baseline(self.version(self.items), BASELINE_REDS - 1))

    def _split(self, chosen: Sequence[range]) -> tuple[list[str], list[list[str]]]:
        numbers, first = sorted(number for part in chosen for number in part), len(self._modules)
        tests = [self._tests[number - first] for number in numbers if number >= first]
        return [self._modules[number] for number in numbers if number < first], tests

    def version(self, chosen: Sequence[range]) -> Version:
        modules, tests = self._split(chosen)
        tests.append(self._tests[-1])
        wanted = {*modules, *(path for _, path in tests)}
        files = [path for path in self._modules if path in wanted]
        return self._ordered(f"{len(tests) - 1} tests", modules=files, tests=[name for name, _ in tests])

    def narrow(self, shrinker: Shrinker[range]) -> Sequence[range]:
        return shrinker.prune(by_parts(shrinker, range(len(self.items))))

    def told(self, found: Isolation, chosen: Sequence[range], supports: Collection[range]) -> Isolation:
        modules, tests = self._split(chosen)
        causes = [*(Cause(path, {"imported": True}) for path in modules), *(Cause(name) for name, _ in tests)]
        folder = os.path.join("/", self.lab.check.get("cwd", ""))
        ids = [
            os.path.relpath("/" + path, folder) + "".join(name.partition("::")[1:])
            for name, path in (*tests, self._tests[-1], *(("", path) for path in modules))
        ]
        check = _selecting(self.lab.check, ids, self._session["paths"], self._session["plugins"])
        output = os.fsencode("".join(cause.name + "\n" for cause in causes))
        return found._replace(causes=causes, output=output, command=command_text(check["command"]), check=check)


def _selecting(check: Check, ids: Sequence[str], paths: Collection[str], plugins: Collection[str]) -> Check:
    """Return a check that runs pytest as this one does, but these tests in their order, in place of its `paths`."""
    words = list(shell.all_words(check["command"])) if isinstance(check["command"], str) else check["command"]
    at = next((index for index, word in enumerate(words) if os.path.basename(word) in ("pytest", "py.test")), None)
    if at is None or not {"&&", ";", "|", ">"}.isdisjoint(words):
        words, at = ["pytest"], 0
    options = [word for word in words[at + 1 :] if word not in (*paths, "-x", "--exitfirst")]
    options += [option for plugin, option in _IN_ORDER.items() if plugin in plugins]
    return {**check, "command": [*words[: at + 1], *options, *ids]}
