"""Isolate the variables in which this environment differs from a good one. No value is ever shown or recorded."""

import os
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from shutil import which

from libhypo.errors import UsageError
from libhypo.experiments.isolate import Cause, Isolation, Isolator
from libhypo.experiments.lab import Lab, Version
from libhypo.git.runner import users_environment
from libhypo.protocol.events import Check
from libhypo.source.model import Source
from libhypo.views.runs import command_text

_SETTING = r"([A-Za-z_][\w.%():@/-]*)=(.*)"
_NOT_CHOSEN = r"_|PWD|OLDPWD|SHLVL|HYPO_\w+|GIT_EXEC_PATH|PYTEST_CURRENT_TEST"  # shells, git and the runner set these
_TELLING = 3  # characters, from which a value is blanked in output


def parse_environment(name: str, content: bytes) -> dict[str, str]:
    """Read the output of `env -0`, or of `env`, where a line with no name belongs to the value before it."""
    text, found, last = os.fsdecode(content), dict[str, str](), ""
    for row in text.split("\0") if "\0" in text else re.split(r"\r?\n", text):
        if setting := re.fullmatch(_SETTING, row, re.DOTALL):
            found[last], last = found.get(last, "").rstrip("\n" * ("\0" not in text)), setting[1]
            found[last] = setting[2]
        elif not last and row.strip():
            break
        elif last and "\0" not in text:
            found[last] += "\n" + row
    if not last:
        hint = "where the command passes, run: env -0 >good.env"
        raise UsageError("bad-text", f"{name} is not the output of env: it does not begin with NAME=VALUE", hint)
    found[last] = found[last].rstrip("\n" * ("\0" not in text))
    del found[""]
    return found


def environment_of(lab: Lab) -> dict[str, str]:
    """Return the variables that the user has set, in the shell or with --env."""
    redactor, given = lab.bench.project.redactor, lab.bench.framing.get("env", {})
    return users_environment() | {name: redactor.restore(value, lab.bench.store.root) for name, value in given.items()}


def with_variables(check: Check, values: Mapping[str, str | None]) -> Check:
    """Return a check whose command sets these variables. None unsets."""
    unset = [word for name, value in values.items() if value is None for word in ("-u", name)]
    settings = [f"{name}={value}" for name, value in values.items() if value is not None]
    return {**check, "command": ["env", *unset, *settings, *_words(check)]}


def _words(check: Check) -> list[str]:
    if not isinstance(command := check["command"], str):
        return command
    with suppress(ValueError):
        if command_text(words := shlex.split(command)) == command and which(words[0]):
            return words
    return ["bash", "-c", command]


class Variables(Isolator[str]):
    """A run has the good environment, with the chosen variables as they are here.

    With `withholds`, their values are blanked in whatever a run prints.
    """

    noun = "variables"
    needs_green = True
    no_change_hint = (
        "compare the code: git hypo bisect\n"
        "every run has PYTHONDONTWRITEBYTECODE=1, so that variable has not been tried"
    )

    def __init__(self, lab: Lab, source: Source | None, good: dict[str, str], withholds: bool = True) -> None:
        redactor, self._source, self._here = lab.bench.project.redactor, source, environment_of(lab)
        names = sorted(name for name in {*good, *self._here} if not re.fullmatch(_NOT_CHOSEN, name))
        differing = [name for name in names if good.get(name) != self._here.get(name)]
        self._good = {
            name: redactor.variable("GOOD_" + re.sub(r"\W", "_", name), good[name]) if name in good else None
            for name in differing
        }
        for name in differing if withholds else ():
            values = (line for side in (good, self._here) for line in side.get(name, "").splitlines())
            redactor.withheld |= {value: re.sub(r"\W", "_", name) for value in values if len(value) >= _TELLING}
        super().__init__(lab, sorted(differing, key=lambda name: name != "PATH"))  # with another, little may start
        if not differing:
            raise UsageError("no-items", "no variable differs from the good environment", self.no_change_hint)

    def version(self, chosen: Sequence[str]) -> Version:
        others = self._good.keys() - set(chosen)
        return Version(f"{len(chosen)} variables", self._source, {name: self._good[name] for name in others})

    def told(self, found: Isolation, chosen: Sequence[str], supports: Collection[str]) -> Isolation:
        names = sorted(set(chosen).difference(supports) or chosen)  # the others only let it run on this machine

        def state(name: str) -> str:
            return "unset" if name not in self._here else "set" if self._good[name] is None else "changed"

        unset = dict.fromkeys(name for name in names if name not in self._here)
        given = [name for name in names if name in self._here and re.fullmatch(r"\w+", name)]
        check = with_variables(self.lab.check, unset | {name: f"[redacted:{name}]" for name in given})
        options = [word for name in unset for word in ("-u", name)]
        return found._replace(
            causes=[Cause(name, {"state": state(name)}, name in supports) for name in names],
            output=os.fsencode("".join(name + "\n" for name in names)),
            command=" ".join(
                [
                    shlex.join(["env", *options]),
                    *(f'{name}="${name}"' for name in given),
                    command_text(_words(self.lab.check)),
                ]
            ),
            decisive=found.decisive and self.version(self.items),
            check=check,
        )
