"""Has pytest run the tests that the file HYPO_ORDER names, in that order. PYTEST_DONT_REWRITE

The file has the `victim`, and in `modules` and `tests` what to import and to run before it. Without those, the order is
pytest's own, and is written back. With `tests` alone, only the victim's file is imported. Like sitecustomize.py, which
loads it, this runs in the user's interpreter.
"""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE = os.environ.pop("HYPO_ORDER")  # a pytest that a test starts is left alone
with open(FILE) as file:
    order = json.load(file)
modules: "list[str]" = []


def relative(path: object) -> str:
    return os.path.relpath(str(path), os.environ["HYPO_ROOT"])


def pytest_configure(config: "Any") -> None:
    vars(config.option).update(dist="no", tx=[], numprocesses=0, maxfail=0, continue_on_collection_errors=True)
    if "modules" in order:
        config.args[:] = [os.path.join(os.environ["HYPO_ROOT"], path) for path in order["modules"]]
    elif "tests" in order:
        config.args[:] = [os.path.join(str(config.rootdir), order["victim"].partition("::")[0])]


def pytest_sessionstart(session: "Any") -> None:
    if getattr(session.config, "cache", None):  # what failed last is the user's to keep
        session.config.cache.set = lambda *_: None


def pytest_collectstart(collector: "Any") -> None:
    if os.path.isfile(str(collector.fspath)):
        modules.append(relative(collector.fspath))


def is_victim(item: "Any") -> bool:
    path, _, rest = order["victim"].partition("::")
    is_same_file = os.path.realpath(path) == os.path.realpath(str(item.fspath))
    return bool(item.nodeid == order["victim"] or (is_same_file and item.nodeid.partition("::")[2] == rest))


def pytest_collection_finish(session: "Any") -> None:
    items = session.items
    if "tests" in order:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in order["tests"] if name in by_name]
        return
    count = next((index + 1 for index, item in enumerate(items) if is_victim(item)), 0)
    found = {
        "tests": [[item.nodeid, relative(item.fspath)] for item in items[: count or None]],
        "modules": list(dict.fromkeys([*modules, *(relative(item.fspath) for item in items)])),
        "has_victim": count > 0,
        "paths": list(map(str, session.config.args)),
        "plugins": [name for name, plugin in session.config.pluginmanager.list_name_plugin() if plugin],
    }
    with open(FILE, "w") as file:
        json.dump(found, file)
    del items[count:]
