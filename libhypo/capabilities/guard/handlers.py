"""The half of a scan that reads code: which files are scanned, and what is new in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import partial
from hashlib import sha256

from libhypo.capabilities.guard.change import ScannedChange
from libhypo.capabilities.guard.contents import SIZE_LIMIT
from libhypo.capabilities.guard.declarations import Declarations
from libhypo.capabilities.guard.languages import is_source, is_test, language_of, suffix_of
from libhypo.capabilities.guard.novelty import Placed, new_sites
from libhypo.capabilities.guard.result import Finding, Result
from libhypo.capabilities.guard.source import SourceFile
from libhypo.capabilities.guard.surfaces import is_record
from libhypo.git.checkout import Checkout
from libhypo.source.model import Symlink
from libhypo.source.path_kinds import is_junk
from libhypo.views.document import one_line

_TEXT_SHOWN = 160
_LONG_LINE = 3000  # bytes; a file that is mostly such lines is minified


def _obstacle(content: bytes) -> str:
    if len(content) > SIZE_LIMIT:
        return f"over {SIZE_LIMIT >> 20} MiB"
    if b"\0" in content[:8000]:
        return "binary, or not UTF-8"
    is_minified = len(content) > _LONG_LINE and 2 * sum(
        n for n in map(len, content.split(b"\n")) if n > _LONG_LINE
    ) > len(content)
    return "minified" if is_minified else ""


def _may_have_rules(path: str, content: bytes | None) -> bool:
    """A deleted file with no suffix may have been a script."""
    return language_of(path, content or b"") is not None or (content is None and not suffix_of(path))


def _sources(
    contents: Mapping[str, bytes], declarations: Declarations, skipped: dict[str, str]
) -> dict[str, SourceFile]:
    found = {}
    for path, content in contents.items():
        if isinstance(content, Symlink):
            continue
        if not (language := language_of(path, content)):
            if suffix_of(path) or content.startswith(b"#!"):
                skipped[path] = "no rules for this language"
        elif obstacle := _obstacle(content):
            skipped[path] = obstacle
        else:
            found[path] = SourceFile(content.replace(b"\r\n", b"\n"), language, partial(declarations.beside, path))
    return found


def _findings(found: list[tuple[Placed, str]]) -> list[Finding]:
    seen: Counter[str] = Counter()
    findings = []
    for (path, site, text), where in sorted(found):
        key = sha256(ascii((path, site[1:])).encode()).hexdigest()[:16]
        seen[key] += 1
        findings.append(Finding(path, site.line, site.kind, one_line(text, _TEXT_SHOWN), f"{key}-{seen[key]}", where))
    return findings


def scan_code(checkout: Checkout, change: ScannedChange, result: Result) -> None:
    paths = []
    for path in sorted(change.paths):
        is_named = is_source(path)
        if (is_named or not suffix_of(path)) and not (is_record(path) or (path in change.untracked and is_junk(path))):
            if not is_test(path):
                paths.append(path)
            elif is_named:
                result.tests.append(path)
    new = change.after(paths)
    # What has no rules can be huge, as a dump or a program is, and its old content is of no use.
    old = change.before([p for p in paths if p in change.unsure or _may_have_rules(p, new.get(p))])
    for path in change.unsure.intersection(paths):
        if old.get(path) == new.get(path):
            old.pop(path, None), new.pop(path, None)
    declarations = Declarations(checkout)
    before, after = _sources(old, declarations, {}), _sources(new, declarations, result.not_scanned)
    unparsed: dict[str, int] = {}
    found = [(placed, "") for placed in new_sites(before, after, unparsed)]
    for layer in change.hidden:
        if own := _sources(layer.version(layer.paths.intersection(paths)), declarations, result.not_scanned):
            lower = {path: source for path, source in after.items() if path not in layer.paths} | own
            if unseen := {(one.path, one.site.line) for one in new_sites(after, lower, {})}:
                added = new_sites(before, lower, {})
                found += [(one, layer.name) for one in added if (one.path, one.site.line) in unseen]
            after = lower
    result.findings = _findings(found)
    result.not_scanned |= {path: f"in part: the syntax at line {n} is not understood" for path, n in unparsed.items()}
