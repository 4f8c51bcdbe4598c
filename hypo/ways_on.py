"""Tell the user what a closed topic leaves, and how to merge it, publish it and clean up."""

from hypo.session import Session
from libhypo.errors import first_few
from libhypo.loop.follow_ups import PUBLISH, follow_ups
from libhypo.views.document import Code, Items, Para


def show_ways_on(session: Session) -> None:
    left, commands, has_remote = follow_ups(session.topic)
    session.data |= {"leftovers": list(left), "waysOn": commands}
    tr = session.tr
    if edits := [path for path, is_copy in left.items() if not is_copy]:
        session.show(Para(tr("these edits are left, and are in no commit:")), Items(map(Code, edits)))
    if copies := [path for path, is_copy in left.items() if is_copy]:
        session.say(tr("in no commit, and the same in the main checkout: "), first_few(copies, 20))
    shown = {what: command for what, command in commands.items() if has_remote or what != PUBLISH}
    session.show(*(Para(tr(f"to {what}"), tr.colon, Code(command)) for what, command in shown.items()))
