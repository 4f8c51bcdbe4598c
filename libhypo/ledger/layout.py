"""The names of the tool's files. Those of a Layout are relative to the topic's folder."""

import re

DEFAULT_ROOT = "docs/hypo-driven-ps"
JOURNALS = "hypo/topics"  # in the common git folder
FOLDER = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})-(.+)")
TRAILS = ("decisions.tsv", ".audit")  # where logs of decisions lie outside a topic, from the worktree's root
SETTINGS, SETTINGS_LIMIT = ".hypo.toml", 1 << 20
LEDGER_LIMIT = 128 << 20
ASIDE = ".edited-"  # a hand-edited view is saved under its name, this, and a checksum


def hidden_from_jekyll(name: str, content: bytes) -> str:
    """Return a file's name, behind a _ if the file opens with front matter: Jekyll would run it as a template."""
    return "_" + name if re.match(rb"---[^\S\n]*(?:\n|\Z)", content) and not name.startswith("_") else name


class Layout:
    def __init__(self, topic: str) -> None:
        self.ledger, self.board, self.log = f"{topic}-ledger.jsonl", f"{topic}-board.md", f"{topic}-log.md"
        self.verdicts, self.probes, self.proofs = f"{topic}-verdicts", f"{topic}-probes", f"{topic}-proofs"
        self.failed_fixes = f"{self.probes}/failed-fixes"
        self.story, self.trail = f"{topic}-story.md", f"{topic}-decisions.tsv"

    def is_evidence(self, name: str) -> bool:
        """Whether a file lies where only the tool writes. Any other is its author's to edit."""
        return name.startswith((self.proofs + "/", self.failed_fixes + "/"))

    def verdict(self, node: str) -> str:
        return f"{self.verdicts}/{node}.md"

    def proof(self, node: str, purpose: str, name: str) -> str:
        return f"{self.proofs}/{node}/{purpose}/{name}"

    def failed_fix(self, node: str, suffix: str = "") -> str:
        return f"{self.failed_fixes}/{node}{suffix}.patch"


def branch_name(topic: str) -> str:
    return f"hypo-driven-ps-{topic}"
