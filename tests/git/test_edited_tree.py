"""Rewriting only the trees on the way to some paths gives the tree that an index would."""

import random

import pytest

from libhypo.git import objects as module
from libhypo.git.checkout import open_checkout
from libhypo.git.objects import GITLINK, Entry, Objects

NAMES = ["a", "a.b", "a0", "b", "*", ":x", "-r", 'q"\\', "new\nline", "t\tab ", "é", "\udcff"]


@pytest.mark.parametrize(("algorithm", "named"), [("sha1", 200), ("sha256", 200), ("sha1", 1)])
def test_it_is_what_write_tree_gives(algorithm, named, p, in_process, monkeypatch):
    monkeypatch.setattr(module, "NAMED_PATHS", named)
    p.git("init", "-q", f"--object-format={algorithm}", p.top / "other")
    objects, rng = Objects(open_checkout(str(p.top / "other")).exact), random.Random(f"{algorithm}{named}")
    kinds = [objects.store(mode.encode(), mode) for mode in ("100644", "100755", "120000")]
    kinds += [Entry(f"{GITLINK} {'1' * len(kinds[0].oid)}"), Entry(f"100644 {'2' * len(kinds[0].oid)}")]
    tree, present = objects.tree({}), []

    def path():
        start = rng.choice(present).split("/")[: rng.randrange(4)] if present else []
        return "/".join(start + rng.choices(NAMES, k=rng.randrange(not start, 3)))

    for _ in range(60):
        entries = {path(): rng.choice([*kinds, None]) for _ in range(rng.randrange(7))}
        entries |= dict.fromkeys(rng.sample(present, min(len(present), rng.randrange(3))))
        without = [path() for _ in range(rng.randrange(2))]
        wanted = objects.tree(dict.fromkeys(objects.committed_under(tree, [f"./{w}" for w in without])) | entries, tree)
        assert objects.edited_tree(tree, entries, without) == wanted
        tree, present = wanted, list(objects.committed_under(wanted, ["."]))
    assert objects.edited_tree(tree, dict.fromkeys(present)) == objects.tree({})
    entries = dict.fromkeys(["a/b", ".git/config", "../up"], kinds[0])
    assert objects.edited_tree("", entries) == objects.tree(entries)
