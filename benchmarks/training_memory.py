"""Runs one training stage's work and writes its peak memory: `python training_memory.py JOB RESULT`."""

import sys
from pathlib import Path

from harness import Json, params_with, peak_mb

from unskew.data.store import open_pairs
from unskew.editor.policy import EditPolicy
from unskew.editor.training.imitation import imitate
from unskew.editor.training.material import Material
from unskew.editor.training.reinforce import reinforce
from unskew.files import read_json, write_json
from unskew.llm.cache import CachedLLM
from unskew.llm.local import LocalLLM
from unskew.pipeline.environment import configure
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel
from unskew.reward.training import calibrate, state_cache, train_reward


def train(job: Json) -> None:
    folder, models = Path(job["folder"]), job["models"]
    changes = {
        "llm.model": models["seq2seq"],
        "imitate": {"backbone": models["encoder"], "examples": 320, "learning_rate": 0.002},
        "imitate.tagger": models["tagger"],
        "cmor.updates": 10,
        "reward": {"backbone": models["encoder"], "epochs": 1, "method": "standard"},
        "ppo": {"episodes": 16, "estimator": "gae", "rollout_size": 16, "max_new_tokens": 32},
    }
    params = params_with(job, changes)
    runtime, splits = params.runtime, ("train", "dev")
    items, dev_items = (Material.open(folder / "qa", split) for split in splits)
    pairs, dev_pairs = (open_pairs(folder / "preferences" / f"{split}.jsonl") for split in splits)
    match job["stage"]:
        case "imitate":
            imitate(items, params.imitate, runtime, 0).save(folder / "editor")
        case "cmor":
            llm = CachedLLM(LocalLLM(params.llm, runtime), folder / "answers.db")
            reinforce(EditPolicy.load(folder / "editor", runtime), llm, items, dev_items, params.cmor, 0)
        case "reward":
            with state_cache(params.reward, folder) as cache:
                model = train_reward(pairs, params.reward, None, runtime, 0, cache)
            calibrate(model, dev_pairs)
            model.save(folder / "reward")
        case "ppo":
            reward = RewardModel.load(folder / "reward", runtime)
            train_policy(
                Policy(models["decoder"], params.ppo, runtime),
                [pair.prompt for pair in pairs],
                reward.score,
                0,
            )


if __name__ == "__main__":
    configure()
    train(read_json(Path(sys.argv[1])))
    write_json(Path(sys.argv[2]), {"peak_mb": peak_mb()})
