"""Tell the output of a build from other ignored paths, and guess the command that makes it."""

import os
import re
import shlex
from glob import glob

from libhypo.source.path_kinds import is_dependency

_NAME = r"(?i)[_.]?(?:build|builddir|cmake-build|target|dist|out|obj|bin|bazel|next|nuxt)(?:[-_.][\w.-]*)?"
# A folder with one of these holds the absolute path of the sources that it was made from.
_BOUND = ("CMakeCache.txt", "meson-info", "config.status", ".rustc_info.json", "maven-status")
_OBJECTS = ("*.o", "*.obj", "*.class", "*.tsbuildinfo", "build.ninja")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


def _holds(folder: str, patterns: tuple[str, ...]) -> bool:
    return any(glob(below + pattern, root_dir=folder) for below in ("", "*/") for pattern in patterns)


def _text(root: str, *names: str) -> str:
    for path in (os.path.join(root, name) for name in names):
        if os.path.isfile(path):
            with open(path, errors="replace") as file:
                return file.read()
    return ""


def is_bound(root: str, path: str) -> bool:
    """Whether this is a build folder that would go on building the sources in `root`, wherever it is copied."""
    return _holds(os.path.join(root, path), _BOUND)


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
    return is_named or _holds(folder, _BOUND + _OBJECTS) or _is_made(root, path)


def build_command(root: str, path: str) -> str | None:
    """Return the command that evidently builds this path in a new checkout."""
    if cache := _text(root, path + "/CMakeCache.txt"):
        settings = dict(re.findall(r"(?m)^(CMAKE_HOME_DIRECTORY|CMAKE_BUILD_TYPE):\w+=(.+)$", cache))
        source = os.path.relpath(os.path.realpath(settings.get("CMAKE_HOME_DIRECTORY", root)), root)
        kind = [f"-DCMAKE_BUILD_TYPE={settings['CMAKE_BUILD_TYPE']}"] if "CMAKE_BUILD_TYPE" in settings else []
        return f"{shlex.join(['cmake', '-S', source, '-B', path, *kind])} && cmake --build {shlex.quote(path)}"
    if os.path.isdir(os.path.join(root, path, "meson-info")):
        return f"meson setup {shlex.quote(path)} && meson compile -C {shlex.quote(path)}"
    if path == "target" and _text(root, "Cargo.toml"):
        return "cargo build"
    if re.search(r'"build"\s*:', _text(root, "package.json")) and _text(root, "package-lock.json"):
        return "npm ci && npm run build"
    return "make" if _is_made(root, path) else None
