"""Users' text stays text, in either language."""

import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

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
