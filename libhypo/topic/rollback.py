"""Carry out a rollback that is already archived and recorded. Doing it again after a crash is safe."""

import os
from collections.abc import Mapping
from contextlib import suppress

from libhypo.disk.atomic import copy_file, replace_file
from libhypo.disk.paths import confined, confined_folder
from libhypo.git import commits
from libhypo.git.objects import FILE, Entry, Objects
from libhypo.git.worktrees import remove_file
from libhypo.source.snapshot import ABSENT, fingerprint
from libhypo.topic.draft import Undo
from libhypo.topic.topic import Topic


def undo_files(topic: Topic, undo: Mapping[str, Undo]) -> None:
    root = topic.root
    due = {path: step for path, step in undo.items() if fingerprint(root, path) == step["archived"]}
    stored = {path: Entry.parse(step["entry"]) for path, step in due.items() if not step["copy"]}
    raw = {path: entry for path, entry in stored.items() if entry and due[path].get("is_raw")}
    objects = topic.sources.objects
    with objects.unpacked({path: entry for path, entry in stored.items() if path not in raw}) as unpacked:
        blobs = objects.blobs(raw.values())
        for path, entry in raw.items():
            replace_file(f"{unpacked}/{path}", blobs[entry], executable=entry.mode != FILE)
        for path, step in due.items():
            if not step["entry"] and step["archived"] != ABSENT:
                confined(root, path)
                remove_file(root, path)
        for path, step in due.items():
            if step["entry"]:
                target = confined(root, path)
                if os.path.isdir(target) and not os.path.islink(target):
                    for folder, _, _ in os.walk(target, topdown=False):
                        os.rmdir(folder)
                if "mode" in step:
                    os.chmod(f"{unpacked}/{path}", step["mode"])
                copy_file(step["copy"] or os.path.join(unpacked, path), target)
    for name, mode in {name: mode for step in due.values() for name, mode in step.get("folders", {}).items()}.items():
        with suppress(FileExistsError, NotADirectoryError):  # a file that was spared has taken its place
            os.makedirs(folder := confined_folder(root, name), exist_ok=True)
            os.chmod(folder, mode)


def undo_index(topic: Topic, objects: Objects, undo: Mapping[str, Undo]) -> None:
    """Unstage what was rolled back. A staged version that no archive holds stays."""
    staged = objects.staged(undo)
    wanted = {
        path: Entry.parse(step["index"])
        for path, step in undo.items()
        if staged.get(path) != step["index"]
        and (staged.get(path) in step["staged"] or (not step["entry"] and commits.is_intent_to_add(staged.get(path))))
    }
    new = [path for path, entry in wanted.items() if commits.is_intent_to_add(entry) and undo[path]["entry"] != entry]
    if wanted:
        intents = set(new) - objects.committed("HEAD", new).keys()
        commits.update_index(topic.checkout, wanted, len(objects.git.text("rev-parse", "HEAD")), intents)
