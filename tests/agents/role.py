"""A scripted role. It knows the bug, and takes all else from its brief: it types only commands that stand there."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

brief, quirks = sys.stdin.read(), sys.argv[1:]
with open(Path.home() / "hand-offs", "a") as log:
    print(json.dumps({"actor": os.environ["HYPO_ACTOR"], "cwd": os.getcwd(), "brief": brief}), file=log)


def do(start, **words):
    command = re.search(rf"(?m)^- (git hypo {start}.*)", brief.partition("\nCommands")[2])[1]
    subprocess.run([new for word in shlex.split(command) for new in words.get(word, [word])], check=False)


def check(code):
    return [sys.executable, "-c", f"from shop import total; assert {code}"]


phase = re.search(r"(?m)^- Topic \S+ (?:R\S+ )?([\w-]+)", brief)[1]
if phase in ("ready", "rerank") and "git hypo close" in brief and "no-close" not in quirks:
    do("close")
elif phase == "ready":
    do("round", H=[re.search(r"(H\d+) pending", brief)[1]])
elif phase == "rerank":
    do("rank", **{"H…": []})
elif phase == "diagnosis":
    is_true = "Hypothesis H2" in brief
    do("probe -- ", COMMAND=check("total([5]) == 5" if is_true else "total([]) == 0"))
    do("verdict", **{"true|false|inconclusive": [str(is_true).lower()]})
elif phase == "repair" and "costly" in quirks:
    do("cost", SIGNAL=["refactor"], PLAN=["rewrite the cart"])
elif phase == "repair":
    Path("shop.py").write_text(
        f"def total(prices):\n    return {os.getpid() if 'wrong' in quirks else 'sum(prices)'}\n"
    )
    do("fix", COMMAND=[shlex.join(check("total([7]) == 7"))])
else:
    do("review " + ("rework" if "rework" in quirks else "approve" if "review approve" in brief else "fail"))
print(f"digest of {phase}")
