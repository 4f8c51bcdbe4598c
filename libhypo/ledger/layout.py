"""The names of the tool's files. Those of a Layout are relative to the topic's folder."""

import re

DEFAULT_ROOT = "docs/hypo-driven-ps"
FOLDER = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})-(.+)")
TRAILS = ("decisions.tsv", ".audit")  # where logs of decisions lie outside a topic, from the worktree's root
SETTINGS, SETTINGS_LIMIT = ".hypo.toml", 1 << 20
LEDGER_LIMIT = 128 << 20
ASIDE = ".edited-"  # a hand-edited view is saved under its name, this, and a checksum


class Layout:
    def __init__(self, topic: str) -> None:
        self.ledger, self.board, self.log = f"{topic}-ledger.jsonl", f"{topic}-board.md", f"{topic}-log.md"
        self.verdicts, self.probes, self.proofs = f"{topic}-verdicts", f"{topic}-probes", f"{topic}-proofs"
        self.failed_fixes = f"{self.probes}/failed-fixes"
        self.trail = f"{topic}-decisions.tsv"

    def verdict(self, node: str) -> str:
        return f"{self.verdicts}/{node}.md"

    def proof(self, node: str, purpose: str, name: str) -> str:
        return f"{self.proofs}/{node}/{purpose}/{name}"

    def failed_fix(self, node: str, suffix: str = "") -> str:
        return f"{self.failed_fixes}/{node}{suffix}.patch"
