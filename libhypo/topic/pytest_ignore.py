"""Keep probes out of the project's own test runs."""

from collections.abc import Iterable

from libhypo.ledger import files
from libhypo.topic.topic import Topic

CONFTEST = b'''"""Keeps pytest from collecting probes, unless they are named."""

import os
import sys

collect_ignore_glob = ["*-probes", "*-proofs", "conftest.py"]
IS_HYPO_ARCHIVE = True


def pytest_plugin_registered(plugin):
    """Give the project's own conftest module its name back."""
    here = os.path.dirname(__file__)
    if here in sys.path:
        sys.path.remove(here)
    name = getattr(plugin, "__name__", "")
    if name == "conftest" and not hasattr(plugin, "IS_HYPO_ARCHIVE"):
        if hasattr(sys.modules.get(name), "IS_HYPO_ARCHIVE"):
            sys.modules[name] = plugin
'''


def needs_conftest(probes: Iterable[str]) -> bool:
    return any(name.endswith(".py") for name in probes)


def hide_probes(topic: Topic, names: Iterable[str]) -> None:
    """Write the topic's conftest.py, where there is Python among `names`."""
    if needs_conftest(names) and topic.read("conftest.py") is None:
        files.write(topic.root, topic.path("conftest.py"), CONFTEST)
