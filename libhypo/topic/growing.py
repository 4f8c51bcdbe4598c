"""A file of a topic to which lines are only added. New lines wait in the journal, as events do."""

import os

from libhypo.disk.atomic import replace_file
from libhypo.disk.lock import locked
from libhypo.disk.paths import confined
from libhypo.topic.journal import FILES
from libhypo.topic.locate import Location


def growing_file(location: Location, name: str, is_reading: bool = False) -> str:
    """Return the path at which the file has all of its lines, or "" for a reader if there is no such file.

    Where a pull or a person has changed the tracked file, that stands, with the lines that it never had at its end.
    """
    journal = location.journal
    if is_reading and not journal.find(FILES + name):
        path = confined(location.worktree.root, f"{location.folder}/{name}")
        return path if os.path.lexists(path) else ""
    os.makedirs(folder := os.path.dirname(path := journal.writable(FILES + name)), exist_ok=True)
    with locked(folder):
        tracked, kept = location.read(name) or b"", journal.read(FILES + name) or b""
        whole, published = kept, journal.read("tracked/" + name) or b""
        if not kept.startswith(tracked):
            known = set(tracked.splitlines())
            waiting = [line for line in kept[len(published) :].splitlines(True) if line.rstrip(b"\r\n") not in known]
            whole = tracked + b"\n" * bool(waiting and tracked[-1:] not in b"\r\n") + b"".join(waiting)
        if whole != kept or (whole and not os.path.exists(path)):
            replace_file(path, whole, durable=True)
        if whole != kept or len(tracked) > len(published):
            journal.write("tracked/" + name, tracked)
    return path
