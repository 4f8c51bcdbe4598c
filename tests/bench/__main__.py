"""make bench [BENCH="scope loop runs scan causes million"]: print the tables of docs/performance.md."""

import sys

from tests.bench.causes import causes
from tests.bench.loop import loop
from tests.bench.runs import runs
from tests.bench.scan import scan
from tests.bench.scope import million, scope

for name in sys.argv[1:] or ("scope", "loop", "runs", "scan", "causes"):
    {"scope": scope, "loop": loop, "runs": runs, "scan": scan, "causes": causes, "million": million}[name]()
