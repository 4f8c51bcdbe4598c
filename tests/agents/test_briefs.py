import random
import re

import pytest

from libhypo.capabilities.agents.briefs import Reader, brief
from libhypo.capabilities.agents.tells import tell
from libhypo.capabilities.agents.truncate import Section, fit
from libhypo.loop import board, diagnosis, repair
from libhypo.loop.review import review
from libhypo.topic.topic import open_topic
from libhypo.views.document import Items, Listing, Para, Table
from libhypo.views.plain import plain
from tests.project import FIXED, GREEN, ONCE, RED, obeying_permissions

ROLES = ("orchestrator", "diagnostician", "reviewer", "user")


def text(p, *args, **options):
    return p.hypo("brief", *args, **options).stdout


def test_each_phase_is_briefed_for_the_role_whose_turn_it_is(p):
    def expect(role, *words):
        made = p.json("brief", actor="")
        assert made["role"] == role and made["text"] == text(p, actor="")
        assert [word for word in words if word not in made["text"]] == []

    p.open("--lang", "zh", "--non-goal", "no new API")
    expect("orchestrator", "Chinese", "no new API", "git hypo add CLAIM", "Do not read source")
    p.hypo("add", "the first price is skipped", "--criterion", "total([5]) is not 5", "--probe", "exit 1")
    p.hypo("round", "-m", "it is cheap")
    expect("user", "git hypo decide go")
    assert "It is not your turn" in text(p, "Reviewer") and p.json("brief", "reviewer")["commands"] == []
    p.hypo("decide", "go")
    expect(
        "diagnostician",
        "diagnosis attempt 1",
        "it is cheap",
        "is not 5",
        "exit 1",
        "probe --as diagnostician -- ",
    )
    p.hypo("probe", "--", *RED)
    p.hypo("verdict", "true", "-m", "it shows")
    p.hypo("review", "rework", "-m", "try two prices", actor="reviewer")
    expect("diagnostician", "diagnosis attempt 2", "rework: try two prices", "--withdraw")
    p.hypo("verdict", "true", "-m", "it still shows")
    p.hypo("review", "approve", "-m", "the slice starts at 1", actor="reviewer")
    p.write(p.work / "shop.py", "def total(prices):\n    return 5\n")
    p.hypo("fix", "-m", "return five")
    p.hypo("review", "fail", "-m", "a special case", actor="reviewer")
    expect("diagnostician", "fix attempt 2, 1 of 3 strikes", "fail: a special case", "the slice starts at 1")
    assert "try two prices" not in text(p)
    p.hypo("close", "--abandon", "-m", "enough")
    expect("user", "课题已结束", "git hypo report")
    assert "falsify" not in text(p, "reviewer") and "digest" not in text(p, "reviewer")


def test_a_reviewer_can_record_an_experiment_and_a_risk(p):
    p.start("--autonomous").confirm().write(p.work / "shop.py", FIXED)
    p.hypo("fix", "-m", "sum them")
    made = p.json("brief", actor="reviewer")
    assert re.search(r"green \(\d+ clean runs\)", made["text"])
    words = {"COMMAND": GREEN, "FILE:LINE": ["shop.py:2"], "TEXT": ["NEW behaviour"]}
    for start in ("git hypo probe", "git hypo finding P3", "git hypo review approve"):
        (command,) = (command for command in made["commands"] if command.startswith(start))
        p.hypo(*(new for word in command.split()[2:] for new in words.get(word, [word])), actor="reviewer", cwd=p.work)
    p.hypo("close", "-m", "done")
    report = p.json("report")
    assert report["status"] == "PASS" and "NEW behaviour" in report["text"].partition("## Risk")[2]


def test_the_reviewer_gets_the_work_and_not_the_reasoning(p):
    p.start("--autonomous", ONCE, "--non-goal", "no new API").hypo("round", "H2", "-m", "PRIVATE hunch")
    p.hypo("probe", "--withdraw", p.json("probe", "--", *GREEN)["id"], "-m", "PRIVATE excuse")
    p.hypo("probe", "--", *RED)
    p.hypo("verdict", "true", "-m", "PRIVATE argument")
    seen = p.hypo("brief", "--full", "--json").stdout
    for wanted in ("totals add up", "no new API", "total([5]) is not 5", "total([5]) == 5", "Withdrawn", "falsify"):
        assert wanted in seen
    assert "PRIVATE" not in seen and "git hypo review approve --as reviewer -m LEARNING" in seen
    p.review()
    p.hypo("cost", "--signal", "risk", "-m", "PRIVATE plan")
    p.hypo("decide", "fix")
    p.write(p.work / "shop.py", FIXED)
    p.write(p.work / "dos.py", b"WINDOWS = 1\r\n")  # the patch holds it as binary
    p.write(p.work / "logo.png", b"\0\1")
    p.hypo("fix", "-m", "PRIVATE pitch", actor="reviewer")
    p.run("chmod", "-R", "a-w", p.root)
    seen = p.run(*obeying_permissions("git-hypo", "brief", "--full")).stdout
    p.run("chmod", "-R", "u+w", p.root)
    for wanted in (
        "-    return sum(prices[1:])",
        "+    return sum(prices)",
        "+WINDOWS = 1\n",
        "(binary)",
        "--as reviewer-2",
    ):
        assert wanted in seen
    assert "PRIVATE" not in seen and "could not run" not in seen


