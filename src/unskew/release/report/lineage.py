"""What each verdict was made from. It is read from `dvc.lock`, since `params.yaml` may have moved on."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from unskew.release.kinds import KINDS
from unskew.release.report.results import Results
from unskew.settings import PARAMS, flatten
from unskew.workspace import Workspace

Lock = Mapping[str, Any]  # the entry of each stage

HASH_LENGTH = 12
LIBRARIES = ("unskew", "torch", "transformers", "dvc", "mlflow")


def model_lineage(model: str, results: Results, lock: Lock) -> dict[str, str]:
    decision = results.decisions[model]
    facts = {
        "Version": decision["version"] or "not registered",
        "Previous champion": decision["previous_champion"] or "none",
        "Commit": decision["commit"][:HASH_LENGTH],
        "Model, SHA-256": decision["model_digest"][:HASH_LENGTH] or "none was trained",
        "Test data, SHA-256": decision["data_hash"][:HASH_LENGTH] or "none",
    }
    if llm := decision.get("measured_on"):
        facts |= {"LLM": llm["model"], "Endpoint": llm["url"] or "local"}
    if manifest := results.manifests.get(model):
        facts["Reward model"] = _reward_behind(manifest, results.decisions["reward"])
    used = {
        k: v for entry in lock.values() for k, v in flatten(entry.get("params", {}).get(PARAMS, {})).items()
    }
    for key in KINDS[model].settings:
        if (value := used.get(key)) not in (None, []):
            facts[key] = ", ".join(value) if isinstance(value, list) else str(value)
    for path, out in _outs(lock).items():
        folder, _, name = path.rpartition("/")
        if folder == f"data/{KINDS[model].branch}" and name.endswith(".jsonl") and out.get("size"):
            facts[f"{name}, MD5"] = out["md5"][:HASH_LENGTH]
    return facts


def page_lineage(workspace: Workspace) -> dict[str, str]:
    """The state of the place where the page is made."""
    return {
        "Commit": workspace.commit[:HASH_LENGTH],
        "Not committed": ", ".join(workspace.uncommitted()) or "nothing",
        **{name: version(name) for name in LIBRARIES},
    }


def _outs(lock: Lock) -> dict[str, Any]:
    return {out["path"]: out for entry in lock.values() for out in entry.get("outs", [])}


def _reward_behind(manifest: Mapping[str, Any], reward: Mapping[str, Any] | None) -> str:
    digest = manifest["reward_digest"]
    if not reward or reward["model_digest"] != digest:
        return f"{digest[:HASH_LENGTH]}, not the one in this report"
    return digest[:HASH_LENGTH] + (f", version {reward['version']}" if reward["version"] else "")
