"""Run the sample projects with the real runners. `python -m tests.runs.recording [NAME…]` records them anew.

Each case is run twice: `bare`, as in a shell, and `helped`, with the variables and reporters that the tool adds.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from libhypo.runs.capture import Capture
from libhypo.runs.environment import run_environment
from libhypo.runs.failures import Context
from libhypo.runs.outcome import Judge, judge
from libhypo.runs.pipelines import status_owner
from libhypo.runs.process import Ended, execute
from libhypo.runs.reporting import Reporting
from tests.project import ROOT, private_environment, write

HERE = Path(__file__).parent
SAMPLES = {path.stem: tomllib.loads(path.read_text()) for path in sorted(HERE.glob("samples/*.toml"))}


def arguments(runner, case):
    return ["bash", "-c", SAMPLES[runner]["cases"][case].get("command", SAMPLES[runner]["command"])]


def run(runner, case, top, caches, is_helped=True):
    """Return a case's exit status, output and reports, with no path of this machine in them."""
    sample, root, argv = SAMPLES[runner], top / "project", arguments(runner, case)
    root.mkdir(parents=True)
    for name, content in (sample.get("files", {}) | sample["cases"][case].get("files", {})).items():
        write(root / name, content)
    environment = private_environment(top / "home") | {
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup")),
        "GOCACHE": f"{caches}/go",
        "GRADLE_USER_HOME": f"{caches}/gradle",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
    }

    def started(words, variables):
        return execute(words, str(root), variables, 300, Capture({}), lambda: False)

    if before := sample["cases"][case].get("before"):
        started(["bash", "-c", before], environment)
    files = {}
    if is_helped:
        (top / "reports").mkdir()
        reporting = Reporting(f"{top}/reports", argv, str(root), str(root), False)
        ended = started(argv, reporting.environment(run_environment(environment, str(root), []), may_retry=False))
        files = reporting.files()
    else:
        ended = started(argv, environment)
    reports = {
        re.sub(r"-\d+\.jsonl", f"-{n}.jsonl", Path(name).name): text for n, (name, text) in enumerate(files.items())
    }
    return {
        "exit": ended.exit,
        "output": _portable(ended.capture.whole(), top),
        "reports": {name: _portable(text.decode(), top) for name, text in reports.items()},
    }


def _portable(text, top):
    text = re.sub(r"(?s)<properties>.*?</properties>| hostname=\"[^\"]*\"", "", text.replace(str(top), ""))
    text = re.sub(r"(?:\.\./)+[^\s:()]*?/node_modules/|/[^\s:()\"']*?/node_modules/", "/tools/node_modules/", text)
    text = re.sub(r"/[^\s:()\"']*?/(lib/python3|bin/python|src/(?:testing|runtime)/|lib/gradle)", r"/tools/\1", text)
    text = re.sub(r"https://repo\.[\w.]+", "https://example.invalid", text)
    for path in (ROOT, tempfile.gettempdir() + "/", os.path.expanduser("~")):
        text = text.replace(str(path), "/tools/")
    return text


def judged(runner, case, recording, by=None):
    by = (by or Judge())._replace(owner=status_owner(arguments(runner, case)))
    capture = Capture({"expect": re.compile(by.expect, re.MULTILINE)} if by.expect else {})
    capture.feed(recording["output"].encode())
    capture.close()
    files = {name: text.encode() for name, text in recording["reports"].items()}
    by = by._replace(context=Context("/project", is_probe=not by.any_failure))
    return judge(Ended(recording["exit"], False, 0, capture), by, files), capture


def recordings(runner):
    return json.loads((HERE / f"recorded/{runner}.json").read_text())


def record(runner, caches):
    found = {}
    for case in SAMPLES[runner]["cases"]:
        for mode in ("bare", "helped"):
            top = Path(tempfile.mkdtemp()).resolve()
            found[f"{case} {mode}"] = run(runner, case, top, caches, mode == "helped")
            shutil.rmtree(top)
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(one, ensure_ascii=False)}" for name, one in found.items())
    write(HERE / f"recorded/{runner}.json", f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or SAMPLES:
            record(name, folder)
