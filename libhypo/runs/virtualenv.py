"""Give a checkout that has a set-up command a Python environment of its own, laid over the user's."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from glob import glob

from libhypo.disk.atomic import replace_file
from libhypo.disk.paths import root_of


def _is_virtualenv(folder: str) -> bool:
    return os.path.isfile(folder + "/pyvenv.cfg")


def with_own_virtualenv(environment: Mapping[str, str], root: str, others: Sequence[str], layer: str) -> dict[str, str]:
    """Return the environment with the active virtualenv replaced, so that no installer writes to it.

    What the set-up has made at the same place in `root` comes first. Then comes a `layer`, which is made here.
    """
    entries = environment.get("PATH", "").split(os.pathsep)
    active = next((entry[:-4] for entry in entries if entry.endswith("/bin") and _is_virtualenv(entry[:-4])), None)
    home = root_of(active or "", (root, *others))
    if active is None or home == root:
        return dict(environment)
    if not _is_virtualenv(layer):
        _make_layer(active, layer)
    own = [root + active[len(home) :], layer] if home else [layer]
    replaced = {active + "/bin": os.pathsep.join(folder + "/bin" for folder in own)}
    return {
        **environment,
        "PATH": os.pathsep.join(replaced.get(entry, entry) for entry in entries),
        "VIRTUAL_ENV": next(filter(_is_virtualenv, own)),
    }


def _make_layer(active: str, layer: str) -> None:
    """Make a virtualenv that sees the packages and the programs of `active`. pip and uv leave those alone."""
    shutil.rmtree(layer, ignore_errors=True)
    os.makedirs(layer + "/bin")
    for site in glob("lib/*/site-packages", root_dir=active):
        line = f"import site; site.addsitedir({active + '/' + site!a})\n"
        replace_file(f"{layer}/{site}/zz-underlying.pth", line.encode())
    for entry in os.scandir(active + "/bin"):
        if entry.is_file() and os.access(entry, os.X_OK):
            with open(entry, "rb") as file:
                head = file.read(1024)
            if head.startswith(b"#!") and os.fsencode(active + "/bin/py") in head:
                script = f'#!/bin/sh\nexec {shlex.join([layer + "/bin/python", entry.path])} "$@"\n'
                replace_file(f"{layer}/bin/{entry.name}", os.fsencode(script), executable=True)
            else:
                os.symlink(entry.path, f"{layer}/bin/{entry.name}")
    shutil.copy(active + "/pyvenv.cfg", layer)
