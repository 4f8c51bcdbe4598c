"""The code blocks of the docs, for tests to run."""

import re

from tests.project import ROOT


def block(page, heading, place=0):
    """The text of a fenced block under a heading."""
    text = (ROOT / page).read_text().partition(f"# {heading}\n")[2]
    return re.findall(r"(?ms)^```\w*\n(.*?)^```$", text)[place]
