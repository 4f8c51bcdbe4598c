"""Name what needs a person in a change that has passed, from facts. None of it changes the result."""

import os
from collections.abc import Sequence

from libhypo.changes.smells import reads_only_text, signs_in
from libhypo.changes.terms import Tally
from libhypo.evidence.bench import Bench
from libhypo.evidence.missing import text_of
from libhypo.git.objects import SYMLINK, Change
from libhypo.protocol.capability import every
from libhypo.protocol.evidence import command_key
from libhypo.protocol.requirements import Requirement
from libhypo.source.model import Source
from libhypo.topic.capability import StepHooks
from libhypo.views.runs import command_text

_LISTED = 10


def find_risks(
    bench: Bench, old: Source, work: Sequence[Change], requirements: Sequence[Requirement], tally: Tally
) -> None:
    """Add the risks that take no run to find. `work` is the change without its tests."""
    project, objects = bench.project, bench.store.objects
    probes = [one.check for one in requirements if one.role == "rerun"]
    repros = {command_key(one.check) for one in requirements if one.role == "repro"}
    if probes and all(command_key(probe) in repros for probe in probes):
        if not bench.is_cause_shown:
            tally.risk("probe-is-repro")
    elif probes and all(command_key(probe) in repros or reads_only_text(project, probe) for probe in probes):
        tally.risk("probe-reads-text", *(command_text(probe["command"]) for probe in probes))
    text = "\n".join(text_of(one.check, project.root) for one in requirements if one.role in ("rerun", "repro", "unit"))
    found: dict[str, list[str]] = {}
    for sign in signs_in(objects, work, text):
        found.setdefault(sign.kind, []).append(f"{sign.path}:{sign.line}: {sign.text}")
    links = {path: new for path, _, new in work if new and new.mode == SYMLINK}
    for path, target in old.laid(links).read(objects, links).items():
        if os.path.normpath(os.path.join(os.path.dirname(path), os.fsdecode(target))).startswith(("/", "../")):
            found.setdefault("outside-link", []).append(path)
    for hooks in every(StepHooks):
        if (hidden := hooks.hidden_errors(project, old, work)) is None:
            tally.risk("not-scanned")
        elif hidden:
            found["hidden-error"] = [f"{path}:{line}: {what}" for path, line, what in hidden]
    for kind, places in found.items():
        tally.risk(kind, *places[:_LISTED])
