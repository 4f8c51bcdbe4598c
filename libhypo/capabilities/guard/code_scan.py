"""The half of a scan that reads code: which files are scanned, and what is new in them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256

from libhypo.capabilities.guard.change import ScannedChange
from libhypo.capabilities.guard.contents import SIZE_LIMIT, read_file
from libhypo.capabilities.guard.languages import is_source, is_test_code, language_of, suffix_of
from libhypo.capabilities.guard.novelty import LocatedSite, new_sites
from libhypo.capabilities.guard.result import Finding, Result
from libhypo.capabilities.guard.source import SourceFile
from libhypo.capabilities.guard.surfaces import is_record
from libhypo.git.checkout import Checkout
from libhypo.source.model import Symlink
from libhypo.source.path_kinds import is_junk
from libhypo.views.document import one_line

_TEXT_WIDTH = 160
_LONG_LINE = 3000  # bytes; a file that is mostly such lines is minified


def _skip_reason(content: bytes) -> str:
    if len(content) > SIZE_LIMIT:
        return f"over {SIZE_LIMIT >> 20} MiB"
    if b"\0" in content[:8000]:
        return "binary, or not UTF-8"
    lines = content.split(b"\n") if len(content) > _LONG_LINE else []
    return "minified" if 2 * sum(n for n in map(len, lines) if n > _LONG_LINE) > len(content) else ""


def _declared_names(checkout: Checkout, folder: str, suffix: str, pattern: re.Pattern[str]) -> set[str]:
    """Return the names that a package declares, which stand in for the types that a syntax tree lacks.

    A package is the files of one folder and suffix, as the working tree has them.
    """
    names: set[str] = set()
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(checkout.path(folder)):
            if name.endswith(suffix) and (content := read_file(checkout, os.path.join(folder, name))):
                names.update(pattern.findall(content.decode(errors="replace")))
    return names


def _may_have_rules(path: str, content: bytes | None) -> bool:
    """Whether a path may be in a language with rules. A deleted file with no suffix may have been a script."""
    return language_of(path, content or b"") is not None or (content is None and not suffix_of(path))


def _sources(
    contents: Mapping[str, bytes], declared: Callable[..., set[str]], skipped: dict[str, str]
) -> dict[str, SourceFile]:
    found = {}
    for path, content in contents.items():
        if isinstance(content, Symlink):
            continue
        if not (language := language_of(path, content)):
            if suffix_of(path) or content.startswith(b"#!"):
                skipped[path] = "no rules for this language"
        elif reason := _skip_reason(content):
            skipped[path] = reason
        else:
            in_package = partial(declared, os.path.dirname(path), os.path.splitext(path)[1])
            found[path] = SourceFile(content.replace(b"\r\n", b"\n"), language, in_package)
    return found


def _findings(found: list[tuple[LocatedSite, str]]) -> list[Finding]:
    seen: Counter[str] = Counter()
    findings = []
    for (path, site, text), where in sorted(found):
        key = sha256(ascii((path, site[1:])).encode()).hexdigest()[:16]
        seen[key] += 1
        findings.append(Finding(path, site.line, site.kind, one_line(text, _TEXT_WIDTH), f"{key}-{seen[key]}", where))
    return findings


def scan_code(checkout: Checkout, change: ScannedChange, result: Result) -> None:
    """Add to `result` the errors that a change newly hides, and the files that were not scanned."""
    paths = []
    for path in sorted(change.paths):
        is_code = is_source(path)
        if (is_code or not suffix_of(path)) and not (is_record(path) or (path in change.untracked and is_junk(path))):
            if not is_test_code(path):
                paths.append(path)
            elif is_code:
                result.tests.append(path)
    new = change.after(paths)
    # What has no rules can be huge, as a dump or a program is, and its old content is of no use.
    old = change.before([p for p in paths if p in change.unsure or _may_have_rules(p, new.get(p))])
    for path in change.unsure.intersection(paths):
        if old.get(path) == new.get(path):
            old.pop(path, None)
            new.pop(path, None)
    declared = cache(partial(_declared_names, checkout))
    before, after = _sources(old, declared, {}), _sources(new, declared, result.not_scanned)
    unparsed: dict[str, int] = {}
    found = [(located, "") for located in new_sites(before, after, unparsed)]
    for layer in change.hidden:
        if own := _sources(layer.version(layer.paths.intersection(paths)), declared, result.not_scanned):
            lower = {path: source for path, source in after.items() if path not in layer.paths} | own
            if unseen := {(one.path, one.site.line) for one in new_sites(after, lower, {})}:
                added = new_sites(before, lower, {})
                found += [(one, layer.name) for one in added if (one.path, one.site.line) in unseen]
            after = lower
    result.findings = _findings(found)
    result.not_scanned |= {path: f"in part: the syntax at line {n} is not understood" for path, n in unparsed.items()}
