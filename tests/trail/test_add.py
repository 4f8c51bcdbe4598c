"""Rows are appended in the shared format, to the right file, and stay text."""

import csv
import re
import subprocess
import time

import pytest

from tests.trail.trails import HEADER, add, cells, row, shown, trail


def test_a_row_is_stamped_in_utc_at_the_root_and_not_committed(p):
    (p.root / "deep").mkdir()
    before = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    p.hypo(
        "trail",
        "add",
        "plan",
        "two\tcells",
        "two\r\nlines\u2028",
        'a "b", 数据',
        "",
        cwd=p.root / "deep",
        env={"TZ": "X-9"},
    )
    header, (stamp, *rest) = cells(p.root / "decisions.tsv")
    assert "\t".join(header) == HEADER
    assert rest == ["plan", "two cells", "two lines", 'a "b", 数据', ""]
    assert before <= stamp <= time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    assert p.dirt() == ["?? decisions.tsv"] and p.subjects() == ["shop"]


def test_task_and_file_name_other_trails(p):
    add(p, "one", "--task", "db")
    add(p, "two", "--task", "db.tsv")
    add(p, "three", "--file", "logs/own.tsv", cwd=p.top)
    assert [one[2] for one in cells(p.root / ".audit/db.tsv")] == ["decision", "one", "two"]
    assert shown(p, "--file", "logs/own.tsv", cwd=p.top) == ["three"]
    assert p.error("trail", "add", *"abcde", cwd=p.top, code=4) == "no-repository"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["add", *"abcd"], "usage"),
        (["add", *"abcde", "--supercedes", "1"], "usage"),
        (["add", "a", " ", "c", "d", "e"], "no-text"),
        (["add", *"abcde", "--task", "../up"], "bad-task"),
        (["add", *"abcde", "--base", "main"], "usage"),
        (["add", *"abcde", "--supersedes", "1"], "no-trail"),
        (["add", *"abcde", "--file", "shop.py"], "bad-trail"),
        (["add", *"abcde", "--file", "."], "not-a-file"),
        (["add", *"abcde", "-t", "none"], "no-topic"),
        (["audit"], "no-trail"),
    ],
)
def test_bad_input_writes_nothing(p, words, code):
    assert p.error("trail", *words, code=2) == code
    assert p.dirt() == []


def test_a_cloned_symlink_is_not_written_through(p):
    (p.root / "decisions.tsv").symlink_to(p.top / "elsewhere")
    (p.root / ".audit").symlink_to(p.top)
    add(p, code=2)
    add(p, "a choice", "--task", "x", code=4)
    assert not (p.top / "elsewhere").exists() and not (p.top / "x.tsv").exists()


def test_no_cell_is_a_formula_and_each_reads_back(p):
    typed = ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1+1", '"=1+1"', "\t=1", "'=1", '" =1', "\u200b=1", "＝1", '"open']
    typed += ["--force", "-trailing", "\xa0-2"]
    for start in range(0, len(typed), 5):
        p.hypo("trail", "add", *typed[start : start + 5])
    with open(p.root / "decisions.tsv", newline="") as file:
        table = list(csv.reader(file, "excel-tab"))[1:]
    assert [cell for one in table for cell in one[1:]] == ["'" + text.strip() for text in typed]
    rows = p.json("trail", "show")["rows"]
    assert [one[name] for one in rows for name in HEADER.split()[1:]] == [text.strip() for text in typed]


def test_secrets_are_redacted(p):
    add(p, "used hunter2hunter2", env={"API_TOKEN": "hunter2hunter2"})
    assert shown(p) == ["used [redacted:API_TOKEN]"]


def test_parallel_writers_share_one_header_and_lose_nothing(p):
    code = "import sys; from libhypo.capabilities.trail.store import *; sys.stdin.read()\nfor n in range(150):"
    code += " append(f'{sys.argv[1]}/{n // 3}.tsv', [DecisionRow('p', sys.argv[2], 'w' * 9000, 'e', 'r')], str)"
    writers = [
        subprocess.Popen(["python", "-c", code, p.top, name], env=p.env, stdin=subprocess.PIPE) for name in "abcd"
    ]
    time.sleep(0.3)  # only makes a collision likelier
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 4
    for number in range(50):
        header, *rows = cells(p.top / f"{number}.tsv")
        assert sorted(one[2] for one in rows) == sorted("abcd" * 3) and header[0] == "ts"


def test_a_full_disk_leaves_no_half_row(p):
    content = p.write(p.root / "decisions.tsv", trail(row())).read_bytes()
    p.run("sh", "-c", f"ulimit -f 1; git-hypo trail add a b {'c' * 3000} d e", code=4)
    assert (p.root / "decisions.tsv").read_bytes() == content


def test_superseding_adds_a_row_and_marks_the_old_one(p):
    add(p, "first")
    add(p, "second")
    before = (p.root / "decisions.tsv").read_bytes()
    assert p.error("trail", "add", *"abcde", "--supersedes", "3", code=2) == "no-row"
    add(p, "third", "--supersedes", "1")
    assert (p.root / "decisions.tsv").read_bytes().startswith(before)
    assert shown(p, key="supersededBy") == [3, None, None]
    assert re.findall(r"\[superseded by row 3\] (\w+)", p.hypo("trail").stdout) == ["first"]


def test_a_topics_trail_is_committed_with_the_next_node(p):
    p.start("--solo", "--once")
    add(p, "from the worktree", evidence=f"{p.work}/shop.py:1", cwd=p.work)
    add(p, "from the main checkout")
    name = f"{p.folder.relative_to(p.work)}/total-decisions.tsv"
    assert p.dirt() == []
    p.hypo("round", "H1", "--", "true")
    committed = p.git("show", f"HEAD:{name}", cwd=p.work)
    assert "from the worktree\ta reason\t./shop.py:1" in committed and "from the main checkout" in committed
    p.hypo("verify")


def test_a_root_trail_goes_on_while_a_topic_is_open_elsewhere(p):
    add(p, "before")
    p.open()
    add(p, "after")
    add(p, "named", "-t", "total")
    assert shown(p) == ["before", "after"] and shown(p, cwd=p.work) == ["named"]


def test_a_closed_topic_commits_its_rows_at_once_and_takes_none_from_elsewhere(p):
    p.open()
    p.hypo("close", "--abandon", "-m", "enough")
    add(p, "afterthought", cwd=p.work)
    assert p.dirt() == [] and shown(p) == ["afterthought"]
    add(p, "other work")
    assert shown(p) == ["other work"] and shown(p, "-t", "total") == ["afterthought"]
