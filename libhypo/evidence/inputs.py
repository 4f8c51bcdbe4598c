"""What a run runs on: the source, the probes, and the scripts that its command names."""

import os
from collections.abc import Iterable, Mapping

from libhypo.evidence.check_files import named_files
from libhypo.protocol.events import Check
from libhypo.source.snapshot import ABSENT, Snapshot, fingerprint
from libhypo.topic.probes import digest, probe_files
from libhypo.topic.project import Project
from libhypo.topic.topic import Topic


def with_probes(topic: Topic) -> Snapshot:
    """Survey the source and the probes."""
    snapshot = topic.sources.snapshot()
    probes = {path: fingerprint(topic.root, path) for path in probe_files(topic)}
    return snapshot._replace(dirty=snapshot.dirty | probes, untracked=snapshot.untracked.union(probes))


def fingerprints(project: Project, checks: Iterable[Check], paths: Iterable[str] = ()) -> dict[str, str]:
    """Return digests of the scripts that `checks` name, and of `paths`. What runs did to them does not count."""
    artifacts = project.sources.artifacts()
    files = {path: project.checkout.path(path) for path in paths}
    for check in checks:
        files |= named_files(project, check)
    found_at = {key: artifacts.without_runs(key, fingerprint(*os.path.split(file))) for key, file in files.items()}
    return {key: digest(found) for key, found in found_at.items() if found != ABSENT}


def moved(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return sorted(path for path in then.keys() | now.keys() if then.get(path) != now.get(path))
