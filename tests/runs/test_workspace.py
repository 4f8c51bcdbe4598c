"""A checkout that was moved holds what a fresh one would."""

import os
import random
import threading
from pathlib import Path

import pytest

from libhypo.git.checkout import open_checkout
from libhypo.runs.workspace import WorkspacePool
from libhypo.source.store import SourceStore

NAMES = ["a", "b", "a/b", "a/c", "b/d/e", "sp ace", "notes.txt"]


def contents(root):
    found = {}
    for path in Path(root).rglob("*"):
        if ".git" not in path.relative_to(root).parts and (path.is_symlink() or path.is_file()):
            is_link = path.is_symlink()
            found[str(path.relative_to(root))] = (
                os.readlink(path) if is_link else (path.read_bytes(), os.access(path, os.X_OK))
            )
    return found


def scramble(rng, p, root):
    for name in rng.sample(NAMES, 3):
        path = Path(root, name)
        for blocking in [parent for parent in path.parents if parent.is_symlink() or parent.is_file()] + [path]:
            p.run("rm", "-rf", blocking)
        kind = rng.choice(["file", "file", "script", "link", "gone"])
        if kind == "link":
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to("nowhere")
        elif kind != "gone":
            p.write(path, f"{rng.randrange(10)}\n").chmod(0o755 if kind == "script" else 0o644)


@pytest.mark.parametrize("seed", range(3))
def test_any_move_undoes_what_runs_did(seed, p, store):
    rng, versions, roots, pool = random.Random(seed), [], set(), WorkspacePool(store)
    for _ in range(5):
        scramble(rng, p, p.root)
        if rng.random() < 0.5:
            p.commit({})
        versions.append((store.worktree(), contents(p.root)))
    for source, wanted in versions + versions[-2::-1]:
        with pool.checkout(source) as root:
            assert contents(root) == wanted
            assert sorted(p.git("ls-files", "-z", cwd=root).split("\0")[:-1]) == sorted(wanted)
            assert p.git("rev-parse", "HEAD", cwd=root).strip() == source.commit
            scramble(rng, p, root)
            p.commit({"__pycache__/x": "ignored"}, cwd=Path(root))
            roots.add(root)
    pool.close()
    assert len(roots) < 5 and not any(Path(root).parent.exists() for root in roots)


def test_builds_can_be_kept_and_records_stay_out(p, store):
    old, pool = store.at("HEAD"), WorkspacePool(store)
    p.commit({"records/log": "x", "notes.txt": "later\n"})
    with pool.checkout(old) as root:
        p.write(Path(root, "__pycache__/built"), "")
        p.write(Path(root, "stray"), "")
        untouched = os.stat(f"{root}/shop.py").st_mtime_ns
    with pool.checkout(store.at("HEAD"), keep_builds=True) as root:
        assert contents(root).keys() == {".gitignore", "shop.py", "notes.txt", "__pycache__/built"}
        assert os.stat(f"{root}/shop.py").st_mtime_ns == untouched
    pool.close()


def test_two_sources_at_once_get_two_checkouts_and_a_third_waits(p, store, pool):
    sources = [store.at(p.commit({"notes.txt": name})) for name in "123"]
    seen = []

    def third():
        with pool.checkout(sources[2]) as root:
            seen.append((root, Path(root, "notes.txt").read_text()))

    thread = threading.Thread(target=third)
    with pool.checkout(sources[0]) as one, pool.checkout(sources[0]) as same:
        with pool.checkout(sources[1]) as two:
            thread.start()
            thread.join(0.2)
            assert one == same != two and not seen
        thread.join()
    assert seen == [(two, "3")]


def test_new_attributes_and_filters_apply_to_unchanged_files(p, store):
    pool = WorkspacePool(store)
    p.write(p.root / ".git/info/exclude", "shout\n")
    p.write(p.root / "shout", "#!/bin/sh\ntr a-z A-Z\n").chmod(0o755)
    p.git("config", "filter.shout.smudge", "./shout")
    for attributes, text in (("", b"notes\n"), ("*.txt filter=shout eol=crlf\n", b"NOTES\r\n")):
        with pool.checkout(store.at(p.commit({".gitattributes": attributes}))) as root:
            assert Path(root, "notes.txt").read_bytes() == text
    pool.close()


def test_dependencies_and_submodules_are_shared_and_never_cleaned(p, store):
    p.run("git", "clone", "-q", p.root, p.top / "lib")
    p.git("submodule", "add", "-q", p.top / "lib", "lib")
    p.write(p.root / ".git/info/exclude", ".venv/\n")
    p.write(p.root / ".venv/python", "")
    pool = WorkspacePool(store)
    for name in "12":
        with pool.checkout(store.at(p.commit({"notes.txt": name}))) as root:
            assert Path(root, ".venv/python").exists() and Path(root, "lib/shop.py").exists()
    pool.close()
    assert (p.root / ".venv/python").exists() and p.dirt() == []


@pytest.mark.parametrize(("setup", "linked"), [("", {"venv", "web/a/node_modules/left-pad"}), ("npm ci", set())])
def test_of_ignored_files_it_has_only_links_and_copies(setup, linked, p, store):
    old = store.at(p.commit({".gitignore": "node_modules/\n*.h\n.env\ndata\n", "web/a/index.js": ""}))
    p.commit({"vendor/new.go": "", "node_modules/patched/index.js": ""})
    p.git("add", "-f", "node_modules")
    for name in ("venv/bin/python", "web/a/node_modules/left-pad/x", ".env", "data/x", "stale.h", "made.h"):
        p.write(p.root / name, "edited")
    p.write(p.top / "main/made.h", "as in the main checkout")
    store.links = ["data"]
    pool = WorkspacePool(store, 1, ["made.h"], setup, str(p.top / "main"))
    with pool.checkout(old) as root:
        tracked = p.git("ls-files", cwd=root).split()
        assert contents(root).keys() - tracked == {".env", "data", "made.h", *linked}
        assert Path(root, "made.h").read_text() == "as in the main checkout"
        assert os.stat(f"{root}/made.h").st_mtime < os.stat(f"{root}/shop.py").st_mtime
    pool.close()


def test_a_sha256_repository(tmp_path, p, in_process):
    p.git("init", "-q", "--object-format=sha256", tmp_path / "wide")
    head = p.commit({"a": "a\n", "b": "b\n"}, cwd=tmp_path / "wide")
    (tmp_path / "wide/b").unlink()
    pool = WorkspacePool(SourceStore(open_checkout(str(tmp_path / "wide"))))
    with pool.checkout(pool.store.worktree()) as root:
        assert contents(root).keys() == {"a"} and p.git("log", "--format=%H", cwd=root).strip() == head
    pool.close()
