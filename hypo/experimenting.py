"""What the verbs that need no topic share: a bench with their options, and their command."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from hypo import arguments
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.evidence.bench import Bench
from libhypo.git.checkout import open_checkout
from libhypo.loop.commands import added_to, folder_in, make_check, recorded_framing, require_sound, with_options
from libhypo.loop.furnishing import require_no_shared_build
from libhypo.protocol.events import Check, Framing
from libhypo.protocol.evidence import reproduction
from libhypo.topic.config import Config
from libhypo.topic.project import Project, open_project
from libhypo.topic.topic import Topic


def require_budget(args: Namespace) -> None:
    if args.budget < 1:
        raise UsageError("bad-value", "--budget must be above 0", "pass another --budget")


def bench_for(project: Project, defaults: Framing, args: Namespace) -> Bench:
    """Return a bench with the options laid over the `defaults`, which are in their recorded form."""
    require_sound(given := arguments.framing(args))
    require_no_shared_build(project.worktrees[0].root, given)
    framing = defaults | added_to(defaults, recorded_framing(project, given))
    if "suite" in given:
        framing["cwd"] = folder_in(project)
    bench = Bench(project, framing=framing | {"once": False} if "repeat" in given else framing)
    bench.budget = args.budget
    return bench


@contextmanager
def open_bench(
    args: Namespace, session: Session, topic: Topic | None, no_command: UsageError
) -> Iterator[tuple[Bench, Check]]:
    """Yield a bench on the topic or else on this checkout, and the command, which in a topic is the reproduction."""
    root = topic.root if topic else open_checkout(".").root
    framing = topic.state.framing if topic else Config(root).framing
    with open_project(root, framing | added_to(framing, arguments.framing(args)), session.narrator) as project:
        options = args.expect, None, None, arguments.metric(args)
        if args.command:
            check = make_check(topic or project, args.command, folder_in(project), *options)
        elif topic and (repro := reproduction(topic.state)):
            check = with_options(topic, repro, *options)
        else:
            raise no_command
        with bench_for(topic or project, framing if topic else recorded_framing(project, framing), args) as bench:
            if topic:
                from libhypo.evidence.record import stored_probes

                bench.probes = stored_probes(topic, bench.store)
            bench.project.listener = session.narrator
            yield bench, check
