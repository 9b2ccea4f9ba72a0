"""A scripted model on loopback that speaks the four APIs which the clients use."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]
# A subagent's prompt holds this, so that it gets no scripted call. What follows, up to a full stop, is its answer.
SUBAGENT = "review-as-a-subagent"


@dataclass
class Model:
    """Makes one scripted call for each request that offers tools, and then says that it is done."""

    calls: list[Call]
    url: str = ""
    requests: list[Json] = field(default_factory=list)
    made: int = 0

    @property
    def seen(self) -> str:
        """Everything that reached the model."""
        return json.dumps(self.requests)

    def next_call(self, request: Json) -> tuple[str, str, Json] | None:
        self.requests.append(request)
        is_subagent = SUBAGENT in json.dumps(request.get("messages", [])[:1])
        if not request.get("tools") or is_subagent or self.made == len(self.calls):
            return None
        self.made += 1
        return f"call_{self.made - 1}", *self.calls[self.made - 1]

    def anthropic(self, request: Json) -> list[Json]:
        block: Json = {"type": "text", "text": ""}
        told = re.search(f"{SUBAGENT} ([^.]+)", json.dumps(request.get("messages", [])[:1]))
        delta: Json = {"type": "text_delta", "text": told[1] if told else "Done."}
        if call := self.next_call(request):
            block = {"type": "tool_use", "id": call[0], "name": call[1], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[2])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"m{len(self.requests)}", "role": "assistant", "model": request["model"], "content": []}
        return [
            {"type": "message_start", "message": {**message, "type": "message", "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        ]

    def chat(self, request: Json) -> list[Json]:
        delta: Json = {"role": "assistant", "content": "Done."}
        if call := self.next_call(request):
            function = {"name": call[1], "arguments": json.dumps(call[2])}
            tool_call = {"index": 0, "id": call[0], "type": "function", "function": function}
            delta = {"role": "assistant", "tool_calls": [tool_call]}
        chunk = {"id": "c", "object": "chat.completion.chunk", "created": 0, "model": "m"}
        ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        return [{**chunk, "choices": [{"index": 0, "delta": delta}]}, {**chunk, "choices": [ending], "usage": usage}]

    def responses(self, request: Json) -> list[Json]:
        text = [{"type": "output_text", "text": "Done."}]
        item: Json = {"type": "message", "role": "assistant", "id": "m", "content": text}
        if call := self.next_call(request):
            item = {"type": "function_call", "call_id": call[0], "name": call[1], "arguments": json.dumps(call[2])}
        return [
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "r"}},
        ]

    def gemini(self, request: Json) -> list[Json]:
        call = self.next_call(request)
        part = {"functionCall": {"name": call[1], "args": call[2]}} if call else {"text": "Done."}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


@contextmanager
def serving(handler: type[BaseHTTPRequestHandler]) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def scripted(calls: list[Call]) -> Iterator[Model]:
    model = Model(calls)
    apis = {
        "/messages": model.anthropic,
        "/chat/completions": model.chat,
        "/responses": model.responses,
        ":streamGenerateContent": model.gemini,
    }

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            api = next((api for end, api in apis.items() if self.path.split("?")[0].endswith(end)), None)
            if api is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in api(json.loads(body)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            if api == model.chat:
                self.wfile.write(b"data: [DONE]\n\n")

    with serving(Handler) as model.url:
        yield model
