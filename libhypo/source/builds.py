"""Tell the output of a build from other ignored paths, and guess the command that makes it."""

import os
import re
import shlex
from contextlib import suppress
from glob import glob
from itertools import islice

from libhypo.disk.paths import files_in
from libhypo.source.path_kinds import is_dependency, is_scrap

_NAME = r"(?i)[_.]?(?:build|builddir|cmake-build|target|dist|out|obj|bin|bazel|next|nuxt)(?:[-_.][\w.-]*)?"
# A folder with one of these holds the absolute path of the sources that it was made from.
_BOUND = ("CMakeCache.txt", "meson-info", "config.status", ".rustc_info.json", "maven-status", "pyvenv.cfg")
_OBJECTS = ("*.o", "*.obj", "*.class", "*.tsbuildinfo", "build.ninja")
_PROGRAMS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"!<arch>")  # how a compiled file begins
_READ, _SEARCHED = 64 << 10, 1000  # bytes of a file, and files of a folder
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


def _holds(folder: str, patterns: tuple[str, ...]) -> bool:
    return any(glob(below + pattern, root_dir=folder) for below in ("", "*/") for pattern in patterns)


def _text(root: str, *names: str) -> str:
    for path in (os.path.join(root, name) for name in names):
        if os.path.isfile(path):
            with open(path, errors="replace") as file:
                return file.read()
    return ""


def _head(file: str) -> bytes:
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as content:
            return content.read(_READ)
    return b""


def is_bound(root: str, path: str) -> bool:
    """Whether this would go on using the checkout `root` wherever it is copied, since it holds that path."""
    heads = (_head(f"{root}/{name}") for name in islice(files_in(root, path), _SEARCHED) if not is_scrap(name))
    is_named = (os.fsencode(root) in head and b"\0" not in head for head in heads)
    return _holds(os.path.join(root, path), _BOUND) or any(is_named)


def _is_made(root: str, path: str) -> bool:
    """Whether the Makefile has a rule for the path, or for something in it."""
    rule = rf"(?m)^(?:[^\s:=#]+ +)*(?:\./)?{re.escape(path)}(?:/[^\s:=]*)?(?: [^:=\n]*)?:(?!=)"
    return re.search(rule, _text(root, *_MAKEFILES)) is not None


def is_build(root: str, path: str) -> bool:
    """Whether a build writes this path, so that two checkouts cannot share it."""
    if is_dependency(path) or os.path.isfile(os.path.join(root, path, "pyvenv.cfg")):
        return False
    folder = os.path.join(root, path)
    is_named = not os.path.isfile(folder) and re.fullmatch(_NAME, os.path.basename(path)) is not None
    return is_named or _head(folder).startswith(_PROGRAMS) or _holds(folder, _BOUND + _OBJECTS) or _is_made(root, path)


def _cmake_command(root: str, folder: str) -> str:
    """Return the command that configures and builds as this folder was: with its options, as far as they are known."""
    cache = re.findall(r"(?m)^(\w+):(\w+)=(.+)$", _text(root, folder + "/CMakeCache.txt"))
    source = next((value for name, _, value in cache if name == "CMAKE_HOME_DIRECTORY"), root)
    declared = re.findall(r'(?i)\boption\s*\(\s*(\w+)\s+"[^"]*"\s*(\w*)\s*\)', _text(source, "CMakeLists.txt"))
    defaults = {name: value.upper() or "OFF" for name, value in declared}
    options = [
        f"-D{name}={value}"
        for name, kind, value in cache
        if root not in value
        if kind == "UNINITIALIZED" or name == "CMAKE_BUILD_TYPE" or defaults.get(name, value.upper()) != value.upper()
    ]
    configure = ["cmake", "-S", os.path.relpath(os.path.realpath(source), root), "-B", folder, *options]
    return f"{shlex.join(configure)} && cmake --build {shlex.quote(folder)}"


def build_command(root: str, path: str) -> str | None:
    """Return the command that evidently builds or installs this path in a new checkout."""
    beside, name = os.path.dirname(path) or ".", os.path.basename(path)
    for folder in (path, beside, ".") if not is_dependency(path) else ():
        if os.path.isfile(f"{root}/{folder}/CMakeCache.txt"):
            return _cmake_command(root, folder)
    npm = "npm ci" + (f" --prefix {shlex.quote(beside)}" if beside != "." else "")
    for is_it, command in (
        (
            os.path.isdir(f"{root}/{path}/meson-info"),
            f"meson setup {shlex.quote(path)} && ninja -C {shlex.quote(path)}",
        ),
        (path == "target" and _text(root, "Cargo.toml"), "cargo build"),
        (name == "node_modules" and _text(root, beside + "/package-lock.json"), npm),
        (path == ".venv" and _text(root, "uv.lock"), "uv sync"),
        (is_dependency(path), None),
        (_is_made(root, path), "make" + (f" {shlex.quote(path)}" if os.path.isfile(f"{root}/{path}") else "")),
        (re.search(r'"build"\s*:', _text(root, "package.json")), "npm ci && npm run build"),
        (path in _text(root, "build.sh"), "sh build.sh"),
    ):
        if is_it:
            return command
    return None


def is_shadowed(folder: str, target: str) -> bool:
    """Whether make takes a target for done, since a folder has its name and it is not declared phony."""
    phony = " ".join(re.findall(r"(?m)^\.PHONY\s*:(.*)", _text(folder, *_MAKEFILES).replace("\\\n", " ")))
    is_phony = target in phony.split() or "$" in phony
    return os.path.isdir(os.path.join(folder, target)) and _is_made(folder, target) and not is_phony
