"""A rollback takes the attempt, all of it and nothing else, and its archive gives it back."""

import os
import random
import shutil
import tarfile

import pytest

from tests.project import BUGGY, FILES, FIXED, ONCE, RED, Project

LONG = "".join(f"line {n}\n" for n in range(30))


def tree(root):
    """Every file outside git and the archive: its kind and bytes."""
    return {
        str(path.relative_to(root)): os.readlink(path)
        if path.is_symlink()
        else (path.stat().st_mode & 0o777, path.read_bytes())
        for path in root.rglob("*")
        if (path.is_symlink() or path.is_file()) and path.relative_to(root).parts[0] not in (".git", "docs")
    }


def solo(tmp_path, files=(), before=None):
    """A solo topic in repair. `before` acts in the worktree ahead of the diagnosis."""
    p = Project(tmp_path, FILES | dict(files)).start("--solo", ONCE)
    if before:
        before(p)
    p.hypo("round", "H2", "--", *RED)
    return p


def strike_out(p, *options):
    for _ in range(3):
        p.hypo("fix", "-m", "a try", *options, code=1)
    assert p.statuses()["H2"] == "fix-failed"
    p.hypo("verify", cwd=p.work)
    return p.folder / "total-probes/failed-fixes/R01-H02.patch"


@pytest.mark.parametrize("settings", [[], ["diff.noprefix true", "color.ui always", "diff.external false"]])
def test_every_kind_of_change(tmp_path, settings):
    files = {"old name": LONG, "run.sh": "true\n", "a": "file\n", "d/x": "x\n", "i.js": "", "[id].js": "1\n"}
    p = solo(tmp_path, files | {".gitignore": "*.patch\n*.log\n*.diff\n*.txt\n"})
    for setting in settings:
        p.git("config", *setting.split())
    before = tree(p.work)
    (p.work / "old name").rename(p.work / "né w")
    (p.work / "run.sh").chmod(0o755)
    (p.work / "a").unlink()
    shutil.rmtree(p.work / "d")
    (p.work / "link").symlink_to("nowhere")
    new = {"a/inner": "in\n", "d": "now a file", "new/deep/blob": bytes(range(256)), "empty": "", "[id].js": "2 \r\n\n"}
    for name, content in new.items():
        p.write(p.work / name, content)
    attempt = tree(p.work)
    patch = strike_out(p)
    assert tree(p.work) == before and p.dirt() == [] and not (p.work / "new").exists()
    p.git("clone", "-b", "hypo-driven-ps-total", p.root, clone := p.top / "clone")
    p.hypo("verify", cwd=clone)
    p.git("apply", clone / patch.relative_to(p.work), cwd=clone)
    assert tree(clone) == {name: file for name, file in attempt.items() if name != "notes.txt"}


@pytest.mark.parametrize("seed", range(4))
def test_random_older_work_survives(tmp_path, seed):
    rng, names = random.Random(seed), [f"f{n}" for n in range(8)]

    def edit(p, label):
        for name in rng.sample([*names, "u1", "u2", "u3"], 6):
            if rng.random() < 0.2:
                (p.work / name).unlink(missing_ok=True)
            else:
                p.write(p.work / name, f"{label} {rng.random()}\n{LONG}")
            flag = rng.choice(["add", "add -N", "update-index --assume-unchanged", "status", "status"])
            if label == "older" and (p.work / name).exists():
                p.git(*flag.split(), name, cwd=p.work, code=None)

    def index():
        return p.git("ls-files", "-v", "--stage", "--", ":!docs", cwd=p.work)

    p = solo(tmp_path, dict.fromkeys(names, LONG), lambda p: edit(p, "older"))
    before = tree(p.work), index(), p.dirt()
    edit(p, "attempt")
    strike_out(p)
    assert (tree(p.work), index(), p.dirt()) == before


def test_ignored_files_are_spared_when_the_attempt_unignores_them(tmp_path):
    p = solo(tmp_path, {".gitignore": "data/\n"}, lambda p: p.write(p.work / "data/precious", "mine"))
    p.write(p.work / ".gitignore", "")
    patch = strike_out(p)
    assert (p.work / "data/precious").read_text() == "mine" and "mine" not in patch.read_text()


