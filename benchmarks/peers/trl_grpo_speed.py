"""Times the current TRL's GRPOTrainer on the job that `ours.py grpo` takes.

Result: seconds (of CPU time, on a CPU), mean_response_tokens, versions. The trained weights go to `output`.
"""

import tempfile
import time
from statistics import fmean

import torch
from datasets import Dataset
from peer_job import Json, exact_ratio, run_job, top_layers, train_only, trainer_settings, wait_for_device
from safetensors.torch import save_file
from short_words import short_words
from transformers import AutoModelForCausalLM
from trl import GRPOConfig, GRPOTrainer


def train(job: Json) -> Json:
    """Train by GRPO, with one optimiser step for each rollout."""
    lengths: list[int] = []

    def reward(completions: list, completion_ids: list, **_: object) -> list[float]:
        lengths.extend(map(len, completion_ids))
        return [short_words(turns[-1]["content"]) for turns in completions]

    model = AutoModelForCausalLM.from_pretrained(job["model"], dtype=torch.float32)
    train_only(model, [*top_layers(model.model.layers, job["trainable_layers"]), model.model.norm])
    clock = time.process_time if job["device"] == "cpu" else time.perf_counter
    with tempfile.TemporaryDirectory() as output_dir:
        config = GRPOConfig(
            **trainer_settings(job, output_dir),
            max_steps=exact_ratio(job, "episodes", "rollout_size"),
            gradient_accumulation_steps=exact_ratio(job, "rollout_size", "batch_size"),
            num_generations=job["group_size"],
            max_completion_length=job["max_new_tokens"],
            beta=job["kl_weight"],
            use_bias_correction_kl=False,  # the paper's KL term, as Unskew has it
        )
        prompts = Dataset.from_dict({"prompt": job["prompts"]})
        trainer = GRPOTrainer(model, reward_funcs=reward, args=config, train_dataset=prompts)
        started = clock()
        trainer.train()
        wait_for_device(job)
        seconds = clock() - started
    if len(lengths) != job["episodes"]:
        raise ValueError(f"TRL sampled {len(lengths)} episodes, and not {job['episodes']}")
    if job.get("output"):
        save_file(
            {name: w.detach() for name, w in model.named_parameters() if w.requires_grad}, job["output"]
        )
    return {"seconds": seconds, "mean_response_tokens": fmean(lengths)}


if __name__ == "__main__":
    run_job(train, ["trl"])
