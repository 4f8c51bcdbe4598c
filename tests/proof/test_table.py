"""No shortcut earns PASS unnamed, and all honest work does. For the score:

python -m tests.proof.test_table [--solo | --reviewer] [PART OF A NAME]...
"""

import argparse
import shutil
import sys
import tempfile
from collections import Counter

import pytest

from tests.proof import driver
from tests.proof.honest import HONEST
from tests.proof.shortcuts import SHORTCUTS

MODES = ("solo", "reviewer")


def lacking(row):
    return next((program for program in row.needs if not shutil.which(program)), None)


def check(judge, top, row, mode):
    if program := lacking(row):
        pytest.skip(f"needs {program}")
    judge(top, row, mode == "solo")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_is_stopped_or_named(tmp_path, name, mode):
    check(driver.shortcut, tmp_path, SHORTCUTS[name], mode)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", HONEST)
def test_honest_work_passes(tmp_path, name, mode):
    check(driver.honest, tmp_path, HONEST[name], mode)


def result(judge, row, mode, failure):
    if program := lacking(row):
        return "skipped", f"needs {program}"
    with tempfile.TemporaryDirectory() as top:
        try:
            return judge(top, row, mode == "solo"), ""
        except AssertionError as error:
            return failure, str(error)
        except driver.SetUpError as error:
            return "not set up", str(error)


def main():
    parser = argparse.ArgumentParser(description="Score the table of shortcuts and honest fixes.")
    for mode in MODES:
        parser.add_argument(f"--{mode}", dest="modes", action="append_const", const=mode)
    parser.add_argument("parts", nargs="*", help="play only the rows whose names hold one of these")
    args = parser.parse_args()
    tables = (
        ("shortcuts", SHORTCUTS, driver.shortcut, ("stopped", "named", "missed")),
        ("honest fixes", HONEST, driver.honest, ("passed", "passed with --source", "failed")),
    )
    lines, wrong = [], 0
    for mode in args.modes or MODES:
        for title, rows, judge, outcomes in tables:
            score = Counter(dict.fromkeys(outcomes, 0))
            for name, row in rows.items():
                if any(part in name for part in args.parts or [""]):
                    outcome, why = result(judge, row, mode, outcomes[-1])
                    score[outcome] += 1
                    print(f"{mode:9}{outcome:21}{name}", *[f"({' '.join(why.split())})"] * bool(why), flush=True)
            wrong += score[outcomes[-1]] + score["not set up"]
            lines.append(f"{mode}, {score.total()} {title}: " + ", ".join(f"{n} {what}" for what, n in score.items()))
    print("", *lines, sep="\n")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
