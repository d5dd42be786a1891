"""The server's routes, and what every request passes through: the key, the count and the errors."""

import asyncio
import base64
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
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

from unskew.data.io.tables import Table
from unskew.errors import InputError
from unskew.inference.applying import reward_rows
from unskew.params import Runtime
from unskew.reward.model import RewardModel
from unskew.serve import openrlhf
from unskew.serve.chats import Chats, Options
from unskew.serve.editing import Editing, edited_rows
from unskew.serve.live import LATEST, Live, Rewards, follow
from unskew.serve.metrics import Metrics
from unskew.serve.refusals import Refusal, check_language, check_length, log_failure, parse_body, read_body
from unskew.serve.sources import Source
from unskew.serve.upstream import Upstream


def create_app(
    sources: dict[str, Source], runtime: Runtime, upstream: Upstream | None, options: Options, key: str
) -> FastAPI:
    """`sources` may hold an editor, a reward model or both. With an empty `key`, anyone may call."""
    metrics = Metrics()
    editor = Live("editor", sources.get("editor"), partial(Editing, runtime=runtime), metrics)
    reward = Rewards(sources.get("reward"), runtime, metrics)
    if not (editor.current or reward.current):
        raise InputError(
            "no editor or reward model is champion yet, as none has passed its gate; `unskew gate` says why. "
            "To serve one all the same, name it with --editor or --reward"
        )
    chats, scorer = Chats(editor, options, metrics), ThreadPoolExecutor(1, "reward")

    async def scored(version: str | None, work: Callable[[RewardModel], Any]) -> Response:
        def answer() -> Response:
            chosen = reward.chosen(version)
            return JSONResponse(work(chosen.model), headers={"X-Unskew-Reward": chosen.version})

        return await asyncio.wrap_future(scorer.submit(answer))

    @asynccontextmanager
    async def following(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(follow([editor, reward], metrics))
        yield
        task.cancel()
        if editor.current:
            editor.current.model.close()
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
        return await _while_wanted(request, partial(chats.complete, endpoint(), request))

    @app.post("/v1/responses")
    async def respond(request: Request) -> Response:
        return await _while_wanted(request, partial(chats.respond, endpoint(), request))

    @app.post("/v1/embeddings")
    async def embed(request: Request) -> Response:
        return await _while_wanted(request, partial(chats.embed, endpoint(), request))

    @app.get("/v1/models")
    @app.get("/v1/models/{name:path}")
    async def models(request: Request) -> Response:
        if ".." in request.path_params.get("name", "").split("/"):
            raise HTTPException(404)
        return await endpoint().relay(request, b"")

    @app.post("/edit")
    async def edit(request: Request) -> Response:
        async def edited(body: bytes) -> Response:
            check_length(characters := len(body.decode(errors="replace")))
            table, is_list = _table(body)
            job = partial(edited_rows, table, chats.mode_of(request))
            rows = await editor.require().model.run(job, characters)
            if options.refuse_foreign:
                check_language(sum(row["foreign_sentences"] for row in rows))
            return JSONResponse(rows if is_list else rows[0])

        return await _while_wanted(request, edited)

    @app.post("/reward")
    async def score(request: Request) -> Response:
        table, is_list = _table(await read_body(request))

        def rows(model: RewardModel) -> Any:
            found = reward_rows(model, table)
            return found if is_list else found[0]

        return await scored(request.query_params.get("version", LATEST), rows)

    @app.post("/get_reward")
    async def score_for_openrlhf(request: Request) -> Response:
        body = parse_body(await read_body(request))

        def reply(model: RewardModel) -> Any:
            rewards = model.score(*openrlhf.exchanges(body))
            return {"rewards": rewards, "scores": rewards, "extra_logs": {}}

        return await scored(request.query_params.get("version"), reply)

    @app.get("/health")
    async def health() -> Response:
        versions = {live.kind: live.current and live.current.version for live in (editor, reward)}
        versions["trainer_reward"] = reward.pinned and reward.pinned.version
        return JSONResponse({"status": "ok", "mode": options.rollout, "edit_mode": options.mode, **versions})

    @app.get("/metrics")
    async def scrape() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app


async def _while_wanted(request: Request, answer: Callable[[bytes], Awaitable[Response]]) -> Response:
    """Reads the body and answers it. If the client leaves first, the work is cancelled wherever it is."""
    body = await read_body(request)
    leaving, answering = asyncio.ensure_future(request.receive()), asyncio.ensure_future(answer(body))
    try:
        await asyncio.wait([leaving, answering], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise ClientDisconnect
        return answering.result()
    finally:
        leaving.cancel()
        answering.cancel()


def _table(body: bytes) -> tuple[Table, bool]:
    """The body's rows, and whether it is a list: a row is answered with a row, and a list with a list."""
    given, table = parse_body(body), Table("the body")
    for number, row in enumerate(given if isinstance(given, list) else [given], 1):
        table.add(number, row)
    return table, isinstance(given, list)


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
