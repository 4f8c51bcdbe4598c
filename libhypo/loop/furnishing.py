"""Make a topic's worktree behave like the user's checkout, and say how it still differs."""

import os
from collections.abc import Collection

from libhypo.errors import UsageError, first_few
from libhypo.evidence.missing import absent_paths, setup_option
from libhypo.evidence.record import Recorder
from libhypo.evidence.sharing import bring_ignored, linked_paths
from libhypo.git.checkout import Checkout, open_checkout
from libhypo.git.submodules import fill_submodules
from libhypo.git.worktrees import exclude, ignored_paths
from libhypo.protocol.events import Framing
from libhypo.runs.links import unshare
from libhypo.runs.own_code import leads_elsewhere
from libhypo.source.builds import is_bound, is_build
from libhypo.source.path_kinds import is_dependency, is_scrap
from libhypo.topic.topic import Topic

_SYNCED_BY = ("uv.lock", "pdm.lock")  # these tools rewrite the environment on every run, to lead to where they run


def dependency_folders(here: Checkout) -> list[str]:
    """Return the folders that a new worktree shares unasked. Composer's vendor would lead to the user's code."""

    def is_shared(path: str) -> bool:
        if os.path.basename(path) == "node_modules":
            return True
        is_synced = any(os.path.exists(here.path(f"{path}/../{name}")) for name in _SYNCED_BY)
        return not is_synced and not os.path.exists(here.path(path + "/composer"))

    return [path for path in ignored_paths(here) if is_dependency(path) and is_shared(path)]


def require_no_shared_build(root: str, framing: Framing) -> None:
    """Refuse to link a build, or to copy one that names the sources of the checkout `root`."""
    for option, paths, is_unfit, why in (
        (
            "link",
            framing.get("link", ()),
            is_build,
            "is the output of a build: a run would overwrite it, or judge the code that it was built from",
        ),
        (
            "copy",
            framing.get("copy", ()),
            is_bound,
            "holds the main checkout's path: a copy would go on using the code there, and writing there",
        ),
    ):
        for path in paths:
            if is_unfit(root, path):
                other = "" if is_bound(root, path) else f"\nor start from a copy: --copy {path}"
                other = other if is_build(root, path) else f"\nor share it: --link {path}"
                raise UsageError(
                    "shared-build",
                    f"--{option} {path} {why}",
                    f"leave that out, and have each checkout make its own: {setup_option(root, path)}{other}",
                )


def furnish(topic: Topic, unlinked: Collection[str] = ()) -> None:
    """Give the worktree its submodules, links and copies, and run the set-up. The `unlinked` paths are taken back."""
    main, framing, listener = topic.worktrees[0].root, topic.state.framing, topic.listener
    for path in unlinked:
        unshare(main, topic.root, path)
    if not topic.has_own_worktree and framing.get("setup"):
        listener.notice("the set-up runs only in scratch checkouts; this one is yours, and stays as you keep it")
    if topic.has_own_worktree and (failed := fill_submodules(open_checkout(main), topic.checkout)):
        listener.notice(
            f"the local clone cannot fill {first_few(failed)}; in the worktree: git submodule update --init"
        )
    bring_ignored(topic)
    links = linked_paths(topic)
    for path in (*links, *framing.get("copy", ())):
        if not os.path.lexists(topic.checkout.path(path)):
            listener.notice(f"there is no {path} in the main checkout to {'link' if path in links else 'copy'}")
        elif (
            path in links
            and main != topic.root
            and os.access(topic.checkout.common_dir, os.W_OK)
            and (topic.checkout.exact.ask("check-ignore", "--", "./" + path) is None)
        ):
            exclude(topic.checkout, path)  # a rule such as ".venv/" does not match a symlink
    if own := [path for path in framing.get("link", ()) if framing.get("setup") and is_dependency(path)]:
        listener.notice(f"{first_few(own)} is not shared: with --setup, each checkout installs its own")
    if framing.get("setup"):
        with Recorder(topic) as recorder:
            recorder.set_up()


def tell_differences(topic: Topic) -> None:
    """Say what the user's checkout has and the worktree lacks, and where a command typed by hand would mislead."""
    main = topic.worktrees[0].root
    if main == topic.root:
        return
    if absent := [path for path in absent_paths(main, topic.root) if is_dependency(path) or not is_scrap(path)]:
        topic.listener.notice(
            f"the worktree lacks what git does not track in the main checkout: {first_few(absent, 8)}; "
            "if the commands need that, git hypo set takes --setup COMMAND, --copy PATH and --link PATH"
        )
    if cause := leads_elsewhere(topic.root, main, os.environ):
        topic.listener.notice(
            f"a command typed by hand in the worktree would use the main checkout's code, through {cause}; "
            "run it as: git hypo exec -- COMMAND"
        )
