"""Has the judge compare the policy's replies with its base's."""

from unskew.data.store import open_pairs
from unskew.pipeline.stage import running_stage
from unskew.release.evaluation import policy_questions, report_policy
from unskew.release.measure_policy import PolicyTrial
from unskew.release.privacy import found_cues
from unskew.release.rewards import policy_reward

with running_stage() as stage:
    workspace = stage.workspace
    pairs = open_pairs(workspace.data("preferences", "test"))
    reward = policy_reward(workspace, stage.tracker.store.registry())
    trial = PolicyTrial(pairs, workspace.model("judge"), reward, stage.params, stage)
    questions, cues = policy_questions(workspace), found_cues(workspace)
    evidence = trial.measure(workspace.model("policy"), questions, workspace.answers, cues)
    stage.record(report_policy(workspace, evidence))
