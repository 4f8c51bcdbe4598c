"""Finish what a failure left undone, and write out what is pending."""

from libhypo.topic.messages import Wording, set_wording
from libhypo.topic.place import require_own_branch, require_room_for_archive
from libhypo.topic.publishing import publish_all
from libhypo.topic.topic import Topic
from libhypo.topic.writing import writing


def finish_commits(topic: Topic, message: str = "", wording: Wording | None = None) -> None:
    """Make each commit that a step still owes, and then one of what is pending, if anything is.

    `message` takes the place of the first one's own. `wording` holds for all later commits of the topic too.
    """
    with writing(topic, commits=True) as draft:
        set_wording(topic, wording or {})
        if not draft.owed or draft.owed[-1]["event"] != topic.state.last.id:
            draft.commit_record()
        jobs = [*draft.owed, *draft.jobs]
        jobs[-1]["is_thorough"] = True
        if message:
            jobs[0]["reworded"] = topic.redactor.output(message)


def render_all(topic: Topic) -> list[str]:
    """Write all that is pending into the topic's folder, and every page. Return the files that changed."""
    with writing(topic) as draft:
        require_own_branch(topic)
        require_room_for_archive(topic.checkout, topic.folder)
        return list(publish_all(draft).before)