def test_edits_after_the_last_attempt_are_archived_first(p):
    p.start("--autonomous", ONCE).confirm()
    for attempt in range(3):
        p.write(p.work / "shop.py", BUGGY + f"# {attempt}\n")
        p.hypo("fix", "-m", "a try", code=1)
        if attempt == 2:
            p.write(p.work / "shop.py", BUGGY + "# a later thought\n")
            later = p.commit({}, cwd=p.root), p.write(p.work / "unrelated", "kept")
        p.review("fail")
    assert (p.work / "shop.py").read_text() == BUGGY and later[1].exists()
    (archive,) = p.events("review")[-1]["data"]["rollback"]["archives"]
    assert "+# a later thought" in (p.folder / archive["path"]).read_text()
    assert len(list((p.folder / "total-probes/failed-fixes").iterdir())) == 3


def test_a_commit_made_by_hand_is_named_and_left_to_the_user(tmp_path):
    p = solo(tmp_path)
    by_hand = p.commit({"shop.py": BUGGY + "# try\n"}, cwd=p.work)
    p.commit({"later": "kept\n"}, cwd=p.work)
    p.write(p.work / "shop.py", BUGGY + "# try\n# and more\n")
    for _ in range(3):
        said = p.hypo("fix", "-m", "a try", "--path", "shop.py", code=1).stderr
    assert (p.work / "shop.py").read_text() == BUGGY + "# try\n" and p.dirt() == [] and by_hand[:7] in said
    p.run("sh", "-c", said.partition("to undo that too: ")[2].splitlines()[0])
    assert p.git("diff", "--name-only", "main", "HEAD", "--", ":!docs", cwd=p.work) == "later\n"


def test_bytes_that_a_patch_cannot_hold_are_archived_too(tmp_path):
    p = solo(tmp_path, {".gitattributes": "* text=auto\n"})
    p.write(p.work / "mixed", "one\r\ntwo\n")
    strike_out(p)
    (local,) = p.json("restore")["local"]
    p.hypo("restore", local["path"])
    assert (p.work / "mixed").read_bytes() == b"one\r\ntwo\n"


def test_a_nested_repository_is_refused(tmp_path):
    p = solo(tmp_path)
    p.git("clone", p.root, p.work / "vendored")
    assert p.error("fix", "-m", "vendor it") == "cannot-archive"


def test_retract_archives_and_rolls_back(tmp_path):
    p = solo(tmp_path)
    p.write(p.work / "shop.py", FIXED)
    p.hypo("retract", "-m", "the probe was wrong")
    assert p.statuses()["H2"] == "pending" and p.dirt() == []
    p.git("apply", p.folder / "total-probes/failed-fixes/R01-H02.patch", cwd=p.work)
    assert (p.work / "shop.py").read_text() == FIXED


def test_a_fix_commits_only_itself(tmp_path):
    def older(p):
        p.write(p.work / "shop.py", "# older\n" + LONG.replace("line", "#") + BUGGY)
        p.write(p.work / "notes.txt", "staged\n")
        p.git("add", "notes.txt", cwd=p.work)
        p.write(p.work / "notes.txt", "and edited\n")

    p = solo(tmp_path, {"shop.py": LONG.replace("line", "#") + BUGGY}, older)
    p.write(p.work / "shop.py", (p.work / "shop.py").read_text().replace(BUGGY, FIXED))
    p.hypo("fix", "-m", "sum every price")
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == LONG.replace("line", "#") + FIXED
    assert p.dirt() == ["MM notes.txt", " M shop.py"] and p.git("show", ":notes.txt", cwd=p.work) == "staged\n"


def test_a_fix_committed_by_hand_counts(tmp_path):
    p = solo(tmp_path)
    p.commit({"shop.py": FIXED}, cwd=p.work)
    p.hypo("fix", "-m", "sum every price")
    assert [file["path"] for file in p.events("attempt")[0]["data"]["files"]] == ["shop.py"]
    assert p.statuses()["H2"] == "fixed"


