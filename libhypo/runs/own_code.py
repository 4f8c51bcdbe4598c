"""Find what would make a command use another checkout's code, where no variable of ours can prevent it."""

import glob
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence

from libhypo.disk.paths import root_of
from libhypo.source.path_kinds import is_installed

_PYTHON = r"""(?<![\w./-])((?:[\w./-]*/)?python[\d.]*|\$[({]?(?i:py\w*)[)}]?|sys\.executable)"""
_GAP = r"""["']?(?:, *| +)["']?"""
_ISOLATED = (
    rf"{_PYTHON}(?:{_GAP}-[a-zB]+)*{_GAP}-[a-zBS]*[IE][a-zBS]*\b"
    rf"|\benv (?:-i|-u ?PYTHONPATH) (?:\w+=\S* )*{_PYTHON}|\bunset [\w ]*PYTHONPATH"
)
_TASK_FILES = {"make": ("GNUmakefile", "makefile", "Makefile"), "just": ("justfile", "Justfile")}
_TASK_FILES |= dict.fromkeys(("npm", "pnpm", "yarn"), ("package.json",))
_SCRIPT_LIMIT = 256 << 10
_SCRIPTS_LIMIT = 50


def _editable_install(program: str, checkouts: Sequence[str]) -> str | None:
    """Return the file by which this interpreter imports from any of the `checkouts` but the first."""
    site = glob.escape(os.path.dirname(os.path.dirname(program))) + "/lib/python*/site-packages/"
    for path in (*glob.glob(site + "*.pth"), *glob.glob(site + "*editable*.py")):
        with open(path, errors="replace") as file:
            named = re.findall(r"""(?m)(?:^|['"])(/[^'"\n]*)""", file.read())
        if any(root_of(os.path.realpath(one), checkouts) in checkouts[1:] and not is_installed(one) for one in named):
            return path
    return None


def _pythons(root: str, environment: Mapping[str, str]) -> list[str]:
    """Return the interpreters that a command in this checkout most likely means."""
    found = (shutil.which(name, path=environment.get("PATH")) for name in ("python3", "python"))
    return [*filter(None, found), f"{root}/.venv/bin/python", f"{root}/venv/bin/python"]


def scripts_of(text: str, cwd: str, root: str, task_files: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Yield the text of a command, and of the scripts and task files that it leads to."""
    texts = [text]
    seen: set[str] = set()
    for found in texts:
        yield found
        words = dict.fromkeys(re.findall(r"[\w./@+-]+", found))
        for name in (name for word in words for name in task_files.get(word, (word,))):
            is_script = name.endswith((".sh", ".bash", "akefile", "ustfile", "package.json")) or name.startswith("./")
            if not (is_script or (found is text and ("." in name or "/" in name))):
                continue
            folders = (cwd, root, *map(os.path.dirname, seen))
            for path in {os.path.normpath(f"{folder}/{name.removeprefix(root)}") for folder in folders} - seen:
                if len(seen) < _SCRIPTS_LIMIT and os.path.isfile(path) and os.access(path, os.R_OK):
                    seen.add(path)
                    with open(path, errors="replace") as file:
                        script = file.read(_SCRIPT_LIMIT)
                    texts += [re.sub(r"(?m)^\s*#(?!!).*", "", script)] * ("\0" not in script)


def misleading_install(
    argv: Sequence[str], cwd: str, environment: Mapping[str, str], checkouts: Sequence[str]
) -> str | None:
    """Find an editable install of another checkout, in a Python that this command or its scripts hide the shim from.

    The first of the `checkouts` is the one that it runs in.
    """
    for text in scripts_of(" ".join(argv), cwd, checkouts[0], _TASK_FILES) if checkouts[1:] else ():
        for isolated in re.finditer(_ISOLATED, text) if re.search(r"-[a-zBS]*[IEi]|PYTHONPATH", text) else ():
            name = isolated[1] or isolated[2] or ""
            program = os.path.join(cwd, name) if "/" in name else ""
            for python in [program] if os.path.isfile(program) else _pythons(checkouts[0], environment):
                if install := _editable_install(python, checkouts):
                    return install
    return None


def leads_elsewhere(root: str, other: str, environment: Mapping[str, str]) -> str | None:
    """Return why a command that is typed in the checkout `root` would use the code of the `other`."""
    for name in ("PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB"):
        entries = environment.get(name, "").split(os.pathsep)
        if any(root_of(entry, (root, other)) == other and not is_installed(entry) for entry in entries):
            return name
    is_editable = any(_editable_install(python, (root, other)) for python in _pythons(root, environment))
    return "an editable install" if is_editable else None
