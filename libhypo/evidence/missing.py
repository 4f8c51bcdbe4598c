"""Find the untracked paths that a run failed for want of, and say what would supply them."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice

from libhypo import shell
from libhypo.git.checkout import open_checkout
from libhypo.git.runner import split
from libhypo.git.submodules import filled_submodules
from libhypo.git.worktrees import HOME, ignored_paths, untracked_paths
from libhypo.protocol.events import Check
from libhypo.runs.own_code import scripts_of
from libhypo.source.builds import build_command, is_bound, is_build
from libhypo.source.path_kinds import is_dependency, is_junk, is_secret_file, is_under
from libhypo.topic.project import Project
from libhypo.views.runs import command_text

_COMPLAINT = (
    r"(?i)no such (?:file|dir)|ENOENT|not ?found|(?:can ?not|can't|could ?n[o']t|unable to|failed to) "
    r"(?:open|find|access|stat|read|load|locate|cd|change|resolve)|No module named|is not a (?:directory|file)"
    r"|does(?: not|n't) exist|No rule to make|no translation file|\bis missing|no makefile found"
)
_MOST = 20


def absent_paths(origin: str, tree: str) -> list[str]:
    """Return what is ignored or untracked in the checkout `origin`, and is not in the checkout `tree`."""
    checkout = open_checkout(origin)
    paths = {*ignored_paths(checkout), *untracked_paths(checkout)}
    holders = (HOME, os.path.relpath(os.path.dirname(tree), origin), os.path.relpath(tree, origin))
    for inner in filled_submodules(checkout):
        if os.path.lexists(f"{tree}/{inner}/.git"):
            paths.update(f"{inner}/{path}" for path in absent_paths(f"{origin}/{inner}", f"{tree}/{inner}"))
    return sorted(path for path in paths if not os.path.lexists(f"{tree}/{path}") and not is_under(path, holders))


def _names(complaints: str, path: str) -> bool:
    """Whether the text names it as a path: not as an ordinary word, nor as a folder on the way elsewhere."""
    if path not in complaints:
        return False
    name = re.escape(path)
    if re.fullmatch(r"\w+", path):
        if re.search(rf"(?:\./|cd to ){name}(?![\w.-])", complaints):
            return True
        name += r"(?=/|['\"]|: [Nn]o such)"
    return re.search(rf"(?<![\w.-])(?:(?<![\w~]/)|(?!{name}/)){name}(?![\w.-])", complaints) is not None


def _only_there(origin: str, tree: str, cwd: str, words: Iterator[str]) -> list[str]:
    """Return the untracked paths among `words` that only `origin` has. They may lie in a folder that both have."""
    paths = {os.path.normpath(os.path.join(base, word)) for word in islice(words, 1000) for base in (cwd, "")}
    found = [
        path
        for path in sorted(paths)
        if not path.startswith(("/", "../", ".git/")) and "\0" not in path
        if os.path.lexists(f"{origin}/{path}") and not os.path.lexists(f"{tree}/{path}")
    ]
    git = open_checkout(origin).exact if found else None
    return [path for path in found if git and git.ask("--literal-pathspecs", "ls-files", "--", path) == ""]


def text_of(check: Check, tree: str) -> str:
    """Return a check's command, and the scripts that it leads to."""
    return "\n".join(scripts_of(command_text(check["command"]), os.path.join(tree, check.get("cwd", "")), tree, {}))


def missing_paths(project: Project, tree: str, check: Check, output: str, or_dependencies: bool) -> list[str]:
    """Return the untracked paths that the checkout `tree` lacks, and that a failure complains of."""
    origin = project.worktrees[0].root if tree == project.root else project.root
    if origin == tree:
        return []
    complaints = "\n".join(line for line in output.splitlines() if re.search(_COMPLAINT, line))
    quoted = (word.rstrip(".") for word in re.findall(r"[^\s'\"`:,()]*[/.][^\s'\"`:,()]+", complaints))
    words = quoted if output else shell.all_words(text_of(check, tree))  # as with `test -f build/app`
    exact = _only_there(origin, tree, check.get("cwd", ""), words)
    absent = absent_paths(origin, tree) if complaints or exact or or_dependencies else []
    modules = [
        name.replace(".", "/") for name in re.findall(r"(?:No module named|for domain:) '([\w.-]+)'", complaints)
    ]
    endings = tuple(f"/{name}{ending}" for name in modules for ending in ("", ".py", ".so", ".mo"))
    named = [
        path
        for path in absent
        if _names(complaints.replace("no makefile found", "Makefile: No such file"), path)
        or re.sub(r"\.[\w-]+(?=\.so$)", "", f"/{path}").endswith(endings)
        or any(is_under(one, [path]) for one in exact)
    ]
    named += [path for path in exact if not is_under(path, named)]
    return (named or [path for path in absent if or_dependencies and is_dependency(path)])[:_MOST]


def only_ignored(project: Project, paths: Sequence[str]) -> list[str]:
    """Return the paths that git would not add."""
    addable = project.checkout.exact("--literal-pathspecs", "ls-files", "-zco", "--exclude-standard", "--", *paths)
    names = split(addable)
    return [path for path in paths if is_junk(path) or not any(is_under(name, [path]) for name in names)]


def setup_option(root: str, path: str) -> str:
    return f"--setup {shlex.quote(build_command(root, path) or 'COMMAND')}"


def mending_hint(project: Project, paths: Sequence[str]) -> str:
    """Return the command that gives the worktree these paths of the main checkout."""
    main, setup = project.worktrees[0].root, project.framing.get("setup")
    steps, options, copies = [], [], []
    for path in paths:
        is_shared = is_dependency(path) and not setup and not os.path.exists(f"{main}/{path}/composer")
        if is_shared or is_secret_file(path):
            options.append(f"--link {shlex.quote(path)}")
        elif is_build(main, path) or is_bound(main, path) or (setup and is_dependency(path)):
            steps.append(build_command(main, path) or "COMMAND")
            copies += [] if is_bound(main, path) or steps[-1] != "COMMAND" else [f"--copy {shlex.quote(path)}"]
        else:
            options.append(f"--copy {shlex.quote(path)}")
    if steps:
        is_first = any(map(is_dependency, paths))
        ordered = filter(None, [*steps, setup] if is_first else [setup, *steps])
        options.append(f"--setup {shlex.quote(' && '.join(dict.fromkeys(ordered)))}")
    other = f"\nor, if no edit would change it: git hypo set {' '.join(copies)} -m WHY" if copies else ""
    return f"git hypo set {' '.join(options)} -m WHY{other}"
