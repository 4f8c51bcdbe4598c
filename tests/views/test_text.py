"""Users' text stays text, in either language."""

import ast
import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from libhypo.views.chinese import CHINESE
from tests.project import ROOT

NASTY = "a|b `c` <img src=x> {d} *e* [f](g) &amp; \\ \x1b[31m\n# h\n::error::i\n```"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nothing_breaks_a_page_or_a_terminal(p, language):
    p.open("--solo", "--lang", language, "--non-goal", NASTY)
    said = p.hypo("add", NASTY, "--criterion", NASTY).stdout
    said += p.hypo("round", "-m", NASTY, "--", "echo", NASTY, actor=NASTY).stdout
    said += "".join(p.hypo(*words.split()).stdout for words in ("board", "log", "show R1", "show H1"))
    assert "\x1b" not in said + p.git("log", cwd=p.work) and not re.search(r"(?m)^\s*::", said)
    for name in ("board.md", "log.md", "verdicts/R01-H01.md"):
        html = MarkdownIt("commonmark").enable("table").render(p.page(name))
        assert not re.search('<img|<em>|href="g"|<h1>h|\x1b', html)
        assert "a|b `c` <img src=x> {d} *e* [f](g) &amp; \\" in unescape(html)
        assert html.count("<td>a|b `c`") == 2 * (name == "board.md")
        for target in re.findall(r'href="([^"]+)"', html):
            assert ((p.folder / f"total-{name}").parent / target).exists()
    assert ("已排除" in p.page("board.md")) == (language == "zh") and p.statuses() == {"H1": "ruled-out"}


def test_every_label_of_the_core_has_its_chinese():
    labels = {
        call.args[0].value
        for package in ("views", "loop", "topic")
        for file in (ROOT / "libhypo" / package).glob("*.py")
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call) and re.fullmatch(r"say(\.field)?|labels_of\(.*\)", ast.unparse(call.func))
        if isinstance(call.args[0], ast.Constant)
    }
    assert len(labels) > 50 and labels <= CHINESE.keys()
    for english, chinese in CHINESE.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))