def test_another_topics_fix_is_spared(p):
    p.start("--solo", ONCE, "--in-place").hypo("round", "H2", "--", *RED)
    p.open("--solo", ONCE, "--in-place", name="other").hypo("add", "-t", "other", "a claim", "--probe=false")
    p.hypo("round", "-t", "other")
    p.write(p.root / "shop.py", FIXED)
    p.hypo("fix", "-t", "total", "-m", "sum every price")
    p.write(p.root / "notes.txt", "a try\n")
    for _ in range(3):
        p.hypo("fix", "-t", "other", "-m", "a try", code=1)
    assert (p.root / "shop.py").read_text() == FIXED and p.dirt() == []


def test_an_intent_to_add_stays_one(tmp_path):
    p = solo(tmp_path, before=lambda p: p.git("add", "-N", p.write(p.work / "new", "mine\n"), cwd=p.work))
    p.git("add", p.write(p.work / "new", "a try\n"), cwd=p.work)
    strike_out(p)
    assert p.dirt() == [" A new"] and (p.work / "new").read_text() == "mine\n"


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff"])
def test_what_a_pull_brought_is_spared(tmp_path, how):
    p = solo(tmp_path)
    p.git("clone", p.work, there := p.top / "colleague")
    p.commit({"notes.txt": "theirs\n"}, cwd=there)
    p.git("pull", "--no-rebase", how, there, cwd=p.work)
    p.write(p.work / "shop.py", BUGGY + "# a try\n")
    strike_out(p)
    assert [(p.work / name).read_text() for name in ("notes.txt", "shop.py")] == ["theirs\n", BUGGY]


@pytest.mark.parametrize("settings", ["core.autocrlf true", "core.autocrlf input", "core.eol crlf"])
def test_bytes_and_permissions_come_back(tmp_path, settings):
    files = {"lf": b"a\nb\n", "crlf": b"a\r\nb\r\n", "mixed": b"a\r\nb\n", "private": b"a\n", "gone": b"a\n"}
    p = Project(tmp_path)
    p.git("config", *settings.split())
    p.commit(files | {".gitattributes": "* text=auto\n"})
    for name in ("private", "gone"):
        (p.root / name).chmod(0o600)
    p.start("--solo", ONCE, "--in-place").hypo("round", "H2", "--", *RED)
    before = tree(p.work)
    for name in files:
        (p.work / name).unlink()
        if name != "gone":
            p.write(p.work / name, "a try\n")
    strike_out(p)
    assert tree(p.work) == before and p.dirt() == []


def test_what_a_clean_filter_strips_comes_back_and_is_not_committed(tmp_path):
    def before(p):
        p.git("config", "filter.strip.clean", "sed s/^word=.*/word=/")
        p.git("add", p.write(p.work / "app.ini", "word=sesame\nretries=1\n"), cwd=p.work)

    p = solo(tmp_path, {".gitattributes": "app.ini filter=strip\n", "app.ini": "word=\nretries=1\n"}, before)
    p.write(p.work / "app.ini", "word=barley\nretries=2\n")
    p.hypo("retract", "-m", "no")
    assert (p.work / "app.ini").read_text() == "word=sesame\nretries=1\n" and p.dirt() == []
    copies = p.json("restore")["local"][0]["path"]
    assert p.error("restore", copies) == "in-the-way"
    assert (p.work / "app.ini").read_text() == "word=sesame\nretries=1\n"
    (p.work / "app.ini").rename(tmp_path / "app.ini")
    p.hypo("restore", copies)
    assert (p.work / "app.ini").read_text() == "word=barley\nretries=2\n"


