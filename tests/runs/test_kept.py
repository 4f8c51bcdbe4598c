"""A checkout that outlives its command is used again only while it can be trusted, and does not pile up."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from libhypo.git.checkout import open_checkout
from libhypo.runs.workspace import WorkspacePool, remove_kept
from libhypo.source.store import SourceStore
from tests.project import BUGGY, obeying_permissions, python

BUILT = "__pycache__/built"


class Commands:
    """Each use opens a pool of its own, as a command does. `moves` counts the set-ups."""

    def __init__(self, p):
        self.p, self.moves, self.cache = p, 0, p.top / "home/.cache/git-hypo"

    def pool(self, size=1, key="topic", links=(), root=None, **options):
        store = SourceStore(open_checkout(str(root or self.p.root)), ("records",), links)
        return closing(WorkspacePool(store, size, key=key, **options))

    def use(self, revision="HEAD", keep_builds=False, set_up="true", overlay=b"", **options):
        def on_move(root):
            self.moves += 1
            subprocess.run(set_up, shell=True, cwd=root, check=True)

        with self.pool(**options) as pool:
            source = pool.store.at(revision).laid({"new": pool.store.objects.store(overlay)} if overlay else {})
            with pool.checkout(source, keep_builds, on_move) as root:
                return Path(root)


@pytest.fixture
def c(p, in_process):
    return Commands(p)


def test_the_same_tree_is_used_again_whatever_the_commit(c, p):
    root = c.use()
    p.commit({BUILT: "", "committed": ""}, cwd=root)
    p.write(root / "stray", "")
    head = p.commit({"records/log": "x"})
    assert c.use() == root and c.moves == 1
    assert (root / BUILT).exists() and not (root / "stray").exists() and not (root / "committed").exists()
    assert p.git("rev-parse", "HEAD", cwd=root).strip() == head
    assert root.parent.parent.parent == c.cache and root.parent.parent.stat().st_mode & 0o777 == 0o700


SET_UP = "mkdir deps ../shop.venv; touch deps/a ../shop.venv/b; echo locked >> notes.txt"
DAMAGE = {
    "touch shop.py notes.txt; rm -r .git/refs .git/HEAD .git/index": False,
    "sed s/1/2/ shop.py > x; cat x > shop.py": True,
    "chmod +x shop.py": True,
    "rm shop.py": True,
    "git checkout notes.txt": True,
    "echo more >> notes.txt": True,
    "rm deps/a": True,
    "rm ../shop.venv/b": True,
    "rm -rf .git": True,
    "rm ../shop.index": True,
    "echo torn > ../shop.index": True,
    "touch shop.py ../shop.index.lock; echo >> shop.py": True,
    "echo '{\"tr' > ../.git-hypo-note": True,
    "rm -rf ../shop": True,
    "mv ../shop ../elsewhere; ln -s elsewhere ../shop": True,
}


@pytest.mark.parametrize(("damage", "is_moved"), DAMAGE.items())
def test_it_is_trusted_only_as_the_set_up_left_it(damage, is_moved, c, p):
    root = c.use(setup="make", set_up=SET_UP)
    p.write(root / BUILT, "")
    p.run("sh", "-c", damage, cwd=root)
    assert c.use(setup="make", set_up=SET_UP) == root
    assert c.moves == 1 + is_moved and (root / BUILT).exists() != is_moved and (root / "deps/a").exists()
    assert (root / "shop.py").read_text() == BUGGY
    assert p.git("status", "--porcelain", "-uno", cwd=root) == " M notes.txt\n"


@pytest.mark.parametrize("keep_builds", [False, True])
@pytest.mark.parametrize("change", [{}, {"setup": "other"}, {"links": ["__pycache__/data"]}, {"copies": []}])
def test_other_links_copies_or_set_up_need_a_full_move(change, keep_builds, c, p):
    p.write(p.root / "__pycache__/data", "")
    copy = p.write(p.root / "__pycache__/copy", "old")
    options = {"copies": ["__pycache__/copy"], "keep_builds": keep_builds}
    root = c.use(**options)
    assert c.use(**options) == root and c.moves == 1
    p.write(root / BUILT, "")
    if not change:
        copy.write_text("newer")
    c.use(**options | change)
    assert c.moves == 2 and not (root / BUILT).exists()
    assert change or (root / "__pycache__/copy").read_text() == "newer"


def test_an_edit_in_a_submodule_needs_a_move(c, p):
    p.run("git", "clone", "-q", p.root, p.top / "lib")
    p.git("submodule", "add", "-q", p.top / "lib", "lib")
    p.commit({})
    root = c.use()
    assert c.use() == root and c.moves == 1
    for edited, text, wanted in ((root, "a run's", "notes\n"), (p.root, "the user's", "the user's")):
        p.write(edited / "lib/notes.txt", text)
        assert (c.use() / "lib/notes.txt").read_text() == wanted


def test_a_lost_index_is_not_trusted(c):
    (c.use().parent / "shop.index").unlink()
    assert (c.use() / "shop.py").exists() and c.moves == 2


def test_a_failed_set_up_is_not_trusted(c):
    with pytest.raises(subprocess.CalledProcessError):
        c.use(setup="make", set_up="touch half; false")
    assert not (c.use(setup="make") / "half").exists() and c.moves == 2


@pytest.mark.parametrize("step", ["slot.Slot._fill_submodules", "slot.Slot._made"])
@pytest.mark.parametrize("revision", ["HEAD", "HEAD~"])
def test_a_killed_move_is_not_trusted(step, revision, c, p):
    p.commit({"new": ""})
    c.use("HEAD~", setup="make")
    script = f"""
