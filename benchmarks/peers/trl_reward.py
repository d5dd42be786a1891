"""Reward-model training with TRL's RewardTrainer, for a BERT-style encoder.

Job: model, threads, device, train and test: [{prompt, chosen, rejected}], max_length, epochs, step_size,
batch_size (pairs per micro-batch), trainable_layers (null for all), learning_rate, seed, and optionally
sampling (the trainer's `train_sampling_strategy`).
Result: seconds, peak_mb, versions, pairs, optimizer_steps, correct (per test pair 1, 0, or 0.5 for a tie).

Sampling defaults to "group_by_length" and not to TRL's "random", which spends much of its time on padding.
"""

import tempfile

import torch
from clocks import clock_of
from datasets import Dataset
from peer_job import Json, exact_ratio, run_job, top_layers, train_only, trainer_settings, wait_for_device
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerBase,
    set_seed,
)
from trl import RewardConfig, RewardTrainer
from trl.trainer.reward_trainer import DataCollatorForPreference
from trl.trainer.utils import pad

SIDES = ("chosen", "rejected")


class PairCollator(DataCollatorForPreference):
    """TRL's collator plus the segment ids it leaves out, which tell the encoder where the response starts."""

    def torch_call(self, examples: list[Json]) -> Json:
        batch = super().torch_call(examples)
        if "chosen_types" in examples[0]:
            types = [torch.tensor(example[f"{side}_types"]) for side in SIDES for example in examples]
            batch["token_type_ids"] = pad(types, padding_value=0, padding_side="right")
        return batch


def encode(tokenizer: PreTrainedTokenizerBase, pairs: list[Json]) -> Dataset:
    """Encode each side as `tokenizer(prompt, response)`, under the column names TRL takes as tokenised."""
    columns: Json = {}
    for side in SIDES:
        encoded = tokenizer([pair["prompt"] for pair in pairs], [pair[side] for pair in pairs])
        columns[f"{side}_ids"] = encoded["input_ids"]
        if "token_type_ids" in encoded:
            columns[f"{side}_types"] = encoded["token_type_ids"]
    both = zip(columns["chosen_ids"], columns["rejected_ids"], strict=True)
    columns["length"] = [max(len(chosen), len(rejected)) for chosen, rejected in both]
    return Dataset.from_dict(columns)


def load_model(job: Json) -> PreTrainedModel:
    model = AutoModelForSequenceClassification.from_pretrained(
        job["model"], dtype=torch.float32, num_labels=1
    )
    if job["trainable_layers"] is not None:
        layers = top_layers(model.base_model.encoder.layer, job["trainable_layers"])
        train_only(model, [*layers, model.base_model.pooler, model.classifier])
    return model.to(job["device"])


@torch.inference_mode()
def judge(model: PreTrainedModel, collator: PairCollator, pairs: Dataset) -> list[float]:
    """Per pair, 1 where the chosen response scores higher, 0 where lower and 0.5 for a tie."""
    model.eval()
    correct = []
    for pair in pairs:
        batch = {name: tensor.to(model.device) for name, tensor in collator([pair]).items()}
        chosen, rejected = model(**batch).logits.squeeze(-1)
        correct.append((torch.sign(chosen - rejected).item() + 1) / 2)
    return correct


def time_training(job: Json) -> Json:
    """Time TRL's reward training, from tokenising the pairs to the last optimiser step."""
    set_seed(job["seed"])
    tokenizer = AutoTokenizer.from_pretrained(job["model"])
    model = load_model(job)
    collator = PairCollator(pad_token_id=tokenizer.pad_token_id)

    with tempfile.TemporaryDirectory() as output_dir:
        config = RewardConfig(
            **trainer_settings(job, output_dir),
            num_train_epochs=job["epochs"],
            gradient_accumulation_steps=exact_ratio(job, "step_size", "batch_size"),
            max_length=job["max_length"],
            train_sampling_strategy=job.get("sampling", "group_by_length"),
            remove_unused_columns=False,
        )
        start = clock_of(job)()
        trainer = RewardTrainer(
            model=model,
            args=config,
            data_collator=collator,
            train_dataset=encode(tokenizer, job["train"]),
            processing_class=tokenizer,
        )
        if dropped := len(job["train"]) - len(trainer.train_dataset):
            raise ValueError(f"TRL dropped {dropped} training pairs longer than {job['max_length']} tokens")
        trainer.train()
        wait_for_device(job)
        seconds = clock_of(job)() - start

    return {
        "seconds": seconds,
        "pairs": len(trainer.train_dataset),
        "optimizer_steps": trainer.state.global_step,
        "correct": judge(model, collator, encode(tokenizer, job["test"])) if job["test"] else [],
    }


if __name__ == "__main__":
    run_job(time_training, ["trl", "accelerate"])
