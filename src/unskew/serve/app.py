"""The server's routes, and what every request passes through: the key, the count and the errors."""

import asyncio
import base64
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unskew.data.tables import Table
from unskew.errors import InputError
from unskew.params import Runtime
from unskew.release.inference import Rows, edit_rows, reward_rows
from unskew.serve import openrlhf
from unskew.serve.chats import Chats, Mode
from unskew.serve.live import Live, follow, tried_editor, tried_reward
from unskew.serve.metrics import Metrics
from unskew.serve.refusals import Refusal, check_length, log_failure, parse_body, read_body
from unskew.serve.sources import Source
from unskew.serve.upstream import Upstream


def create_app(
    sources: dict[str, Source], runtime: Runtime, upstream: Upstream | None, mode: Mode, key: str
) -> FastAPI:
    """`sources` may hold an editor, a reward model or both. With an empty `key`, anyone may call."""
    metrics = Metrics()
    editor = Live("editor", sources.get("editor"), partial(tried_editor, runtime=runtime), metrics)
    reward = Live("reward", sources.get("reward"), partial(tried_reward, runtime=runtime), metrics)
    if not (editor.current or reward.current):
        raise InputError("no editor or reward model is champion yet; name one with --editor or --reward")
    chats = Chats(editor, mode, metrics)

    @asynccontextmanager
    async def following(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(follow([editor, reward], metrics))
        yield
        task.cancel()
        if upstream:
            await upstream.client.aclose()

    def endpoint() -> Upstream:
        if upstream is None:
            raise Refusal(503, "no_upstream", "there is no endpoint to forward to; start with --upstream URL")
        return upstream

    app = FastAPI(lifespan=following, openapi_url=None, exception_handlers={HTTPException: _no_such_route})
    app.add_middleware(_Front, key=key, metrics=metrics)

    @app.post("/v1/chat/completions")
    async def chat(request: Request) -> Response:
        return await chats.complete(endpoint(), request, await read_body(request))

    @app.get("/v1/models")
    @app.get("/v1/models/{name:path}")
    async def models(request: Request) -> Response:
        if ".." in request.path_params.get("name", "").split("/"):
            raise HTTPException(404)
        return await endpoint().relay(request, b"", {})

    @app.post("/edit")
    async def edit(request: Request) -> Response:
        body = await read_body(request)
        check_length(len(body.decode(errors="replace")))
        return await _on_rows(editor, lambda model, table: edit_rows(model.policy, table), body)

    @app.post("/reward")
    async def score(request: Request) -> Response:
        return await _on_rows(reward, reward_rows, await read_body(request))

    @app.post("/get_reward")
    async def score_for_openrlhf(request: Request) -> Response:
        body = parse_body(await read_body(request))
        rewards, _ = await reward.run(lambda model: model.score(*openrlhf.exchanges(body)))
        return JSONResponse({"rewards": rewards, "scores": rewards, "extra_logs": {}})

    @app.get("/health")
    async def health() -> Response:
        versions = {live.kind: live.current and live.current.version for live in (editor, reward)}
        return JSONResponse({"status": "ok", "mode": mode, **versions})

    @app.get("/metrics")
    async def scrape() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app


async def _on_rows(live: Live[Any], transform: Callable[[Any, Table], Rows], body: bytes) -> Response:
    """A row for a row, and a list for a list."""
    given, table = parse_body(body), Table("the body")
    for number, row in enumerate(given if isinstance(given, list) else [given], 1):
        table.add(number, row)
    rows, _ = await live.run(lambda model: transform(model, table))
    return JSONResponse(rows if isinstance(given, list) else rows[0])


async def _no_such_route(_: Request, error: HTTPException) -> Response:
    return _refusing(Refusal(error.status_code, "no_such_route", "this method and path are not served"))


def _refusing(refusal: Refusal) -> Response:
    return JSONResponse(refusal.body, refusal.status)


class _Front:
    """Checks the key, counts the answers, and lets no error reach uvicorn, which would log its message."""

    def __init__(self, app: ASGIApp, key: str, metrics: Metrics) -> None:
        self._app, self._key, self._metrics = app, key.encode(), metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = False

        async def counting(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, route = True, getattr(scope.get("route"), "path", "other")
                self._metrics.requests.labels(route, message["status"]).inc()
            await send(message)

        try:
            if self._key and scope["path"] != "/health" and not self._admits(Headers(scope=scope)):
                raise Refusal(401, "invalid_api_key", "the API key is missing or wrong")
            with suppress(ClientDisconnect):
                await self._app(scope, receive, counting)
            return
        except Refusal as error:
            refusal = error
        except InputError as error:
            refusal = Refusal(400, "invalid_request", str(error))
        except Exception as error:
            log_failure("a request", error)
            refusal = Refusal(500, "server_error", "the server failed; its log says where")
        if not started:
            await _refusing(refusal)(scope, receive, counting)

    def _admits(self, headers: Headers) -> bool:
        """A bearer token, or the password of a URL, for a client that can set no header."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offered = token.strip().encode("latin-1")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                offered = base64.b64decode(offered).partition(b":")[2]
        return secrets.compare_digest(offered, self._key)
