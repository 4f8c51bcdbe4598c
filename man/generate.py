"""Make the files that follow from the code: man pages, executables and the ledger's JSON Schema.

    python man/generate.py      (make generated)

A test fails when one of them is stale.
"""

import json
import re
from argparse import Action
from collections.abc import Iterator
from pathlib import Path

from hypo import change_scope
from hypo.arguments import load
from hypo.parser import Parser
from hypo.verbs import GROUPS, VERBS
from libhypo.ledger.schema import event_schema

ROOT = Path(__file__).resolve().parent.parent
_ENTRY_POINTS = "[options.entry_points]\n"
_SPECIAL = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "…": "...", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"}


def _escaped(text: str) -> str:
    text = re.sub(r"[\\'`~^-]|[^\x00-\x7f]", lambda match: _SPECIAL.get(match[0]) or f"\\[u{ord(match[0]):04X}]", text)
    return re.sub(r"(?m)^\.", r"\\&.", text)


def _prose(text: str) -> str:
    return "".join(
        f"\\fB{_escaped(part)}\\fR" if index % 2 else _escaped(part) for index, part in enumerate(text.split("`"))
    )


def _sections(text: str) -> Iterator[str]:
    """Paragraphs; indented lines as they are; a line such as `Examples:` as a heading; `term:: text` as a list."""
    for part in re.split(r"(?m)^([A-Z][\w .-]{2,30}:)\n", text.strip() + "\n"):
        if re.fullmatch(r"[A-Z][\w .-]{2,30}:", part):
            yield f".SH {_escaped(part[:-1].upper())}"
            continue
        for paragraph in filter(str.strip, part.split("\n\n")):
            paragraph = paragraph.strip("\n")
            if paragraph.startswith("    "):
                yield f".PP\n.RS 4\n.nf\n{_escaped(re.sub('(?m)^    ', '', paragraph))}\n.fi\n.RE"
            elif ":: " in paragraph.partition("\n")[0]:
                for term, meaning in re.findall(r"(?m)^(\S.*?):: (.*(?:\n  .*)*)", paragraph):
                    yield f".TP\n\\fB{_escaped(term)}\\fR\n{_prose(' '.join(meaning.split()))}"
            else:
                yield f".PP\n{_prose(paragraph)}"


def _page(name: str, section: int, summary: str, body: Iterator[str] | list[str]) -> str:
    head = [
        f'.TH "{name.upper()}" {section} "" "git-hypo" "git-hypo manual"',
        ".nh",
        ".ad l",
        ".SH NAME",
        f"{_escaped(name)} \\- {_escaped(summary)}",
    ]
    return "\n".join([*head, *body]) + "\n"


def _option(action: Action) -> str:
    choices = "|".join(map(str, action.choices or ()))
    value = "" if action.nargs == 0 else str(action.metavar or choices or action.dest.upper())
    names = ", ".join(f"\\fB{_escaped(name)}\\fR" for name in action.option_strings)
    term = " ".join(filter(None, (names, value and f"\\fI{_escaped(value)}\\fR")))
    return f".TP\n{term}\n{_prose((action.help or '').replace('%%', '%'))}"


def _command(parser: Parser, text: str) -> Iterator[str]:
    description, heading, examples = text.partition("Examples:\n")
    yield f".SH SYNOPSIS\n{_escaped(' '.join(parser.format_usage().split()[1:]))}\n.SH DESCRIPTION"
    yield from _sections(description)
    yield ".SH OPTIONS"
    yield from map(_option, parser.actions())
    yield from _sections(heading + examples)
    yield ".SH SEE ALSO\n.BR git\\-hypo (1)"


def _verbs() -> str:
    return "\n\n".join(
        f"{group}:\n" + "\n".join(f"git-hypo-{verb}(1):: {summary}" for verb, summary in verbs.items())
        for group, verbs in GROUPS.items()
    )


def generated() -> Iterator[tuple[str, str]]:
    """(path from the root, content)."""
    for verb, summary in VERBS.items():
        module, parser = load(verb)
        yield f"man/git-hypo-{verb}.1", _page(f"git-hypo-{verb}", 1, summary, _command(parser, module.__doc__ or ""))
    for name in ("git-change-scope", "change-scope"):
        yield (
            f"man/{name}.1",
            _page(name, 1, change_scope.SUMMARY, _command(change_scope.make_parser(), change_scope.__doc__ or "")),
        )
    for name, section in (("git-hypo", 1), ("gitformat-hypo", 5)):
        summary, _, text = (ROOT / "man" / f"{name}.txt").read_text(encoding="utf-8").partition("\n")
        yield f"man/{name}.{section}", _page(name, section, summary, _sections(text.replace("{verbs}", _verbs())))
    yield "libhypo/ledger/event.schema.json", json.dumps(event_schema(), indent=1) + "\n"
    scripts = [f"{name} = hypo.change_scope:main" for name in ("git-change-scope", "change-scope")]
    scripts += [f"git-hypo{suffix} = hypo.main:main" for suffix in ("", *(f"-{verb}" for verb in VERBS))]
    settings = (ROOT / "setup.cfg").read_text(encoding="utf-8").partition(_ENTRY_POINTS)[0]
    yield "setup.cfg", settings + _ENTRY_POINTS + "console_scripts =\n" + "".join(f"    {line}\n" for line in scripts)


if __name__ == "__main__":
    for path, content in generated():
        (ROOT / path).write_text(content, encoding="utf-8")
