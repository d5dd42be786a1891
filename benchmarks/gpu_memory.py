"""The gpu profile's memory in MB: worked out from a model's shape, and measured on random weights.

Usage: gpu_memory.py [--small]. The full size is measured only on a GPU. Under a launcher it trains with FSDP.
"""

import argparse
import gc
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from unskew.data.records import Message, Pair
from unskew.nn.distributed import Distributed
from unskew.params import Params
from unskew.pipeline.environment import configure
from unskew.pipeline.setup.template import profile_document
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel
from unskew.reward.training import invariance_of, train_reward
from unskew.settings import parse_params, set_params


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    hidden: int
    inner: int
    layers: int
    heads: int
    key_heads: int


QWEN_7B, SMALL = Shape(152_064, 3584, 18_944, 28, 28, 4), Shape(2048, 224, 1184, 6, 7, 1)
SMALL_TEXTS = {
    "runtime.device": "auto",
    "runtime.batch_tokens": 512,
    "reward.max_length": 64,
    "reward.batch_size": 8,
}
SMALL_TEXTS |= {"ppo.max_prompt_tokens": 32, "ppo.max_new_tokens": 16, "ppo.epochs": 1, "ppo.episodes": 32}
SMALL_TEXTS |= {"ppo.rollout_size": 16, "ppo.estimator": "gae"}
SMALL_TEXTS |= {"reward.causal": {"hidden": 64, "causal_size": 8, "noncausal_size": 32}}
SMALL_TEXTS |= {"reward.tuning.lora_rank": 1, "ppo.tuning.lora_rank": 1}
MB = 1e6


def on_paper(params: Params, shape: Shape, processes: int) -> dict[str, dict[str, float]]:
    """On each device. A frozen weight takes 2 bytes, and a trained one 16 with its gradient and moments."""
    hidden, inner, layers, keys = (
        shape.hidden,
        shape.inner,
        shape.layers,
        shape.key_heads * shape.hidden // shape.heads,
    )
    body = layers * (2 * hidden * (hidden + keys) + 3 * hidden * inner)
    table, tokens, ppo = shape.vocabulary * hidden, params.runtime.batch_tokens, params.ppo
    lora = layers * (ppo.tuning.lora_rank or 0) * (9 * hidden + 2 * keys + 3 * inner)
    shards = processes if params.runtime.fsdp else 1
    gathered = 3 * body / layers if shards > 1 else 0  # the layer in use, the next, and the gather's buffer
    # Each layer's input is kept for the backward pass.
    kept = (1 if shards > 1 else 2) * tokens * layers * hidden * 2
    layer = (6 * inner + 12 * hidden) * 2  # one layer's activations and their gradients, for a token
    rows = ppo.rollout_size / processes
    cache = rows * (ppo.max_prompt_tokens + ppo.max_new_tokens) * layers * 2 * keys * 2
    parts = {
        "reward": {
            "weights": 2 * (table + body / shards + gathered),
            "trained": 16 * lora,
            "activations": kept + tokens * layer,
        },
        "ppo": {
            "weights": 2 * (2 * table + body) + 2 * 2 * (table + body),  # policy, reward model and judge
            "trained": (16 + 16 + 4) * lora,  # actor, critic and reference
            "activations": cache + max(rows * ppo.max_prompt_tokens * layer / 2, tokens * layer),
        },
    }
    sizes = {stage: part | {"total": sum(part.values())} for stage, part in parts.items()}
    return {
        stage: {name: round(size / MB, 1) for name, size in part.items()} for stage, part in sizes.items()
    }


def build(folder: Path, shape: Shape) -> None:
    """The file is in bfloat16, as the real model's is. Converting a wider one would set the peak."""
    config = transformers.LlamaConfig(
        vocab_size=shape.vocabulary,
        hidden_size=shape.hidden,
        intermediate_size=shape.inner,
        num_hidden_layers=shape.layers,
        num_attention_heads=shape.heads,
        num_key_value_heads=shape.key_heads,
    )
    torch.manual_seed(0)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    words = Tokenizer(
        models.WordLevel({"<end>" if n == 2 else f"w{n}": n for n in range(shape.vocabulary)}, "w0")
    )
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>").save_pretrained(folder)


def peak(work: Callable[[], object]) -> float:
    """The most that torch's allocator has handed out at once."""
    gc.collect()
    if torch.cuda.is_available():
        torch.cuda.reset_peak_memory_stats()
        work()
        return round(torch.cuda.max_memory_allocated() / MB, 1)
    with torch.profiler.profile(profile_memory=True) as profile:
        work()
    events = [event for event in profile.profiler.kineto_results.events() if event.name() == "[memory]"]
    return round(
        max(accumulate(event.nbytes() for event in sorted(events, key=lambda e: e.start_ns()))) / MB, 1
    )


def measure(params: Params, vocabulary: int) -> dict[str, float]:
    """A few steps of each, on texts that fill one window."""
    rng, reward, runtime = random.Random(0), params.reward, params.runtime

    def text(words: int = reward.max_length // 4) -> str:
        return " ".join(f"w{n}" for n in rng.choices(range(3, vocabulary), k=words))

    def ppo() -> None:
        scorer, judge = (RewardModel(reward.backbone, None, reward.max_length, runtime) for _ in range(2))
        train_policy(
            Policy(params.ppo.model, params.ppo, runtime),
            [pair.prompt for pair in pairs],
            scorer.score,
            0,
            watched={"gold": judge.score},
        )

    pairs = [
        Pair(str(n), str(n), (Message("user", text(reward.max_length)),), text(), text())
        for n in range(2 * reward.batch_size)
    ]
    rule = invariance_of(reward, ())
    return {
        "reward": peak(lambda: train_reward(pairs, reward, reward.head, runtime, 0, rule=rule)),
        "ppo": peak(ppo),
    }


def main() -> None:
    configure()  # weights then load in this thread, where the profiler sees them
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--small", action="store_true", help="six layers, and a sixteenth of the width and of each text"
    )
    small = parser.parse_args().small
    with TemporaryDirectory() as folder:
        changes = {
            "reward.backbone": folder,
            "reward.batch_size": 32,
            "ppo.model": folder,
            "ppo.episodes": 128,
        }
        set_params(document := profile_document("gpu"), changes | (SMALL_TEXTS if small else {}))
        params, shape = parse_params(document), SMALL if small else QWEN_7B
        result = {f"on paper, {count} processes": on_paper(params, shape, count) for count in (1, 2, 4, 8)}
        if small or torch.cuda.is_available():
            build(Path(folder), shape)  # before joining, after which only the first process would save
            distributed = Distributed.join(params.runtime)
            result[f"measured, {distributed.size} processes"] = measure(params, shape.vocabulary)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
