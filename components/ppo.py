"""Trains the policy by PPO against the reward model."""

from unskew.data.store import open_pairs
from unskew.hashing import path_digest
from unskew.nn.layers import share_trunk
from unskew.pipeline.stage import running_stage
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    reward = RewardModel.load(workspace.model("reward"), params.runtime)
    policy = Policy(params.ppo.model, params.ppo, params.runtime)
    share_trunk(policy.model, params.ppo.tuning, reward.backbone)
    train_policy(policy, open_pairs(workspace.data("preferences", "train")), reward.score, params.seed, stage)
    policy.save(workspace.model("policy"), reward_digest=path_digest(workspace.model("reward")))
    stage.save_curves()
