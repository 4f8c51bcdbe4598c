"""What the work under review is compared with."""

from collections.abc import Iterable
from functools import partial

from libhypo.capabilities.guard.contents import Reader, in_commit, on_disk
from libhypo.capabilities.guard.surfaces import Surfaces
from libhypo.changes.base import base_at_start, base_of_fix, committed_at_start
from libhypo.protocol.capability import has_plan
from libhypo.protocol.events import Check
from libhypo.protocol.state import IN_REPAIR
from libhypo.source.base import Base
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_test, is_under
from libhypo.topic.project import Project
from libhypo.topic.topic import Topic


def base_of_topic(topic: Topic) -> Base:
    """Return the source before the topic's first fix, else as the topic found it."""
    state = topic.state
    repairs = [*state.fixes, state.current] if state.phase in IN_REPAIR else state.fixes
    for round_ in () if has_plan(state) else repairs:
        if round_.diagnosis and "base" in round_.diagnosis.data:
            return base_of_fix(topic, round_)
    return committed_at_start(topic)


def surfaces_of(topic: Topic) -> Surfaces:
    checkout = topic.checkout
    return Surfaces(in_commit(checkout, base_at_start(topic).commit), in_commit(checkout, "HEAD"), on_disk(checkout))


def rules_of(topic: Topic) -> Reader:
    """Return the files as the topic found them, with what was uncommitted then."""
    start = base_at_start(topic)
    return partial(Source(start.commit, start.entries).read, topic.sources.reader)


def check_files(project: Project, check: Check, base: str, changed: Iterable[str]) -> set[str]:
    """Return what a check needs at the commit `base`: the `changed` tests, and the new scripts that it names."""
    from libhypo.evidence.check_files import OUTSIDE, named_files

    named = [path for path in named_files(project, check) if not path.startswith(OUTSIDE)]
    old = project.sources.reader.committed(base, named)
    found = {*filter(is_test, changed), *(path for path in named if path not in old)}
    return {path for path in found if not is_under(path, project.archive)}
