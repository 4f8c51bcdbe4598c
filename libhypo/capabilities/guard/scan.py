"""Scan a change for edited acceptance surfaces, and for errors that it newly hides."""

import os
import sys
from collections.abc import Collection, Container, Sequence
from functools import partial

from libhypo.capabilities.guard.change import ScannedChange, of_checkout, of_commit, really_changed, since_source
from libhypo.capabilities.guard.contents import Reader
from libhypo.capabilities.guard.languages import is_test_code, language_of, suffix_of
from libhypo.capabilities.guard.result import Finding, Result
from libhypo.capabilities.guard.review_file import REVIEW
from libhypo.capabilities.guard.surfaces import Globs, Surfaces
from libhypo.errors import Failed
from libhypo.git.checkout import Checkout
from libhypo.git.objects import Change, Objects
from libhypo.source.model import Source
from libhypo.source.path_kinds import is_cache
from libhypo.source.snapshot import fingerprint


def missing_parser() -> Failed | None:
    """Return the error that keeps code from being scanned, if there is one."""
    try:
        import ast_grep_py  # noqa: F401
    except ImportError:
        install = f"install the scan extra: {sys.executable} -m pip install 'git-hypo[scan]'"
        return Failed(
            "no-scan-extra",
            "scanning code needs ast-grep-py, which is not installed",
            f"{install}\nor check the surfaces alone: --acceptance-only",
            install=install,
        )
    return None


def scan(
    checkout: Checkout,
    base: str | Source,
    *,
    head: str | None = None,
    allow: Collection[str] = (),
    acceptance_only: bool = False,
    objects: Objects | None = None,
    untouched: Container[str] = (),
    also: Sequence[Reader] = (),
) -> Result:
    """Scan from the merge base with `base` to the checkout, or to the commit `head`; or from a `Source` to now.

    `allow` holds the paths, folders and globs whose change the user has approved. `objects` holds a source's
    overlay, and the `untouched` paths are known to be as they were then. `also` are further versions whose
    REVIEW.md freezes paths.
    """
    if not acceptance_only and (error := missing_parser()):
        raise error
    if isinstance(base, Source):
        change = since_source(checkout, base, objects or Objects(checkout.exact), untouched)
    else:
        change = of_commit(checkout, base, head) if head else of_checkout(checkout, base)
    hidden = [layer.version for layer in change.hidden if REVIEW in layer.paths]
    surfaces, approved = Surfaces(change.before, change.after, *hidden, *also), Globs(allow)
    result = Result(change.base, surfaces.source, surfaces.warnings())
    touched = [p for p in sorted(change.paths) if p in surfaces and not (p in change.untracked and is_cache(p))]
    for path in really_changed(checkout, change, touched):
        if path in approved:
            result.allowed.append(path)
        else:
            result.acceptance_changes[path] = fingerprint(checkout.root, path)
    if not acceptance_only:
        from libhypo.capabilities.guard.code_scan import scan_code

        scan_code(checkout, change, result)
        inner = (path for path in change.paths if os.path.lexists(f"{checkout.root}/{path}/.git"))
        result.not_scanned |= dict.fromkeys(inner, "a repository of its own")
    return result


def scan_changes(checkout: Checkout, objects: Objects, old: Source, changes: Sequence[Change]) -> list[Finding] | None:
    """Return the errors that `changes` to `old` newly hide. None if there is code to scan, and no parser."""
    before = partial(old.read, objects)
    after = partial(old.apply(changes).read, objects)
    paths = {change.path for change in changes if not is_test_code(change.path)}
    scripts = after([path for path in paths if not suffix_of(path)])
    if not any(language_of(one.path, scripts.get(one.path, b"")) for one in changes if one.new and one.path in paths):
        return []
    if missing_parser():
        return None
    from libhypo.capabilities.guard.code_scan import scan_code

    result = Result(old.commit, "", [])
    scan_code(checkout, ScannedChange(old.commit, before, after, paths, set(), [], set()), result)
    return result.findings
