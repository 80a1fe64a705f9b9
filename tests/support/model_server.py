"""A loopback server that plays Ollama or DashScope, and misbehaves on request."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs

HANG = object()
DIE = object()


class Reply(NamedTuple):
    """Each piece is text, an object sent as a JSON line, HANG or DIE."""

    pieces: list
    status: int = 200
    headers: tuple = ()


class Request(NamedTuple):
    path: str
    body: object
    headers: object


class ModelServer(ThreadingHTTPServer):
    """`script[path]` holds replies, or functions of the request's body; the last one repeats."""

    # Each call first probes the port for 0.1 s. While this thread waits for its turn, three callers overflow the
    # default queue of five, and a dropped probe reads as "Ollama is not running".
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests = {}, []
        self.hanging, self.hung_up = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def on(self, path, *replies):
        self.script[path] = list(replies)

    def bodies(self, path):
        return [request.body for request in self.requests if request.path == path]

    def has_models(self, *names):
        """Play an Ollama that holds these; a name with "embed" in it is an embedder."""
        self.on("/api/tags", Reply([{"models": [{"model": name, "size": 10**9} for name in names]}]))
        kinds = {True: "embedding", False: "completion"}
        self.on(
            "/api/show", lambda body: Reply([{"model_info": {}, "capabilities": [kinds["embed" in body["model"]]]}])
        )


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self._body()
        self.server.requests.append(Request(self.path, body, self.headers))
        path = next((known for known in self.server.script if self.path.startswith(known)), None)
        replies = self.server.script.get(path, [Reply([{"error": "not found"}], 404)])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        self.close_connection = True
        with suppress(ConnectionError):
            self._send(reply(body) if callable(reply) else reply)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass

    def _body(self):
        if self.headers.get("Transfer-Encoding") == "chunked":
            chunks = iter(lambda: self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2], b"")
            return b"".join(chunks)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_form = self.headers.get("Content-Type") == "application/x-www-form-urlencoded"
        return parse_qs(body.decode()) if is_form else json.loads(body or "null")

    def _send(self, reply):
        self.send_response(reply.status)
        usual = {"Transfer-Encoding": "chunked", "Content-Type": "application/json", "Connection": "close"}
        for name, value in {**usual, **dict(reply.headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [*reply.pieces, ""]:
            if piece is HANG:
                self.server.hanging.set()
                with suppress(ConnectionError):
                    self.rfile.read()
                self.server.hung_up.set()
            if piece is HANG or piece is DIE:
                return
            data = (piece if isinstance(piece, str) else json.dumps(piece) + "\n").encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def ollama_part(text, **more):
    return {"message": {"role": "assistant", "content": text}, "done": False, **more}


def ollama_says(*texts):
    return Reply([*map(ollama_part, texts), ollama_part("", done=True, prompt_eval_count=21, eval_count=len(texts))])


def cloud_part(text, finish=None):
    return cloud_event({"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": finish}]})


def cloud_event(content):
    return f"data: {json.dumps(content)}\n\n"


def cloud_says(*texts):
    usage = {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 500, "total_tokens": 1500}}
    return Reply([*map(cloud_part, texts), cloud_part("", "stop"), cloud_event(usage), "data: [DONE]\n\n"])


def cloud_error(status, code, message="refused"):
    return Reply([{"error": {"code": code, "message": message, "type": code}}], status, (("Retry-After", "0"),))
