"""Loaded by every Python that a run starts, so that it imports the code of the run's own tree.

An editable install points at the checkout that it was made in, and a plain one at a copy. This file runs in the
user's interpreter, which may be old, so it keeps to early Python 3 and imports nothing of ours.
"""

import atexit
import os
import sys
from importlib import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.environ.get("HYPO_ROOT", "")
ROOTS = sorted(filter(None, [ROOT, *os.environ.get("HYPO_OTHER_ROOTS", "").split("\n")]), key=len, reverse=True)
RESULTS = os.environ.get("HYPO_RESULTS", "")
MISLED: "list[str]" = []  # where an install leads to another checkout
SCRIPT = os.path.abspath(getattr(sys, "argv", [""])[0])
STANDARD = os.path.dirname(os.__file__) + "/"


def is_installed(path: str) -> bool:
    return "/site-packages" in path or "/dist-packages" in path


def twin(path: str) -> "str | None":
    """The same place in our tree, if `path` is source in any checkout."""
    if (path + "/").startswith(STANDARD) or is_installed(path):
        return None
    real = os.path.realpath(path)
    for top in ROOTS:
        if (real + "/").startswith(top + "/") and not is_installed(real):
            return path if top == ROOT else ROOT + real[len(top) :]
    return None


def own_folder(path: str) -> str:
    own = twin(path) if path and path != HERE else None
    return own if own and os.path.isdir(own) else path


def content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def check_copy(origin: str) -> None:
    """Stop if this is an installed copy of a module of ours, and no longer the same."""
    name = origin.rpartition("-packages/")[2]
    for folder in ("src", "lib", ""):
        own = os.path.join(ROOT, folder, name)
        top = os.path.join(ROOT, folder, name.partition("/")[0])
        is_ours = os.path.isfile(top + "/__init__.py") or (top == own and folder != "lib")
        if is_ours and os.path.isfile(own) and not os.path.exists(os.path.join(ROOT, folder, "__init__.py")):
            if content(own) != content(origin):
                sys.stdout.flush()
                sys.stderr.write("git-hypo: wrong code: " + name + " comes from an installed copy, " + origin + "\n")
                sys.stderr.flush()
                if RESULTS:  # a test runner may have captured that line
                    reporter().write("isolated", RESULTS, ())
                os._exit(125)
            return


def drop_stale_bytecode(spec: machinery.ModuleSpec) -> None:
    if spec.origin and spec.cached and spec.cached != spec.origin:
        try:
            if os.stat(spec.origin).st_ctime >= os.stat(spec.cached).st_mtime:
                os.unlink(spec.cached)
        except OSError:
            return


def reporter(name: str = "hypo_results") -> "Any":
    if name not in sys.modules:
        from importlib.util import module_from_spec

        loader = machinery.SourceFileLoader(name, HERE + "/" + name + ".py")
        sys.modules[name] = module_from_spec(machinery.ModuleSpec(name, loader))
        loader.exec_module(sys.modules[name])
    return sys.modules[name]


def join_runner(module: str) -> None:
    """Have a test runner report its tests. pytest imports this module only for a session, and before its plugins."""
    if module == "_pytest.setupplan":
        is_worker = "PYTEST_XDIST_WORKER" in os.environ and "PYTEST_CURRENT_TEST" not in os.environ
        if "HYPO_RESULTS" in os.environ or is_worker:
            reporter().join_pytest()
        if "HYPO_RESULTS" in os.environ and "HYPO_ORDER" in os.environ:
            reporter().pytest_plugins = [reporter("hypo_order").__name__]
    elif module == "unittest.runner" and "HYPO_RESULTS" in os.environ and "unittest.result" in sys.modules:
        reporter().join_unittest()


def watch_children(spec: machinery.ModuleSpec) -> None:
    """Have `subprocess` report a child of this Python that would not load this file, and so import other code."""
    loader: Any = spec.loader
    load = loader.exec_module

    def exec_module(module: "Any") -> None:
        load(module)
        start = module.Popen._execute_child

        def execute_child(self: object, args: object, *rest: object) -> None:
            words = [str(word) for word in args] if isinstance(args, (list, tuple)) else [""]
            flags = [word for word in words[1:3] if word[:1] == "-" and word[1:].isalpha()]
            if MISLED and words[0] == sys.executable and set("IE") & set("".join(flags)):
                reporter().write("isolated", RESULTS, ())
            start(self, args, *rest)

        module.Popen._execute_child = execute_child

    loader.exec_module = exec_module


def note_uncalled_tests() -> None:
    main = vars(sys.modules["__main__"])
    names = [name for value in list(main.values()) if isinstance(value, type) for name in vars(value)] + list(main)
    if "HYPO_RESULTS" in os.environ and os.path.isfile(SCRIPT) and any(name.startswith("test") for name in names):
        reporter().report_uncalled(SCRIPT)


class OwnTree:
    """Asks the other finders, and corrects an answer that leads out of our tree."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "machinery.ModuleSpec | None":
        join_runner(name)
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if name == "subprocess" and RESULTS and isinstance(spec.loader, machinery.SourceFileLoader):
                    watch_children(spec)
                return self.corrected(spec)
        return None

    def corrected(self, spec: machinery.ModuleSpec) -> machinery.ModuleSpec:
        origin = spec.origin or ""
        if not spec.has_location and isinstance(spec.submodule_search_locations, list):
            spec.submodule_search_locations = [own_folder(place) for place in spec.submodule_search_locations]
        if not origin.endswith(".py"):
            return spec
        own = twin(origin)
        if own is None:
            if is_installed(origin):
                check_copy(origin)
            return spec
        if own != origin:
            MISLED.append(origin)
            if not os.path.isfile(own):
                message = "No module named " + repr(spec.name) + " in this tree; only another checkout has " + origin
                raise ModuleNotFoundError(message, name=spec.name)
            is_package = spec.submodule_search_locations is not None
            spec = machinery.ModuleSpec(spec.name, machinery.SourceFileLoader(spec.name, own), origin=own)
            spec.has_location = True
            spec.submodule_search_locations = [os.path.dirname(own)] if is_package else None
        drop_stale_bytecode(spec)
        return spec


def run_next_sitecustomize() -> None:
    spec = machinery.PathFinder.find_spec("sitecustomize", sys.path)
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    typed = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    MISLED.extend(entry for entry in sys.path if entry not in typed and own_folder(entry) != entry)
    sys.path[:] = [own_folder(entry) for entry in sys.path if not entry.endswith("/libhypo/runs/shim")]
    if SCRIPT.endswith(".py"):
        atexit.register(note_uncalled_tests)
    if ROOT:
        sys.meta_path.insert(0, OwnTree())
    run_next_sitecustomize()
