"""The source from which a unit's edits count: the plan's base, with every change that was kept since."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile

from libhypo.capabilities.units.plan import base_of, changes_in, plan_of
from libhypo.git.commits import carry_over
from libhypo.git.objects import Change, Objects
from libhypo.git.runner import Git, unhooked_environment
from libhypo.loop.before import tree_before
from libhypo.loop.edits import changes_of
from libhypo.loop.origin import Origin, commit_of, load_origin
from libhypo.protocol.events import Event
from libhypo.protocol.state import State
from libhypo.topic.topic import Topic
from libhypo.topic.writing import pending_jobs, writing


class _Advanced(Origin):
    """A path that has moved on since the base has no token, and the base's copy of it is outdated."""

    def copy(self, topic: Topic, path: str) -> str | None:
        return super().copy(topic, path) if path in self.tokens else None


def finish_owed_commits(topic: Topic) -> None:
    """A change that is yet to be committed, or reverted, could not be told from the next unit's edits."""
    if any(job["changes"] or ("undo" in job and not job.get("undone")) for job in pending_jobs(topic)):
        with writing(topic, settles=True):
            pass


def origin_at(topic: Topic, base: Event) -> Origin:
    return load_origin(topic, base.data["runs"][0], base.data["base"], base.id)


def present_origin(topic: Topic, objects: Objects) -> Origin | None:
    """None before the plan has a base.

    It is worked out afresh from the ledger, so no crash, failed commit or stale approval can leave it half moved.
    """
    state, base = topic.state, base_of(topic.state)
    if base is None:
        return None
    origin, kept = origin_at(topic, base), plan_of(state).kept
    changes = [changes_of(changes_in(state, event).data["files"]) for event in kept]
    count = max((index for index, event in enumerate(kept, 1) if _is_unit(event)), default=0)
    if count:
        origin = _past_units(objects, origin, commit_of(topic, kept[count - 1].id), changes[:count])
    checks = {change.path: change.new for some in changes[count:] for change in some}
    return _moved(origin, origin.anchor, checks, checks)


def _is_unit(kept: Event) -> bool:
    return kept.kind in ("units.try", "units.review")


def _past_units(objects: Objects, origin: Origin, anchor: str, changes: Sequence[Sequence[Change]]) -> Origin:
    """`anchor` is the last unit's commit. Older work that shares a file with a unit is still uncommitted there."""
    committed = {change.path: change.new for change in objects.differences(origin.anchor, anchor)}
    latest = {change.path: change.new for some in changes for change in some}
    mixed = {path: new for path, new in latest.items() if path in origin.entries and new != committed.get(path)}
    return _moved(origin, anchor, {*committed, *latest}, mixed)


def _past_commits(objects: Objects, origin: Origin, anchor: str) -> Origin:
    """The origin, had all that is committed up to `anchor` come before it."""
    changes = objects.differences(origin.anchor, anchor)
    older = {c.path: carry_over(objects, c, origin.entries[c.path])[1] for c in changes if c.path in origin.entries}
    return _moved(origin, anchor, {change.path for change in changes}, older)


def _last_rollback(state: State) -> Event | None:
    """Since the last unit was kept, or the base was taken."""
    plan = plan_of(state)
    ends = {event.id for event in (*plan.bases, *filter(_is_unit, plan.kept))}
    since = takewhile(lambda event: event.id not in ends, reversed(state.extra["units"]))
    return next((event for event in since if "rollback" in event.data), None)


def to_revert(topic: Topic, objects: Objects, origin: Origin, edits: Sequence[Change]) -> tuple[Origin, list[Change]]:
    """Where failed edits go back to, and what that undoes.

    A commit made by hand may have nothing to do with the unit. So it is reverted only if there are no other edits,
    and no earlier rollback has spared it.
    """

    def since(anchor: str) -> tuple[Origin, list[Change]]:
        moved = _past_commits(objects, origin, anchor)
        old = moved.versions(objects, [change.path for change in edits])
        return moved, [Change(path, old[path], new) for path, _, new in edits if old[path] != new]

    uncommitted = since(topic.checkout.exact.text("rev-parse", "HEAD"))
    if uncommitted[1]:
        return uncommitted
    earlier = _last_rollback(topic.state)
    return since(commit_of(topic, earlier.id) if earlier else origin.anchor)


def as_edited(origin: Origin, paths: Collection[str]) -> Origin:
    """The origin, had the older uncommitted work at these paths come after it."""
    return _moved(origin, origin.anchor, paths, {})


def _moved(origin: Origin, anchor: str, paths: Collection[str], entries: dict[str, str | None]) -> Origin:
    return _Advanced(
        origin.key,
        anchor,
        {path: fingerprint for path, fingerprint in origin.tokens.items() if path not in paths},
        {path: entry for path, entry in origin.entries.items() if path not in paths} | entries,
        {path: entry for path, entry in origin.staged.items() if path not in paths},
        origin.ignored,
    )


def is_undisturbed(topic: Topic) -> bool:
    """Whether no merge or rebase has changed the source since the last unit was kept, or the base was taken."""
    state, base = topic.state, base_of(topic.state)
    heads = [changes_in(state, event).data["head"] for event in plan_of(state).kept if _is_unit(event)]
    head = heads[-1] if heads else base.data["base"]["head"] if base else "HEAD"
    git = topic.checkout.exact
    return git.ask("merge-base", "--is-ancestor", head, "HEAD") is not None and not git.text(
        "rev-list", "-1", "--merges", f"{head}..HEAD", "--"
    )


@contextmanager
def scratch_tree(topic: Topic, origin: Origin, overlay: Collection[str] = ()) -> Iterator[str]:
    """The origin, with the present `overlay` paths. Its files are listed in an index, since checks use `git grep`."""
    with tree_before(topic, origin, overlay) as tree:
        Git(tree, unhooked_environment()).start("add", "--intent-to-add", "--ignore-errors", ".").wait()
        yield tree
