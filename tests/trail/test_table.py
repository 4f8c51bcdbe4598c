"""A trail reads the same however it was saved, and can be appended to."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from libhypo.capabilities.trail.cells import from_cell, to_cell, to_line
from libhypo.capabilities.trail.store import append, read_rows
from libhypo.capabilities.trail.table import HEADER, parse
from libhypo.errors import UsageError
from libhypo.topic.capability import DecisionRow
from tests.trail.trails import at, row, trail

TABLE = [
    HEADER.split(),
    [at(1), "plan", 'say "no", twice', "naïve 数据", "a.py:1, commit 3a9f1c2", "'=kept"],
    [at(2), "build", "it's next", "two words", "b.py", ""],
]


def plain(table, ending="\n"):
    return "".join("\t".join(cells) + ending for cells in table)


def spreadsheet(table, **options):
    csv.writer(file := io.StringIO(), "excel-tab", **options).writerows(table)
    return file.getvalue()


SAVED = {
    "windows": "\ufeff" + plain(TABLE, "\r\n"),
    "old mac": plain(TABLE, "\r"),
    "no last newline": plain(TABLE, "\r\n").rstrip(),
    "quoted": spreadsheet(TABLE),
    "all quoted": spreadsheet(TABLE, quoting=csv.QUOTE_ALL),
    "wrapped cell": spreadsheet([[cell.replace("two ", "two\n") for cell in cells] for cells in TABLE]),
    "blank rows": plain(TABLE, "\n\t\t\t\t\t\n\n"),
    "spare columns": plain(TABLE, "\t\t\n"),
    "title": "Decisions\t\t\n\n" + plain([[name.upper() + " " for name in TABLE[0]], *TABLE[1:]]),
    "moved columns": plain([["note", *cells[::-1]] for cells in TABLE]),
    "no header": plain(TABLE[1:]),
    "joined": plain([*TABLE[:2], TABLE[0], TABLE[2]]),
    "no apostrophe": plain(TABLE).replace("'=", "="),
    "other times": plain(TABLE).replace(at(1), "2020-03-02 9:01").replace(at(2), "2020-03-02T10:02:00.000+01:00"),
}


@pytest.mark.parametrize("form", SAVED)
def test_it_reads_the_same_and_grows(tmp_path, form):
    (path := tmp_path / "decisions.tsv").write_bytes(before := SAVED[form].encode())
    append(str(path), [DecisionRow(*"abcde")], str)
    *old, new = read_rows(str(path))
    assert [list(one.cells) for one in old] == [[*TABLE[1][:5], "=kept"], TABLE[2]]
    assert (new.number, new.cells[1:]) == (3, tuple("abcde")) and not any(one.flaw for one in old)
    assert (after := path.read_bytes()).startswith(before) and after.endswith(b"\r\n") == (b"\r\n" in before)
    assert b"\tb\t" not in before and b"\tb\t" in after.splitlines()[new.line - 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (plain(TABLE).encode("utf-16"), "UTF-8"),
        (plain(TABLE).encode("cp1252", "replace"), "UTF-8"),
        (plain(TABLE).replace("\t", ";").encode(), "no tabs"),
        (plain(TABLE).replace("\tevidence", "").encode(), "header"),
    ],
)
def test_what_cannot_be_read_is_named_and_left_alone(tmp_path, content, cause):
    (path := tmp_path / "decisions.tsv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        list(read_rows(str(path)))
    with pytest.raises(UsageError, match=cause):
        append(str(path), [DecisionRow(*"abcde")], str)
    assert path.read_bytes() == content


def test_other_tools_stray_quotes_swallow_no_row():
    rows = list(parse(trail(row(result='"open'), row(decision='"a" b'), row(result='shut"')).encode(), "t"))
    assert [(one.decision, one.result) for one in rows] == [
        ("a choice", '"open'),
        ('"a" b', "kept"),
        ("a choice", 'shut"'),
    ]


def test_a_conflict_is_not_read_as_rows():
    with pytest.raises(UsageError, match="t:2 is in a merge conflict"):
        list(parse(trail("<<<<<<< HEAD", row(), "=======", row(), ">>>>>>> side").encode(), "t"))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.text(" \t\r\n\"'=+-@a,#\x00\x85\u200b数", max_size=6), min_size=5, max_size=5))
def test_any_text_is_one_inert_cell_for_every_reader(texts):
    line = to_line([at(1), *texts])
    (seen,) = csv.reader([line], "excel-tab")
    assert seen == line.split("\t") and len(seen) == 6 and len(line.splitlines()) == 1
    assert not any(cell.lstrip(' "\u200b').startswith(tuple("=+-@")) for cell in seen)
    (read,) = parse(trail(line).encode(), "t")
    assert list(read.cells[1:]) == [from_cell(to_cell(text)) for text in texts]
    assert to_line(read.cells) == line
