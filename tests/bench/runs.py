"""What the tool adds to a run of the user's command, in one process."""

import os
import subprocess
import time
from statistics import median
from unittest import mock

from libhypo.evidence.record import Recorder
from libhypo.runs.redact import Redactor
from libhypo.runs.runner import Runner
from libhypo.runs.strategy import Repeat, Variant
from libhypo.runs.workspace import WorkspacePool
from libhypo.topic.topic import open_topic
from tests.bench.sizes import repository, settle
from tests.bench.timing import header, row

CHECK = {"command": ["true"]}


def timed(work, count):
    """The median, in milliseconds."""
    times = []
    for number in range(count):
        began = time.perf_counter()
        work(number)
        times.append((time.perf_counter() - began) * 1000)
    return median(times)


def measure(files):
    with repository(files) as p, mock.patch.dict(os.environ, p.env, clear=True):
        topic = open_topic(str(p.open("--in-place").work))
        store = topic.sources
        sources, pool = [store.at("main"), store.at("feature")], WorkspacePool(store)
        runner = Runner(pool, Redactor(os.environ, store.root))

        def check_out(number, is_fresh=False):
            if is_fresh:
                pool.close()
            with pool.checkout(sources[number % 2]):
                pass

        settle(p)
        with Recorder(topic) as recorder:
            figures = [
                timed(lambda _: subprocess.run(["true"], check=True), 100),
                timed(lambda _: runner.run(Repeat(Variant(CHECK))), 100),
                timed(lambda _: recorder.measure("triage", CHECK), 9),
                timed(lambda number: check_out(number, is_fresh=True), 3),
            ]
        time.sleep(1.1)  # so that no file of the checkout is racily clean
        row(f"{files:,} files", *figures, timed(check_out, 9))
        pool.close()


def runs():
    header("ms", "bare run", "through the runner", "and recorded", "new scratch checkout", "moving one, 50 files apart")
    for files in (300, 5_000, 100_000):
        measure(files)