import os
from libhypo.git.checkout import open_checkout
from libhypo.runs import slot, workspace
from libhypo.source.store import SourceStore
{step} = lambda _: os.kill(os.getpid(), 9)
pool = workspace.WorkspacePool(SourceStore(open_checkout(".")), setup="make", key="topic")
pool.checkout(pool.store.at("HEAD")).__enter__()
"""
    p.run(*python(script), code=-signal.SIGKILL)
    assert (c.use(revision, setup="make") / "new").exists() == (revision == "HEAD") and c.moves == 2


def test_the_private_objects_may_be_pruned(c, p):
    c.use(overlay=b"one")
    shutil.rmtree(p.root / ".git/hypo/objects")
    assert (c.use(overlay=b"two") / "new").read_text() == "two"


def test_kept_builds_never_reach_a_clean_run(c, p):
    p.commit({"notes.txt": "later"})
    built = p.write(c.use("HEAD~") / BUILT, "")
    for _ in range(2):
        c.use(keep_builds=True)
        assert built.exists() and c.moves == 2
    c.use()
    assert not built.exists() and c.moves == 3


@pytest.mark.parametrize("is_one_command", [False, True])
@pytest.mark.parametrize(
    ("uses", "slots", "moves"),
    [
        ("abab", "0101", 2),
        ("abac", "0101", 3),
        ("abbc", "0110", 3),
        ("Ab", "00", 2),
        ("aBCb", "0111", 4),
        ("aAa", "000", 1),
    ],
)
def test_which_slot_is_used(uses, slots, moves, is_one_command, c, p):
    """A capital is a use that keeps builds."""
    commits, roots, moved = {name: p.commit({"notes.txt": name}) for name in "abc"}, [], []
    for command in [uses] if is_one_command else uses:
        with c.pool(2) as pool:
            for use in command:
                with pool.checkout(pool.store.at(commits[use.lower()]), use.isupper(), moved.append) as root:
                    roots.append(Path(root))
    assert "".join(root.parent.name for root in roots) == slots and len(moved) == moves


def test_a_third_slot_and_a_second_command_get_temporary_ones(c, p):
    commits = [p.commit({"notes.txt": name}) for name in "abc"]
    with c.pool(3) as pool:
        for commit in commits:
            with pool.checkout(pool.store.at(commit)) as root:
                assert (c.cache in Path(root).parents) == (commit != commits[2])
        run, other = subprocess.Popen(["cat"], stdin=subprocess.PIPE, close_fds=False), c.use()
    assert not os.path.exists(root) and not other.exists()
    assert c.cache in c.use(commits[0]).parents and c.moves == 1  # the run that goes on holds no lock
    run.communicate()


@pytest.mark.parametrize("cache", ["shop/cache", "shop/.git/cache", "linked/cache", "home/.gitconfig"])
def test_a_cache_that_cannot_be_used(cache, c, p, monkeypatch):
    p.git("worktree", "add", "-q", p.top / "linked")
    monkeypatch.setenv("XDG_CACHE_HOME", str(p.top / cache))
    assert not c.use().exists() and not (p.top / cache / "git-hypo").exists()


def test_old_topics_make_room_unless_they_are_in_use(c, p):
    p.git("worktree", "add", "-q", p.top / "linked")
    with c.pool(key="in use") as pool, pool.checkout(pool.store.at("HEAD")) as busy:
        gone, stale = c.use(root=p.top / "linked"), c.use(key="stale")
        shutil.rmtree(p.top / "linked")
        for root in (stale, Path(busy)):
            os.utime(root.parent.parent / "worktree", (time.time() - 8 * 24 * 3600,) * 2)
        roots = [c.use(key="0")]
        assert not gone.exists() and not stale.exists()
        roots += [c.use(key=key) for key in "123"]
        assert c.use(key="0") == roots[0] and c.use(key="4").exists()
        assert [root.exists() for root in roots] == [True, False, True, True]
        remove_kept(str(p.root), "in use")
        assert os.path.exists(busy + "/shop.py") and len(os.listdir(c.cache)) == 5


def test_removal_takes_read_only_folders_and_follows_no_link(c, p):
    p.write(p.root / ".venv/lib/package", "").parent.chmod(0o555)
    root = c.use()
    (root.parent / "link").symlink_to(p.root / ".venv/lib")
    p.run("sh", "-c", "mkdir -p a/b; ln -s ../../.venv/lib a/b/link; chmod 500 a/b .; chmod 0 a", cwd=root)
    script = f"from libhypo.runs.workspace import remove_kept; remove_kept({str(p.root)!r}, 'topic')"
    for _ in range(2):
        p.run(*obeying_permissions(*python(script)))
    assert not c.cache.exists() and (p.root / ".venv/lib/package").exists()
    assert (p.root / ".venv/lib").stat().st_mode & 0o777 == 0o555


def test_a_large_checkout_is_out_of_reach_at_once_and_then_gone(c, monkeypatch):
    monkeypatch.setattr("libhypo.runs.kept._LARGE_INDEX", 0)
    root = c.use(set_up="mkdir locked && touch locked/file && chmod 500 locked")
    remove_kept(str(c.p.root), "topic")
    assert not root.exists()
    deadline = time.monotonic() + 60
    while c.cache.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not c.cache.exists()
