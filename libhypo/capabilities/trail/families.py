"""Which family a model's name belongs to."""

import re
import unicodedata

_FAMILIES = {
    "claude": r"claude|anthropic|opus\b|sonnet|haiku",
    "gpt": r"(?:chat)?gpt|open ?ai|codex|o [1-9]\b",
    "gemini": r"gemini|gemma\b|google",
    "llama": r"(?:code)?llama|meta\b",
    "mistral": r"(?:mi[sx]|codes|devs|magis|minis)tral",
    "deepseek": r"deep ?seek",
    "qwen": r"qwen|qwq|alibaba",
    "grok": r"grok|x ?ai\b",
    "kimi": r"kimi|moonshot",
    "glm": r"(?:chat)?glm|zhipu",
}
_EMPTY_WORDS = frozenset({"the", "model", "models", "family", "agent", "ai", "llm", "bot"})


def has_known_family(name: str) -> bool:
    """Return whether the name mentions a known family of models."""
    return not families(name).isdisjoint(_FAMILIES)


def families(name: str) -> set[str]:
    """Return the known families that the name mentions. For any other name, its first word is the family."""
    text = unicodedata.normalize("NFKC", "".join(letter for letter in name if letter.isprintable())).casefold()
    words = re.findall(r"[^\W\d_]+|\d+", text)
    known = {family for family, signs in _FAMILIES.items() if re.search(rf"\b(?:{signs})", " ".join(words))}
    own = re.findall(r"[^\W\d_]+", text.rpartition("/")[2])
    return known or {next((word for word in own if word not in _EMPTY_WORDS), " ".join(words))}
