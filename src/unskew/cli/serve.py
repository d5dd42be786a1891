"""The `serve` command."""

import os
import socket
import sys
from contextlib import AbstractContextManager, nullcontext
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from unskew.cli.models import Mode, RefuseForeign
from unskew.errors import InputError

if TYPE_CHECKING:
    from unskew.params import LLMParams

KEY_VARIABLE = "UNSKEW_API_KEY"
REF = "A model folder or an MLflow URI. If neither model is named, both champions are served."


def serve(
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="The endpoint to forward to; llm.url if left out.")
    ] = None,
    editor: Annotated[str | None, typer.Option(metavar="REF", help=REF)] = None,
    reward: Annotated[str | None, typer.Option(metavar="REF", help="Likewise for the reward model.")] = None,
    mode: Mode = "auto",
    refuse_foreign: RefuseForeign = False,
    log_hidden: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Append what each request had hidden, by kind and count."),
    ] = None,
    shadow: Annotated[
        bool, typer.Option("--shadow", help="Forward chats unchanged, and only count the edits.")
    ] = False,
    fail_open: Annotated[
        bool, typer.Option("--fail-open", help="If the editor fails, forward the chat unedited.")
    ] = False,
    host: Annotated[
        str, typer.Option(help=f"Any address beyond localhost needs a key in ${KEY_VARIABLE}.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve an OpenAI-compatible proxy that edits prompts and restores replies, and the reward model."""
    from unskew.release.registry.references import runtime_of
    from unskew.serve.sources import Source
    from unskew.workspace import Workspace

    workspace, key = Workspace.find(), os.environ.get(KEY_VARIABLE, "").strip()
    address = _address(host, port, has_key=bool(key))
    url, upstream_key = _endpoint(upstream, workspace.params.llm if workspace else None)
    given = {"editor": editor, "reward": reward}
    sources = {kind: Source(kind, reference, workspace) for kind, reference in given.items() if reference}
    sources = sources or {kind: Source(kind, None, workspace) for kind in given}

    with _bound(address, port) as listener, _appending(log_hidden) as log:
        import uvicorn

        from unskew.serve.app import create_app
        from unskew.serve.chats import Options
        from unskew.serve.upstream import Upstream

        app = create_app(
            sources,
            runtime_of(workspace),
            Upstream(url, upstream_key if key else None) if url else None,
            Options(
                "shadow" if shadow else "fail-open" if fail_open else "enforce", mode, refuse_foreign, log
            ),
            key,
        )
        port = listener.getsockname()[1]
        forwarding = f"chats go to {url}" if url else "no chats, as neither --upstream nor llm.url is set"
        print(
            f"listening on http://{f'[{host}]' if ':' in host else host}:{port}; {forwarding}",
            file=sys.stderr,
        )
        # An idle connection outlasts a load balancer's, which would otherwise send into one that is closing.
        config = uvicorn.Config(app, log_level="warning", access_log=False, timeout_keep_alive=75)
        uvicorn.Server(config).run([listener])


def _endpoint(url: str | None, llm: "LLMParams | None") -> tuple[str | None, str]:
    """The upstream's URL, and the key for it."""
    from pydantic import ValidationError

    from unskew.params import LLMParams

    try:
        given = LLMParams(model="", url=url)
    except ValidationError as error:
        raise InputError(f"--upstream {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None
    llm = llm or given
    return given.url or llm.url, os.environ.get(llm.key_variable, "").strip()


def _appending(file: Path | None) -> AbstractContextManager[TextIO | None]:
    try:
        return file.open("a", buffering=1, encoding="utf-8") if file else nullcontext()
    except OSError as error:
        raise InputError(f"--log-hidden cannot write to {file}: {error.strerror}") from error


def _address(host: str, port: int, *, has_key: bool) -> str:
    """The host as a number, so that what is checked is what is bound."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = str(socket.getaddrinfo(host or None, port, family, flags=socket.AI_PASSIVE)[0][4][0])
    except (OSError, UnicodeError) as error:
        raise InputError(f"--host {host} is no address: {error}") from None
    if not (has_key or ip_address(address).is_loopback):
        raise InputError(
            f"other machines could call a server on {address}, so it needs a key. Set {KEY_VARIABLE} to a "
            "secret, which clients send as their API key, or leave out --host"
        )
    return address


def _bound(host: str, port: int) -> socket.socket:
    """Taken before the models load, so that a port in use is told at once."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms for an ACK
    return listener
