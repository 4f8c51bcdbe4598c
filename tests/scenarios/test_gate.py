"""What may not be committed stays local: whole, on record, and out of every commit."""

import gzip
import os
import random

import pytest

from tests.project import BUGGY, FIXED, ONCE, RED
from tests.scenarios.test_rollback import solo, strike_out

SECRET = "madeup7Value91xyz"


def in_history(p, text):
    """Whether any object that a push could take holds the text, also in a binary patch."""
    objects = p.git("rev-list", "--all", "--objects", "--no-object-names")
    content = p.git("cat-file", "--batch", stdin=objects)
    return text in content or "GIT binary patch" in content


def local(p):
    return {os.path.basename(file["path"]).split("-")[0]: file["local"] for file in p.json("restore")["local"]}


def assert_verifies_in_a_clone(p):
    p.git("clone", "-b", "hypo-driven-ps-total", p.root, clone := p.top / "clone")
    assert any("is local" in note for note in p.json("verify", cwd=clone)["unchecked"])
    return clone


@pytest.mark.parametrize("ending", ["\n", "  \r\n"], ids=["text", "binary patch"])
def test_a_failed_attempt_with_a_secret_stays_local_and_can_be_restored(tmp_path, ending):
    p = solo(tmp_path)
    p.env["API_TOKEN"] = SECRET
    p.write(p.work / "shop.py", attempt := f"{BUGGY}TOKEN = '{SECRET}'{ending}".encode())
    assert "git hypo restore" in strike_out(p).read_text()
    assert not in_history(p, SECRET) and set(local(p).values()) == {"secret"}
    clone = assert_verifies_in_a_clone(p)
    assert p.error("restore", "R01-H02.patch", cwd=clone, code=4) == "not-here"
    p.hypo("restore", "R01-H02.patch")
    assert (p.work / "shop.py").read_bytes() == attempt
    assert p.error("restore", "R01-H02.patch") == "does-not-apply"


def test_a_fix_that_spells_out_a_secret_is_refused(tmp_path):
    p = solo(tmp_path)
    p.write(p.work / "shop.py", f"{FIXED}TOKEN = '{SECRET}'\n")
    assert p.error("fix", "-m", "sum", env={"API_TOKEN": SECRET}) == "secret-in-change"


def test_a_probe_with_a_secret_is_committed_once_it_has_none(p):
    p.env["API_TOKEN"] = SECRET
    p.start("--solo", ONCE)
    probe = p.write(p.folder / "total-probes/look.sh", f"true {SECRET}\n")
    p.hypo("round", "H1", "--", "sh", probe)
    assert not in_history(p, SECRET) and local(p) == {"look.sh": "secret"} and SECRET in probe.read_text()
    assert_verifies_in_a_clone(p)
    p.write(probe, "true $API_TOKEN\n")
    p.hypo("commit")
    assert in_history(p, "true $API_TOKEN") and p.dirt() == []


def test_a_secret_that_becomes_known_before_the_commit_is_held_back(p):
    p.start(ONCE).hypo("proof", p.write(p.top / "seen.txt", f"it said {SECRET}\n"), "--purpose", "notes")
    p.hypo("commit", env={"API_TOKEN": SECRET})
    assert not in_history(p, SECRET) and local(p) == {"seen.txt": "secret"}


def test_proofs_that_cannot_be_redacted_stay_local(p):
    p.git("config", "filter.strip.clean", "sed s/=.*/=/")
    p.commit({".gitattributes": "app.ini filter=strip\n", "app.ini": "word=\n", ".gitignore": "*.log\n"})
    p.start(ONCE, env={"API_TOKEN": SECRET})
    proofs = {
        "dump.gz": gzip.compress(SECRET.encode()),
        "big.png": random.Random(0).randbytes(6 << 20),
        "app.ini": "word=sesame\n",
        "app.log": "an ignored log\n",
    }
    files = [p.write(p.work / name, content) for name, content in proofs.items()]
    p.hypo("proof", *files, "--purpose", "notes", env={"API_TOKEN": SECRET})
    p.hypo("commit")
    assert local(p) == {"dump.gz": "secret", "big.png": "size", "app.ini": "kept-out"}
    assert in_history(p, "an ignored log") and not in_history(p, "sesame")
    assert p.error("restore", "big.png", cwd=p.work) == "in-the-way"
    p.hypo("restore", "big.png")
    assert (p.root / "big.png").read_bytes() == proofs["big.png"]


