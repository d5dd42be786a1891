"""Servers for the tests to start on localhost: a scripted endpoint, llama.cpp's, and Prefect's."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

LLAMA = Path(__file__).parents[1] / ".llama" / "bin"


def completion(text, finish="stop", tokens=None):
    """`tokens` pairs each token of the reply with the log-probabilities of its alternatives."""
    logprobs = tokens and {
        "content": [
            {"token": token, "top_logprobs": [{"token": t, "logprob": p} for t, p in others.items()]}
            for token, others in tokens
        ]
    }
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": logprobs}]}


def failure(status, message="No.", code=None):
    return status, {"error": {"message": message, "code": code}}


class Scripted(ThreadingHTTPServer):
    """`script(number, body)` gives each request's status and JSON."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.lock = script, threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies, self.keys, self.busy, self.busiest = [], set(), 0, 0
        self.paths, self.azure_keys = set(), set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            number = len(server.bodies)
            server.bodies.append(body)
            server.keys.add(self.headers["Authorization"])
            server.paths.add(self.path)
            server.azure_keys.add(self.headers["api-key"])
            server.busy += 1
            server.busiest = max(server.busiest, server.busy)
        status, reply = server.script(number, body)
        with server.lock:
            server.busy -= 1
        with suppress(ConnectionError):  # the client may have timed out
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def llama_program():
    program = shutil.which("llama-server", path=os.pathsep.join([str(LLAMA), os.environ["PATH"]]))
    return program or pytest.skip("no llama-server; `make llama` installs it")


@contextmanager
def llama_server(program, model, log):
    options = ["--threads", "1", "--parallel", "2", "--ctx-size", "2048"]
    with _serving([program, "--model", model, *options], "health", log) as url:
        yield f"{url}/v1"


@contextmanager
def prefect_server(home, port=0):
    home.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "prefect", "server", "start", "--no-services", "--no-ui"]
    with _serving(command, "api/health", home / "log", port, PREFECT_HOME=str(home)) as url:
        yield f"{url}/api"


@contextmanager
def mlflow_server(home):
    stores = [
        "--backend-store-uri",
        f"sqlite:///{home}/mlflow.db",
        "--artifacts-destination",
        home / "artifacts",
    ]
    command = [sys.executable, "-m", "mlflow", "server", "--workers", "1", *stores]
    with _serving(command, "health", home / "log", MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false") as url:
        yield url


@contextmanager
def _serving(command, health, log, port=0, **environment):
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    command, url = [*command, "--host", "127.0.0.1", "--port", str(port)], f"http://127.0.0.1:{port}"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=os.environ | environment
        )
    try:
        for _ in range(1800):
            assert server.poll() is None, log.read_text()
            with suppress(OSError), urllib.request.urlopen(f"{url}/{health}"):
                break
            time.sleep(0.1)
        yield url
    finally:
        for process in [*psutil.Process(server.pid).children(recursive=True), server]:
            process.kill()
        server.wait()
