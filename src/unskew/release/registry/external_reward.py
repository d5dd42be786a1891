"""The reward models that the params name: `ppo.reward`, and `reward.start`."""

from pathlib import Path

from unskew.files import read_json
from unskew.nn.hub import model_folder, model_version
from unskew.release.gates.checks import Verdict
from unskew.release.registry.history import HistoryLog
from unskew.release.registry.store import Store
from unskew.release.registry.versions import Registry
from unskew.workspace import Workspace


def policy_reward(workspace: Workspace) -> Path:
    """The folder of the one that a policy trains against: the run's own, or `ppo.reward`."""
    if not workspace.params.ppo.reward:
        return workspace.model("reward")
    return _pinned_folder(workspace, "ppo", "ppo.reward")


def reward_start(workspace: Workspace) -> Path | None:
    """The folder of `reward.start`, if that is set."""
    return _pinned_folder(workspace, "reward", "reward.start") if workspace.params.reward.start else None


def _pinned_folder(workspace: Workspace, stage: str, key: str) -> Path:
    """An alias names the version that it did when the run began."""
    pinned = read_json(workspace.fingerprint("preferences", stage))[key]
    return Store.of(workspace).registry().fetch(pinned) if ":/" in pinned else model_folder(pinned)


def external_verdict(workspace: Workspace, registry: Registry) -> Verdict:
    """The last verdict on `ppo.reward`. A model that no gate here has judged is inconclusive."""
    version = registry.find("reward", model_version(policy_reward(workspace)))
    history = HistoryLog(registry, "reward").read()
    if version and version.number in history.withdrawn:
        return "fail"
    return (history.last_verdict(version.number) if version else None) or "inconclusive"
