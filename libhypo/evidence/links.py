"""Give a topic's worktree the ignored things of the main checkout that its runs need."""

import os
import re

from libhypo.git.checkout import open_checkout
from libhypo.git.worktrees import ignored_paths
from libhypo.runs.links import share_all
from libhypo.source.path_kinds import DEPENDENCIES
from libhypo.topic.topic import Topic

_NOT_FOUND = r"(?im)^.*(?:no such file|ENOENT|not found|cannot (?:open|find|access)|can't open|No module named).*$"


def share_links(topic: Topic) -> None:
    share_all(topic.worktrees[0].root, topic.root, topic.state.framing.get("link", ()))


def _names(complaints: str, path: str) -> bool:
    """Whether the text names it as a path: not as an ordinary word, nor as a folder on the way elsewhere."""
    name = re.escape(path)
    if re.fullmatch(r"\w+", path):
        name += r"(?=/|['\"]|: [Nn]o such)"
    return re.search(rf"(?<![\w.-])(?:(?<![\w~]/)|(?!{name}/)){name}(?![\w.-])", complaints) is not None


def missing_links(topic: Topic, tree: str, output: str, or_dependencies: bool) -> list[str]:
    """Return the ignored paths that the checkout `tree` lacks, and that the output complains of."""
    origin = topic.worktrees[0].root if tree == topic.root else topic.root
    complaints = "\n".join(re.findall(_NOT_FOUND, output))
    if origin == tree or not (complaints or or_dependencies):
        return []
    absent = [
        path
        for path in ignored_paths(open_checkout(origin))
        if not os.path.lexists(f"{tree}/{path}") and not path.startswith(".worktrees")
    ]
    modules = tuple(f"/{name.replace('.', '/')}.py" for name in re.findall(r"No module named '([\w.]+)'", complaints))
    named = [path for path in absent if _names(complaints, path) or f"/{path}".endswith(modules)]
    return named or [path for path in absent if or_dependencies and os.path.basename(path) in DEPENDENCIES]
