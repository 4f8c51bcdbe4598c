"""The views' own words, in the topic's language. The English text is the key."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from libhypo.views.document import Span, Strong, Text, spans

if TYPE_CHECKING:
    from libhypo.protocol.events import Framing, Review
    from libhypo.protocol.state import State


class Labels:
    """Translates a label, and fills in its fields."""

    def __init__(self, language: str = "en") -> None:
        self._table: Mapping[str, str] = {}
        self.language, self.colon, self.comma, self.semicolon = language, ": ", ", ", "; "
        if language == "zh":
            from libhypo.views.zh import CHINESE

            self._table, self.colon, self.comma, self.semicolon = CHINESE, "：", "，", "；"

    def __call__(self, text: str, /, **values: object) -> str:
        text = self._table.get(text, text)
        return text.format(**values) if values else text

    def message(self, text: str) -> str:
        """Translate a finished message of the tool's, such as an error, a hint or a note."""
        if not self._table:
            return text
        from libhypo.views.zh.messages import translate

        return translate(text)

    def bracketed(self, text: Text) -> list[str | Span]:
        """Return a remark in brackets, to follow other text."""
        return ["（", *spans(text), "）"] if self._table else [" (", *spans(text), ")"]

    def listed(self, names: str) -> str:
        """Return ids that commas separate, with the language's own mark for a list."""
        return names.replace(", ", "、") if self._table else names

    def aside(self, text: str) -> str:
        """Return `bracketed` for plain text, and nothing for none."""
        return "".join(map(str, self.bracketed(text))) if text else ""

    def field(self, label: str, *texts: Text) -> list[str | Span]:
        return [Strong(self(label)), self.colon, *(span for text in texts for span in spans(text))]

    def toned(self, word: str) -> Strong:
        """Return a status or an outcome, translated and marked for colour."""
        return Strong(self(word), word)


ENGLISH = Labels()


def labels_in(framing: Framing) -> Labels:
    return Labels(framing.get("lang", "en"))


def labels_of(state: State) -> Labels:
    return labels_in(state.framing)


def round_summary(state: State, result: str) -> str:
    """Return the round and how it came out, as a commit's subject has it."""
    return f"R{state.current.number:02} {state.current.hypothesis.id} {labels_of(state)(result)}"


def fix_result(review: Review) -> str:
    """Return the label for a review that settles a fix: an approval, or the rollback."""
    return "fix-failed" if "rollback" in review else "partly fixed" if review.get("partial") else "fixed"
