"""git hypo, as users call it. Times are in interpreter starts."""

import shlex

from tests.bench.sizes import add_topics, grow_ledger, repository, settle
from tests.bench.timing import INTERPRETER, STATUS, header, median, once, row

# files, events, topics
SIZES = [(300, 100, 1), (300, 10_000, 1), (300, 100, 200), (100_000, 100, 1)]
READS = ["status", "board", "log", "show R1", "list", "path", "verify"]
WRITES = ["add claim --probe=true --cost=high", "set H1 --claim {n} -m why", "decide autonomous", "probe -- true"]
WRITES += ["proof notes.txt --purpose notes", "render", "commit", "reconcile"]
# One confirmed and fixed round, in a solo topic.
ROUND = ["add claim --probe 'grep -q {n} fixed'", "round", "fix -m what"]


def measure(p, runs):
    """{(command, interface): timing}."""
    found = {}

    def sample(name, interface, command):
        found.setdefault((name, interface), []).append(once(p, command, p.work, interface == "terminal"))

    for number in range(runs):
        for interface in ("text", "--json", "terminal"):
            sample("start", "", INTERPRETER)
            sample("git status", "", STATUS)
            for line in (*READS, *WRITES, *ROUND):
                mark = f"{number}{interface}".replace("-", "")
                if line.startswith("fix"):
                    p.write(p.work / "fixed", mark)
                words = shlex.split(line.format(n=mark))
                sample(words[0], interface, ["git", "hypo", *[interface] * (interface == "--json"), *words])
    return {key: median(timings) for key, timings in found.items()}


def loop(sizes=SIZES):
    columns = []
    for files, events, topics in sizes:
        with repository(files) as p:
            p.commit({"fixed": ""})
            if topics > 1:
                add_topics(p, topics - 1)
            grow_ledger(p.open("--solo", "--once"), events)
            settle(p, p.work)
            columns.append(measure(p, 3))
    header("text / --json / terminal", *(f"{f:,} files, {e:,} events, {t} topics" for f, e, t in sizes))
    row("one start, ms", *(column["start", ""].ms for column in columns))
    row("git status", *(column["git status", ""].ms / column["start", ""].ms for column in columns))
    for name in dict.fromkeys(name for name, interface in columns[0] if interface):
        cells = [[timing.ms / c["start", ""].ms for key, timing in c.items() if key[0] == name] for c in columns]
        row(name, *(" / ".join(f"{starts:.1f}" for starts in cell) for cell in cells))
    row("most memory, MB", *(round(max(timing.megabytes for timing in column.values())) for column in columns))