@pytest.mark.parametrize("kept_out", ["skip-worktree", "assume-unchanged", "uncommitted", "untracked"])
def test_a_patch_shows_no_line_that_was_kept_out(tmp_path, kept_out):
    def before(p):
        if "-" in kept_out:
            p.git("update-index", f"--{kept_out}", "app.ini", cwd=p.work)
        p.write(p.work / "app.ini", "word=sesame\nhost=db\nretries=1\n")

    p = solo(tmp_path, {} if kept_out == "untracked" else {"app.ini": "word=\nhost=db\nretries=1\n"}, before)
    p.write(p.work / "app.ini", "word=sesame\nhost=db\nretries=2\n")
    strike_out(p)
    assert not in_history(p, "sesame") and (p.work / "app.ini").read_text().endswith("retries=1\n")


@pytest.mark.parametrize("name", ["local.ini", "private/local.ini"])
@pytest.mark.parametrize(
    "how", ["mv {} moved.ini", "mv {} notes.txt", "cp {} moved.ini", "(cat {0}; echo c) >moved.ini; rm {0}"]
)
def test_an_ignored_file_that_an_attempt_renames_is_not_committed_and_comes_back(tmp_path, name, how):
    ignored = {".gitignore": "local.ini\nprivate/\n"}
    p = solo(tmp_path, ignored, lambda p: p.write(p.work / name, "word=sesame\na\nb\n").chmod(0o600))
    p.run("sh", "-c", how.format(name), cwd=p.work)
    strike_out(p)
    assert not in_history(p, "sesame") and p.dirt() == []
    assert ((p.work / name).read_text(), (p.work / name).stat().st_mode & 0o777) == ("word=sesame\na\nb\n", 0o600)


def test_a_large_file_in_an_attempt_stays_local_and_a_huge_change_is_refused(tmp_path):
    p = solo(tmp_path)
    p.write(p.work / "core", random.Random(0).randbytes(6 << 20))
    assert "stays local, in no commit: it is over 5 MiB" in p.hypo("fix", "-m", "a try", code=1).stderr
    for number in range(3):
        with open(p.work / f"dump{number}", "wb") as file:
            file.truncate(50 << 20)
    assert p.error("fix", "-m", "a try") == "cannot-archive"
    p.hypo("close", "--abandon", "-m", "enough")
    assert local(p) == {"attempt1": "size"} and max(file.stat().st_size for file in p.folder.rglob("*")) < 1 << 20


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_file_that_was_recorded_by_mistake_is_taken_out(p, is_committed):
    p.start("--solo", ONCE).hypo("proof", p.write(p.top / "people.csv", "Ada Example\n"), "--purpose", "data")
    if is_committed:
        p.hypo("round", "H2", "--", *RED)
    assert bool(p.json("withhold", "people.csv", "-m", "real names")["inHistory"]) == is_committed
    assert in_history(p, "Ada Example") == is_committed and p.git("grep", "Ada", cwd=p.work, code=1) == ""
    assert p.json("verify", "--base=main", cwd=p.work)["ok"] and assert_verifies_in_a_clone(p)
    assert p.hypo("restore", "people.csv", "--print").stdout == "Ada Example\n"
    assert p.error("withhold", "nothing.csv", "-m", "no", code=2) == "no-file"


def test_a_withheld_patch_leaves_its_copy_too(tmp_path):
    p = solo(tmp_path)
    p.write(p.work / "notes.txt", "Ada Example\n")
    p.hypo("retract", "-m", "no")
    p.hypo("withhold", "R01-H02.patch", "-m", "a real name")
    assert p.git("grep", "Ada", cwd=p.work, code=1) == "" and p.dirt() == [] and p.json("verify", cwd=p.work)["ok"]
    assert not list(p.folder.rglob("*.edited-*"))