def test_a_later_round_gets_the_probes_that_worked(p):
    p.start("--solo", ONCE)
    p.write(p.folder / "total-probes/empty.sh", "true\n")
    p.hypo("round", "H1", "--", "no-such-program", code=1)
    p.hypo("round", "--", *GREEN)
    p.hypo("round", "H2")
    seen = text(p, "-t", "total")
    assert "empty.sh" in seen and "total([]) == 0" in seen and "no-such-program" not in seen
    assert "git hypo round -t total -- COMMAND" in seen


@pytest.mark.parametrize("filler", ["a long sentence of words " * 40, "很长的一句话，没有尽头" * 90], ids=["en", "zh"])
def test_briefs_stay_small_and_the_rerank_carries_every_learning(p, in_process, filler):
    goals = [word for number in range(6) for word in ("--non-goal", f"{number} {filler}")]
    p.open("--autonomous", "--symptom", filler, "--success", filler, *goals)
    author, reviewer = (open_topic(str(p.work), actor=name) for name in ("author", "reviewer"))
    learnt = []

    def said(label):
        learnt.append(f"{label} {filler}".strip())
        return learnt[-1]

    def check_sizes(*musts):
        author.refresh()
        texts = {role: brief(author, Reader(role, role)).text for role in ROLES}
        if author.state.phase == "rerank":
            rerank = texts.pop("orchestrator")
            assert all(learning in rerank for learning in learnt) and "H14 pending" in rerank
            assert len(rerank.encode()) < 4096 + sum(len(learning.encode()) + 40 for learning in learnt)
        assert max(len(text.encode()) for text in texts.values()) <= 4000
        assert all(any(must in text for text in texts.values()) for must in (*musts, "--full"))

    for number in range(1, 17):
        board.add(author, {"claim": f"claim{number} {filler}", "criterion": f"criterion{number} {filler}"})
    for number in range(1, 13):
        board.open_round(author, why=filler)
        diagnosis.probe(author, {"command": ["true", str(number), filler]})
        diagnosis.conclude(author, "false", filler)
        review(reviewer, "approve", said(f"learning{number}"))
        board.rank(author, [], said(f"insight{number}"))
    check_sizes("claim13", "insight12")
    board.open_round(author, why=filler)
    check_sizes("criterion13", "git hypo verdict")
    diagnosis.probe(author, {"command": RED})
    diagnosis.conclude(author, "true", filler)
    check_sizes("Verdict: true", "Non-goal: 5")
    review(reviewer, "approve", said("learning13"))
    for attempt in range(3):
        p.write(p.work / "shop.py", FIXED + f"# {attempt} {filler}\n" * 50)
        repair.submit_fix(author, filler)
        tell(author, "diagnostician", f"tell{attempt} {filler}")
        check_sizes("+    return sum(prices)")
        review(reviewer, "fail", said(f"objection{attempt}"))
        check_sizes(f"objection{attempt}", "tell0")


def test_any_document_fits_its_room():
    dice = random.Random(6)

    def words():
        return "".join(
            dice.choices(["word ", "字", "\n", "\x1b", "::", "##[", "\udcff", "🙂"], k=dice.choice([1, 30, 400]))
        )

    def block():
        many = [words() for _ in range(dice.choice([1, 3, 60]))]
        return dice.choice([Para(words()), Items(many), Listing("\n".join(many)), Table(["a"], [[w] for w in many])])

    for _ in range(60):
        loose = [Section("T", [block(), block()], dice.randint(1, 9), dice.random() < 0.5) for _ in range(6)]
        room = dice.randint(600, 4000)
        made = plain(block for part in fit([Section("", [Para("kept")]), *loose], room, Para("rest")) for block in part)
        assert len(made.encode()) <= room and made.startswith("kept\n") and made.endswith("rest\n")


def test_the_first_brief_begins_with_why_if_there_is_a_failure(p):
    assert p.open().json("brief", actor="")["commands"][0].startswith("git hypo add")
    p.hypo("set", "--repro=false", ONCE, "-m", "it fails")
    assert p.json("brief", actor="")["commands"][0].startswith("git hypo why")
    p.hypo("add", "a claim", "--probe=false")
    assert "git hypo why" not in text(p, "orchestrator")
