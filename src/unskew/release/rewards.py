"""The reward model that a policy trains against: the run's own, or the one that `ppo.reward` names."""

from pathlib import Path

from unskew.data.store import read_json
from unskew.nn.hub import model_folder, model_version
from unskew.release.history import History
from unskew.release.registry import Registry
from unskew.release.verdicts import Verdict
from unskew.workspace import Workspace


def policy_reward(workspace: Workspace, registry: Registry) -> Path:
    if not workspace.params.ppo.reward:
        return workspace.model("reward")
    pinned = read_json(workspace.root / "data" / "inputs" / "preferences" / "ppo.json")["ppo.reward"]
    return registry.fetch(pinned) if ":/" in pinned else model_folder(pinned)


def outside_verdict(workspace: Workspace, registry: Registry) -> Verdict:
    """The last verdict on `ppo.reward`. A model that no gate here has judged is inconclusive."""
    version = registry.find("reward", model_version(policy_reward(workspace, registry)))
    past = History(registry, "reward").read()
    if version and version.number in past.withdrawn:
        return "fail"
    verdicts = [e.verdict for e in past.events if version and e.version == version.number and e.verdict]
    return verdicts[-1] if verdicts else "inconclusive"
