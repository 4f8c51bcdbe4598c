"""The commands that `why` offers next, with all the options that they need to see the same failure."""

import os
import shlex
from argparse import Namespace
from collections.abc import Iterator

from libhypo.experiments.lab import Lab
from libhypo.experiments.why.inquiry import Explanation
from libhypo.protocol.events import Check
from libhypo.protocol.guide import NEW_ROUND
from libhypo.runs.expect import suggested_expect
from libhypo.views.document import Block, Code, Para, Strong
from libhypo.views.labels import Labels
from libhypo.views.runs import command_text

_BY_HAND = {
    "edits": "mend or undo that edit, and run it again: ",
    "ignored-files": "make that anew or move it away, and run it again: ",
}


class Advice:
    def __init__(self, args: Namespace, lab: Lab, found: Explanation) -> None:
        self._args, self._lab, self._found, self._project = args, lab, found, lab.bench.project

    def _typed(self, text: str) -> str:
        return self._project.redactor.typed(text, self._project.root)

    def command(self, check: Check) -> str:
        words = check["command"]
        return self._typed(words) if isinstance(words, str) else command_text([*map(self._typed, words)])

    def _options(self, *names: str) -> str:
        """Return those of the options that were given, and the --expect of a failure that others would call broken."""
        given = {name: getattr(self._args, name) for name in ("expect", "setup", "timeout", "copy", "link", *names)}
        given["env"] = [f"{name}={value}" for name, value in self._args.env or ()]
        _, sample, _ = self._lab.shown(None)
        if sample.result.outcome == "broken" and not given["expect"]:
            given["expect"] = suggested_expect(sample.result.reason, sample.exit, self._lab.bench.transcript(sample))
        text = ""
        for name, value in given.items():
            for one in value if isinstance(value, list) else [value] * (value is not None):
                word = f"{one:.12g}" if isinstance(one, float) else self._typed(self._project.redactor.command(one))
                text += f"--{name} {shlex.quote(word)} "
        return text

    def in_topic(self, hypothesis: str, tr: Labels) -> Block:
        """A hypothesis cannot keep a probe that has a metric."""
        probe = f" {self._options('metric', 'above', 'below')}-- {self.command(self._lab.check)}" * bool(
            self._args.metric
        )
        return Para(Strong(tr("next") + tr.colon), Code(f"git hypo round {hypothesis}{probe}"))

    def with_no_topic(self) -> Iterator[Block]:
        findings = self._found.findings
        last, check, options = findings[-1], self._lab.check, self._options("carry", "metric", "above", "below")
        if last.kind in _BY_HAND:
            yield Para(Strong("next: "), _BY_HAND[last.kind], Code(self.command(check)))
            return
        if seed := next((one.check for one in findings if one.kind == "seed"), None):
            yield Para("to see it fail: ", Code(self.command(seed)))
        if last.kind == "test-order" and last.check:  # it is the tests that are at fault
            check, files = last.check, dict.fromkeys(cause.name.partition("::")[0] for cause in last.causes)
            options += "".join(f"--source {shlex.quote(self._from_here(file))} " for file in files)
        certify = f"git hypo certify {options}-- {self.command(check)}"
        yield Para(Strong("next: "), "mend it, and prove that: ", Code(certify))

    def _from_here(self, path: str) -> str:
        return os.path.relpath(self._project.checkout.path(path))

    def without_cause(self, is_in_topic: bool) -> str:
        start = f"git hypo start NAME --solo {self._options()}-- {self.command(self._lab.check)}"
        hints = [reply.hint for reply in self._found.unsettled.values()]
        hints.append("if you know a commit where it passed: --good REV" * ("commit" in self._found.excluded))
        hints.append("to compare with a machine where it passes: git hypo isolate env --good FILE -- COMMAND")
        hints.append(f"to test ideas of your own: {NEW_ROUND.render() if is_in_topic else start}")
        return "\n".join(dict.fromkeys(filter(None, hints)))
