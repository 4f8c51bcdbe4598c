"""argparse, with our errors and git's habits."""

from __future__ import annotations

import argparse

from hypo.process import write
from libhypo.errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NoReturn


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28, width=100)  # asking for the width would import shutil


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        super().__init__(prog, description=description, formatter_class=_Formatter, allow_abbrev=False)
        self.takes_command = False
        self.takes_dashed = False  # whether a word that starts with a dash, and is no option, is text

    def error(self, message: str) -> NoReturn:
        raise UsageError("usage", message, f"{self.prog} -h lists the options")

    def print_help(self, file: object = None) -> None:
        write(self.format_help())

    def format_usage(self) -> str:
        return super().format_usage().rstrip() + (" [-- COMMAND…]" if self.takes_command else "") + "\n"

    def format_help(self) -> str:
        return self.format_usage() + "\n" + super().format_help().partition("\n\n")[2]

    def actions(self) -> Iterator[argparse.Action]:
        return (action for action in self._actions if action.help != argparse.SUPPRESS)

    def read(self, words: list[str]) -> argparse.Namespace:
        """Parse as git does: a value may start with a dash. What follows `--` is `command`, for verbs with one."""
        valued = {name for action in self._actions if action.nargs is None for name in action.option_strings}
        known = {name for action in self._actions for name in action.option_strings}
        own, command, rest = [], None, iter(words)
        free: list[str] = []
        for word in rest:
            if word == "--" and self.takes_command:
                command = list(rest)
            elif word == "--":
                free += rest
            elif word in valued and (value := next(rest, None)) is not None:
                own += [f"{word}={value}"] if value.startswith("-") else [word, value]
            elif self.takes_dashed and word.partition("=")[0] not in known:
                free.append(word)
            else:
                own.append(word)
        own += ["--", *free] if free else []
        args, unknown = self.parse_known_args(own, argparse.Namespace(command=command))
        if unknown and "--" not in own and not any(word.startswith("-") for word in unknown):
            args, unknown = self.parse_known_intermixed_args(own, argparse.Namespace(command=command))
        if unknown:
            advice = "; a command goes after --" if self.takes_command else ""
            self.error(f"unrecognized arguments: {' '.join(unknown)}{advice}")
        if command == []:
            self.error("no command follows --")
        return args
