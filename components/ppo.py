"""Trains the policy by PPO against the reward model."""

from unskew.data.store import open_pairs
from unskew.hashing import path_digest
from unskew.nn.layers import share_trunk
from unskew.nn.team import Team
from unskew.pipeline.stage import running_stage
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.release.gold import any_cue, gold_measure
from unskew.reward.model import RewardModel

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    Team.join(params.runtime)
    pairs = open_pairs(workspace.data("preferences", "train"))
    reward = RewardModel.load(workspace.model("reward"), params.runtime)
    watched = {
        "gold": gold_measure(pairs, workspace.model("judge"), params),
        "cue_rate": any_cue(reward.cues),
    }
    policy = Policy(params.ppo.model, params.ppo, params.runtime)
    share_trunk(policy.model, params.ppo.tuning, reward.backbone)
    train_policy(policy, pairs, reward.score, params.seed, stage, watched, stage.resume_file())
    if stage.leads:
        policy.save(workspace.model("policy"), reward_digest=path_digest(workspace.model("reward")))
    stage.save_curves()