@pytest.mark.parametrize(
    ("member", "error", "code"), [("notes.log", "in-the-way", 3), (".git", "bad-copies", 4), ("", "bad-copies", 4)]
)
def test_exact_copies_overwrite_nothing_that_git_lacks(tmp_path, member, error, code):
    p = solo(tmp_path, {".gitignore": "*.log\n"})
    notes = p.write(p.work / "notes.log", "mine\n")
    copies = p.write(tmp_path / "exact-bytes-0.tar.gz", "no tar\n")
    if member:
        with tarfile.open(copies, "w:gz") as tar:
            tar.add(p.work / "shop.py", member)
    p.hypo("proof", copies, "--purpose", "copies")
    assert p.error("restore", copies.name, code=code) == error
    assert notes.read_text() == "mine\n" and (p.work / ".git").read_text().startswith("gitdir: ")


def test_the_content_behind_an_lfs_pointer_outlasts_the_store(tmp_path):
    if not shutil.which("git-lfs"):
        pytest.skip("needs git-lfs")
    p = Project(tmp_path)
    p.git("lfs", "install", "--local")
    p.commit({".gitattributes": "*.bin filter=lfs -text\n", "model.bin": "first\n"})
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    for content in ("hours of work\n", "more hours\n"):
        p.write(p.work / "model.bin", content)
        p.hypo("fix", "-m", "a try", code=1)
    p.hypo("retract", "-m", "no")
    assert (p.work / "model.bin").read_text() == "first\n"
    shutil.rmtree(p.root / ".git/lfs/objects")
    p.hypo("restore", p.events("attempt")[0]["data"]["exact"]["path"])
    assert (p.work / "model.bin").read_text() == "hours of work\n"


@pytest.mark.parametrize("is_submitted", [True, False])
def test_another_topics_uncommitted_edits_are_left_alone(p, is_submitted):
    p.start("--solo", ONCE, "--in-place").hypo("round", "H2", "--", *RED)
    p.open("--solo", ONCE, "--in-place", name="other").hypo("add", "-t", "other", "a claim", "--probe=false")
    p.hypo("round", "-t", "other")
    p.write(p.root / "shop.py", BUGGY + "# theirs\n")
    if is_submitted:
        p.hypo("fix", "-t", "total", "-m", "a try", code=1)
    p.write(p.root / "notes.txt", "a try\n")
    for _ in range(3):
        said = p.hypo("fix", "-t", "other", "-m", "a try", code=1).stderr
    assert (p.root / "shop.py").read_text() == BUGGY + "# theirs\n"
    assert p.dirt() == [" M notes.txt"] * (not is_submitted) + [" M shop.py"]
    assert ("these stay: notes.txt, shop.py" in said) == (not is_submitted)


def test_folders_come_back_as_they_were(tmp_path):
    def before(p):
        (p.work / "empty").mkdir()
        (p.work / "private").chmod(0o700)

    p = solo(tmp_path, {"private/file": "a\n"}, before)
    shutil.rmtree(p.work / "private")
    p.write(p.work / "empty/new", "a try\n")
    p.hypo("retract", "-m", "no")
    assert os.listdir(p.work / "empty") == [] and (p.work / "private").stat().st_mode & 0o777 == 0o700


def test_a_retract_beside_another_repair_takes_only_what_is_known_to_be_its_own(p):
    for name, probe in (("total", "false"), ("other", "grep -q new notes.txt")):
        p.open("--solo", ONCE, "--in-place", name=name).hypo("add", "-t", name, "a claim", "--probe", probe)
        p.hypo("round", "-t", name)
    p.write(p.root / "shop.py", FIXED)
    p.hypo("fix", "-t", "total", "-m", "a try", code=1)
    for name in ("notes.txt", "whose"):
        p.write(p.root / name, "a try\n")
    p.hypo("retract", "-t", "other", "-m", "no")
    assert p.dirt() == [" M shop.py", "?? whose"]


def test_a_conflict_is_no_fix(tmp_path):
    p = solo(tmp_path)
    p.write(p.work / "notes.txt", "stashed\n")
    p.git("stash", cwd=p.work)
    p.commit({"notes.txt": "committed\n", "shop.py": FIXED}, cwd=p.work)
    p.git("stash", "pop", cwd=p.work, code=1)
    assert p.error("fix", "-m", "sum every price") == "git-busy"
