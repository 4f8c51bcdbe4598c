"""A scripted model on loopback, which streams Anthropic's Messages and OpenAI's Responses.

A script maps cues, which are patterns for the prompt, to the model's turns. A conversation's place in it is the
number of turns that the request already holds, so any number of conversations can run at once.
"""

import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Call(NamedTuple):
    """A turn that calls a tool. Any other turn is a text, which ends the conversation unless a hook blocks that."""

    tool: str
    input: dict | str
    namespace: str = ""


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _text(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content or ())


def _messages_place(request):
    messages = request["messages"]
    prompt = "\n".join(_text(message["content"]) for message in messages if message["role"] == "user")
    return prompt if request.get("tools") else "", sum(message["role"] == "assistant" for message in messages)


def _messages_reply(turn, key):
    if isinstance(turn, Call):
        block = {"type": "tool_use", "id": f"toolu_{key}", "name": turn.tool, "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(turn.input)}, "tool_use"
    else:
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": "script", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses_place(request):
    items = request["input"]
    prompt = "\n".join(_text(item.get("content")) for item in items if item.get("role") == "user")
    for index, item in reversed(list(enumerate(items))):
        if item.get("type") == "agent_message" and item.get("author") == "/root":  # a subagent's task
            prompt, items = "\n".join(_strings(item)), items[index:]
            break
    calls = ("function_call", "custom_tool_call")
    return prompt, sum(item.get("role") == "assistant" or item.get("type") in calls for item in items)


def _responses_reply(turn, key):
    if not isinstance(turn, Call):
        content = [{"type": "output_text", "text": turn}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{key}", "content": content}
    elif isinstance(turn.input, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{key}", "name": turn.tool, "input": turn.input}
    else:
        item = {"type": "function_call", "call_id": f"call_{key}", "name": turn.tool, "namespace": turn.namespace}
        item["arguments"] = json.dumps(turn.input)
    usage = {"input_tokens": 48_000, "output_tokens": 213, "total_tokens": 48_213}
    return [
        {"type": "response.created", "response": {"id": f"resp_{key}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{key}", "usage": usage}},
    ]


_PROTOCOLS = {"/v1/messages": (_messages_place, _messages_reply), "/v1/responses": (_responses_place, _responses_reply)}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not (protocol := _PROTOCOLS.get(self.path.partition("?")[0])):
            self.send_error(404)
            return
        request, (place, reply) = json.loads(body), protocol
        events = reply(self.server.turn(request, *place(request)), uuid.uuid4().hex)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.follow({})
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def follow(self, script):
        """Take a new script, and forget what was heard. The first cue that fits a prompt is used."""
        self._script, self.requests = script, []

    def turn(self, request, prompt, number):
        cue = next((cue for cue in self._script if prompt and re.search(cue, prompt)), None)
        self.requests.append((cue, request))
        return [*self._script.get(cue, ())[number:], "done"][0]

    def heard(self, cue=None):
        """All the text that reached the model in the conversations of one cue, or in all."""
        texts = (text for its, request in self.requests if cue in (None, its) for text in _strings(request))
        return "\n".join(dict.fromkeys(texts))
