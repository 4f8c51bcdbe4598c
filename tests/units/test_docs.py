"""The worked example runs, and says what its comments say."""

import re

from tests.examples import block
from tests.project import ROOT, UNMEASURED


def test_the_worked_example(p):
    script = block("docs/units.md", "A worked example")
    (folder := p.top / "empty").mkdir()
    checks = "git hypo verify\ngit hypo trail audit\ngit hypo report\n"
    output = p.run("bash", "-euc", script + checks, cwd=folder).stdout
    assert re.findall(r"(?m)^U\d (?:NOT )?VERIFIED", output) == re.findall(r"# (U\d (?:NOT )?VERIFIED)", script)
    assert "rename is closed as solved" in output


def test_the_skills_way_to_bring_over_the_edits_of_parallel_workers(p):
    p.open("--autonomous", "--once", env=UNMEASURED)
    for name in "ab":
        p.hypo("unit", "add", f"add {name}", "--check", f"test -f {name}.txt", env=UNMEASURED)
    text = (ROOT / "libhypo/capabilities/agents/skill/references/parallel.md").read_text()
    prepare, bring_over = re.findall(r"(?ms)^```sh\n(.*?)^```$", text)

    def run(script, name, unit=""):
        words = {"WORKTREE": str(p.work), "FOLDER": str(p.top / name), "UNIT": unit, "TOPIC": p.name}
        p.run("sh", "-ec", re.sub("|".join(words), lambda word: words[word[0]], script), env=UNMEASURED)

    for name in "ab":
        run(prepare, name)
        p.write(p.top / name / f"{name}.txt", name)
    run(bring_over, "b", "U2")
    run(bring_over, "a", "U1")
    assert [unit["status"] for unit in p.status()["units"]] == ["verified", "verified"]
