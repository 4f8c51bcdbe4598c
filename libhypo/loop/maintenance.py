"""Finish what a failure left undone, and make the views again."""

from libhypo.topic.rendering import render
from libhypo.topic.topic import Topic
from libhypo.topic.writing import pending_jobs, writing
from libhypo.views.labels import labels_of


def finish_commits(topic: Topic) -> None:
    """Make each commit that a step still owes. With none owed, commit what the archive has gained, if anything."""
    with writing(topic, settles=True) as draft:
        render(topic, topic.state.rounds)
        if not pending_jobs(topic):
            draft.commit("board", labels_of(topic.state)("update {topic}", topic=topic.name))


def render_all(topic: Topic) -> list[str]:
    """Returns the files that changed."""
    with writing(topic):
        return render(topic, topic.state.rounds)
