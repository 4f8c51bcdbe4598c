import json

import pytest


class Agent:
    """Sends the events of one session, in the shapes that each client documents."""

    def __init__(self, p, client, session="s1"):
        self.p, self.client, self.session = p, client, session

    def send(self, name, cwd=None, code=0, **fields):
        folder = str(cwd or self.p.root)
        if self.client == "cursor":
            name = name[0].lower() + name[1:]
            common = {"conversation_id": self.session, "workspace_roots": [folder], "cursor_version": "2"}
        else:
            common = {"session_id": self.session, "cwd": folder} | ({"model": "m"} if self.client == "codex" else {})
        event = json.dumps(common | {"hook_event_name": name} | fields)
        out = self.p.hypo("hook", stdin=event, cwd=self.p.top / "home", code=code).stdout
        return json.loads(out) if out else None

    def start(self, source="startup"):
        assert self.send("SessionStart", source=source) is None
        return self

    def stop(self, name="Stop", **fields):
        """Why it is blocked, or an empty text."""
        answer = self.send(name, **fields)
        if answer and self.client == "cursor":
            assert list(answer) == ["followup_message"]
        elif answer:
            assert list(answer) == ["decision", "reason"] and answer["decision"] == "block"
        return list(answer.values())[-1] if answer else ""

    def ran(self, command, status=1, **fields):
        """The advice, or an empty text."""
        fields |= {"tool_name": "Shell" if self.client == "cursor" else "Bash", "tool_input": {"command": command}}
        if self.client == "cursor":
            answer = self.send("PostToolUse", tool_output=json.dumps({"exitCode": status}), **fields)
            return answer["additional_context"] if answer else ""
        if self.client == "codex":
            answer = self.send("PostToolUse", tool_response=f"Exit code {status}\n1 failed", **fields)
        elif status:
            answer = self.send("PostToolUseFailure", **{"error": f"Exit code {status}\nF"} | fields)
        else:
            answer = self.send("PostToolUse", tool_response={"stdout": ""}, **fields)
        return answer["hookSpecificOutput"]["additionalContext"] if answer else ""


@pytest.fixture
def agent(p):
    return lambda client="claude", session="s1": Agent(p, client, session)
