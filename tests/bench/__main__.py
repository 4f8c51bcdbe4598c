"""make bench [BENCH="scope loop scan million"]: print the tables of docs/performance.md."""

import sys

from tests.bench.loop import loop
from tests.bench.scan import scan
from tests.bench.scope import million, scope

for name in sys.argv[1:] or ("scope", "loop", "scan"):
    {"scope": scope, "loop": loop, "scan": scan, "million": million}[name]()
