"""git hypo, as users call it. Times are in interpreter starts."""

import re
import shlex

from tests.bench.sizes import add_topics, grow_ledger, repository, settle
from tests.bench.timing import INTERPRETER, STATUS, best, header, once, row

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
solo fix: fix -m what
unit add "title" --check "grep -q {n} unit"
unit try
close --abandon -m why
start "total"
""".strip().splitlines()


def measure(p, runs):
    """{(command, interface): timing}."""
    found = {}

    def sample(name, interface, command):
        found.setdefault((name, interface), []).append(
            once(p, command, p.work, interface == "terminal", codes=(int(name == "trail audit"), 0))
        )

    for number in range(runs):
        for interface in ("text", "--json", "terminal"):
            sample("interpreter", "", INTERPRETER)
            sample("git status", "", STATUS)
            for line in PASS:
                name, mark = re.match(r"[a-z ]*[a-z](?![\w.])", line)[0], f"{number}{interface}".replace("-", "")
                if file := {"solo fix": "fixed", "unit try": "unit"}.get(name):
                    p.write(p.work / file, mark)
                words = shlex.split(line.rpartition(": ")[2].format(n=mark))
                sample(name, interface, ["git", "hypo", *[interface] * (interface == "--json"), *words])
    return {key: best(timings) for key, timings in found.items()}


def loop(sizes=SIZES, runs=3):
    columns = []
    for files, events, topics in sizes:
        with repository(files) as p:
            p.commit({"fixed": "", "unit": ""})
            p.env["GIT_EDITOR"] = "true"
            if topics > 1:
                add_topics(p, topics - 1)
            grow_ledger(p.open("--solo", "--once"), events)
            settle(p, p.work)
            columns.append(measure(p, runs if files < 1000 else 1))
    header("text / --json / terminal", *(f"{f:,} files, {e:,} events, {t} topics" for f, e, t in sizes))
    row("one start, ms", *(column["interpreter", ""].ms for column in columns))
    row("git status", *(column["git status", ""].ms / column["interpreter", ""].ms for column in columns))
    for name in dict.fromkeys(name for name, interface in columns[0] if interface):
        cells = [[timing.ms / c["interpreter", ""].ms for key, timing in c.items() if key[0] == name] for c in columns]
        row(name, *(" / ".join(f"{starts:.1f}" for starts in cell) for cell in cells))
    row("most memory, MB", *(round(max(timing.megabytes for timing in column.values())) for column in columns))