def test_the_report_undoes_a_fix_whose_patch_is_local(tmp_path):
    p = solo(tmp_path, before=lambda p: p.write(p.work / "shop.py", "# mine\n" + BUGGY))
    p.write(p.work / "shop.py", "# mine\n" + FIXED)
    p.hypo("fix", "-m", "sum every price")
    (undo,) = (line for line in p.hypo("report").stdout.splitlines() if "apply -R" in line)
    p.run("sh", "-c", undo, cwd=p.work)
    assert (p.work / "shop.py").read_text() == "# mine\n" + BUGGY and not in_history(p, "# mine")


def test_a_secret_that_becomes_known_is_taken_out_of_pending_steps(p):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    p.write(p.work / "notes.txt", "older work\n")
    p.hypo("probe", "--expect=.", "--", "sh", "-c", f"cat {p.write(p.top / 'said', SECRET)}; exit 1")
    p.hypo("verdict", "true", "-m", f"it says {SECRET}")
    p.hypo("trail", "add", "look", "ran it", "why", f"run {p.events('run')[-1]['id'][:8]}", "red")
    p.hook("pre-commit", "exit 1")
    p.review(code=4)
    p.hook("pre-commit", "exit 0")
    p.write(p.root / ".env", f"API_TOKEN={SECRET}\n")
    p.write(p.work / "notes.txt", "a try\n")
    assert "new ids" in p.hypo("retract", "-m", "no").stderr
    assert (p.work / "notes.txt").read_text() == "older work\n"
    assert not in_history(p, SECRET) and sum("(diag)" in subject for subject in p.subjects()) == 1
    assert p.json("verify", "--base=main", cwd=p.work)["ok"] and p.hypo("trail", "audit")


def test_an_event_that_was_ever_committed_keeps_its_id(p):
    p.start(ONCE).hypo("add", f"it says {SECRET}", "--probe=true")
    p.hypo("commit")
    ids = [event["id"] for event in p.events()]
    p.git("reset", "--hard", "main", cwd=p.work)
    p.hypo("commit", env={"API_TOKEN": SECRET})
    assert [event["id"] for event in p.events()] == ids


def test_a_withheld_output_takes_its_excerpt_along(p):
    p.start(ONCE).hypo("probe", "--", "cat", p.write(p.top / "people", "Ada Example\n"))
    p.hypo("withhold", p.runs("triage")[0]["output"]["path"], "-m", "a real name")
    assert not in_history(p, "Ada Example") and p.json("verify", cwd=p.work)["ok"]


def test_a_probe_is_judged_with_the_secrets_of_its_run(p):
    probe = p.write(p.start(ONCE).folder / "total-probes/look.sh", f"true {SECRET}\n")
    p.write(probe.with_name("credentials.json"), '{"key": "sesame"}')
    p.hypo("probe", "--", "sh", probe, env={"API_TOKEN": SECRET})
    p.hypo("commit")
    assert local(p) == {"look.sh": "secret", "credentials.json": "kept-out"} and not in_history(p, "sesame")


def test_no_secret_gets_in_by_a_name_a_pattern_or_a_typed_row(p):
    p.env["API_TOKEN"] = SECRET
    p.start(ONCE).hypo("proof", p.write(p.top / f"page?{SECRET}", "seen\n"), "--purpose", "notes")
    assert p.json("probe", f"--metric={SECRET} (.)", "--above=1", "--", "echo", SECRET, "2")["outcome"] == "red"
    p.hypo("trail", "add", "look", "first", "why", "shop.py", "seen")
    trail = p.render() / "total-decisions.tsv"
    p.write(trail, trail.read_text() + f"2027-01-01T00:00:00Z\tlook\t{SECRET}\twhy\tshop.py\tseen\n")
    p.hypo("commit")
    assert not in_history(p, SECRET) and len(p.json("trail", "show")["rows"]) == 2 and p.dirt() == []


