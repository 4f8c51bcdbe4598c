"""Join the ledgers of two branches that continued one topic. Every event of both is kept."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from libhypo.disk.paths import confined
from libhypo.errors import Refused
from libhypo.git import commits
from libhypo.git.runner import joined, split
from libhypo.ledger import files
from libhypo.ledger.history import History
from libhypo.protocol.capability import active, load
from libhypo.protocol.events import Add, Carry, Moment, Reconcile, Revise, Traits
from libhypo.protocol.fold import adopt, stored_files
from libhypo.protocol.state import Hypothesis, Round, State
from libhypo.topic.draft import Draft
from libhypo.topic.publishing import publish_all, uncommitted_archive
from libhypo.topic.rendering import failed_fixes
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing
from libhypo.views.capability import Views
from libhypo.views.labels import labels_of

# Where the two sides disagree, the status that took more evidence stands. Both rounds stay on the board.
_STRENGTH = ("pending", "moot", "inconclusive", "ruled-out", "confirmed", "deferred", "fix-failed", "fixed")


def _ancestors(history: History, head: str) -> set[str]:
    found, todo = set(), [head]
    while todo:
        if (key := todo.pop()) not in found:
            found.add(key)
            todo += history.events[key].parents
    return found


def _carry_hypothesis(draft: Draft, theirs: Hypothesis, ours: Hypothesis | None, forked: Hypothesis | None) -> int:
    state = draft.topic.state
    if ours is None:
        number = len(state.hypotheses) + 1
        draft.add(
            "add",
            Add(
                hypothesis=number,
                traits=theirs.traits,
                origin=theirs.origin,
                status=theirs.status if theirs.status == "moot" or not theirs.rounds else "pending",
            ),
        )
        return number
    if forked:  # take over the revisions that we have not overtaken
        traits = {
            key: value
            for key, value in theirs.traits.items()
            if value != forked.traits.get(key) == ours.traits.get(key)
        }
        data = Revise(
            hypothesis=ours.number, traits=cast(Traits, traits), reason=labels_of(state)("carried over from a merge")
        )
        if theirs.status in ("pending", "moot") and theirs.status != forked.status == ours.status:
            data["status"] = theirs.status
        try:
            if traits or "status" in data:
                draft.add("revise", data)
        except Refused as refusal:
            draft.topic.listener.notice(
                f"their revision of {ours.id} stays in the ledger, unapplied: {refusal.message}"
            )
    return ours.number


def _carry_round(draft: Draft, theirs: Round, number: int) -> None:
    state, events = draft.topic.state, [event.id for _, event in theirs.events]
    target = state.last_round + 1
    for ours in (ours for ours in state.rounds.values() if ours.origin == theirs.origin):
        known = [event.id for _, event in ours.events]
        if known[: len(events)] == events:
            return
        if known == events[: len(known)] and ours is not state.open_round:
            target = ours.number
    present = state.hypotheses[number].status
    status = max(present, theirs.hypothesis.status, key=_STRENGTH.index)
    draft.add(
        "carry",
        Carry(
            round=target,
            hypothesis=number,
            origin=theirs.origin,
            claim=theirs.claim,
            criterion=theirs.criterion,
            status=status,
            story=[Moment(phase=phase, event=event.id) for phase, event in theirs.events],
        ),
    )


def _join(draft: Draft, head: str) -> State:
    """Carry over what only the line of `head` has. Returns the state of that line."""
    history, state = draft.topic.history, draft.topic.state
    mine, theirs = _ancestors(history, state.last.id), history.state(head)
    new = {key: history.events[key] for key in _ancestors(history, head) - mine}
    fork = next((event for event in reversed(history.line(head)) if event.id in mine), None)
    forked = {h.origin: h for h in history.state(fork.id).hypotheses.values()} if fork else {}
    adopt(state, new)
    ours = {hypothesis.origin: hypothesis for hypothesis in state.hypotheses.values()}
    numbers = {
        h.number: _carry_hypothesis(draft, h, ours.get(h.origin), forked.get(h.origin))
        for h in theirs.hypotheses.values()
    }
    for round_ in theirs.rounds.values():
        _carry_round(draft, round_, numbers[round_.hypothesis.number])
    for package, recorded in theirs.capability_events.items():
        events = [event for event in recorded if event.id in new]
        for kind, data in load(package).carry(state, theirs, events, numbers) if events else ():
            draft.add(kind, data)
    if (left := theirs.open_round) and left.origin != (state.open_round and state.open_round.origin):
        h = state.hypotheses[numbers[left.hypothesis.number]]
        again = (
            f"git hypo set {h.id} --reopen -m WHY, then " if h.status != "pending" else ""
        ) + f"git hypo round {h.id}"
        draft.topic.listener.notice(f"their open round ends here, with {h.id} {h.status}; to take it up: {again}")
    moves = [f"H{old} → H{now}" for old, now in numbers.items() if old != now]
    if any(event.kind == "frame" for event in new.values()):
        draft.topic.listener.notice("the other side revised the framing, and ours stands; to follow: git hypo set")
    draft.add("reconcile", Reconcile(message=", ".join(moves)), merged=[head])
    return theirs


def _views(topic: Topic, state: State) -> Iterator[str]:
    yield from (topic.layout.story, topic.layout.board, topic.layout.log)
    for round_ in state.rounds.values():
        yield topic.layout.verdict(round_.name)
        yield from (name for name, _ in failed_fixes(topic.layout, round_))


def _keep_both_proofs(topic: Topic, unmerged: set[str]) -> None:
    """Keep both proofs where each side filed a different one under one name. Ours keeps the name."""
    for name in unmerged & {file["path"] for event in topic.history.events.values() for file in stored_files(event)}:
        ours, theirs = (topic.checkout.exact("cat-file", "blob", f":{stage}:{topic.path(name)}") for stage in (2, 3))
        files.write(topic.root, topic.path(files.name_with_checksum(name, files.checksum(theirs))), theirs)
        files.write(topic.root, topic.path(name), ours)


def reconcile(topic: Topic) -> bool:
    """Join the ledgers, and return whether there was anything to join. In a merge or rebase, it only stages."""
    git = topic.checkout.exact.using(GIT_LITERAL_PATHSPECS="1")

    def names(*options: str) -> set[str]:
        return {
            row.rpartition("\t")[2][len(topic.folder) + 1 :]
            for row in split(git("ls-files", "-z", *options, "--", topic.folder))
        }

    with writing(topic, is_joining=True) as draft:
        unmerged = names("--unmerged")
        if not topic.history.is_diverged and not unmerged:
            return False
        sides = [_join(draft, head) for head in topic.history.heads[1:]]
        if not sides:
            draft.add("reconcile", Reconcile(message=""))
        topic.history.has_markers = False
        _keep_both_proofs(topic, unmerged)
        snapshots = unmerged & {name for views in active(Views, topic.state) for name in views.snapshots(topic.state)}
        for path in map(topic.path, snapshots):
            files.write(topic.root, path, topic.checkout.exact("cat-file", "blob", f":2:{path}"))
        # Views that git holds need not be saved aside. Those under the other side's numbers are made anew.
        in_git = (names() - names("--modified")) | unmerged
        outdated = {name for state in (topic.state, *sides) for name in _views(topic, state)} & in_git
        for name in outdated:
            with suppress(FileNotFoundError):
                os.unlink(confined(topic.root, topic.path(name)))
        publish_all(draft)
        if not commits.under_way(topic.checkout):
            draft.commit("board", labels_of(topic.state)("reconcile {topic}", topic=topic.name))
    if commits.under_way(topic.checkout):
        resolved = unmerged & {topic.layout.ledger, *topic.state.files} | snapshots
        with writing(topic):
            staged = {*uncommitted_archive(topic)} - unmerged | resolved | outdated
        topic.checkout.git("update-index", "-z", "--add", "--remove", "--stdin", stdin=joined(map(topic.path, staged)))
    return True
