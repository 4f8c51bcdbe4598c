"""The commands in a transcript of Claude Code or Codex. Neither format is stable: what is unclear has no status."""

import glob
import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from libhypo.capabilities.trail.jsonlines import CUT, read_objects
from libhypo.capabilities.trail.programs import ends_leniently
from libhypo.capabilities.trail.table import utc
from libhypo.errors import UsageError
from libhypo.shell import without_heredocs

_OUTPUT_KEPT = 1500  # characters, from the end: a test runner's summary
_COMMAND_KEPT = 4000  # characters, at each end
_OPEN_CALLS = 500  # beyond this, the oldest is taken to have no result
_RECORDS = ("assistant", "user", "response_item", "event_msg", "session_meta", "turn_context", "summary", "system")
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec", "local_shell")
_SCRIPTED = r"""\bcmd["']?\s*:\s*(?:("(?:[^"\\]|\\.)*+")|'([^'\\]*+)'|`([^`\\$]*+)`)\s*[,}]"""
_STORED = r"\s*<persisted-output>(?:[^\n]*\n)??[^\n]*saved to: ([^\n]+)"


class Execution(NamedTuple):
    command: str
    file: str
    line: int  # of the call
    time: str  # of the call; empty if the transcript has none
    exit: int | None = None
    output: str = ""
    doubt: str = "it has no result"  # why there is no exit status
    is_lenient: bool = False  # the client reports exit 1 of some programs as a success
    is_cut: bool = False  # the end of its output is lost


def _object(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str))


def _command(value: Any) -> str:
    if isinstance(value, list):
        return shlex.join(word for word in value if isinstance(word, str))
    return value if isinstance(value, str) else ""


def _ended(call: Execution, status: Any, output: str, doubt: str = "its exit status is not recorded") -> Execution:
    return call._replace(exit=status if type(status) is int else None, output=output[-_OUTPUT_KEPT:], doubt=doubt)


def _stored_end(path: str, transcript: str) -> str | None:
    """Return the end of output that Claude Code kept in a file. That may have been moved with its transcript."""
    session = os.path.splitext(transcript)[0].partition("/subagents/")[0]
    for place in (os.path.join(session, path), f"{session}/tool-results/{os.path.basename(path)}"):
        if os.path.isfile(place):
            with suppress(OSError), open(place, "rb") as file:
                file.seek(max(0, os.path.getsize(place) - 4 * _OUTPUT_KEPT))
                return file.read(4 * _OUTPUT_KEPT).decode(errors="replace")
    return None


def _claude_result(call: Execution, block: dict[str, Any], details: dict[str, Any]) -> Execution:
    output = said = _text(block.get("content"))
    match = re.match(r"\s*(?:Error: )?Exit code (-?[0-9]{1,9})\b", said)
    preview = re.match(_STORED, said[match.end() if match else 0 :])
    if stored := _text(details.get("persistedOutputPath")) or (preview and preview[1].strip()):
        end = _stored_end(stored, call.file)
        output, call = end or "", call._replace(is_cut=end is None)
    if block.get("is_error"):
        return _ended(call, int(match[1]), output) if match else _ended(call, None, "", "it was denied or cut short")
    if details.get("backgroundTaskId") or said.startswith("Command running in background"):
        return _ended(call, None, "", "it went on in the background")
    if details.get("interrupted"):
        return _ended(call, None, "", "it was interrupted")
    # A subagent's records may lack the details, and with them the only sign of a hidden failure.
    is_hidden = details.get("returnCodeInterpretation") or details.get("exitMeaning")
    if is_hidden or (not details and ends_leniently(call.command)):
        return _ended(call, None, output, "the client hides its exit status")
    return _ended(call._replace(is_lenient=True), None if said.startswith("Exit code ") else 0, output)


def _codex_result(call: Execution, result: Any) -> Execution:
    if isinstance(wrapped := _object(result).get("metadata"), dict):
        return _ended(call, wrapped.get("exit_code"), _text(_object(result).get("output")))
    header, *output = re.split(r"(?m)^Output:", _text(result), maxsplit=1)
    match = re.search(r"(?m)^(?:Process exited with code|Exit code:) (-?[0-9]{1,9})\s*$", header)
    return _ended(call, match and int(match[1]), "".join(output).lstrip())


def _script_result(call: Execution, result: Any) -> Execution:
    """A status counts only if the script printed it, once."""
    output = _text(result)
    found = re.findall(r"""(?m)(?:^|[{,] ?)["']?exit_code["']?\s*[:=]\s*(-?[0-9]{1,9})\b""", output)
    return _ended(call, int(found[0]) if len(found) == 1 else None, output, "its script did not print its exit status")


def _scripted(script: str) -> Iterator[str]:
    for double, single, template in re.findall(_SCRIPTED, script) if "exec_command" in script else ():
        yield _command(_object(f'{{"cmd":{double}}}').get("cmd")) if double else single or template


