"""Keep `git hypo` working in a login shell, whose profile may reset PATH. Codex runs each command in one."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping

ALIAS, PROGRAM = "alias.hypo", "git-hypo"
# git tries an alias only when PATH has no such program, and starts it in the worktree's root.
_HEAD, _TAIL = '!cd "./$GIT_PREFIX" && PATH=', f" exec {PROGRAM}"
# bash reads BASH_ENV after the profiles. What that shell starts is left alone.
_AFTER_PROFILE = """\
[ -z {theirs} ] || . {theirs}
if shopt -q login_shell; then
    export PATH={path}:"$PATH" BASH_ENV={theirs}
fi
"""


def program_folder() -> str:
    """Return the folder that holds the running git-hypo, or "" if there is none to be found."""
    programs = (sys.argv[0], shutil.which(PROGRAM), sys.executable)
    folders = (os.path.dirname(os.path.abspath(program)) for program in programs if program)
    return next((folder for folder in folders if os.path.isfile(f"{folder}/{PROGRAM}")), "")


def alias_for(folder: str) -> str:
    """Return an alias that starts the git-hypo in `folder`. If that is on PATH now, runs get its other tools too."""
    quoted = shlex.quote(folder)
    is_on_path = folder in map(os.path.abspath, os.get_exec_path())
    return _HEAD + (f'{quoted}:"$PATH"' if is_on_path else f'"$PATH":{quoted}') + _TAIL


def is_our_alias(value: str) -> bool:
    return value.startswith(_HEAD) and value.endswith(_TAIL)


def keeping_path(environment: Mapping[str, str], scratch: str) -> dict[str, str]:
    """Return the environment, such that a login bash keeps its PATH, and any other shell finds git-hypo.

    It needs a file, which is written into the folder `scratch`.
    """
    kept, folder = dict(environment), program_folder()
    if folder:
        setting = "'{}={}'".format(ALIAS, alias_for(folder).replace("'", "'\\''"))
        kept["GIT_CONFIG_PARAMETERS"] = f"{kept.get('GIT_CONFIG_PARAMETERS', '')} {setting}".lstrip()
    path, theirs = shlex.quote(os.pathsep.join(os.get_exec_path(kept))), shlex.quote(kept.get("BASH_ENV", ""))
    with open(script := f"{scratch}/after-profile.bash", "wb") as file:
        file.write(os.fsencode(_AFTER_PROFILE.format(path=path, theirs=theirs)))
    return kept | {"BASH_ENV": script}
