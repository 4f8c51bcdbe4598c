"""The worked example runs, and says what its comments say."""

import re

from tests.examples import block


def test_the_worked_example(p):
    script = block("docs/units.md", "A worked example")
    (folder := p.top / "empty").mkdir()
    checks = "git hypo verify\ngit hypo trail audit\ngit hypo report\n"
    output = p.run("bash", "-euc", script + checks, cwd=folder).stdout
    assert re.findall(r"(?m)^U\d (?:NOT )?VERIFIED", output) == re.findall(r"# (U\d (?:NOT )?VERIFIED)", script)
    assert "rename is closed as solved" in output
