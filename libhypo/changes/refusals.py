"""Say why green runs did not count, and how to go on."""

import shlex
from collections.abc import Callable, Sequence

from libhypo.changes.terms import Flaw
from libhypo.errors import HypoError, Negative, Refused, first_few
from libhypo.protocol.ids import short
from libhypo.views.runs import command_text


def refusal(flaw: Flaw, declare: Callable[[Sequence[str]], str], include: str, give_up: str) -> HypoError:
    """Return the error for a flaw. The other arguments are commands.

    `declare` says that judges are at fault, `include` puts more files into the change, and `give_up` drops it.
    """
    paths = first_few(flaw.paths, 10)
    if flaw.code == "red-stands" and flaw.run:
        name, command = short(flaw.run.id), command_text(flaw.run.data["check"]["command"])
        return Negative(
            flaw.code,
            f"run {name} was red on this very code, and later green runs do not outweigh it: {command}",
            f"find out why, and change the code: git hypo show {name}\n"
            f"if the cause lay outside, as in an outage, the user can say so: git hypo probe --withdraw {name} -m WHY",
        )
    message, hint = {
        "needs-left-out": (f"it works only with edits that are no part of it: {paths}", include),
        "needs-ignored": (
            f"it works only with {paths}, which git ignores, so it fails in a clean checkout",
            f"make the edit in the source, and have each checkout build it: git hypo set --setup COMMAND -m WHY\n"
            f"or, if that file is source, {include}",
        ),
        "test-weakened": (
            f"the checks fail on the new code with {paths} as it was, so the change weakens what judges it",
            f"undo that edit; or, if the judge itself was at fault, put that on record: {declare(flaw.paths)}",
        ),
        "within-noise": (
            "the old code hardly differs from the new when the two are run in turn, so the difference may be chance",
            f"run it again where the failure is more frequent, or make a larger difference; or {give_up}",
        ),
    }.get(
        flaw.code,
        (
            "the checks are green without this change too: the cure came with a merge or another topic, "
            "or lies outside the tree, as in an installed package or an outage that has ended",
            f"if the cure is in a dependency, pin it in the source; else {give_up}",
        ),
    )
    return Refused(flaw.code, message, hint, paths=list(flaw.paths))


def source_option(command: str, declared: Sequence[str] = ()) -> Callable[[Sequence[str]], str]:
    """Return the `declare` of a command that takes `--source`."""
    return lambda paths: f"{command} --source {shlex.join([*declared, *paths[:50]])}"
