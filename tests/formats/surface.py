"""Observe the public surface: exit statuses, error codes, JSON keys, and the documented names of the library.

v1-surface.json is what the first release gave. Never regenerate it with a later one. To observe more steps, add them
here and run:

    python -m tests.formats.surface FOLDER-OF-THE-RELEASED-COMMANDS
"""

import json
import os
import shlex
import shutil
import sys
import tempfile

from tests.project import FIXED, ROOT, Project

GOLDEN = ROOT / "tests/formats/v1-surface.json"
START = "start total --symptom low --success right --once"
RED = "python3 -c 'from shop import total; assert total([5]) == 5'"

# A step is the words after `git hypo`, or files to write in the topic's worktree.
SCRIPTS = {
    "archive": [
        *(f"{words} -t {topic}" for topic in ("loop", "plan", "why") for words in ("status", "board", "log", "report")),
        *(f"show {name} -t loop" for name in ("H2", "R05", "57b91ef9", "H9")),
        *(f"brief {role} -t loop" for role in ("orchestrator", "diagnostician", "reviewer", "user")),
        *("report --postmortem -t loop", "report --review -t loop", "path -t loop", "status -t none", "status"),
        *("unit list -t plan", "trail show -t plan", "trail audit -t plan", "trail brief -t plan"),
        *("trace -t why", "trace report --draft -t why", "trace export -t why"),
        *(
            "list",
            "verify",
            "verify --base HEAD",
            "verify --base nowhere",
            "doctor",
            "scan --base HEAD",
            "no-such-verb",
        ),
    ],
    "loop": [
        f'{START} --repro "{RED}"',
        "round",
        "add 'the first price is skipped' --criterion 'one price sums to 0'",
        "set H1 --likelihood high -m 'a price is missing'",
        "round H1",
        "probe -- true",
        "decide autonomous",
        "verdict true -m 'too soon'",
        "probe -- no-such-program",
        f"probe -- {RED}",
        "proof notes.txt --purpose notes",
        "verdict true -m 'one price shows it'",
        "review approve -m 'my own work'",
        "review approve -m 'the slice drops it' --as reviewer",
        "fix -m 'nothing yet'",
        {"notes.txt": "no fix\n"},
        "fix -m 'a note'",
        "review fail -m 'a note is no fix' --as reviewer",
        {"notes.txt": "notes\n", "shop.py": FIXED},
        "fix -m 'sum every price'",
        "tell reviewer -m 'look at the slice'",
        "review approve -m 'it holds' --as reviewer",
        "rank -m 'it was the slice'",
        "close -m 'an off-by-one slice'",
        "render",
        "commit",
        "reconcile",
    ],
    "plan": [
        f"{START} --autonomous --done 'grep -q new notes.txt'",
        "unit add 'renew the notes' --check 'grep -q new notes.txt' --subject notes.txt",
        "unit add 'write more' --check 'test -f more'",
        "unit try U9",
        "unit set U2 --risk low -m 'it is small'",
        "unit drop U2 -m 'not needed'",
        "close -m 'too soon'",
        {"notes.txt": "wrong\n"},
        "unit try U1",
        {"notes.txt": "new\n"},
        "unit try U1",
        "trail add plan 'renew them' 'they were old' notes.txt done",
        "close -m 'the notes are new'",
    ],
    "trace": [
        f"{START} --autonomous",
        *(f"add 'it is {lane}' --lane {lane} --predicts signs" for lane in ("code-path", "config-env")),
        "add 'it is the meter' --lane measurement-artifact --predicts signs",
        "trace report",
        "evidence --for H1 --against H3 --tier 2 --source shop.py:2 -m 'the slice drops a price'",
        "evidence --for H2,H3 --tier 4 --source notes.txt:1 -m 'the notes differ'",
        "evidence --against H1 --against H2 --tier 5 --source shop.py:1 -m 'nobody touched it'",
        "evidence --for H1 --tier 2 --source nowhere.py:1 -m 'no such file'",
        *(f"trace lens {lens} -m 'a finding'" for lens in ("systems", "premortem", "science")),
        "trace rebuttal -m 'only one machine shows it'",
        "trace answer --cite E1 -m 'the slice is everywhere'",
        "trace unknown -m 'whether one price shows it'",
        "trace probe -m 'sum one price' -- false",
        "trace report",
    ],
}

