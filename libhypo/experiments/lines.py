"""Isolate the lines of any list. The command reads those of a run from the file that HYPO_ITEMS names."""

import os
import shlex
from collections.abc import Collection, Sequence

from libhypo.errors import UsageError
from libhypo.experiments.isolate import ITEM_LIMIT, Cause, Isolation, Isolator, require_few
from libhypo.experiments.lab import Lab, Version
from libhypo.search.sets import Shrinker
from libhypo.source.model import Source
from libhypo.views.runs import command_text

SIZE_LIMIT = 64 << 20
_BOM = b"\xef\xbb\xbf"
_TYPED = 2000  # bytes, of a list that is short enough for a command


def read_list(name: str) -> bytes:
    """Return the content of a file of text that the user named. It may be a pipe."""
    try:
        with open(name, "rb") as file:
            content = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise UsageError("no-file", f"cannot read {name}: {error.strerror}", "name another file") from None
    if len(content) > SIZE_LIMIT:
        raise UsageError("too-many", f"{name} is over the limit of {SIZE_LIMIT >> 20} MiB", "begin with a part of it")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise UsageError("bad-text", f"{name} is UTF-16", "save it as UTF-8")
    if content.count(b"\r") > 1 and b"\n" not in content and b"\0" not in content:
        raise UsageError("bad-text", f"the lines of {name} end in a bare CR", "save it with LF or CRLF line endings")
    return content.removeprefix(_BOM)


class Lines(Isolator[int]):
    """Blank lines are items too. The command gets LF line endings, unless it fails only with the file's own."""

    noun = "lines"
    no_change_hint = 'either the cause is not in the list, or the command does not read it from the file "$HYPO_ITEMS"'

    def __init__(self, lab: Lab, source: Source | None, name: str, content: bytes) -> None:
        self._source, self._name = source, os.path.basename(name) or "items"
        self._lines = content.removesuffix(b"\n").split(b"\n", ITEM_LIMIT) if content else []
        require_few(len(self._lines), self.noun)
        if not content.strip():
            raise UsageError("no-items", f"{name} is empty", "name a file with one item on each line")
        self._is_exact = b"\r" not in content
        super().__init__(lab, range(len(self._lines)))

    def _content(self, chosen: Sequence[int]) -> bytes:
        lines = (self._lines[index] for index in sorted(chosen))
        return b"".join((line if self._is_exact else line.removesuffix(b"\r")) + b"\n" for line in lines)

    def version(self, chosen: Sequence[int]) -> Version:
        return Version(f"{len(chosen)} lines", self._source, file=("HYPO_ITEMS", self._name, self._content(chosen)))

    def baseline(self) -> bool:
        if (is_red := super().baseline()) or self._is_exact:
            return is_red
        self._is_exact = True  # the line endings may be the cause
        return super().baseline()

    def narrow(self, shrinker: Shrinker[int]) -> Sequence[int]:
        """To many commands an empty list means everything, so its failure counts only if single lines fail too."""
        found = shrinker.shrink(self.items)
        if not found and not (shrinker.fails(self.items[:1]) and shrinker.fails(self.items[-1:])):
            found = shrinker.shrink(self.items)
        return shrinker.prune(found)

    def told(self, found: Isolation, chosen: Sequence[int], supports: Collection[int]) -> Isolation:
        causes = [
            Cause(
                self._lines[index].removesuffix(b"\r").decode(errors="replace"), {"line": index + 1}, index in supports
            )
            for index in sorted(chosen)
        ]
        content, check = self._content(chosen), self.lab.check.copy()
        words = " ".join(shlex.quote(os.fsdecode(line)) for line in content.split(b"\n")[:-1])
        file, items = f'"$(mktemp -d)"/{shlex.quote(self._name)}', self.lab.bench.project.recordable(words)
        fill = f"""export HYPO_ITEMS={file} && printf '%s\\n' {items} >"$HYPO_ITEMS\""""
        check["command"] = f"{fill} && {command_text(check['command'])}"
        is_short = len(content) <= _TYPED and b"\0" not in content
        command = f"({check['command']})" if is_short else ""
        return found._replace(
            causes=causes, output=content, command=command, check=check if b"\0" not in content else None
        )
