"""A run, a suite comparison and a list of changed files, as every view shows them."""

import shlex
from collections.abc import Iterator, Sequence

from libhypo.protocol.events import Command, Comparison, Event, FileChange, Run, Stored
from libhypo.protocol.ids import short
from libhypo.views.document import Block, Code, Items, Link, Listing, Para, Span, Table, Text, code_list, separated
from libhypo.views.labels import Labels

ROLES = {
    "baseline": "Baseline",
    "triage": "Triage",
    "review": "Reviewer's probe",
    "probe": "Probe",
    "rerun": "Probe, run again",
    "repro": "Reproduction",
    "test-before": "Regression test, before the fix",
    "test": "Regression test",
    "suite-before": "Suite, before the fix",
    "suite": "Suite",
    "unit-before": "Unit check, before the change",
    "unit": "Unit check",
    "done": "Done check",
    "without": "Without the change",
}
CONTROLS = {
    "new": "Control, with the change",
    "old": "Control, without the change",
    "old-judges": "Control, by the old tests and settings",
    "uncommitted": "Control, with uncommitted work",
    "ignored": "Control, with ignored files",
    "worktree": "Control, in the worktree",
    "part": "Control, with a part of the change",
    "clean": "Control, in a clean checkout",
    "unlike": "Control, in a clean checkout",
    "edited": "Control, with the edits",
}
REASONS = {
    "expected": "the expected failure",
    "assertion": "a check failed",
    "silent": "a silent exit 1",
    "failed": "it failed",
    "baseline": "the baseline's failure",
    "observed": "observed, not run by the tool",
    "wrong-code": "it imported another copy of the code",
    "timeout": "timed out",
    "cannot-start": "it could not start",
    "killed": "killed by a signal",
    "no-tests": "no test ran",
    "setup": "it failed in set-up",
    "unexpected": "not the expected failure",
    "unrecognised": "not a failed check",
    "lacks-file": "it lacks an ignored file that the main checkout has",
    "setup-command": "the set-up command failed",
    "unstarted": "the test never began",
    "teardown": "only its clean-up failed",
    "runner": "the runner itself failed",
    "typo": "the check has an error of its own",
    "denied": "a sandbox denied it a socket or a file",
    "replayed": "a result was replayed from a cache",
    "retried": "it passed only on a retry",
    "hidden": "it exited 0, but ends in an error",
    "test-lost": "a test that failed before is skipped or gone",
    "other-failure": "another failure than before",
    "retired": "the change removed what it calls",
    "bad-report": "its report of the tests cannot be read",
    "no-metric": "it failed, or the pattern did not find one number",
}
COMPARISONS = {
    "clean": "no regression",
    "regression": "regression",
    "tests-lost": "no new failure, but tests were lost",
    "unknown": "unknown: the suite was not green before the fix, and its results cannot be compared test by test",
}


def command_text(command: Command) -> str:
    return command if isinstance(command, str) else " ".join(map(_quoted, command))


def _quoted(word: str) -> str:
    """Quote a word as a person would type it, so that it is safe to paste."""
    return f'"{word}"' if "'" in word and set(word).isdisjoint('"$`\\!') else shlex.quote(word)


def duration(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms // 1000}.{ms // 100 % 10} s" if ms < 120_000 else f"{ms // 60_000} min"


def file_link(file: Stored) -> Link:
    return Link(file["path"].rpartition("/")[2], file["path"])


def proof_line(event: Event, tr: Labels) -> list[str | Span]:
    return tr.field("Proof", separated([event.data["purpose"], *map(file_link, event.data["files"])]))


def _facts(run: Run, tr: Labels, with_output: bool) -> Iterator[Text]:
    if "exit" in run:
        yield tr("exit {n}", n=run["exit"]) if run["exit"] >= 0 else tr("signal {n}", n=-run["exit"])
    if "median" in run and (metric := run.get("check", {}).get("metric")) and "limit" in metric:
        limit = tr("red above {n}" if metric["red"] == "above" else "red below {n}", n=metric["limit"])
        yield tr("median {median} of {count} runs, {limit}", median=run["median"], count=run["count"], limit=limit)
    elif "median" in run:
        yield tr("median {median} of {count} runs", median=run["median"], count=run["count"])
    elif run["count"] > 1 and run["outcome"] == "green":
        yield tr("{count} clean runs", count=run["count"])
    elif run["count"] > 1:
        yield tr("{reds} of {count} runs red", reds=run["reds"], count=run["count"])
    if "pooled" in run:
        yield tr("after {n} clean on the same code", n=run["pooled"])
    if "without" in run:
        yield [tr("without the edits to"), " ", *code_list(run["without"][:5])]
    if 0 < run["reds"] < run["count"] and "seed" in run:
        yield Code(f"HYPO_SEED={run['seed']}")
    if run.get("needed", 1) > 1:
        yield tr("a fix needs {n} clean runs", n=run["needed"])
    if "reused" in run:
        yield tr("as in run {id}, on the same code", id=short(run["reused"]))
    elif "ms" in run:
        yield duration(run["ms"])
    if "output" in run and with_output:
        yield Link(tr("full output"), run["output"]["path"])
    if "green" in run and with_output:
        yield Link(tr("a passing run's output"), run["green"]["path"])
    yield from map(file_link, run.get("proofs", ()))


def shown_role(run: Run) -> str:
    return "review" if run.get("in_review") else run["role"]


def run_line(event: Event, tr: Labels, with_output: bool = True) -> list[str | Span]:
    run: Run = event.data
    reason = tr.aside(tr(REASONS.get(run["reason"], "")))
    role = tr(CONTROLS[run["control"]] if "control" in run else ROLES.get(shown_role(run), run["role"]))
    head: Text = [role, " ", Code(short(event.id)), tr.colon, tr.toned(run["outcome"]), reason]
    return separated([head, *_facts(run, tr, with_output)])


def run_blocks(event: Event, tr: Labels) -> list[Block]:
    run: Run = event.data
    blocks: list[Block] = [Para(*run_line(event, tr))]
    lines = []
    if check := run.get("check"):
        prompt, command = f"{check.get('cwd', '')}$ ", command_text(check["command"])
        notes = f"  # --expect {shlex.quote(check['expect'])}" if "expect" in check else ""
        if "\n" in command or command != command.rstrip():  # a listing would change it
            blocks.append(Para(prompt, Code(command), notes))
        else:
            lines.append(prompt + command + notes)
    if excerpt := run.get("excerpt"):
        lines.append(excerpt)
    if lines:
        blocks.append(Listing("\n".join(lines)))
    if "experiment" in run:
        blocks.append(Para(run["experiment"]["kind"], tr.colon, run["experiment"]["conclusion"]))
    if "suite" in run:
        blocks += comparison_blocks(run["suite"], tr)
    return blocks


def comparison_blocks(suite: Comparison, tr: Labels) -> list[Block]:
    result = tr.field("Against the suite before the fix", tr(COMPARISONS[suite["result"]]))
    return [Items([result, *comparison_details(suite, tr)])]


def comparison_details(suite: Comparison, tr: Labels) -> list[Text]:
    items: list[Text] = []
    for label, key, names in (
        ("Newly failing", "regressed", suite["regressed"]),
        ("Vanished", "vanished", suite["vanished"]),
        ("Newly skipped", "skipped", suite["skipped"]),
    ):
        if names:
            more = suite["counts"].get(key, 0) - len(names)
            items.append(tr.field(label, code_list(names), tr.comma + tr("{n} more", n=more) if more > 0 else ""))
    if (old := suite["counts"].get("failing", 0) - suite["counts"].get("regressed", 0)) > 0:
        items.append(tr.field("Still failing", str(old)))
    return items


def file_change(file: FileChange) -> str:
    old, new = file["old"], file["new"]
    if not new:
        return "deleted"
    if not old or old == new:
        return "older work" if old else "new"
    return "mode changed" if old[7:] == new[7:] else "edited"


def line_counts(file: FileChange, tr: Labels) -> str:
    return tr("binary") if file["added"] is None else f"+{file['added']} -{file['removed']}"


def files_table(files: Sequence[FileChange], tr: Labels) -> Table:
    rows: list[list[Text]] = [[Code(file["path"]), tr(file_change(file)), line_counts(file, tr)] for file in files]
    return Table([tr("File"), tr("Change"), tr("Lines")], rows)


def files_summary(files: Sequence[FileChange], tr: Labels) -> str:
    count = tr("1 file") if len(files) == 1 else tr("{n} files", n=len(files))
    return f"{count}{tr.comma}+{sum(f['added'] or 0 for f in files)} -{sum(f['removed'] or 0 for f in files)}"