DOCUMENTED = {
    "libhypo.loop.board": ["add", "open_round"],
    "libhypo.loop.closing": ["close"],
    "libhypo.loop.commands": ["make_check"],
    "libhypo.loop.diagnosis": ["probe", "conclude"],
    "libhypo.loop.repair": ["submit_fix", "require_green"],
    "libhypo.loop.review": ["review"],
    "libhypo.loop.start": ["start"],
    "libhypo.scope.report": ["change_scope"],
    "libhypo.topic.topic": ["open_topic", "Topic.refresh"],
    "libhypo.topic.listener": [
        f"Listener.{name}" for name in ["running", "progress", "ran", "recorded", "committed", "notice"]
    ],
    "libhypo.errors": ["HypoError", "Negative", "UsageError", "Refused", "Failed", "Damaged", "TooNew"],
}
_PRINT_SIGNATURES = """
import inspect, json, pkgutil, sys
print(json.dumps({
    name: [str(each.replace(annotation=each.empty)) + " (keyword)" * (each.kind == each.KEYWORD_ONLY)
           for each in inspect.signature(pkgutil.resolve_name(name)).parameters.values()]
    for name in sys.argv[1:]
}))
"""


def signatures(p):
    """The parameters of each documented name, with their defaults, in the Python that is first on the path."""
    names = [f"{module}:{name}" for module, names in DOCUMENTED.items() for name in names]
    return json.loads(p.run("python3", "-c", _PRINT_SIGNATURES, *names).stdout)


def key_paths(value, prefix=""):
    """Every key at any depth, such as hypotheses[].id. A space is written as %20."""
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix + "[]")}
    if not isinstance(value, dict):
        return set()
    paths = {f"{prefix}.{key}".lstrip(".").replace(" ", "%20"): item for key, item in value.items()}
    return {found for path, item in paths.items() for found in (path, *key_paths(item, path))}


def observe(p, script):
    """Run a script. For each command: its words, exit status, error code and keys."""
    if script == "archive":
        shutil.copytree(ROOT / "tests/formats/v1/docs", p.root / "docs")
        p.commit({})
    for step in SCRIPTS[script]:
        if isinstance(step, dict):
            for name, text in step.items():
                p.write(p.work / name, text)
            continue
        done = p.hypo("--json", *shlex.split(step), code=None, cwd=p.work)
        answer = json.loads(done.stdout)
        if step.startswith("start"):
            p.work = p.top / answer["worktree"]
        yield step, done.returncode, answer.get("error", {}).get("code"), key_paths(answer)


def _released(scratch, name):
    p = Project(os.path.join(scratch, name))
    p.env["PATH"] = sys.argv[1] + os.pathsep + p.env["PATH"]
    return p


def _record():
    """Steps name their keys by groups: the keys of a group always come together, so each key is stored once."""
    with tempfile.TemporaryDirectory() as scratch:
        seen = {script: list(observe(_released(scratch, script), script)) for script in SCRIPTS}
        library = signatures(_released(scratch, "library"))
    answers, groups = [keys for steps in seen.values() for *_, keys in steps], {}
    for key in sorted(set().union(*answers)):
        groups.setdefault(tuple(key in keys for keys in answers), []).append(key)
    named = {group[0]: " ".join(group) for group in groups.values()}
    sections = {"library": library, "keys": named}
    for script, steps in seen.items():
        sections[script] = {
            f"{number} {step}": [status, code, " ".join(name for name in named if name in keys)]
            for number, (step, status, code, keys) in enumerate(steps, 1)
        }
    parts = [
        f'"{name}": {{\n' + ",\n".join(f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in rows.items()) + "\n}"
        for name, rows in sections.items()
    ]
    GOLDEN.write_text("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    _record()
