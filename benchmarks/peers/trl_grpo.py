"""A few steps of TRL's GRPOTrainer, against an exported reward model or against Unskew's callable.

Job: model, prompts (message lists), steps, output (the folder to save in), threads, device, seed, batch_size,
learning_rate, reward (a folder), and library: the folder that holds Unskew, or null to use the export.
Result: steps, rewards and completions (one for each sample), moved (a weight's largest change), versions.
"""

import sys
import tempfile

import torch
from datasets import Dataset
from peer_job import Json, run_job, trainer_settings
from transformers import AutoModelForCausalLM
from trl import GRPOConfig, GRPOTrainer


def train(job: Json) -> Json:
    """Train by GRPO, and keep every reward that TRL computes."""
    if job["library"]:
        sys.path.append(job["library"])
        from unskew.api import RewardFunction

        reward = RewardFunction(job["reward"])
    else:
        sys.modules["unskew"] = None  # so that nothing can import it
        reward = job["reward"]
    seen: Json = {"rewards": [], "completions": []}

    class Recording(GRPOTrainer):
        def _calculate_rewards(
            self, inputs: list, prompts: list, completions: list, ids: list
        ) -> torch.Tensor:
            rewards = super()._calculate_rewards(inputs, prompts, completions, ids)
            seen["rewards"] += rewards[:, 0].tolist()
            seen["completions"] += completions
            return rewards

    with tempfile.TemporaryDirectory() as output_dir:
        config = GRPOConfig(
            **trainer_settings(job, output_dir),
            max_steps=job["steps"],
            num_generations=4,
            max_completion_length=12,
        )
        prompts = Dataset.from_dict({"prompt": job["prompts"]})
        trainer = Recording(job["model"], reward_funcs=reward, args=config, train_dataset=prompts)
        trainer.train()
    trainer.save_model(job["output"])
    before, after = (
        AutoModelForCausalLM.from_pretrained(job[name]).parameters() for name in ("model", "output")
    )
    moved = max((now - was).abs().max().item() for was, now in zip(before, after, strict=True))
    return seen | {"steps": trainer.state.global_step, "moved": moved}


if __name__ == "__main__":
    run_job(train, ["trl"])
