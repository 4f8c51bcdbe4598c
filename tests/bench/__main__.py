"""make bench [BENCH="scope loop million"]: print the tables of docs/performance.md."""

import sys

from tests.bench.loop import loop
from tests.bench.scope import million, scope

for name in sys.argv[1:] or ("scope", "loop"):
    {"scope": scope, "loop": loop, "million": million}[name]()
