from tests.project import GREEN, ONCE, RED, obeying_permissions


def tells(p, role, actor):
    return p.json("brief", role, actor=actor)["tells"]


def diagnose(p, actor="author"):
    p.hypo("probe", "--", *RED, actor=actor)
    p.hypo("verdict", "true", "-m", "it shows", actor=actor)


def test_it_is_held_until_the_role_has_read_it_and_finished_a_step(p):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    p.hypo("tell", "reviewer", "-m", "try an empty cart", actor="user")
    assert p.phase() == "diagnosis" and "empty cart" not in p.hypo("brief").stdout.partition("Goal")[0]
    assert tells(p, "reviewer", "reviewer") == ["try an empty cart"]  # out of turn, which does not count
    diagnose(p)
    p.review("rework")  # without reading a brief
    diagnose(p)
    for _ in range(2):  # as after a crash
        assert "try an empty cart" in p.hypo("brief", actor="reviewer").stdout
    assert len(p.events("agents.read")) == 1
    p.review()
    assert tells(p, "reviewer", "reviewer") == []
    p.hypo("verify")


def test_a_look_by_someone_else_during_the_step_does_not_use_it_up(p):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    p.hypo("tell", "diagnostician", "-m", "keep it small", actor="user")
    assert tells(p, "diagnostician", "user") == ["keep it small"]
    diagnose(p)
    p.review()
    assert tells(p, "diagnostician", "author") == ["keep it small"]


def test_one_that_was_cut_stays_until_it_is_read_whole(p):
    p.start("--autonomous", ONCE).hypo("round", "H2")
    long = "word " * 2000 + "END"
    for message in ("short\nand ##[odd]", long):
        p.hypo("tell", "diagnostician", "-F", "-", stdin=message)
    assert "END" not in p.hypo("brief").stdout
    diagnose(p)
    p.review("rework")
    assert tells(p, "diagnostician", "author") == [long] and "END" in p.hypo("brief", "--full").stdout
    diagnose(p)
    assert tells(p, "diagnostician", "author") == []


def test_a_brief_needs_nothing_to_be_writable(p):
    p.start("--autonomous", ONCE).hypo("tell", "orchestrator", "-m", "since March")
    p.run("chmod", "-R", "a-w", p.root)
    seen = p.run(*obeying_permissions("git-hypo", "brief")).stdout
    p.run("chmod", "-R", "u+w", p.root)
    assert "since March" in seen and p.events("agents.read") == []


def test_it_survives_a_merge_of_two_branches(p):
    p.start("--solo", "--in-place", ONCE).hypo("commit")
    p.git("checkout", "-qb", "theirs")
    p.hypo("tell", "reviewer", "-m", "from their side")
    p.hypo("commit")
    p.git("checkout", "-q", "main")
    p.hypo("tell", "reviewer", "-m", "from our side")
    p.hypo("round", "H1", "--", *GREEN)
    p.git("merge", "theirs", code=1)
    assert p.json("brief")["commands"] == ["git hypo reconcile"] and p.json("report")["status"] == "INCOMPLETE"
    p.hypo("reconcile")
    assert sorted(tells(p, "reviewer", "author")) == ["from our side", "from their side"]


def test_bad_input_and_secrets(p):
    p.start(ONCE)
    assert p.error("tell", "reviewer", code=2) == "no-text" and p.error("tell", "boss", "-m", "x", code=2) == "usage"
    p.hypo("tell", "reviewer", "-m", "use hunter2hunter2", env={"API_TOKEN": "hunter2hunter2"})
    assert "hunter2" not in p.ledger.read_text()
