"""Repositories and ledgers of a given size."""

import os
import shutil
import tempfile
import time
from contextlib import contextmanager
from unittest import mock

from libhypo.loop import board
from libhypo.topic.topic import open_topic
from libhypo.topic.writing import writing
from tests.project import Project


def path(number):
    return f"pkg{number // 1000}/mod{number // 20 % 50}/file{number}.py"


def import_files(p, branch, parent, numbers):
    bodies = ((number, f"{branch} = {number}\n") for number in numbers)
    head = f"commit refs/heads/{branch}\ncommitter T <t@example.invalid> 1700000000 +0000\ndata 0\nfrom {parent}\n"
    files = "".join(f"M 100644 inline {path(number)}\ndata {len(body)}\n{body}\n" for number, body in bodies)
    p.git("fast-import", "--quiet", stdin=head + files, timeout=None)


def settle(p, cwd=None):
    """So that no index entry is racily clean."""
    time.sleep(1.1)
    p.git("status", cwd=cwd, timeout=None)


@contextmanager
def repository(files, changed=50):
    """`feature`, checked out, changes some of main's files."""
    with tempfile.TemporaryDirectory() as top:
        p = Project(top)
        p.git("switch", "--detach")
        import_files(p, "main", "refs/heads/main^0", range(files))
        import_files(p, "feature", "refs/heads/main", range(0, files, files // changed))
        p.git("switch", "feature", timeout=None)
        settle(p)
        yield p


def dirty(p):
    for number in range(1, 20):
        p.write(p.root / path(number), "edited\n")
        p.write(p.root / f"new{number}.txt", "new\n")
    p.git("add", *map(path, range(1, 8)))


def grow_ledger(p, count):
    """Rounds of seven events, each on a new hypothesis, patterned on one real round."""
    p.hypo("add", "kept pending", "--probe=true", "--cost=high")
    p.hypo("add", "a cause that turns out not to be it", "--probe", "echo fine")
    p.hypo("round")
    with mock.patch.dict(os.environ, p.env, clear=True):
        topic = open_topic(str(p.work))
        probe, verdict, rerun, review = (event.data for _, event in topic.state.current.events)
        with writing(topic) as draft:
            while len(topic.history.events) + 7 <= count:
                at = {"round": topic.state.last_round + 1}
                added = board.draft_hypothesis(draft, {"claim": f"cause {at['round']} is behind it", "probe": "true"})
                draft.add("round", at | {"hypothesis": added.data["hypothesis"], "why": ""})
                said = draft.add("verdict", verdict | at | {"runs": [draft.add("run", probe | at).id]})
                draft.add("review", review | at | {"of": said.id, "runs": [draft.add("run", rerun | at).id]})
                draft.add("rank", {"order": [], "message": "on to the next", "next": 1, "escalation": []})
            draft.commit("board", "grown")


def add_topics(p, count):
    """Closed topics of 100 events, merged into the checked-out branch."""
    grow_ledger(p.open("--solo", "--in-place", name="old"), 100)
    p.hypo("close", "--abandon", "-m", "enough")
    for number in range(count - 1):
        shutil.copytree(p.folder, p.folder.with_name(f"{1800 + number}-01-01-old"))
    p.commit({})
