"""Finds the decisions that a run elsewhere made on what a checkout holds, as a CI runner must."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from unskew.data.store import read_json
from unskew.errors import InputError
from unskew.hashing import digest, path_digest
from unskew.pipeline.store import Store
from unskew.release.history import History
from unskew.release.promotion import withdrawal
from unskew.settings import PARAMS, read_yaml
from unskew.workspace import Workspace

RECIPE = "unskew.recipe"


def recipe(workspace: Workspace) -> str:
    """A hash of the params, stages and data that git can see. Committing them does not change it."""
    names = workspace.git(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *workspace.inputs
    )
    files = sorted(name for name in set(names.split("\0")) - {PARAMS} if (workspace.root / name).is_file())
    settings = workspace.params.model_dump(exclude={"deploy"})
    return digest(settings, [(name, _content(workspace.root / name)) for name in files])


def recorded_decision(workspace: Workspace, store: Store, model: str) -> dict[str, Any]:
    """The latest. A version that has since been rolled back fails."""
    registry = store.registry()
    client, query = (
        registry.client,
        f"tags.`{RECIPE}` = '{recipe(workspace)}' and tags.`{model}.verdict` != ''",
    )
    experiment = client.get_experiment_by_name(store.experiment)
    if not (runs := experiment and client.search_runs([experiment.experiment_id], query, max_results=1)):
        raise InputError(
            f"no {model} model has been evaluated here, and {store.shown} has no run of these params "
            "and data. `unskew run` makes one, and so does `dvc exp run`, which promotes nothing"
        )
    with TemporaryDirectory() as scratch:
        decision = read_json(
            Path(client.download_artifacts(runs[0].info.run_id, f"{model}/decision.json", scratch))
        )
    past, version = History(registry, model).read(), registry.find(model, decision["model_digest"])
    if version and version.number in past.withdrawn:
        decision |= {"verdict": "fail", "reason": withdrawal(past, version.number)}
    own_reward = workspace.params.promote.require_reward_pass and not workspace.params.ppo.reward
    if model == "policy" and decision["verdict"] == "pass" and own_reward:
        reward = recorded_decision(workspace, store, "reward")
        if reward["verdict"] != "pass":
            decision |= {"verdict": reward["verdict"], "reason": f"its reward model: {reward['reason']}"}
    notes = [*decision["notes"], f"as recorded by the MLflow run {runs[0].info.run_id}"]
    return decision | {"notes": notes, "is_champion": version is not None and version.number == past.champion}


def _content(path: Path) -> str:
    """For a DVC pointer, the hash of the data itself where that is at hand, since it may have been edited."""
    if path.suffix != ".dvc":
        return path_digest(path)
    if not (data := path.with_suffix("")).is_file():
        return read_yaml(path)["outs"][0].get("md5") or path_digest(path)
    with data.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
