"""Why a stage is out of date, for the dry run, the gate, the report and the flow that starts workers.

DVC says what has changed among the files and params. A fingerprint is held against today's code, data and
models without its `inputs` stage, which writes and downloads.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from unskew.errors import InputError
from unskew.files import read_json
from unskew.hashing import path_digest
from unskew.nn.hub import local_copy, model_version
from unskew.pipeline.dvc.fingerprint import data_files, named_rewards, pretrained_models, stage_code
from unskew.pipeline.dvc.graph import Graph, StageSpec, dvc_stages, is_params, path_of, repository
from unskew.settings import flatten
from unskew.workspace import Workspace


def stale_stages(
    workspace: Workspace, stages: Sequence[StageSpec], *, missing_ok: bool = False, models: bool = True
) -> dict[str, str]:
    """The reason for each that is out of date in itself, whatever those before it will make.

    With `missing_ok`, a file that is not on this machine is taken to be as `dvc.lock` has it. Without
    `models`, the pretrained ones are not looked at.
    """
    with repository(workspace.root) as repo:
        known = dvc_stages(repo)
        made = {path_of(out): out.hash_info for stage in known.values() for out in stage.outs}
        reasons = {}
        for stage in (one for one in stages if not one.always and not known[one.name].frozen):
            theirs = known[stage.name]
            if not any(file.hash_info for file in (*theirs.deps, *theirs.outs)):
                reasons[stage.name] = "it has not run yet"
            elif reason := (
                _changed_param(theirs, stage, workspace)
                or changed_input(stage, workspace, models)
                or _changed_file(theirs, made, missing_ok)
            ):
                reasons[stage.name] = reason
    return reasons


def stale_evidence(
    workspace: Workspace, graph: Graph, model: str, *, models: bool = True, gate: bool = False
) -> str | None:
    """The first change since the model was trained and measured or, with `gate`, since it was judged."""
    last = graph.gate_of(model)
    stages = [graph.stages[name] for name in graph.upstream(last.name)]
    if gate:
        stages.append(replace(last, always=False))
    reasons = stale_stages(workspace, stages, missing_ok=True, models=models)
    return next((f"the {stage} stage must run again, as {reason}" for stage, reason in reasons.items()), None)


def require_fresh(workspace: Workspace, graph: Graph, model: str, *, models: bool = True) -> None:
    if reason := stale_evidence(workspace, graph, model, models=models):
        raise InputError(f"the evidence on the {model} is stale: {reason}. `unskew run` brings it up to date")


def _changed_param(theirs: Any, stage: StageSpec, workspace: Workspace) -> str | None:
    """DVC would read the file, which a dry run has not written."""
    then: dict[str, Any] = {}
    for dep in filter(is_params, theirs.deps):
        then |= flatten(dep.hash_info.value or {})
    now = {key: value for key, value in flatten(workspace.document).items() if stage.reads(key)}
    return next((f"{key} changed" for key in now | then if now.get(key, ...) != then.get(key, ...)), None)


def changed_input(stage: StageSpec, workspace: Workspace, models: bool = True) -> str | None:
    """What on this machine differs from the stage's fingerprint."""
    files = [workspace.root / name for name in stage.fingerprints]
    if not files or not all(file.is_file() for file in files):
        return None
    if not (recorded := read_json(files[0])):
        return "it was turned off"
    for label, source, file in data_files(workspace, stage, missing_ok=True):
        if recorded.get(label) != path_digest(file):
            return f"{source} changed"
    for label, now in stage_code(workspace.root, stage).items():
        if recorded.get(label) != now:
            return f"{label} changed"
    names = pretrained_models(workspace.params, stage)
    rewards = named_rewards(workspace.params, stage)
    names |= {f"{key}.version": name for key, name in rewards.items() if ":/" not in name}
    for key, name in names.items() if models else ():
        if (folder := local_copy(name, workspace.root)) and model_version(folder) != recorded.get(key):
            return f"the model in {key.removesuffix('.version')} changed"
    return None


def _changed_file(theirs: Any, made: Mapping[str, Any], missing_ok: bool) -> str | None:
    files = [file for file in (*theirs.deps, *theirs.outs) if not is_params(file)]
    for file in files:
        if not file.hash_info or made.get(path_of(file), file.hash_info) != file.hash_info:
            return f"{path_of(file)} is {'modified' if file.hash_info else 'new'}"
        if missing_ok and not file.exists:
            continue
        if status := file.workspace_status() if missing_ok else file.status():
            return f"{path_of(file)} is {next(iter(status.values()))}"
    return "its entry in dvc.yaml changed" if theirs.changed_stage() else None