def test_what_the_main_checkout_ignores_is_kept_out_of_patches_and_proofs(tmp_path):
    p = solo(tmp_path, {".gitignore": "site.yml\n"})
    p.hypo("proof", p.write(p.root / "site.yml", "word: sesame\n"), "--purpose", "notes")
    p.write(p.work / "settings", "word: sesame\nmore: 1\n")
    strike_out(p)
    assert not in_history(p, "sesame")


def test_a_build_that_was_removed_is_no_renamed_file(tmp_path):
    p = solo(tmp_path, {".gitignore": "build/\n"}, lambda p: p.write(p.work / "build/shop.py", BUGGY))
    (p.work / "build/shop.py").unlink()
    p.write(p.work / "shop.py", BUGGY + "# a try\n")
    assert "# a try" in strike_out(p).read_text() and not (p.work / "build/shop.py").exists()


def test_a_fix_may_use_a_key_that_the_project_has_committed(tmp_path):
    p = solo(tmp_path, {".env.test": f"API_KEY={SECRET}\n"})
    p.write(p.work / "shop.py", f"{FIXED}KEY = '{SECRET}'\n")
    p.hypo("fix", "-m", "sum every price")


@pytest.mark.parametrize(("name", "value"), [("TOKEN_LIMIT", "100000"), ("DB_PASSWORD", "sunflower")])
def test_a_rerun_executes_what_was_typed_when_a_variable_changes(p, name, value):
    p.start("--solo", ONCE, repro=f"grep -q {value} notes.txt", env={name: value})
    p.write(p.work / "notes.txt", "7654321\n")
    assert p.json("close", "--abandon", "-m", "no")["framing"]["repro"].count(value) == (name == "TOKEN_LIMIT")
    p.hypo("start", "total", "--timeout=9", "--repeat=1", env={name: "7654321"})
    assert [run["outcome"] for run in p.runs("baseline")] == ["red", "red"]


def test_an_edit_keeps_the_marks_of_a_recorded_command(p):
    p.env["API_TOKEN"] = SECRET
    p.start(ONCE, repro=f'test {SECRET} != "$API_TOKEN" # old')
    p.hypo("edit", "-m", "a comment", env={"GIT_EDITOR": "sed -i.old 's/# old/# new/'"})
    assert p.status()["framing"]["repro"] == 'test [redacted:API_TOKEN] != "$API_TOKEN" # new'


def test_what_an_attempt_writes_into_a_hidden_file_is_kept_out(tmp_path):
    p = solo(tmp_path, before=lambda p: p.git("update-index", "--skip-worktree", "notes.txt", cwd=p.work))
    p.write(p.work / "notes.txt", "word=sesame\n")
    strike_out(p)
    assert not in_history(p, "sesame")


@pytest.mark.parametrize("how", ["mv local.ini app.ini", "head -c 6000000 /dev/zero >app.ini"])
def test_a_fix_takes_an_ignored_or_a_large_file_only_by_name(tmp_path, how):
    p = solo(tmp_path, {".gitignore": "local.ini\n"}, lambda p: p.write(p.work / "local.ini", "word=sesame\n"))
    p.write(p.work / "shop.py", FIXED)
    p.run("sh", "-c", how, cwd=p.work)
    assert p.error("fix", "-m", "sum every price") == "unmeant-file"
    p.hypo("fix", "-m", "sum every price", "--path", "shop.py", "app.ini")
    assert p.dirt() == []


def test_a_secret_in_the_uncommitted_file_that_a_fix_edits_is_not_committed(p):
    p.commit({"shop.py": None})
    p.env["API_TOKEN"] = SECRET
    p.write(p.root / "shop.py", f"TOKEN = '{SECRET}'\n{BUGGY}")
    p.start("--solo", ONCE).hypo("round", "H2", "--", *RED)
    p.write(p.work / "shop.py", f"TOKEN = '{SECRET}'\n{FIXED}")
    assert p.error("fix", "-m", "sum every price") == "secret-in-change"
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price")
    assert not in_history(p, SECRET) and p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED
