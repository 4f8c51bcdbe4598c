"""Keep secrets and the home path out of what gets committed.

A secret becomes `[redacted:NAME]`. In a command that is reversible: a rerun reads NAME from the environment or a .env.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from libhypo.runs.env_files import EnvFiles
from libhypo.runs.public import PublicWords
from libhypo.runs.secret_forms import Finder, Span, places_before
from libhypo.runs.secret_shapes import Shape, shapes_in
from libhypo.runs.secrets import MARK, is_default, is_secret, is_weak, secrets_among


class MissingSecret(Exception):
    """A recorded command needs the variable `args[0]`, and it is not set."""


class _Known(NamedTuple):
    settings: list[tuple[str, str]]  # those that the rest was made from
    secrets: list[tuple[str, str]]
    finder: Finder


class Redactor:
    """`others` are more folders and files, besides the worktree, where a run may find .env files."""

    keeps_marks = False  # set where a person edits recorded commands: a mark in one is then no literal text

    def __init__(self, environment: Mapping[str, str], worktree: str, others: Sequence[str] = ()) -> None:
        self._environment, self._worktree = dict(environment), worktree
        self._home = environment.get("HOME", "").rstrip("/")
        self.scratch_roots: set[str] = set()  # written as the worktree is, even where they lie in the home folder
        self._files = EnvFiles([worktree, *others], self._environment)
        folders = [worktree, *others, *environment.get("PATH", "").split(os.pathsep)]
        self._public = PublicWords(worktree, [folder for folder in folders if folder])
        self._typed: dict[str, str] = {}  # the secrets that this step's commands hold
        self._earlier: dict[tuple[str, str], None] = {}  # a value that left its file may still be in the output
        self._last: _Known | None = None
        # A weak value may be in a command by chance, and then the command must not follow its variable.
        self.pinned: dict[str, str] = {}
        self.withheld: dict[str, str] = {}  # value: name. No output shows these, though they look like no secret

    def variable(self, name: str, value: str) -> str:
        """Return the recorded form of `--env NAME=VALUE`."""
        if not is_secret(name, value) or self._is_open(value, 0, len(value)):
            recorded = self.command(value, name)
            if not re.search(rf"\[redacted:(?:HYPO_|{re.escape(name)}_PASSWORD\])", recorded):
                return recorded
        self._typed[name] = value
        return f"[redacted:{name}]"

    def output(self, text: str) -> str:
        known = self._known()
        if values := sorted((value for value in self.withheld if value in text), key=len, reverse=True):
            pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, values))})(?!\w)"
            text = re.sub(pattern, lambda value: f"[redacted:{self.withheld[value[0]]}]", text)
        before, text = text, self._paths(self._blanked(text, known), ".", "~")
        # A mark or a shortened path can make what stands beside it a word of its own, or complete a shape.
        while text != before:
            before, text = text, self._blanked(text, known)
        return text

    def command(self, text: str, name: str = "SECRET") -> str:
        """Redact a command so that `restore` can undo it: at once, or later with the secrets in the environment."""
        known = self._known()

        def mark(span: Span) -> str:
            secret = text[span.start : span.end]
            holders = (key for key, value in (*known.settings, *known.secrets) if value == secret)
            key = next((key for key in (span.name, *holders) if self._value(key, known) == secret), None)
            if key is None or not re.fullmatch(r"\w+", key):
                key = span.name if span.name and not span.value else f"HYPO_{name}"
                while self._value(key, known) not in (None, secret):
                    key += "_2"
            self._typed[key] = secret
            self.pinned.pop(key, None)
            if is_weak(secret) and not any(shape.start <= span.start < shape.end for shape in shapes):
                self.pinned[key] = secret
            return f"[redacted:{key}]"

        def between(rest: str) -> str:
            rest = rest if self.keeps_marks else re.sub(MARK, lambda match: "[$BRACKET]" + match[0][1:], rest)
            return self._paths(rest, "[$WORKTREE]", "[$HOME]")

        shapes = [shape for shape in shapes_in(text) if not self._is_open(text, shape.start, shape.end)]
        return _replaced(text, self._spans(text, known), shapes, mark, between)

    def restore(self, text: str, worktree: str) -> str:
        def value(match: re.Match[str]) -> str:
            if match[2]:
                return {"WORKTREE": worktree, "HOME": self._home, "BRACKET": "["}[match[2]]
            found = self.pinned.get(match[1]) or self._value(match[1], self._known())
            if found is None:
                raise MissingSecret(match[1])
            return found

        return re.sub(MARK, value, text) if "[" in text else text

    def typed(self, text: str, worktree: str) -> str:
        """Return a recorded command as it can be typed here. Its secrets stay blank."""
        return re.sub(MARK, lambda mark: self.restore(mark[0], worktree) if mark[2] else mark[0], text)

    def secret_in(self, content: bytes, known_only: bool = False) -> str:
        """Return the name of a known secret that the content holds, or a label for what surely is one, or ""."""
        from libhypo.runs.unpack import texts_in

        known = self._known()
        for whole in texts_in(content):
            for text in (whole, whole.replace("\0", "")) if "\0" in whole else (whole,):
                for span in self._spans(text, known):
                    return span.name
                for shape in () if known_only else shapes_in(text, sure_only=True):
                    if shape.label and not self._is_open(text, shape.start, shape.end):
                        return shape.label
        return ""

    def new_secret_in(self, content: bytes) -> str:
        """Return the name of a known secret that the content holds and the last commit does not, or ""."""
        spans = self._spans(content.decode(errors="replace"), self._known())
        return next((span.name for span in spans if not self._public.is_committed(span.value)), "")

    def _known(self) -> _Known:
        settings = [*self._typed.items(), *self._environment.items(), *self._files.settings()]
        if self._last is None or self._last.settings != settings:
            secrets = [*secrets_among(settings), *(item for item in self._typed.items() if "://" not in item[1])]
            self._earlier = dict.fromkeys([*secrets, *self._earlier])
            self._last = _Known(settings, secrets, Finder(self._earlier))
        return self._last

    def _value(self, name: str, known: _Known) -> str | None:
        """Return what a mark stands for: as typed in this step, in the environment, or in the nearest .env file."""
        settings = (*self._typed.items(), *known.settings, *known.secrets)
        return next((value for key, value in settings if key == name), None)

    def _is_open(self, text: str, start: int, end: int) -> bool:
        """Whether this stretch of a text is no secret, though it stands where one would."""
        value = text[start:end]
        return is_default(value) or (is_weak(value) and self._public.holds(text, start, end))

    def _spans(self, text: str, known: _Known) -> Iterator[Span]:
        """Yield where known secrets stand, outside the marks."""
        if "[redacted" in text:
            names = {name for name, _ in self._earlier}
            text = re.sub(
                r"\[redacted(?::(\w+))?\]",
                lambda mark: "\1" * len(mark[0]) if mark[1] is None or mark[1] in names else mark[0],
                text,
            )
        for span in known.finder.find(text):
            if not is_weak(span.value):
                yield span
            elif text[span.start : span.end] == span.value:
                yield from () if self._public.holds(text, span.start, span.end) else (span,)
            elif not self._public.holds(span.value, 0, len(span.value)):
                yield span

    def _blanked(self, text: str, known: _Known) -> str:
        spans, shapes = list(self._spans(text, known)), list(shapes_in(text))
        if "\0" in text:  # UTF-16, read as UTF-8
            place, narrow = places_before(gap.span() for gap in re.finditer("\0+", text)), text.replace("\0", "")
            spans += [Span(place(at), place(end - 1) + 1, *rest) for at, end, *rest in self._spans(narrow, known)]
            shapes += [Shape(place(shape.start), place(shape.end - 1) + 1) for shape in shapes_in(narrow)]
        return _replaced(text, spans, shapes, lambda span: f"[redacted:{span.name}]" if span.value else "[redacted]")

    def _paths(self, text: str, worktree: str, home: str) -> str:
        roots = [(root, worktree) for root in (*self.scratch_roots, self._worktree)]
        for path, name in (*roots, (self._home, home)):
            if path and path in text:
                text = re.sub(rf"(?<![\w.~-]){re.escape(path)}(?![\w-]|\.\w)", name, text)
        return text


def _replaced(
    text: str, known: Iterable[Span], shapes: list[Shape], mark: Callable[[Span], str], rest: Callable[[str], str] = str
) -> str:
    """Return the text with one mark for each group of spans that overlap."""
    spans = list(known)
    # A shape ends only at a blank or a quote, so a known value that starts with it tells the end better.
    exact = {span.start for span in spans if text[span.start : span.end] == span.value}
    spans += [Span(shape.start, shape.end, shape.name, "") for shape in shapes if shape.start not in exact]
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    parts: list[str] = []
    at = 0
    for span in merged:
        parts += rest(text[at : span.start]), mark(span)
        at = span.end
    return "".join(parts) + rest(text[at:])
