"""Isolate the variables in which this environment differs from a good one. No value is ever shown or recorded."""

import os
import re
import shlex
from collections.abc import Collection, Sequence

from libhypo.errors import UsageError
from libhypo.experiments.isolate import Cause, Isolation, Isolator
from libhypo.experiments.lab import Lab, Version
from libhypo.git.runner import users_environment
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


class Variables(Isolator[str]):
    """A run has the good environment, with the chosen variables as they are here."""

    noun = "variables"
    needs_green = True
    no_change_hint = (
        "compare the code: git hypo bisect\n"
        "every run has PYTHONDONTWRITEBYTECODE=1, so that variable has not been tried"
    )

    def __init__(self, lab: Lab, source: Source | None, good: dict[str, str]) -> None:
        redactor, self._source = lab.bench.project.redactor, source
        given = {
            name: redactor.restore(value, lab.bench.store.root)
            for name, value in lab.bench.framing.get("env", {}).items()
        }
        self._here = users_environment() | given
        names = sorted(name for name in {*good, *self._here} if not re.fullmatch(_NOT_CHOSEN, name))
        differing = [name for name in names if good.get(name) != self._here.get(name)]
        self._good = {
            name: redactor.variable("GOOD_" + re.sub(r"\W", "_", name), good[name]) if name in good else None
            for name in differing
        }
        for name in differing:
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

        unset = [word for name in names if name not in self._here for word in ("-u", name)]
        given = [name for name in names if name in self._here and re.fullmatch(r"\w+", name)]
        check, command = self.lab.check.copy(), self.lab.check["command"]
        words = ["bash", "-c", command] if isinstance(command, str) else command
        check["command"] = ["env", *unset, *(f"{name}=[redacted:{name}]" for name in given), *words]
        return found._replace(
            causes=[Cause(name, {"state": state(name)}, name in supports) for name in names],
            output=os.fsencode("".join(name + "\n" for name in names)),
            command=" ".join(
                [shlex.join(["env", *unset]), *(f'{name}="${name}"' for name in given), command_text(words)]
            ),
            decisive=found.decisive and self.version(self.items),
            check=check,
        )
