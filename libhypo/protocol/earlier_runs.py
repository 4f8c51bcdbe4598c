"""What earlier runs say of a version of the code: its reds stand, and its clean runs add up."""

from collections.abc import Collection, Iterator, Reversible

from libhypo.protocol.events import Check, Event
from libhypo.protocol.evidence import command_key

_CONTENT = ("setup", "copy", "link")  # with another of these, a checkout of the same tree holds other files
_CONDITIONS = (*_CONTENT, "env", "timeout")


def runs_of(events: Reversible[Event], check: Check, since: Collection[str] = _CONDITIONS) -> Iterator[Event]:
    """Yield a command's runs, the latest first, less the withdrawn ones, back to a revision of the settings `since`."""
    key, withdrawn = command_key(check), set()
    for event in reversed(events):
        if event.kind == "frame" and not event.data["framing"].keys().isdisjoint(since):
            return
        if event.kind in ("waive", "withdraw"):
            withdrawn.update(event.data["runs"])
        is_usable = event.kind == "run" and "tree" in event.data and event.id not in withdrawn
        if is_usable and command_key(event.data["check"]) == key:
            yield event


def runs_on(events: Reversible[Event], check: Check, tree: str, in_scratch: bool) -> list[Event]:
    """Return the runs of a check on this tree, in this kind of checkout and under the present conditions."""
    return [
        run
        for run in runs_of(events, check)
        if (run.data["tree"], run.data.get("scratch", False)) == (tree, in_scratch)
    ]


def clean_runs_on(events: Reversible[Event], check: Check, tree: str, in_scratch: bool) -> int:
    """Count the green runs of a check. Those as the suite do not count, since it may retry a test."""
    runs = (run.data for run in runs_on(events, check, tree, in_scratch) if not run.data["role"].startswith("suite"))
    return sum(run["count"] for run in runs if run["outcome"] == "green" and "reused" not in run)


def standing_red(events: Reversible[Event], check: Check, tree: str, in_scratch: bool) -> Event | None:
    """Return a red run on this tree. Where a scratch checkout is of no use, its reds do not count.

    One that judged no change lapses when the checkouts are furnished otherwise: what they lacked may be why.
    """
    recent = {run.id for run in runs_of(events, check, _CONTENT)}
    reds = (run for run in runs_of(events, check, ()) if run.data["outcome"] == "red" and run.data["tree"] == tree)
    lasting = (run for run in reds if run.id in recent or run.data["role"] not in ("control", "triage"))
    return next((run for run in lasting if in_scratch or "scratch" not in run.data), None)


def is_unlike_in_scratch(events: Reversible[Event], check: Check) -> bool:
    """Whether a failure that the worktree showed was looked for in a scratch checkout, and was not the same there."""
    looks = (run.data.get("control") for run in runs_of(events, check, _CONTENT))
    return next((look == "unlike" for look in looks if look in ("clean", "unlike")), False)
