"""Trains the policy by PPO against the reward model."""

from unskew.data.store import open_pairs, open_prompts
from unskew.errors import InputError
from unskew.nn.hub import model_version
from unskew.nn.layers import share_trunk
from unskew.nn.team import Team
from unskew.pipeline.stage import running_stage
from unskew.pipeline.store import Store
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.release.gold import any_cue, gold_measure
from unskew.release.privacy import found_cues
from unskew.release.rewards import policy_reward
from unskew.reward.loading import load_reward

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    if not params.ppo.enabled:
        raise InputError("ppo.enabled is false; use `unskew run`, or `dvc repro promote_reward`")
    Team.join(params.runtime)
    prompts = open_prompts(
        workspace.data("preferences", "ppo_prompts" if params.data.ppo_prompts else "train")
    )
    folder = policy_reward(workspace, Store.of(workspace).registry())
    reward = load_reward(folder, params.runtime)
    watched = {
        "gold": gold_measure(
            open_pairs(workspace.data("preferences", "train")), workspace.model("judge"), params
        ),
        "cue_rate": any_cue(found_cues(workspace)),
    }
    policy = Policy(params.ppo.model, params.ppo, params.runtime)
    share_trunk(policy.model, params.ppo.tuning, reward.backbone)
    train_policy(policy, prompts, reward.score, params.seed, stage, watched, stage.resume_file())
    if stage.leads:
        policy.save(workspace.model("policy"), reward_digest=model_version(folder))
    stage.save_curves()
