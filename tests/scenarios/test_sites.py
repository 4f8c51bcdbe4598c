"""The project's site builds as before, whatever text the archive in docs/ holds."""

import os
import shutil
import string

import pytest

from tests.project import FILES, ONCE, RED, Project
from tests.trace.tracing import begin, complete, observe

HOSTILE = (
    "[{{1 2} 3}] {% endraw %} {% include nothing %} {%- raw -%} {{ [a](gone.md) ![b](gone.png) [c](#nowhere) [^1]"
    ' <a href="gone.md"> {ref}`x` `` $x$ | \\\n---\n[d]: gone.md\n\n```\n[e](gone.md)\n~~~\n:::{note}\n#### deep\n'
    "    [f][d] <gone.md> --> {::nomarkdown} {: .x} {% "
)
PROOFS = [
    "notes.md",
    "notes.rst",
    "a b (1).png",
    "[x] 数据 & {{y.txt",
    "Makefile",
    "index.html",
    "_private",
    "a:b+c;d.log",
]
PROOFS += [f"a{mark}b{mark}.log" for mark in string.punctuation if mark != "/"]
SITE = {
    "docs/index.md": "---\ntitle: Home\n---\n\n# Home\n",
    "docs/conf.py": "extensions = ['myst_parser']\n",
    "mkdocs.yml": "site_name: Shop\nvalidation: {anchors: warn, unrecognized_links: warn, absolute_links: warn}\n",
    "nav.yml": "INHERIT: mkdocs.yml\nnav: [index.md]\n",
}


def failed_fix(p):
    p.start("--solo", ONCE, "--non-goal", HOSTILE, repro=f"printf -- '---\\n---\\n'; cat {p.top}/hostile; exit 1")
    p.hypo("add", HOSTILE, "--criterion", HOSTILE)
    p.hypo("round", "H3", "-m", HOSTILE, "--", "echo", HOSTILE)
    p.hypo("round", "H2", "--", *RED)
    p.hypo("proof", *(p.write(p.top / "proofs" / name, HOSTILE) for name in PROOFS), "--purpose", "notes")
    front_matter = [p.write(p.top / "proofs" / name, f"---\na: 1\n---\n{HOSTILE}") for name in ("play.yml", "a.mkd")]
    p.hypo("proof", *front_matter, p.write(p.top / "proofs/b.mdown", HOSTILE), "--purpose", "settings")
    p.write(p.work / "{{ [a](gone.md) `.txt", HOSTILE)
    for _ in range(3):
        p.hypo("fix", "-m", HOSTILE, code=1)
    p.hypo("trail", "add", "plan", HOSTILE, HOSTILE, HOSTILE, HOSTILE, cwd=p.work)


def trace(p):
    complete(begin(p, "--lang", "zh"))
    observe(p, f"--for H1 --tier 2 --source {p.write(p.work / 'view.html', HOSTILE).name}:1", HOSTILE)
    p.hypo("trace", "report")


@pytest.fixture(scope="module", params=[failed_fix, trace])
def site(request, tmp_path_factory):
    p = Project(tmp_path_factory.mktemp("site"), FILES | SITE)
    p.write(p.top / "hostile", HOSTILE)
    request.param(p)
    p.hypo("render")
    assert any("{{1 2}" in page.read_text() for page in p.folder.rglob("*.md"))
    return p


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def built(folder):
    return {path.name for path in folder.rglob("*")}


@pytest.mark.parametrize("options", [[], ["--unpublished"]])
def test_jekyll(site, tmp_path, options):
    site.run(tool("jekyll"), "build", "-s", "docs", "-d", tmp_path, "--disable-disk-cache", *options, cwd=site.work)
    assert (tmp_path / "index.html").exists() and ("total-board.html" in built(tmp_path)) == bool(options)


def test_jekyll_3(site, tmp_path):
    folder = os.environ.get("HYPO_TEST_JEKYLL_3") or pytest.skip("Jekyll 3 is not installed")
    env = {"PATH": f"{folder}:{site.env['PATH']}"}
    assert site.run("jekyll", "-v", env=env).stdout.startswith("jekyll 3.")
    site.run("jekyll", "build", "--safe", "-s", "docs", "-d", tmp_path, cwd=site.work, env=env)
    assert (tmp_path / "index.html").exists()


def test_sphinx(site, tmp_path):
    site.run("sphinx-build", "-qnW", "docs", tmp_path, cwd=site.work)
    assert "total-board.html" in built(tmp_path)


@pytest.mark.parametrize("settings", ["mkdocs.yml", "nav.yml"])
def test_mkdocs(site, tmp_path, settings):
    site.run("mkdocs", "build", "--strict", "-f", settings, "-d", tmp_path, cwd=site.work)
    assert "total-board" in built(tmp_path)
