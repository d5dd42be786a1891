"""Checks the endpoints, MLflow, Prefect and the DVC remote: those that the params or the environment name."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future

from unskew.errors import InputError
from unskew.llm.base import Question
from unskew.params import LLMParams, Params
from unskew.pipeline.preflight.findings import Finding
from unskew.workspace import TRACKING, Workspace

SECONDS, ENDPOINT_SECONDS = 10, 30
SHOWN_CHARACTERS = 200
QUESTION = Question("Ann has a red car.", "What colour is the car?", ("Red", "Blue", "Unknown"))


def check_servers(params: Params, workspace: Workspace | None) -> list[Finding]:
    endpoints = {
        "llm": params.llm if params.llm.url else None,
        "evaluate.referee": params.evaluate.referee.llm,
    }
    return [
        *(_endpoint(key, llm) for key, llm in endpoints.items() if llm),
        *([_mlflow(workspace)] if workspace or os.environ.get("MLFLOW_TRACKING_URI") else []),
        _prefect(),
        *([_remote(workspace)] if workspace else []),
    ]


def _endpoint(key: str, params: LLMParams) -> Finding:
    """One question, asked as a run asks it."""
    from unskew.llm.endpoint import KEPT, EndpointLLM

    once = params.model_copy(update={"retries": 0, "timeout": min(params.timeout, ENDPOINT_SECONDS)})
    try:
        [probabilities] = EndpointLLM(once).answer([QUESTION])
    except InputError as error:
        detail, _, hint = str(error).removesuffix(KEPT).rpartition("; ")
        fix = f"start the server, or correct {key}.url" if hint.startswith("gave up") else hint
        return Finding(f"{key}.url", "fail", detail, fix)
    if not any(probabilities):
        fix = f"check that {key}.model is a chat model, and that its request allows enough tokens"
        return Finding(f"{key}.url", "warn", f"{params.url} replied to a question with no option", fix)
    return Finding(f"{key}.url", "ok", f"{params.model} answers at {params.url}")


def _mlflow(workspace: Workspace | None) -> Finding:
    from unskew.release.registry.store import Store

    try:
        store = Store.of(workspace)
    except InputError as error:
        return Finding("MLflow", "fail", str(error), f"correct {TRACKING}")
    if file := store.file:
        if not os.access(file if store.exists else file.parent, os.W_OK):
            return Finding(
                "MLflow", "fail", f"{file} cannot be written", "make its folder, or let this user write"
            )
        found = Finding("MLflow", "ok", f"a local store at {file}")
    else:
        os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
        fix = f"start the server, or correct MLFLOW_TRACKING_URI or {TRACKING}, and any credentials"
        found = _reach("MLflow", store.uri, store.ping, fix)
    if workspace and found.status == "ok" and store.exists:
        try:
            registry = store.registry()
            for model in workspace.params.models:
                registry.require_own(model)
        except InputError as error:
            problem, _, fix = str(error).partition(". ")
            return Finding("MLflow", "fail", problem, fix)
    return found


def _prefect() -> Finding:
    if not (url := os.environ.get("PREFECT_API_URL", "").rstrip("/")):
        return Finding("Prefect", "ok", "a run starts its own server; `unskew deploy` needs PREFECT_API_URL")
    import httpx

    key = os.environ.get("PREFECT_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    fix = "start the server, or correct PREFECT_API_URL, which ends in /api; unset it to run with no server"
    return _reach(
        "Prefect", url, lambda: httpx.get(f"{url}/health", headers=headers).raise_for_status().json(), fix
    )


def _remote(workspace: Workspace) -> Finding:
    from dvc.config import NoRemoteError
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo(str(workspace.root)) as repository:
            remote = repository.cloud.get_remote()
    except NoRemoteError:
        return Finding("DVC remote", "ok", "none is set; only `unskew deploy` needs one")
    except (DvcException, ImportError) as error:
        fix = "correct .dvc/config, and install DVC's plugin for the remote, such as dvc-s3"
        return Finding("DVC remote", "fail", _shown(str(error)), fix)

    def listed() -> None:
        """A remote that nothing was pushed to may have only its parent, such as the bucket."""
        if not (remote.fs.exists(remote.path) or remote.fs.exists(remote.fs.parent(remote.path))):
            raise FileNotFoundError("nothing is found there")

    fix = "check the address in `dvc remote list`, that its folder or bucket exists, and the credentials"
    return _reach("DVC remote", f"{remote.name} ({remote.fs.unstrip_protocol(remote.path)})", listed, fix)


def _reach(name: str, address: str, call: Callable[[], object], fix: str) -> Finding:
    """The clients retry for minutes, so each call has a thread that can be left behind."""
    outcome: Future[str | None] = Future()

    def attempt() -> None:
        try:
            call()
            outcome.set_result(None)
        except Exception as error:  # each client has its own
            outcome.set_result(str(error) or type(error).__name__)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        fault = outcome.result(SECONDS)
    except TimeoutError:
        fault = f"no answer in {SECONDS} seconds"
    if fault:
        return Finding(name, "fail", _shown(f"{address}: {fault}"), fix)
    return Finding(name, "ok", _shown(f"{address} answers"))


def _shown(text: str) -> str:
    """On one line, and without the password of any address in it."""
    return re.sub(r"//[^/\s]*@", "//", " ".join(text.split()))[:SHOWN_CHARACTERS]
