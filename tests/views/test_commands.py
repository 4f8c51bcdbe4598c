"""Every view shows a command as it ran."""

import pytest
from markdown_it import MarkdownIt

from libhypo.views.document import Code, Items, Para, Table
from libhypo.views.markdown import markdown
from libhypo.views.plain import plain
from tests.project import FIXED, ONCE

COMMANDS = [
    "echo 'a   b'\t",
    " echo `date` ``",
    r"grep 'a\|b' x | wc",
    "cat <<E\n  a  \n\n```\nE",
    "cat <<E\n=======\nE",
]


def code_in(page):
    tokens = MarkdownIt().enable("table").parse(page)
    inline = [child.content for token in tokens for child in token.children or () if child.type == "code_inline"]
    return inline + [token.content.removesuffix("\n") for token in tokens if token.type == "fence"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_survives_each_kind_of_block(command):
    cell = ["run ", Code(command), " now"]
    for block in (Para(*cell), Items(["first", cell, "last"]), Table(["A", "B"], [[cell, "last"]])):
        assert code_in(page := markdown([block])) == [command] and "\n=======\n" not in page
        assert command in plain([block]) and (isinstance(block, Para) or "last" in page)


def test_two_commands_that_are_set_apart_are_numbered():
    page = markdown([Table(["A"], [[Code("a | b")], [Code("c\nd")]])])
    assert page.endswith("| ↓1 |\n| ↓2 |\n\n↓1\n\n```text\na | b\n```\n\n↓2\n\n```text\nc\nd\n```\n")


def test_each_view_has_the_command_and_a_report_has_it_once(p):
    repro = "python -c 'from shop import total\nassert total([1,   2]) == 3' # `a` | b"
    suite = "echo  'a   b' | cat"
    p.start("--autonomous", ONCE, "--suite", suite, repro=repro).confirm(
        ["sh", "-c", "test  1 = 1; grep -q 'm(prices)' shop.py"]
    )
    brief = p.hypo("brief").stdout
    assert repro in brief and suite in brief and "test  1 = 1;" in brief and repro in p.hypo("board").stdout
    p.write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum every price", "--test", repro)
    assert repro in p.hypo("brief").stdout
    p.review()
    assert repro in code_in(p.page("verdicts/R01-H02.md"))
    for page in (p.page("story.md"), p.hypo("report").stdout, p.hypo("report", "--postmortem").stdout):
        assert (page.count(repro), page.count(suite), page.count("test  1 = 1;")) == (1, 1, 1)
