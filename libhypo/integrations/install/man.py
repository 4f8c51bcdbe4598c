"""Copy the man pages to where man looks, for installers that leave them inside their own environment."""

import os
from glob import escape, glob

import libhypo
from libhypo.errors import Failed
from libhypo.integrations.install.plan import Edit, InstallPlan, read_if_exists


def _shipped_pages() -> list[str]:
    """Return the pages of the source tree that runs, else those that the wheel brought."""
    source = os.path.join(os.path.dirname(libhypo.__path__[0]), "man")
    if os.path.exists(source + "/git-hypo.txt"):
        return sorted(glob(escape(source) + "/*.[15]"))
    from importlib.metadata import distributions

    files = (file for found in distributions(name="git-hypo") for file in found.files or ())
    pages = [os.path.normpath(str(file.locate())) for file in files if file.parent.name in ("man1", "man5")]
    if not pages or not all(map(os.path.exists, pages)):
        raise Failed("broken-install", "this installation lacks the man pages", "install git-hypo again")
    return pages


def man_prefix(program: str) -> str:
    """Return the prefix for man pages: the program's, unless that is the package's own or read-only, else ~/.local."""
    prefix = os.path.dirname(os.path.dirname(os.path.abspath(program)))
    is_own = os.path.realpath(_shipped_pages()[0]).startswith(os.path.realpath(prefix) + "/share/man/")
    is_usable = os.path.basename(os.path.dirname(program)) == "bin" and os.access(prefix, os.W_OK) and not is_own
    return prefix if is_usable else os.path.expanduser("~/.local")


def plan_man(prefix: str, remove: bool) -> InstallPlan:
    folder = os.path.join(prefix, "share", "man")
    edits = []
    for page in _shipped_pages():
        path = os.path.join(folder, f"man{page[-1]}", os.path.basename(page))
        old = read_if_exists(path)
        is_installers = os.path.islink(path) or os.path.realpath(path) == os.path.realpath(page)
        edits.append(Edit(path, old, old if is_installers else None if remove else read_if_exists(page)))
    listed = os.environ.get("MANPATH", "").split(":")
    beside_path = os.path.join(prefix, "bin") in map(os.path.normpath, os.get_exec_path())
    if remove or folder in listed or ("" in listed and beside_path):
        return InstallPlan(edits, [], prefix)
    note = f'man may not look there; if so, add to your profile: export MANPATH="{folder}:$MANPATH"'
    return InstallPlan(edits, [note])
