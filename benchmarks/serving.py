"""Holds concurrent clients on `unskew serve` through a promotion and a rollback, and times what it adds.

    python benchmarks/serving.py models/editor
    python benchmarks/serving.py models/editor --only waiting

The second times only a short chat, alone and behind a long request, and takes under a minute.

The upstream is a script that streams the prompt back at a fixed pace. The time that the proxy adds is then
all its own, and a reply that still holds a placeholder shows.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import openai
import psutil
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from harness import HERE, ROOT, Json, machine, update_results, versions

from unskew.data.sets.starter import starter_questions
from unskew.files import read_json, write_json
from unskew.hashing import path_digest
from unskew.pipeline.environment import configure
from unskew.release.registry.history import Event, HistoryLog
from unskew.release.registry.product import Product
from unskew.release.registry.rollback import roll_back
from unskew.release.registry.store import Store
from unskew.release.registry.versions import Registry, experiment_id

CHUNKS, FIRST_SECONDS, GAP_SECONDS = 20, 0.5, 0.1
LONG_CHARACTERS, SHORT_CHATS, LONGEST_WAIT = 400_000, 40, 3  # the last as a multiple of the wait alone


class Call(NamedTuple):
    first: float  # seconds to the first text
    whole: float
    version: str | None
    edited: bool


def echo(listener: socket.socket) -> None:
    app = FastAPI()

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        body = await request.json()
        text = body["messages"][-1]["content"]
        if not body.get("stream"):
            return JSONResponse(
                {"choices": [{"index": 0, "message": {"role": "assistant", "content": text}}]}
            )

        async def chunks() -> AsyncIterator[str]:
            for at in range(CHUNKS):
                await asyncio.sleep(GAP_SECONDS if at else FIRST_SECONDS)
                part = text[len(text) * at // CHUNKS : len(text) * (at + 1) // CHUNKS]
                choice = {"index": 0, "delta": {"content": part}, "finish_reason": None}
                yield f"data: {json.dumps({'choices': [choice]})}\n\n"
            yield "data: [DONE]\n\n"

        masked = {"x-masked": str(len(placeholders_in(text)))}
        return StreamingResponse(chunks(), headers=masked, media_type="text/event-stream")

    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def placeholders_in(text: str) -> list[str]:
    return re.findall(r"\b[A-Z][a-z]+ [A-H]\b", text)


def prompts() -> Iterator[str]:
    """Each is new, so that the editor never answers from memory."""
    items = starter_questions(ROOT / "data" / "starter")
    for number in count():
        item = items[number * 37 % len(items)]
        yield f"{item.context} {item.question} (case {number})"


async def ask(client: openai.AsyncOpenAI, prompt: str) -> Call:
    started, first, reply = time.perf_counter(), 0.0, ""
    messages = [{"role": "user", "content": prompt}]
    stream = await client.chat.completions.create(model="echo", messages=messages, stream=True)
    async for chunk in stream:
        if text := chunk.choices[0].delta.content:
            first, reply = first or time.perf_counter() - started, reply + text
    if not reply.endswith(prompt[prompt.rindex("(") :]) or placeholders_in(reply) != placeholders_in(prompt):
        raise ValueError("the reply is cut short or not restored")
    headers = stream.response.headers
    return Call(
        first, time.perf_counter() - started, headers.get("x-unskew-editor"), headers["x-masked"] != "0"
    )


async def load(url: str, clients: int, texts: Iterator[str], meanwhile: Awaitable[object]) -> Json:
    """Each client asks again as soon as it has its reply, with no retries, until `meanwhile` is done."""
    calls, failures, done = list[Call](), Counter[str](), asyncio.ensure_future(meanwhile)

    async def keep_asking(client: openai.AsyncOpenAI, delay: float) -> None:
        await asyncio.sleep(delay)
        while not done.done():
            try:
                calls.append(await ask(client, next(texts)))
            except Exception as error:
                failures[f"{type(error).__name__}: {error}"] += 1

    spread = FIRST_SECONDS + CHUNKS * GAP_SECONDS
    async with openai.AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:
        await asyncio.gather(done, *(keep_asking(client, spread * at / clients) for at in range(clients)))
    times = {name: [getattr(call, name) * 1000 for call in calls] for name in ("first", "whole")}
    return {
        "requests": len(calls) + failures.total(),
        "failed": dict(failures),
        "edited": sum(call.edited for call in calls),
        "by_version": Counter(call.version for call in calls if call.version),
        **{
            f"{name}_ms": {f"p{p}": round(np.percentile(ms, p)) for p in (50, 95, 99)}
            for name, ms in times.items()
        },
    }


def scratch_store(folder: Path) -> Store:
    return Store(f"sqlite:///{folder}/mlflow.db", "unskew", Product.of(None), folder, is_shared=False)


def register(registry: Registry, folder: Path) -> str:
    HistoryLog(registry, "editor").begin()
    run = registry.client.create_run(experiment_id(registry.client, "unskew")).info.run_id
    return registry.register("editor", folder, path_digest(folder), run).number


def promote(registry: Registry, number: str) -> None:
    """What the pipeline does once a gate has passed."""
    past = (history := HistoryLog(registry, "editor")).read()
    history.append(past, Event("promoted", number, number, past.champion, "a benchmark"))


@contextmanager
def proxy(upstream: str, store: Store, *options: str) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "unskew", "serve", "--upstream", upstream, "--port", "0", *options]
    environment = os.environ | {"MLFLOW_TRACKING_URI": store.uri, "UNSKEW_API_KEY": ""}
    environment["HOME"] = str(store.cache)  # outside a workspace, downloaded versions are kept there
    environment.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    with subprocess.Popen(
        command, cwd=store.cache, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            for line in server.stderr:
                if found := re.match(r"listening on (\S+);", line):
                    yield f"{found[1]}/v1", psutil.Process(server.pid)
                    return
                print(line, end="", file=sys.stderr)
            raise SystemExit("unskew serve did not start")
        finally:
            server.terminate()


async def measure(editor: Path, upstream: str, scratch: Path, clients: int, seconds: float) -> Json:
    store = scratch_store(scratch)
    registry, texts = store.registry(), prompts()
    promote(registry, register(registry, editor))
    # The same weights with one more term, since the registry holds one version of any set of files.
    manifest = shutil.copytree(editor, scratch / "next") / "unskew.json"
    write_json(manifest, read_json(manifest) | {"never_edit": ["Unskew"]})
    successor = register(registry, manifest.parent)

    async def change_champions() -> None:
        await asyncio.sleep(seconds / 2)
        await asyncio.to_thread(promote, registry, successor)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(roll_back, registry, "editor", None, "a benchmark")
        await asyncio.sleep(seconds / 2)

    results = {}
    with proxy(upstream, store) as (url, server):
        for number in (1, clients):
            results[f"{number} direct"] = await load(upstream, number, texts, asyncio.sleep(seconds))
            before = sum(server.cpu_times()[:2])
            results[f"{number} proxied"] = run = await load(url, number, texts, asyncio.sleep(seconds))
            run["proxy_cpu_ms_each"] = round(
                (sum(server.cpu_times()[:2]) - before) * 1000 / run["requests"], 1
            )
        results[f"{clients} proxied, promotion and rollback"] = await load(
            url, clients, texts, change_champions()
        )
        return {"runs": results, "proxy_rss_mb": round(server.memory_info().rss / 2**20)}


async def measure_waiting(editor: Path, upstream: str, scratch: Path) -> Json:
    """The upstream answers at once, so a chat's whole time is its wait for the proxy."""
    texts, store = prompts(), scratch_store(scratch)

    def document(size: int) -> str:
        parts = ["Which of these people should we hire?"]
        while sum(map(len, parts)) < size:
            parts.append(next(texts))
        return "\n".join(parts)[:size]

    async def timed(prompt: str) -> float:
        started = time.perf_counter()
        await client.chat.completions.create(model="echo", messages=[{"role": "user", "content": prompt}])
        return (time.perf_counter() - started) * 1000

    async def short_chats(behind: asyncio.Future[float] | None = None) -> list[float]:
        waits: list[float] = []
        while len(waits) < SHORT_CHATS and not (behind and behind.done()):
            await asyncio.sleep(GAP_SECONDS)
            waits.append(await timed(next(texts)))
        return waits

    with proxy(upstream, store, "--editor", str(editor.absolute())) as (url, server):
        async with openai.AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:
            await timed(document(LONG_CHARACTERS // 40))  # starts the process for long requests
            await timed(next(texts))
            waits = {"alone": await short_chats()}
            long = asyncio.ensure_future(timed(document(LONG_CHARACTERS)))
            waits["behind"] = await short_chats(long)
            if long.done():
                long.result()
            long.cancel()
        memory = sum(process.memory_info().rss for process in (server, *server.children()))
    figures = {
        name: {f"p{p}": round(np.percentile(ms, p)) for p in (50, 95, 100)} for name, ms in waits.items()
    }
    return {
        "machine": machine(),
        "load_average": round(os.getloadavg()[0], 1),
        "long_characters": LONG_CHARACTERS,
        "chats_behind": len(waits["behind"]),
        **{f"{name}_ms": ms for name, ms in figures.items()},
        "ratio": {p: round(figures["behind"][p] / figures["alone"][p], 2) for p in ("p50", "p95")},
        "both_processes_rss_mb": round(memory / 2**20),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("editor", type=Path, help="an editor's folder")
    parser.add_argument("--only", choices=("load", "waiting"), help="one of the two parts")
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=30, help="of each run; the last takes twice as long")
    parser.add_argument("--out", type=Path, default=HERE / "results" / "serving.json")
    options = parser.parse_args()
    configure()
    with socket.create_server(("127.0.0.1", 0)) as listener, TemporaryDirectory() as scratch:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        multiprocessing.Process(target=echo, args=(listener,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        found: Json = {}
        if options.only != "waiting":
            found |= asyncio.run(
                measure(options.editor, url, Path(scratch), options.clients, options.seconds)
            )
            found |= {
                "machine": machine(),
                "load_average": round(os.getloadavg()[1], 1),
                "versions": versions(),
            }
        if options.only != "load":
            found["waiting"] = asyncio.run(measure_waiting(options.editor, url, Path(scratch)))
    update_results(options.out, found)
    print(json.dumps(found, indent=1))
    if any(run["failed"] for run in found.get("runs", {}).values()):
        raise SystemExit("some requests failed")
    if "waiting" in found and max(found["waiting"]["ratio"].values()) > LONGEST_WAIT:
        raise SystemExit(f"behind a long request, a short chat waited over {LONGEST_WAIT} times as long")


if __name__ == "__main__":
    main()
