import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.install.login_shell import path_with_only_git
from tests.project import BUGGY, FIXED, ONCE, RED, ROOT, obeying_permissions

ROLE = shlex.join([sys.executable, str(ROOT / "tests/agents/role.py")])


def cast(p, **commands):
    for role in ("orchestrator", "diagnostician", "reviewer"):
        p.git("config", f"hypo.{role}", commands.get(role, ROLE))
    return p


def drive(p, *options, code=0):
    return p.json("round", "--agents", *options, code=code, actor="user")


def hand_offs(p):
    return [json.loads(line) for line in (p.top / "home/hand-offs").read_text().splitlines()]


def roles(result):
    return "".join(done["role"][0] for done in result["handOffs"])


def in_review(p, *options):
    p.start("--autonomous", ONCE, *options).hypo("round", "H2")
    p.hypo("probe", "--", *RED)
    p.hypo("verdict", "true", "-m", "it shows")
    return p


def test_scripted_roles_solve_the_bug_from_their_briefs_alone(p):
    suite = "date +%N > suite.log; date +%N >> notes.txt"  # what a run leaves behind is nobody's edit
    result = drive(cast(p.start("--autonomous", ONCE, "--suite", suite)))
    assert (result["stopped"], result["state"], roles(result)) == ("closed", "solved", "odroodrdro")
    assert result["handOffs"][1]["digest"][-1] == "digest of diagnosis"
    seen = hand_offs(p)
    assert {done["cwd"] for done in seen} == {str(p.work)}
    assert all(done["brief"].startswith(f"Brief for the {done['actor']}") for done in seen)
    by_kind = {event["kind"]: event["actor"] for event in p.events()}
    assert [by_kind[kind] for kind in ("rank", "attempt", "review")] == ["orchestrator", "diagnostician", "reviewer"]
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED
    p.hypo("verify")
    assert p.error("round", "--agents") == "topic-closed"


def test_it_stops_at_each_gate_with_a_briefing(p):
    cast(p.start(ONCE), diagnostician=ROLE + " costly")
    said = p.hypo("round", "--agents", "H2").stdout
    assert "the user is needed: checkpoint" in said and "git hypo decide go" in said
    assert p.error("round", "--agents") == "checkpoint"
    p.hypo("decide", "go")
    said = p.hypo("round", "--agents").stdout
    assert p.phase() == "cost-gate" and "rewrite the cart" in said and "git hypo decide fix" in said
    p.hypo("decide", "defer", "-m", "later")
    p.hypo("set", "H1", "--moot", "-m", "no matter")
    assert "Deferred and failed fixes" in p.hypo("round", "--agents").stdout and p.phase() == "escalation"


def test_rounds_bounds_the_run_and_a_rollback_is_no_edit(p):
    cast(p.start("--autonomous", ONCE), diagnostician=ROLE + " wrong")
    result = drive(p, "H2", "--rounds", "1")
    assert (result["stopped"], result["round"], result["phase"], roles(result)) == ("rounds", 1, "ready", "drdrdrdro")
    assert p.statuses()["H2"] == "fix-failed" and (p.work / "shop.py").read_text() == BUGGY


def test_the_ledger_and_not_the_output_says_what_happened(p):
    boast = "git hypo tell reviewer -m hello >/dev/null; echo approved, with $API_TOKEN"
    cast(in_review(p), reviewer=boast)
    done = p.hypo("round", "--agents", code=1, env={"API_TOKEN": "hunter2hunter2"})
    assert "the reviewer recorded nothing" in done.stderr and p.phase() == "diagnosis-review"
    assert "approved, with [redacted:API_TOKEN]" in done.stdout
    result = drive(cast(p, reviewer=ROLE + "; exit 7", diagnostician="true"), code=1)
    assert [done["exit"] for done in result["handOffs"]] == [7, 0] and result["phase"] == "repair"


def test_it_does_not_go_round_in_circles(p):
    result = drive(cast(in_review(p), reviewer=ROLE + " rework"), code=1)
    assert (result["error"]["code"], roles(result)) == ("repeated-rework", "rdrdr")
    result = drive(cast(p, diagnostician="git hypo probe -- true"), code=1)
    assert (result["error"]["code"], roles(result)) == ("unfinished", "ddd")


@pytest.mark.parametrize(
    ("edit", "path"),
    [
        ("echo '# mine' >> shop.py", "shop.py"),
        ("echo more >> dirty.txt", "dirty.txt"),
        ("touch new.py", "new.py"),
        ("git rm -q notes.txt && git commit -qm gone", "notes.txt"),
    ],
)
def test_it_stops_when_a_reviewer_edits_the_source(p, edit, path):
    p.write(in_review(p).work / "dirty.txt", "older work\n")
    result = drive(cast(p, reviewer=f"{edit}; {ROLE}"), code=1)
    assert (result["stopped"], roles(result)) == ("source-edited", "r") and result["reason"].endswith(f"changed {path}")


def test_it_stops_when_an_orchestrator_edits_the_source(p):
    result = drive(cast(p.start("--autonomous", ONCE), orchestrator="echo >> shop.py"), code=1)
    assert result["stopped"] == "source-edited" and (p.work / "shop.py").read_text() == BUGGY + "\n"


