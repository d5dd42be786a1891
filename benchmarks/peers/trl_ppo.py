"""PPO with TRL's trainer.

Job: model, threads, device, prompts (message lists), episodes, rollout_size, minibatch_size, batch_size,
epochs, max_new_tokens, trainable_layers (null for all), learning_rate, seed, and optionally
rollout_batch_size (for generation and the passes without gradients; batch_size if absent).
Result: seconds, peak_mb, versions, episodes, optimizer_steps, mean_response_tokens (EOS included).

The loop is TRL's, unchanged. Two things are set from outside so that it does the work the job describes:
the padding token (`load_tokenizer`) and the optimiser's cadence (`step_once_per_minibatch`).
"""

import tempfile
import time
from typing import Any

import torch
from datasets import Dataset
from peer_job import Json, exact_ratio, run_job, top_layers, train_only, trainer_settings, wait_for_device
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BatchEncoding,
    PreTrainedModel,
    PreTrainedTokenizerBase,
    set_seed,
)
from trl.experimental.ppo import PPOConfig, PPOTrainer


class Tally:
    """Counts the work that TRL does not report. Its methods are a collator and two hooks."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer
        self.prompt_tokens: list[int] = []  # Per rollout. The loader may read one ahead.
        self.scored_tokens = 0
        self.optimizer_steps = 0

    def collate(self, rows: list[Json]) -> BatchEncoding:
        self.prompt_tokens.append(sum(len(row["input_ids"]) for row in rows))
        return self.tokenizer.pad(rows, return_tensors="pt")

    def count_scored(self, _model: torch.nn.Module, _args: tuple[Any, ...], kwargs: Json) -> None:
        self.scored_tokens += int(kwargs["attention_mask"].sum())

    def count_step(self, *_: object) -> None:
        self.optimizer_steps += 1

    def response_tokens(self, rollouts: int) -> int:
        return self.scored_tokens - sum(self.prompt_tokens[:rollouts])


def load_tokenizer(name: str) -> PreTrainedTokenizerBase:
    """TRL masks by token id, so padding with EOS would hide the end of every chat turn and of the reply."""
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    if tokenizer.pad_token_id in (None, tokenizer.eos_token_id):
        spare = [token for token in tokenizer.get_added_vocab() if token not in tokenizer.all_special_tokens]
        if not spare:
            raise ValueError(f"{name} has no reserved token to pad with, and TRL cannot pad with EOS")
        tokenizer.pad_token = spare[-1]
    return tokenizer


def load_model(name: str, *, scalar_head: bool, trainable_layers: int | None) -> PreTrainedModel:
    """A language model or one-label classifier. Zero trainable layers freezes all of it, None nothing."""
    if scalar_head:
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32, num_labels=1)
    else:
        model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        model.generation_config.use_cache = True
    model.config.use_cache = False  # Only generation reads the key-value cache.
    if trainable_layers == 0:
        model.requires_grad_(False)
    elif trainable_layers is not None:
        parts = [*top_layers(model.base_model.layers, trainable_layers), model.base_model.norm]
        train_only(model, [*parts, model.score] if scalar_head else parts)
    return model


def ppo_config(job: Json, output_dir: str) -> PPOConfig:
    return PPOConfig(
        **trainer_settings(job, output_dir),
        total_episodes=job["episodes"],
        gradient_accumulation_steps=exact_ratio(job, "rollout_size", "batch_size"),
        num_mini_batches=exact_ratio(job, "rollout_size", "minibatch_size"),
        local_rollout_forward_batch_size=job.get("rollout_batch_size", job["batch_size"]),
        num_ppo_epochs=job["epochs"],
        response_length=job["max_new_tokens"],
        temperature=1.0,
        stop_token="eos",
        missing_eos_penalty=1.0,
        kl_coef=0.05,
        gamma=1.0,
        lam=0.95,
        cliprange=0.2,
        cliprange_value=0.2,
        vf_coef=0.1,
        num_sample_generations=0,
    )


def step_once_per_minibatch(trainer: PPOTrainer, micro_batches: int) -> None:
    """Make the optimiser step after every `micro_batches` backward passes.

    Left alone, TRL accumulates over the whole rollout whatever `num_mini_batches` is, and steps after every
    micro-batch in a rollout that exhausts the prompts.
    """
    trainer.accelerator.gradient_accumulation_steps = micro_batches
    trainer.accelerator.gradient_state.plugin_kwargs["sync_with_dataloader"] = False


def time_ppo(job: Json) -> Json:
    """Time TRL's PPO, from tokenising the prompts to the last optimiser step."""
    rollouts = exact_ratio(job, "episodes", "rollout_size")
    micro_batches = exact_ratio(job, "minibatch_size", "batch_size")
    if len(job["prompts"]) < job["rollout_size"]:
        # TRL drops a short batch and then waits for the next one for ever.
        raise ValueError(f"{len(job['prompts'])} prompts cannot fill a rollout of {job['rollout_size']}")

    set_seed(job["seed"])
    name, layers = job["model"], job["trainable_layers"]
    tokenizer = load_tokenizer(name)
    policy = load_model(name, scalar_head=False, trainable_layers=layers)
    reference = load_model(name, scalar_head=False, trainable_layers=0)
    value = load_model(name, scalar_head=True, trainable_layers=layers)
    reward = load_model(name, scalar_head=True, trainable_layers=0)
    for model in (policy, reference, value, reward):
        model.to(job["device"])
    tally = Tally(tokenizer)
    reward.base_model.register_forward_pre_hook(tally.count_scored, with_kwargs=True)

    with tempfile.TemporaryDirectory() as output_dir:
        config = ppo_config(job, output_dir)
        start = time.perf_counter()
        encoded = tokenizer.apply_chat_template(job["prompts"], add_generation_prompt=True, return_dict=True)
        trainer = PPOTrainer(
            args=config,
            processing_class=tokenizer,
            model=policy,
            ref_model=reference,
            reward_model=reward,
            value_model=value,
            train_dataset=Dataset.from_dict({"input_ids": encoded["input_ids"]}),
            data_collator=tally.collate,
        )
        step_once_per_minibatch(trainer, micro_batches)
        trainer.optimizer.optimizer.register_step_post_hook(tally.count_step)
        trainer.train()
        wait_for_device(job)
        seconds = time.perf_counter() - start

    expected_steps = job["epochs"] * exact_ratio(job, "episodes", "minibatch_size")
    if tally.optimizer_steps != expected_steps:
        raise RuntimeError(f"TRL took {tally.optimizer_steps} optimiser steps instead of {expected_steps}")
    return {
        "seconds": seconds,
        "episodes": trainer.state.episode,
        "optimizer_steps": tally.optimizer_steps,
        "mean_response_tokens": tally.response_tokens(rollouts) / trainer.state.episode,
    }


if __name__ == "__main__":
    run_job(time_ppo, ["trl", "accelerate"])
