"""scan. Its budget is 9 interpreter starts and git status for a small change, and 60 starts for 2,000 files."""

import json
import tempfile
from itertools import cycle
from textwrap import indent

from tests.bench.sizes import repository, settle
from tests.bench.timing import beside_yardsticks, header, row
from tests.project import Project

FUNCTIONS = {
    "py": "def f{n}(x):\n    y = g(x) + {n}\n    return y\n\n\n",
    "ts": "function f{n}(x: number) {{\n  const y = g(x) + {n};\n  return y;\n}}\n\n",
    "go": "func f{n}(x int) int {{\n\ty := g(x) + {n}\n\treturn y\n}}\n\n",
    "java": "int f{n}(int x) {{\n    int y = g(x) + {n};\n    return y;\n}}\n\n",
}
HANDLERS = {
    "py": "def h{n}():\n    try:\n        work{n}()\n    except Exception:\n        pass\n\n\n",
    "ts": "function h{n}() {{\n  try {{\n    work{n}();\n  }} catch (e) {{\n  }}\n}}\n\n",
    "go": "func h{n}() error {{\n\tif err := work{n}(); err != nil {{\n\t\treturn nil\n\t}}\n\treturn g()\n}}\n\n",
    "java": "void h{n}() {{\n    try {{\n        work{n}();\n    }} catch (Exception e) {{\n    }}\n}}\n\n",
}
FILES = 2000


def source(number, suffix, addition=""):
    """About 100 lines, with one old handler."""
    functions = [FUNCTIONS[suffix].format(n=number * 100 + n) for n in range(19)]
    text = "".join([*functions[:9], HANDLERS[suffix].format(n=number), *functions[9:], addition])
    return f"class M{number} {{\n{indent(text, '    ')}}}\n" if suffix == "java" else text


def case(name, changed, addition, runs, suffixes=("py", "ts", "go")):
    with tempfile.TemporaryDirectory() as top:
        files = {f"pkg{n % 40}/m{n}.{end}": source(n, end) for n, end in zip(range(FILES), cycle(suffixes))}
        p = Project(top, files)
        settle(p)
        for number, path in enumerate(list(files)[:changed]):
            suffix = path.rpartition(".")[2]
            p.write(p.root / path, source(number, suffix, addition[suffix].format(n=FILES + number)))
        command = ["git", "hypo", "scan", "--base", "main"]
        took, start, status = beside_yardsticks(p, command, p.root, runs, codes=(int(addition is HANDLERS),))
        budget = 60 * start.ms if changed == FILES else 9 * start.ms + status.ms
        row(name, round(took.ms), took.ms / start.ms, f"{took.ms / budget:.0%}")


def idle_hooks():
    """The budget is 4 interpreter starts."""
    header("hook, with nothing to do", "ms", "interpreter starts")
    with repository(300) as p:
        for name in ("SessionStart", "PostToolUse", "Stop"):
            event = {"hook_event_name": name, "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}}
            took, start, _ = beside_yardsticks(p, ["git", "hypo", "hook"], p.root, 15, stdin=json.dumps(event).encode())
            row(name, round(took.ms), took.ms / start.ms)


def scan():
    header("scan", "ms", "interpreter starts", "of the budget")
    case("3 files, a new handler in each", 3, HANDLERS, 15)
    case("2,000 files, a new function in each", FILES, FUNCTIONS, 3)
    case("2,000 files, a new handler in each", FILES, HANDLERS, 3)
    case("The same in Java", FILES, HANDLERS, 3, ["java"])
    idle_hooks()
