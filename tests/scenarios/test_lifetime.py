"""No process of a run outlives the run or the tool, and no other process is touched."""

import os
import random
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from libhypo.runs.capture import Capture
from libhypo.runs.process import execute
from tests.project import ONCE, python

SETSID = shlex.join(python("import os, sys; os.setsid(); os.execvp(sys.argv[1], sys.argv[1:])"))
# Each way to stay behind. `sleep $0` is how a test finds them all again.
CHILDREN = {
    "deaf": "(trap '' TERM INT HUP; exec sleep $0) &",
    "group": "(set -m; env -i sleep $0 >/dev/null 2>&1 &);",
    "daemon": f"({SETSID} sleep $0 >/dev/null 2>&1 &);",
}
if os.path.exists("/proc/self"):
    CHILDREN["unmarked"] = f"({SETSID} env -i sleep $0 >/dev/null 2>&1 &);"
FAMILY = " ".join(CHILDREN.values())
RUN = """
import os, sys
from hypo.process import guarded
from libhypo.git.checkout import open_checkout
from libhypo.runs import sweep
from libhypo.runs.redact import Redactor
from libhypo.runs.runner import Runner
from libhypo.runs.strategy import Repeat, Variant
from libhypo.runs.workspace import WorkspacePool
from libhypo.source.store import SourceStore

jobs, count, finder, *command = sys.argv[1:]
sweep.HAS_PROC &= finder == "proc"
runner = Runner(WorkspacePool(SourceStore(open_checkout("."), ("records",))), Redactor({}, "/none"), jobs=int(jobs))
sys.exit(guarded(lambda: os.write(1, b".") and runner.run(Repeat(Variant({"command": command}), int(count))).reds))
"""


def wait_for(condition):
    for _ in range(1500):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


class Sleepers:
    """The processes that have this test's own number of seconds as an argument."""

    def __init__(self):
        self.seconds = f"600.{int.from_bytes(os.urandom(6))}"

    def _rows(self):
        rows = subprocess.run(["ps", "axww", "-o", "pid=", "-o", "command="], capture_output=True).stdout.splitlines()
        return [row.split() for row in rows if self.seconds.encode() in row.split()]

    def pids(self):
        return [int(row[0]) for row in self._rows()]

    def asleep(self):
        return sum(row[1] == b"sleep" for row in self._rows())

    def command(self, script):
        return ["bash", "-c", script, self.seconds]


@pytest.fixture
def sleepers():
    sleepers = Sleepers()
    yield sleepers
    for pid in sleepers.pids():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@contextmanager
def started(p, *command, **options):
    def reset():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=p.work, env=p.env, start_new_session=True, preexec_fn=reset, **options) as tool:
        try:
            yield tool
        finally:
            tool.kill()