def test_it_stops_when_a_role_takes_the_step_of_another(p):
    result = drive(cast(p.start(ONCE), orchestrator=ROLE + "; git hypo decide go --as user"), code=1)
    assert (result["stopped"], roles(result)) == ("overstepped", "o")
    result = drive(cast(p, diagnostician=ROLE + "; git hypo review approve --as twin -m fine"), code=1)
    assert (result["stopped"], roles(result)) == ("overstepped", "d")


def hanging_probe(p):
    """A role whose probe, in a session of its own, writes its process id and hangs."""
    cast(p.start("--autonomous", ONCE), diagnostician="""git hypo probe -- sh -c 'echo $$ > ~/pid; exec sleep 90'; :""")
    p.hypo("round", "H2")
    return p.top / "home/pid"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_a_timeout_ends_the_role(p):
    cast(in_review(p), reviewer="sleep 90 & echo $! > ~/pid; wait")
    assert drive(p, "--timeout", "0.5", code=1)["error"]["code"] == "timeout"
    assert not is_running((p.top / "home/pid").read_text().strip())


def test_ctrl_c_ends_the_role_and_its_runs_and_leaves_it_resumable(p):
    pid = hanging_probe(p)
    p.hypo("tell", "diagnostician", "-m", "mind the gap")
    with subprocess.Popen(
        ["git-hypo", "round", "--agents"],
        cwd=p.root,
        env=p.env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        while driver.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.02)
        assert p.error("round", "--agents") == "driver-running"
        os.kill(driver.pid, signal.SIGINT)
    assert driver.returncode == 130 and not is_running(pid.read_text().strip())
    assert drive(cast(p))["state"] == "solved"
    assert ["mind the gap" in done["brief"] for done in hand_offs(p)] == [True, False, False, False, False]


def test_a_tell_during_a_step_waits_for_the_next_brief(p):
    told = "[ -e ~/told ] || { touch ~/told; git hypo tell diagnostician -m 'keep it small' --as user; }"
    peek = "git hypo brief diagnostician --as user </dev/null"
    drive(cast(p.start("--autonomous", ONCE), diagnostician=f"{told} </dev/null; {peek}; {ROLE}"), "H2")
    assert ["keep it small" in done["brief"] for done in hand_offs(p)] == [False, False, True, False, False]


def test_commands_never_come_from_a_committed_file(p):
    p.commit({"team.gitconfig": '[hypo]\norchestrator = "touch ~/ran"\n'})
    p.start("--autonomous", ONCE)
    assert p.error("round", "--agents", code=2) == "no-agent"
    p.git("config", "include.path", "../team.gitconfig")
    assert p.error("round", "--agents") == "committed-agent"
    assert not (p.top / "home/ran").exists()
    p.git("rm", "-q", "--cached", "team.gitconfig")
    p.git("rm", "-q", "team.gitconfig", cwd=p.work)
    assert drive(p, code=1)["stopped"] == "nothing-recorded" and (p.top / "home/ran").exists()


def test_it_makes_the_commits_that_a_sandboxed_role_could_not(p):
    git = shlex.quote(str(p.root / ".git"))
    sandboxed = f"chmod -R a-w {git}; {shlex.join(obeying_permissions())} {ROLE}; chmod -R u+w {git}"
    result = drive(cast(in_review(p), orchestrator=sandboxed, diagnostician=sandboxed, reviewer=sandboxed))
    assert result["state"] == "solved" and result["uncommittedSteps"] == 0 and len(result["commits"]) == 3
    assert p.git("show", "HEAD:shop.py", cwd=p.work) == FIXED


def test_the_digest_is_the_answer_and_the_log_shows_only_a_failure(p):
    log = "printf 'tokens used\\n48,213\\n' >&2"
    cast(in_review(p), reviewer=f"{ROLE} >/dev/null; {log}; echo It holds.", diagnostician=f"{log}; echo No key.")
    assert [done["digest"] for done in drive(p, code=1)["handOffs"]] == [["It holds."], ["No key."]]
    assert "  | tokens used\n  | 48,213\n  | No key.\n" in p.hypo("round", "--agents", code=1).stdout


def test_the_user_is_shown_how_to_merge(p):
    said = cast(in_review(p)).hypo("round", "--agents").stdout
    p.run("sh", "-c", re.search(r"(?m)^to merge: (.*)", said)[1])
    assert (p.root / "shop.py").read_text() == FIXED and "to clean up: git" in said


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_a_role_finds_its_tools_in_a_login_shell_that_resets_the_path(p, shell):
    p.write(p.top / "home/.profile", path_with_only_git(p))
    own = "pytest --version && " * (shell == "bash")
    cast(p.start("--autonomous", ONCE), diagnostician=f"{shell} -lc '{own}git hypo probe -- pytest --version'")
    p.hypo("round", "H2")
    assert drive(p, code=1)["stopped"] == "unfinished"
    assert {run["exit"] for run in p.runs("probe")} == {0}


def test_options_that_do_not_go_together(p):
    p.start(ONCE)
    for options in (
        ["--rounds", "2"],
        ["--agents", "--rounds", "0"],
        ["--agents", "--timeout", "-1"],
        ["--agents", "--", "x"],
    ):
        p.error("round", *options, code=2)
    assert p.phase() == "ready"
