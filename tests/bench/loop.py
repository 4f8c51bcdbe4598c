"""git hypo, as users call it. Times are in interpreter starts."""

import re
import shlex
from statistics import median

from tests.bench.sizes import add_topics, grow_ledger, repository, settle
from tests.bench.timing import INTERPRETER, STATUS, header, once, row

INTERFACES = ("text", "--json", "terminal")
# files, events, topics
SIZES = [(300, 100, 1), (300, 10_000, 1), (300, 100, 200), (100_000, 100, 1)]
# One pass, in order. {n} is new in each pass. A line's name is its leading words, unless one stands before a colon.
PASS = """
status
board
log
show R1
list
path
brief
report
trace
unit list
doctor
verify
add "claim" --criterion c --cost=low
set H1 --claim {n} -m why
edit
decide autonomous
tell "reviewer" -m {n}
evidence --for H1 -m {n}
finding P3 shop.py:1 --class c -m {n}
proof notes.txt --purpose notes
trail add "phase" decision why shop.py:1 result
trail show
trail audit
install man --dry-run
render
reconcile
commit
round
probe -- false
verdict "true" -m why
review "approve" -m why
cost --signal risk -m why
retract -m why
rank -m why
solo round: round -- grep -q {n} fixed
certify -- grep -q {n} fixed
solo fix: fix -m what
unit add "title" --check "grep -q {n} unit"
unit try
close --abandon -m why
start "total"
""".strip().splitlines()


def measure(p, runs):
    """{(command, interface): [(starts, timing)]}. A machine's speed drifts, so each sample has its own yardstick."""
    found = {}

    def sample(name, interface, command):
        before = once(p, INTERPRETER, p.work)
        took = once(p, command, p.work, interface == "terminal", codes=(int(name == "trail audit"), 0))
        start = (before.ms + once(p, INTERPRETER, p.work).ms) / 2
        found.setdefault((name, interface), []).append((took.ms / start, took))

    for number in range(runs):
        for interface in INTERFACES:
            sample("interpreter", "", INTERPRETER)
            sample("git status", "", STATUS)
            for line in PASS:
                name, mark = re.match(r"[a-z ]*[a-z](?![\w.])", line)[0], f"{number}{interface}".replace("-", "")
                if file := {"certify": "fixed", "unit try": "unit"}.get(name):
                    p.write(p.work / file, mark)
                words = shlex.split(line.rpartition(": ")[2].format(n=mark))
                sample(name, interface, ["git", "hypo", *[interface] * (interface == "--json"), *words])
    return found


def starts(samples):
    return median(ratio for ratio, _ in samples)


def loop(sizes=SIZES):
    columns = []
    for files, events, topics in sizes:
        with repository(files) as p:
            p.commit({"fixed": "", "unit": ""})
            p.env["GIT_EDITOR"] = "true"
            if topics > 1:
                add_topics(p, topics - 1)
            grow_ledger(p.open("--solo", "--once"), events)
            settle(p, p.work)
            columns.append(measure(p, 3 if files < 1000 else 1))
    header(" / ".join(INTERFACES), *(f"{f:,} files, {e:,} events, {t} topic{'s' * (t > 1)}" for f, e, t in sizes))
    row("one start, ms", *(median(took.ms for _, took in column["interpreter", ""]) for column in columns))
    row("git status", *(starts(column["git status", ""]) for column in columns))
    for name in dict.fromkeys(name for name, interface in columns[0] if interface):
        row(name, *(" / ".join(f"{starts(column[name, way]):.1f}" for way in INTERFACES) for column in columns))
    row("most memory, MB", *(round(max(took.megabytes for s in c.values() for _, took in s)) for c in columns))
