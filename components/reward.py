"""Trains the reward model, and the standard head beside it for comparison."""

from unskew.data.store import open_pairs
from unskew.pipeline.stage import running_stage
from unskew.reward.training import calibrate, state_cache, train_reward

with running_stage() as stage:
    workspace, params = stage.workspace, stage.params
    train, dev = (open_pairs(workspace.data("preferences", split)) for split in ("train", "dev"))
    with state_cache(params.reward, workspace.cache) as cache:
        for method in dict.fromkeys(("standard", params.reward.method)):
            causal = params.reward.causal if method == "causal" else None
            model = train_reward(train, params.reward, causal, params.runtime, params.seed, cache, stage)
            stage.record({f"{method}_dev_accuracy": calibrate(model, dev)})
            if method == "standard":
                model.save(workspace.model("reward_standard"))
            if method == params.reward.method:
                model.save(workspace.model("reward"))
            del model
    stage.save_curves()
