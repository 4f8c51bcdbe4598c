import re

from hypo.arguments import load
from hypo.verbs import VERBS
from tests.project import ROOT

SKILL = ROOT / "libhypo/capabilities/agents/skill"


def test_the_skill_is_small_and_names_each_reference():
    text = (SKILL / "SKILL.md").read_text()
    assert len(text.encode()) <= 6000 and re.match(r"---\nname: git-hypo\ndescription: .{1,1024}\n", text)
    references = {f"references/{path.name}": path.stat().st_size for path in SKILL.glob("references/*")}
    assert set(re.findall(r"\]\((.*?)\)", text)) == references.keys() and max(references.values()) <= 2560


def test_every_command_that_an_agent_is_shown_exists():
    sources = [*SKILL.rglob("*.md"), ROOT / "docs/agents.md", ROOT / "libhypo/capabilities/agents/duties.py"]
    shown = [found for path in sources for found in re.findall(r'git hypo ([a-z]+)([^`"\n]*)', path.read_text())]
    assert len(shown) > 40
    for verb, rest in shown:
        assert verb in (*VERBS, "help")
        known = {name for action in load(verb)[1].actions() for name in action.option_strings} if verb != "help" else ()
        own = re.split(r" -- |git hypo|[.;] ", rest)[0]
        assert [option for option in re.findall(r" (--?[a-z][a-z-]*)", own) if option not in known] == [], (verb, rest)
