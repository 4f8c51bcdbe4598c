"""Committed trails only grow, and survive two branches that both append."""

import pytest

from tests.project import BUGGY, FIXED, REPRO
from tests.trail.trails import add, at, problems, row, shown, trail

A, B, C = (row(ts=at(minute), decision=f'choice "{minute}"') for minute in (1, 2, 3))


def lost(p, base="main"):
    found = p.json("verify", "--base", base, code=None)
    return {(one["file"], one["line"]) for one in found["problems"] if one["kind"] == "lost"}


def test_verify_names_each_trail_that_did_more_than_grow(p):
    saved = "\ufeff" + trail(A, B).replace('choice "1"', '"choice ""1"""').replace("\n", "\t\r\n")
    now = {
        "decisions.tsv": (trail(A, B.replace("kept", "passed"), C), 3),
        ".audit/cut.tsv": (trail(A), 3),
        ".audit/gone.tsv": (None, 0),
        "deep/swapped [1].TSV": (trail(B, A), 2),
        "inserted.txt": (trail(A, C, B), 3),
        "garbled.tsv": ("no trail\n", 0),
        "grown.tsv": (trail(A, B, C), None),
        "saved.tsv": (saved + C, None),
    }
    others = {"data.tsv": "id\tdecision\n1\tyes\n", "guide.md": "For example:\n" + trail(A)}
    p.commit(dict.fromkeys(now, trail(A, B)) | others)
    p.git("switch", "-qc", "work")
    p.commit({name: content for name, (content, _) in now.items()} | dict.fromkeys(others))
    assert lost(p) == {(name, line) for name, (_, line) in now.items() if line is not None}
    p.hypo("verify", "--base", "main", code=1)


def test_a_trail_that_is_unreadable_at_the_base_is_said_to_be_not_checked(p):
    latin = trail(row(decision="café")).encode("cp1252")
    then = {"decisions.tsv": trail(A).encode("utf-16"), "log.tsv": latin, ".audit/gone.tsv": latin}
    p.commit(then | {".audit/bare.tsv": row(decision="x") + "\n", "data.tsv": "id\tdecision\n1\tyes\n"})
    p.git("switch", "-qc", "work")
    p.commit({"decisions.tsv": trail(B), "log.tsv": trail(B), ".audit/gone.tsv": None, "data.tsv": "id\n"})
    p.commit({".audit/bare.tsv": row(decision="y") + "\n"})
    found = p.json("verify", "--base", "main", code=1)
    assert [one["file"] for one in found["problems"]] == [".audit/bare.tsv"]
    assert [what.split()[3] for what in found["unchecked"]] == [".audit/gone.tsv:", "decisions.tsv:", "log.tsv:"]


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_rows_from_another_branch_are_not_out_of_order(p, how):
    p.commit({"decisions.tsv": trail(A), ".gitattributes": "*.tsv merge=union\n"})
    p.git("switch", "-qc", "work")
    ours, theirs = (C, B) if how == "merge" else (B, C)
    p.write(p.root / "decisions.tsv", trail(A, ours))
    p.git("commit", "-qam", "ours", "--date", at(2))
    p.git("switch", "-q", "main")
    p.commit({"decisions.tsv": trail(A, theirs)})
    p.git("switch", "-q", "work")
    p.git(how, "-q", "main", env={"GIT_EDITOR": "true"})
    assert shown(p, key="ts") == [at(1), at(3), at(2)]
    assert problems(p) == {} and lost(p) == set()
    p.commit({"decisions.tsv": trail(A, C, B, row(ts=at(2), decision="backdated"))})
    assert problems(p) == {4: "out-of-order"}


def test_a_merge_does_not_excuse_a_backdated_row(p):
    p.commit({"decisions.tsv": trail(B), ".gitattributes": "*.tsv merge=union\n"})
    p.git("branch", "side")
    for branch, added in (("side", A), ("main", C)):
        p.git("switch", "-q", branch)
        p.commit({"decisions.tsv": trail(B, added)})
    p.git("merge", "--no-edit", "side")
    assert problems(p) == {3: "out-of-order"}


def test_units_leave_rows_that_pass_the_audit_and_roll_no_trail_back(p):
    p.open("--solo", "--autonomous", "--once", "--done", REPRO)
    p.hypo("unit", "add", "count every price", "--check", REPRO)
    for content, status in ((BUGGY + "# no help\n", 1), (FIXED, 0)):
        p.write(p.work / "shop.py", content)
        add(p, "aside", "--task", "notes", cwd=p.work)
        p.hypo("unit", "try", "-m", "an attempt", code=status)
    assert shown(p, key="result")[-2:] == ["NOT VERIFIED", "VERIFIED"]
    assert p.json("trail", "audit", "--base", "main")["ok"]
    assert shown(p, "--task", "notes", cwd=p.work) == ["aside"] * 2 and p.dirt() == ["?? .audit/notes.tsv"]


def test_two_branches_of_a_topic_keep_their_rows_and_what_they_supersede(p):
    p.open("--in-place")
    p.git("branch", "side")
    for branch in ("side", "main"):
        p.git("switch", "-q", branch)
        add(p, f"{branch} tries")
        add(p, f"{branch} corrects", "--supersedes", "1")
        p.hypo("trail", "attention", "--model", branch, "--flag", f"2:{branch} flags")
        p.hypo("add", f"a claim of {branch}", "--criterion", "seen")
        p.hypo("commit")
        p.as_in_a_clone()
    p.git("merge", "side", code=1)
    p.hypo("reconcile")
    p.git("commit", "--no-edit")
    found = p.json("trail", "show")
    assert [(one["row"], one["decision"], one["supersededBy"]) for one in found["rows"]] == [
        (1, "main tries", 2),
        (2, "main corrects", None),
        (5, "side tries", 6),
        (6, "side corrects", None),
    ]
    assert [(one["row"], one["text"]) for one in found["attention"]["flags"]] == [(6, "side flags"), (2, "main flags")]
    assert problems(p) == {}
    p.hypo("verify", "--base", "side")
    p.write(path := p.folder / "total-decisions.tsv", path.read_text().replace("side tries", "side knew"))
    assert lost(p, "side") == {(str(path.relative_to(p.root)), 2)}
