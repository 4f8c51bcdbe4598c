"""Find out whether a failure comes and goes with a seed, and give one with which it always fails."""

from collections.abc import Sequence

from libhypo.experiments.isolate import Cause
from libhypo.experiments.lab import Version
from libhypo.experiments.polluters import ordered, session_of
from libhypo.experiments.variables import environment_of, with_variables
from libhypo.experiments.why.examiner import Examiner, Excluded, Finding, Reply, Unsettled
from libhypo.views.runs import command_text

_VARIABLES = ("PYTHONHASHSEED", "HYPO_SEED", "PERL_HASH_SEED")
_OF_PLUGINS = {"randomly": "--randomly-seed", "hypothesispytest": "--hypothesis-seed"}
_RANDOM_ORDER = "--random-order-seed"  # it turns shuffling on, so it is set only where that is on
_ADDOPTS = "PYTEST_ADDOPTS"
_STRIKES = 3  # seeds that fail, but not every time
_MOST_RED = 30  # seeds that are tried for one that passes


class Seeds:
    """A seed's name is a variable, or an option of pytest."""

    def __init__(self, examiner: Examiner, is_pytest: bool) -> None:
        self._examiner, self._lab, self._here = examiner, examiner.lab, environment_of(examiner.lab)
        self._names = [name for name in _VARIABLES if name == "HYPO_SEED" or not self._here.get(name, "").isdigit()]
        self._names += self._options() if is_pytest else ()
        self.pinned: dict[str, str] = {}  # with which it always fails

    def _options(self) -> list[str]:
        """Return the options of the plugins that pytest loads, from a session that runs no test."""
        plugins: list[str] = []
        with self._lab.watching(lambda sample: plugins.extend(session_of(sample).get("plugins", ()))):
            self._examiner.once(ordered(Version("no test"), victim=""))
        typed = command_text(self._lab.check["command"]) + self._here.get(_ADDOPTS, "")
        options = [option for plugin, option in _OF_PLUGINS.items() if plugin in plugins]
        options += [_RANDOM_ORDER] * ("random_order" in plugins and "--random-order" in typed)
        return [option for option in options if option not in typed]

    def _env(self, seeds: dict[str, int]) -> dict[str, str]:
        env = {name: str(seed) for name, seed in seeds.items() if not name.startswith("-")}
        if options := [f"{name}={seed}" for name, seed in seeds.items() if name not in env]:
            users = self._lab.bench.project.redactor.variable(_ADDOPTS, self._here.get(_ADDOPTS, ""))
            env[_ADDOPTS] = " ".join([users, *options]).lstrip()
        return env

    def _version(self, seed: int, names: Sequence[str] = (), **others: int) -> Version:
        seeds = dict.fromkeys(names or self._names, seed) | others
        return self._examiner.bad._replace(label=f"seed {seed}", env=self._env(seeds))

    def reply(self) -> Reply:
        once, red, green, strikes = self._examiner.once, 0, 0, 0
        for seed in range(1, _STRIKES * self._lab.tries + 1):
            outcome = once(self._version(seed))
            green = green or seed * (outcome == "green")
            if outcome == "red" and not red:
                red = seed if once(self._version(seed)) == "red" else 0
                strikes += not red
            if red and green:
                if finding := self._confirmed(red, green):
                    return finding
                red, green, strikes = 0, 0, strikes + 1
            if strikes == _STRIKES:
                return Excluded(f"it comes and goes under a fixed {', '.join(self._names)} too")
            if red and seed - red >= _MOST_RED:
                return Excluded(f"none of {_MOST_RED} seeds made it pass")
        return Unsettled(f"none of {seed} seeds made it fail every time")

    def _confirmed(self, red: int, green: int) -> Finding | None:
        """Try the first seed that makes the difference by itself, and then all of them together."""
        examiner = self._examiner
        alone = next(
            ([name] for name in self._names if examiner.once(self._version(green, (), **{name: red})) == "red"), []
        )
        for names in filter(None, (alone, self._names)):
            version = self._version(red, names)
            if trial := examiner.trial(version, self._version(green, names), is_steady=True):
                self.pinned = self._env(dict.fromkeys(names, red))
                causes = [Cause(f"{name}={red}", {"seed": name, "value": red, "passesWith": green}) for name in names]
                check = with_variables(self._lab.check, self.pinned)
                subject = " ".join(cause.name for cause in causes)
                return Finding(
                    "seed",
                    subject,
                    trial,
                    self._lab.last_red,
                    version,
                    causes,
                    check=check,
                    remark=f"it passes with {green}",
                )
        return None