@pytest.mark.parametrize("ending", ["exit", "timeout", "SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_child_outlives_the_run(p, sleepers, ending):
    p.start(ONCE)
    script = f"{FAMILY} until test -e {p.top}/go; do sleep 0.02; done"
    options = ["--timeout=2"] * (ending == "timeout")
    with started(p, "git-hypo", "probe", *options, "--", *sleepers.command(script)) as tool:
        wait_for(lambda: sleepers.asleep() == len(CHILDREN) or tool.poll() is not None)
        if ending == "exit":
            p.write(p.top / "go", "")
        elif ending != "timeout":
            os.killpg(tool.pid, signal.Signals[ending])
        statuses = {"exit": 0, "timeout": 1, "SIGINT": 130, "SIGTERM": 143, "SIGHUP": 129, "SIGKILL": -9}
        assert tool.wait(120) == statuses[ending]
    wait_for(lambda: not sleepers.pids())
    assert p.phase() == "ready"


@pytest.mark.parametrize("finder", ["proc", "ps"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_runs_side_by_side_end_with_the_tool(p, sleepers, finder, number):
    script = " ".join(CHILDREN[name] for name in ("deaf", "group", "daemon")) + " wait"
    with started(p, *python(RUN), "3", "3", finder, *sleepers.command(script)) as tool:
        wait_for(lambda: sleepers.asleep() == 9)
        tool.send_signal(number)
        tool.wait(120)
    wait_for(lambda: not sleepers.pids())


def test_more_interrupts_do_not_cut_the_clean_up_short(p, sleepers):
    script = f"trap 'kill -INT $PPID; kill -TERM $PPID; sleep 0.1; echo >{p.top}/tidied' TERM; {CHILDREN['deaf']} wait"
    with started(p, *python(RUN), "1", "1", "proc", *sleepers.command(script), stderr=subprocess.PIPE) as tool:
        wait_for(sleepers.asleep)
        tool.send_signal(signal.SIGHUP)
        assert tool.communicate(timeout=120)[1].startswith(b"error: interrupted") and tool.returncode == 129
    assert (p.top / "tidied").exists()
    wait_for(lambda: not sleepers.pids())


@pytest.mark.parametrize("name", ["INT", "KILL"])
def test_a_signal_that_is_the_first_act_of_a_run(p, sleepers, name):
    for _ in range(5):
        command = ["env", "-i", "sh", "-c", f"kill -{name} $PPID; exec sleep $0 >&- 2>&-", sleepers.seconds]
        with started(p, *python(RUN), "1", "1", "proc", *command) as tool:
            assert tool.wait(120) in (130, -9)
    wait_for(lambda: not sleepers.pids())


@pytest.mark.parametrize("seed", range(int(os.environ.get("HYPO_TEST_SEEDS", "6"))))
def test_a_signal_at_a_random_moment(p, sleepers, seed):
    rng = random.Random(seed)
    script = rng.choice(["sleep $0 &", "sleep $0 &", "env -i sleep $0 &", *CHILDREN.values()]) + " true"
    command = [*python(RUN), rng.choice("113"), "1000000", "proc", *sleepers.command(script)]
    with started(p, *command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tool:
        assert tool.stdout.read(1)
        number = rng.choice([signal.SIGKILL] * 3 + [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
        for _ in range(rng.choice([1, 1, 2])):
            time.sleep(rng.random() * 0.04)
            with suppress(ProcessLookupError, PermissionError):
                rng.choice([os.kill, os.killpg])(tool.pid, number)
        assert b"Traceback" not in tool.communicate(timeout=120)[1] and tool.returncode
    wait_for(lambda: not sleepers.pids())


def test_an_interrupt_in_a_finaliser_is_not_lost(p):
    code = "import signal, time; from hypo.process import guarded\n"
    code += "class Garbage:\n    def __del__(self): signal.raise_signal(15)\n"
    code += "exit(guarded(lambda: bool(Garbage()) and [time.sleep(0.01) for _ in range(3000)] and 0))"
    assert p.run(*python(code), code=143).stderr.startswith("error: interrupted")


def test_the_runs_of_an_agent_end_with_the_driver(p, sleepers):
    inner = shlex.join([*python(RUN), "1", "1", "proc", *sleepers.command(f"{FAMILY} wait")])
    outer = "import os, sys; from libhypo.runs.process import Capture, execute; "
    outer += "execute(['sh', '-c', sys.argv[1]], '.', os.environ, 600, Capture({}), bool, 0, 3)"
    with started(p, *python(outer), inner, stdin=subprocess.DEVNULL):
        wait_for(lambda: sleepers.asleep() == len(CHILDREN))
    wait_for(lambda: not sleepers.pids())


def test_other_processes_are_left_alone(p, sleepers):
    script = f"{CHILDREN['deaf']} wait"
    with started(p, *python(RUN), "1", "1", "proc", *sleepers.command(script)) as tool:
        wait_for(sleepers.asleep)
        with started(p, *python(RUN), "1", "1", "proc", "sleep", "600") as twin, started(p, "sleep", "600") as plain:
            tool.kill()
            wait_for(lambda: not sleepers.pids())
            assert twin.poll() is None and plain.poll() is None


def test_a_server_lasts_until_the_last_run_side_by_side_ends(p, sleepers):
    serve = (
        f"({SETSID} sh -c 'echo $$ >pid; exec sleep $0' $0 >/dev/null 2>&1 &); until test -s pid -a -e two; do :; done"
    )
    # The third run starts only when the first is over, and the second waits for it.
    script = f"case $HYPO_RUN in 1) {serve};; 2) touch two; until test -e three; do sleep 0.02; done;; "
    script += "3) ps -o stat= -p $(cat pid) | grep -v Z >alive; touch three;; esac"
    p.run(*python(RUN), "2", "3", "proc", *sleepers.command(script))
    assert (p.root / "alive").read_text() and not sleepers.pids()


@pytest.mark.parametrize(
    ("argv", "status", "said"),
    [
        (["sh", "-c", "cat; echo out; echo err >&2; exit 7"], 7, "out\nerr\n"),
        (["sh", "-c", "kill -INT $$"], -2 if signal.getsignal(2) != signal.SIG_IGN else 0, ""),
        ([sys.executable, "-c", "import os; print(os.getsid(0) == os.getpid())"], 0, "True\n"),
        (["/no/such/program"], None, "cannot start /no/such/program: "),
    ],
)
def test_a_watched_run_ends_as_it_would_alone(argv, status, said):
    ended = execute(argv, "/", os.environ, 60, Capture({}), bool)
    assert (ended.exit, ended.timed_out) == (status, False) and ended.capture.text().startswith(said)
