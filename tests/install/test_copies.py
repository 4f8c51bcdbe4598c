"""The skill and the man pages."""

from libhypo.ledger.files import checksum
from tests.project import ROOT

SKILL = (ROOT / "libhypo/capabilities/agents/skill/SKILL.md").read_text()


def test_the_skill_goes_where_the_clients_look_and_leaves_no_trace(p):
    p.hypo("install", "skill")
    for top in (".claude", ".agents"):
        assert (p.root / top / "skills/git-hypo/SKILL.md").read_text() == SKILL
    assert not p.json("install", "skill")["changed"] and len(p.json("doctor")["skill"]) == 2
    p.hypo("install", "skill", "--remove")
    assert not (p.root / ".claude").exists() and not (p.root / ".agents").exists()


def test_an_edited_skill_stays_and_an_old_one_is_renewed(p):
    p.hypo("install", "skill", "--user")
    file = p.write(p.top / "home/.agents/skills/git-hypo/SKILL.md", "other\n")
    assert p.error("install", "skill", "--user") == "edited-skill"
    p.hypo("install", "skill", "--user", "--remove")
    assert file.read_text() == "other\n"
    p.write(file.parent / ".installed", checksum(b"other\n") + " SKILL.md\n")
    p.hypo("install", "skill", "--user")
    assert file.read_text() == SKILL


def test_man_pages(p):
    p.hypo("install", "man", "--user")
    folder = p.top / "home/.local/share/man"
    assert (folder / "man5/gitformat-hypo.5").read_bytes() == (ROOT / "man/gitformat-hypo.5").read_bytes()
    other = p.write(folder / "man1/other.1", "x")
    p.hypo("install", "man", "--user", "--remove")
    assert list(folder.glob("*/*")) == [other]
