"""Whether a policy is worth training. It is not where its reward model would keep it from passing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from unskew.files import read_json, write_json
from unskew.workspace import Workspace

if TYPE_CHECKING:  # every stage imports this module, and the gates load NumPy
    from unskew.release.gates.checks import Verdict

CLEARANCE = "reports/reward/clearance.json"


def clear_policy(workspace: Workspace, own_verdict: Verdict) -> None:
    """Write the file that PPO waits for. Unlike a decision, it changes only when PPO must run again.

    It also says whether the task is the starter's, on which the params that are `auto` depend.
    """
    params = workspace.params
    verdict = own_verdict if "policy" in params.models and params.promote.require_reward_pass else "pass"
    if params.ppo.reward and params.ppo.enabled and params.promote.require_reward_pass:
        from unskew.release.registry.external_reward import external_verdict
        from unskew.release.registry.store import Store

        verdict = external_verdict(workspace, Store.of(workspace).registry())
    obstacle = {} if verdict == "pass" else {"reward_verdict": verdict}
    write_json(workspace.root / CLEARANCE, {"starter_task": params.data.is_starter_task, **obstacle})


def withholding_verdict(workspace: Workspace) -> Verdict | None:
    """The verdict on the reward model, if no policy is trained because of it."""
    path = workspace.root / CLEARANCE
    return read_json(path).get("reward_verdict") if path.is_file() else None
