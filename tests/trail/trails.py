"""Trails and transcripts for the tests to read."""

import json

HEADER = "ts\tphase\tdecision\twhy\tevidence\tresult"


def at(minute):
    return f"2020-03-02T09:{minute:02}:00Z"


def row(evidence="shop.py:1", result="kept", ts=None, decision="a choice", why="a reason"):
    return "\t".join((ts or at(30), "build", decision, why, evidence, result))


def trail(*rows):
    return "".join(line + "\n" for line in (HEADER, *rows))


def add(p, decision="a choice", *options, evidence="shop.py:1", **run):
    return p.hypo("trail", "add", "build", decision, "a reason", evidence, "kept", *options, **run)


def cells(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def shown(p, *options, key="decision", **run):
    return [one[key] for one in p.json("trail", "show", *options, **run)["rows"]]


def problems(p, *options, **run):
    """{row: kind}. The exit status has to agree."""
    done = p.hypo("--json", "trail", "audit", *options, code=None, **run)
    found = json.loads(done.stdout)
    assert done.returncode == (0 if found["ok"] else 1), done.stderr
    return {one["row"]: one["kind"] for one in found["problems"]}


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude(command, output="", error=False, minute=10, details=None, **given):
    key = f"toolu_{minute}_{len(command)}"
    call = {"type": "tool_use", "id": key, "name": "Bash", "input": {"command": command, **given}}
    result = {"type": "tool_result", "tool_use_id": key, "content": output, **({"is_error": True} if error else {})}
    return [
        {"type": "assistant", "timestamp": at(minute).replace("Z", ".250Z"), "message": {"content": [call]}},
        {"type": "user", "message": {"content": [result]}, "toolUseResult": details or {"stdout": "", "stderr": ""}},
    ]


def codex(kind="response_item", **payload):
    return {"timestamp": at(10), "type": kind, "payload": payload}


def function(output, name="exec_command", key="c1", **arguments):
    return [
        codex(type="function_call", name=name, call_id=key, arguments=json.dumps(arguments)),
        codex(type="function_call_output", call_id=key, output=output),
    ]


def script(text, *outputs):
    texts = [{"type": "input_text", "text": output} for output in ("Script completed\nOutput:\n", *outputs)]
    return [
        codex(type="custom_tool_call", name="exec", call_id="s1", input=text),
        codex(type="custom_tool_call_output", call_id="s1", output=texts),
    ]


def event(command, **facts):
    item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", command], **facts}
    return [codex("event_msg", type="item_completed", item=item)]
