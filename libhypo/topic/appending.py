"""Put a finished draft into the journal. The ledger goes last, so that a step is recorded whole or not at all."""

from itertools import islice

from libhypo.disk.atomic import replace_file
from libhypo.errors import Failed
from libhypo.ledger import files
from libhypo.ledger.layout import LEDGER_LIMIT
from libhypo.protocol.fold import stored_files
from libhypo.topic.draft import Draft, PendingCommit
from libhypo.topic.journal import FILES, LEDGER
from libhypo.topic.locate import note_home
from libhypo.topic.owed import standing
from libhypo.topic.topic import Topic


def append(draft: Draft) -> None:
    """Record the draft's events, after which its commits are among those that are owed."""
    topic, history = draft.topic, draft.topic.history
    if draft.jobs:
        topic.journal.save("jobs", jobs := [*draft.owed, *draft.jobs])
        draft.owed[:], draft.jobs = standing(jobs), []
    if len(history.events) == history.journaled or (history.is_diverged and not draft.events):
        return
    content = history.content()
    if len(content) > LEDGER_LIMIT:
        raise Failed(
            "too-large",
            f"the ledger would pass its limit of {LEDGER_LIMIT >> 20} MiB",
            "go on in a new topic: git hypo start",
        )
    _adopt_files(topic)
    if (adopted := len(history.events) - len(draft.events)) > history.journaled:
        note_published(topic, list(history.events)[adopted - 1])
    note_home(topic.location, topic.state.branch)
    topic.journal.write(LEDGER, content)
    history.journaled = len(history.events)
    topic.mark(is_current=True)
    roll_back(topic, draft.owed)
    for event in draft.events:
        topic.listener.recorded(topic.state, event)


def note_published(topic: Topic, event: str) -> None:
    """Note that the events up to this one have left the journal, so that their ids can never change."""
    count = list(topic.history.events).index(event) + 1
    if count > (topic.journal.load("published") or 0):
        replace_file(topic.journal.writable("published.json"), b"%d" % count)


def _adopt_files(topic: Topic) -> None:
    """Copy into the journal the files of events that came by a pull, or from before there was a journal."""
    for event in islice(topic.history.events.values(), topic.history.journaled, None):
        for file in stored_files(event):
            if not topic.journal.find(FILES + file["path"]) and "local" not in file:
                content = topic.location.read(file["path"])
                if content is not None and files.checksum(content) == file["checksum"]:
                    replace_file(topic.journal.writable(FILES + file["path"]), content)


def roll_back(topic: Topic, jobs: list[PendingCommit]) -> None:
    """Carry out the rollbacks that are recorded, and not yet done."""
    for job in jobs:
        if "undo" in job and not job.get("undone") and not topic.location.is_homeless:
            from libhypo.topic.rollback import undo_files

            undo_files(topic, job["undo"])
            job["undone"] = True
            topic.journal.save("jobs", jobs)
