"""The examples run, links lead somewhere, and no generated file is stale."""

import re
import runpy
import sys

import pytest

from tests.examples import block
from tests.picture import PICTURE, README, TRANSCRIPT, picture, run_demo
from tests.project import FIXED, ROOT


def test_readme(p):
    editor = p.write(p.top / "editor", f'#!/bin/sh\nprintf "{FIXED}" >"$1"\n')
    editor.chmod(0o755)
    p.run("sh", "-ec", block("README.md", "When it is a hard one"), env={"EDITOR": str(editor)})
    assert p.status()["state"] == "solved"


def test_tutorial(p):
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```$", (ROOT / "docs/tutorial.md").read_text()))
    p.run("sh", "-ec", script, cwd=p.env["HOME"])
    p.root = p.top / "home/shop"
    for topic in ("discount", "tax"):
        p.env["HYPO_TOPIC"] = topic
        assert p.statuses() == {"H1": "ruled-out", "H2": "fixed"}


def test_library(p):
    p.write(p.root / "new", "")
    assert p.run(sys.executable, "-c", block("docs/library.md", "change-scope")).stdout == "['new']\n"
    assert p.run(sys.executable, "-c", block("docs/library.md", "The loop")).stdout == "solved\n"


def test_the_demo_runs_and_the_readme_shows_it(tmp_path, in_process):
    def words(svg):
        return " ".join(re.findall(r"<text[^>]*>([^<]*)", svg)).replace("&#160;", " ").split()

    def steady(transcript):
        """A coin decides how many runs there are."""
        return re.sub(r"\d+ (of \d+|runs)|of \d+", "N", transcript)

    written = re.search(TRANSCRIPT, README.read_text())[0]
    assert steady(run_demo(tmp_path.resolve())) == steady(written), "run: make generated"
    shown = words(picture(tmp_path.resolve()))
    assert {"ruled-out", "fixed"} <= set(shown) and shown == words(PICTURE.read_text()), "run: make generated"
    assert list(tmp_path.rglob("failed-fixes/R02-H02.patch"))


def test_generated_files_are_fresh():
    made = dict(runpy.run_path(str(ROOT / "man/generate.py"))["generated"]())
    assert [path for path, content in made.items() if (ROOT / path).read_text() != content] == [], "make generated"
    assert {f"man/{page.name}" for page in ROOT.glob("man/*.[15]")} <= made.keys()


@pytest.mark.parametrize("page", ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))])
def test_links(page):
    text = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", (ROOT / page).read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []
