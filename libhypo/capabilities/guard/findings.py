"""Record what a reviewer found. The runs decide whether it is a fact, and whether it was there before."""

import re

from libhypo.capabilities.guard.contents import SIZE_LIMIT, in_commit, read_file
from libhypo.capabilities.guard.events import Finding, Revise, Severity, SignOff
from libhypo.capabilities.guard.statuses import OPEN, FindingStatus, finding_statuses
from libhypo.capabilities.guard.work import Work
from libhypo.errors import Refused, UsageError, first_few
from libhypo.evidence.check_files import OUTSIDE
from libhypo.evidence.inputs import fingerprints
from libhypo.evidence.pointers import find_run
from libhypo.loop.commands import source_paths
from libhypo.protocol.events import Check, Event, Run
from libhypo.protocol.evidence import has_found_cause

_CLASS_LIMIT = 80
ELSEWHERE = "to review the branch as a whole, add --base REF"


def _parse_location(work: Work, location: str) -> tuple[str, int]:
    """Return the path and line of FILE:LINE, which a range or a column may follow. A deleted file can be named too."""
    match = re.fullmatch(r"(.+?)(?::|#L)([1-9]\d{0,8})(?:[-:]L?\d+)?:?", location, re.DOTALL | re.ASCII)
    if not match:
        raise UsageError("bad-place", f"{location!r} is not FILE:LINE", "as in: src/cart.py:42")
    line, project = int(match[2]), work.project
    for path in (source_paths(project, [match[1]], folder)[0] for folder in (".", project.root)):
        text = read_file(project.checkout, path)
        if text is not None and len(text) <= SIZE_LIMIT and line > (count := max(1, len(text.splitlines()))):
            raise UsageError("bad-place", f"{path} ends at line {count}", "name a line of the file as it is now")
        if text is not None or (path and project.sources.reader.committed(work.base, [path])):
            return path, line
    raise UsageError("bad-place", f"{match[1]} is not a file under review", f"name one in {project.root}")


def _reproduce(work: Work, finding: Finding, check: Check, jobs: int | None, earlier: Run | None = None) -> list[str]:
    """Run the check now and, if it is red, at the base, where the tests and new scripts are as they are now."""
    with work.bench(finding, jobs) as bench:
        runs = [bench.run_now(check, work.present(finding), finding["path"], earlier)]
        if runs[0].data["outcome"] == "red":
            work.project.listener.notice("red; now at the base, to see whether it was there before")
            runs.append(bench.run_before(runs[0].data["check"], work.before(finding, check), finding["path"]))
    return [run.id for run in runs]


def _is_new_line(work: Work, path: str, line: int) -> bool:
    """Whether the change wrote this line. To move or to indent one is not to write it."""
    if path not in work.paths:
        return False
    lines = (read_file(work.project.checkout, path) or b"").splitlines()
    old = in_commit(work.project.checkout, work.base)([path]).get(path, b"").splitlines()
    return any(text.strip() not in map(bytes.strip, old) for text in lines[line - 1 : line])


def _own_scripts(work: Work, check: Check) -> dict[str, str]:
    """Return a digest of each file that a check names, and that is neither committed nor a part of the change."""
    named = fingerprints(work.project, [check])
    committed = work.project.sources.reader.committed("HEAD", [key for key in named if not key.startswith(OUTSIDE)])
    return {key: found for key, found in named.items() if key not in committed and key not in work.paths}


def _has_its_scripts(work: Work, finding: FindingStatus, check: Check) -> bool:
    """A test that was rewritten since it showed a defect cannot show that gone."""
    then, now = finding.event.data.get("scripts", {}), fingerprints(work.project, [check])
    moved = [key for key in then if now.get(key) != then[key]]
    if moved and finding.status != "unreproduced":
        withdrawal = work.command("finding", f"--withdraw {finding.name}", "-m WHY")
        work.project.listener.notice(
            f"{finding.name} is not run again, since {first_few(moved)} has changed; put that back, or: {withdrawal}"
        )
        return False
    return True


def _as_now(work: Work, *events: Event) -> list[FindingStatus]:
    return [finding for finding in finding_statuses(work.state) if finding.event.id in {one.id for one in events}]


def record(
    work: Work,
    severity: Severity,
    location: str,
    title: str,
    message: str,
    check: Check | None,
    jobs: int | None,
    search: str = "",
) -> FindingStatus:
    """Record a finding, with the runs of its check or with the id of a `search` that found the cause."""
    work.allow("finding")
    path, line = _parse_location(work, location)
    if not 0 < len(title := " ".join(title.split())) <= _CLASS_LIMIT:
        raise UsageError("bad-class", f"a class has 1 to {_CLASS_LIMIT} characters", "as in: --class swallowed-error")
    if search and not has_found_cause(cited := find_run(work.state, search)):
        raise UsageError(
            "no-cause", f"run {search} is no search that found a cause", "give its test instead: -- COMMAND"
        )
    finding = work.completed(
        Finding(severity=severity, path=path, line=line, title=title, message=message, runs=[], change=work.change)
    )
    finding["runs"] = [cited.id] if search else _reproduce(work, finding, check, jobs) if check else []
    if check and (scripts := _own_scripts(work, check)):
        finding["scripts"] = scripts
    if len(finding["runs"]) > 1 and _is_new_line(work, path, line):
        finding["is_new_line"] = True
    (found,) = _as_now(work, work.record("guard.finding", finding))
    if found.status == "pre-existing" and not work.paths:
        work.project.listener.notice(f"the topic has changed nothing, so any defect is older than it; {ELSEWHERE}")
    return found


def _run_again(work: Work, todo: list[FindingStatus], jobs: int | None) -> list[FindingStatus]:
    change = work.change
    for finding in todo:
        last = finding.runs[0].data
        (check := last["check"].copy()).pop("on", None)  # a search's was on other code
        if _has_its_scripts(work, finding, check):
            runs = _reproduce(work, finding.event.data, check, jobs, last)
            work.record("guard.revise", Revise(of=finding.event.id, runs=runs, change=change))
    return _as_now(work, *(finding.event for finding in todo))


def recheck(work: Work, jobs: int | None) -> list[FindingStatus]:
    """Run again the command of each finding that is open, or was resolved on other code. Green resolves a fact."""
    work.allow("recheck")
    todo = [one for one in finding_statuses(work.state) if one.runs and (one.status in OPEN or work.is_stale(one))]
    return _run_again(work, todo, jobs)


def withdraw(work: Work, name: str, reason: str) -> FindingStatus:
    wanted = "F" + name.upper().removeprefix("F").lstrip("0")
    finding = next((one for one in finding_statuses(work.state) if one.name == wanted), None)
    if finding is None:
        raise UsageError(
            "no-finding", f"there is no finding {name}", f"see the ids: {work.command('report', '--review')}"
        )
    work.record("guard.revise", Revise(of=finding.event.id, runs=[], reason=reason))
    return finding._replace(status="withdrawn")


def sign_off(work: Work, message: str, change: str, jobs: int | None) -> list[FindingStatus]:
    """Record that the present change has been reviewed, if it is the `change` that was read.

    Findings that were shown on other code are run again first, and returned.
    """
    work.allow("sign-off")
    if not work.paths:
        raise UsageError("nothing-to-review", "the topic has changed nothing yet", ELSEWHERE)
    if not work.change.startswith(change.lower()):
        raise Refused(
            "change-moved",
            f"the change under review is {work.change[:8]} now, not {change}",
            f"read it as it is now: {work.command('brief', 'reviewer')}",
        )
    found = _run_again(work, [one for one in finding_statuses(work.state) if one.runs and work.is_stale(one)], jobs)
    work.record("guard.signoff", SignOff(change=work.change, message=message))
    return found