class Transcript:
    """One file. Only the commands that are `wanted` are kept until their result comes."""

    def __init__(self, path: str, wanted: Callable[[str], bool]) -> None:
        self.path, self._wanted = path, wanted
        self.unread: list[int] = []  # the first lines that could not be read
        self.threads: dict[str, str] = {}  # the id of each Codex subagent, and when it is first named
        self._open: dict[str, Execution] = {}
        self._line, self._time = 0, ""

    def _call(self, command: str) -> Execution | None:
        command = without_heredocs(command)
        if len(command) > 2 * _COMMAND_KEPT:
            command = command[:_COMMAND_KEPT] + CUT + command[-_COMMAND_KEPT:]
        return Execution(command, self.path, self._line, utc(self._time)) if self._wanted(command) else None

    def _begin(self, key: object, call: Execution | None) -> Iterator[Execution]:
        if call:
            if str(key) in self._open:
                yield self._open.pop(str(key))
            self._open[str(key)] = call
            if len(self._open) > _OPEN_CALLS:
                yield self._open.pop(next(iter(self._open)))

    def _claude(self, record: dict[str, Any]) -> Iterator[Execution]:
        content = _object(record.get("message")).get("content")
        for block in map(_object, content if isinstance(content, list) else ()):
            if record["type"] == "assistant" and (block.get("type"), block.get("name")) == ("tool_use", "Bash"):
                given = _object(block.get("input"))
                call = self._call(_command(given.get("command")))
                if call and given.get("run_in_background"):
                    yield _ended(call, None, "", "it went on in the background")
                else:
                    yield from self._begin(block.get("id"), call)
            elif block.get("type") == "tool_result" and (call := self._open.pop(str(block.get("tool_use_id")), None)):
                yield _claude_result(call, block, _object(record.get("toolUseResult")))

    def _codex(self, payload: dict[str, Any]) -> Iterator[Execution]:
        kind, name, key = payload.get("type"), payload.get("name"), str(payload.get("call_id"))
        if thread := _text(_object(payload.get("item", payload)).get("agent_thread_id")):
            self.threads.setdefault(thread, utc(self._time))
        if kind == "function_call" and name in _SHELL_TOOLS:
            given = _object(payload.get("arguments"))
            yield from self._begin(key, self._call(_command(given.get("cmd", given.get("command")))))
        elif kind == "function_call" and name == "write_stdin":  # it asks after a command that was still running
            session = f"session {_object(payload.get('arguments')).get('session_id')}"
            yield from self._begin(key, self._open.pop(session, None))
        elif kind == "function_call_output" and (call := self._open.pop(key, None)):
            header = _text(payload.get("output")).partition("Output:")[0]
            if running := re.search(r"(?m)^Process running with session ID (\w+)", header):
                yield from self._begin(f"session {running[1]}", call._replace(doubt="it was still running"))
            else:
                yield _codex_result(call, payload.get("output"))
        elif kind == "custom_tool_call" and name == "exec":
            script = _text(payload.get("input"))
            for call in filter(None, map(self._call, _scripted(script))):
                if script.count("exec_command") == 1:
                    yield from self._begin(key, call)
                else:
                    yield _ended(call, None, "", "its script ran several commands")
        elif kind == "custom_tool_call_output" and (call := self._open.pop(key, None)):
            yield _script_result(call, payload.get("output"))
        elif kind == "item_completed" and (item := _object(payload.get("item"))).get("type") == "CommandExecution":
            status = item.get("exit_code")
            is_known = item.get("status") in (None, "completed") or (item.get("status") == "failed" and status)
            if call := self._call(_command(item.get("command"))):
                yield _ended(call, status if is_known else None, _text(item.get("aggregated_output")))

    def executions(self) -> Iterator[Execution]:
        is_transcript = False
        try:
            with open(self.path, "rb") as file:
                for self._line, record in read_objects(file):
                    if record is None:
                        if len(self.unread) < 6:
                            self.unread.append(self._line)
                    elif (kind := record.get("type")) in _RECORDS:
                        is_transcript, self._time = True, _text(record.get("timestamp"))
                        is_claude = kind in ("assistant", "user")
                        yield from self._claude(record) if is_claude else self._codex(_object(record.get("payload")))
        except OSError as error:
            raise UsageError(
                "no-file", f"cannot read {self.path}: {error.strerror}", "name a session's .jsonl file"
            ) from None
        if self._line and not is_transcript:
            raise UsageError(
                "bad-transcript",
                f"{self.path} is not a transcript of Claude Code or Codex: none of its lines is one of their records",
                "name the session's .jsonl file as the client wrote it: UTF-8, with one JSON object on each line",
            )
        yield from self._open.values()


def claude_subagents(path: str) -> list[str]:
    """Return the files that Claude Code keeps beside a transcript for its subagents."""
    return sorted(glob.glob(glob.escape(os.path.splitext(path)[0]) + "/subagents/**/agent-*.jsonl", recursive=True))


def codex_subagent(path: str, thread: str) -> list[str]:
    """Return the files of a Codex subagent: beside its parent's, or in the folder of another day."""
    folder, name = os.path.dirname(os.path.realpath(path)), f"*{glob.escape(thread)}.jsonl"
    if dated := re.fullmatch(r"(.*)/[0-9]{4}/[0-9]{2}/[0-9]{2}", folder):
        return sorted(glob.glob(f"{glob.escape(dated[1])}/*/*/*/{name}"))
    return sorted(glob.glob(f"{glob.escape(folder)}/{name}"))
