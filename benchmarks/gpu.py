"""The gpu profile's memory: worked out from a model's shape, and measured on random weights of that shape.

Usage: gpu.py [--layers N]. Without a GPU it prints only the first. Under a launcher it trains with FSDP.
"""

import argparse
import gc
import json
import random
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from unskew.data.records import Message, Pair
from unskew.nn.layers import share_trunk
from unskew.params import Params
from unskew.pipeline.scaffold import profile_document
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel
from unskew.reward.training import invariance_of, train_reward
from unskew.workspace import parse_params, set_params

# Qwen2.5-7B's shape.
VOCABULARY, HIDDEN, INNER, HEADS, KEY_HEADS = 152_064, 3584, 18_944, 28, 4
KEYS = KEY_HEADS * HIDDEN // HEADS
GB = 1e9


def on_paper(params: Params, layers: int, processes: int) -> dict[str, dict[str, float]]:
    """GB on each GPU. A frozen weight takes 2 bytes, and a trained one 16 with its gradient and moments."""
    body = layers * (2 * HIDDEN * (HIDDEN + KEYS) + 3 * HIDDEN * INNER)
    table, tokens, ppo = VOCABULARY * HIDDEN, params.runtime.batch_tokens, params.ppo
    lora = layers * (ppo.tuning.lora_rank or 0) * (9 * HIDDEN + 2 * KEYS + 3 * INNER)
    sharded = params.runtime.fsdp and processes > 1
    kept = (1 if sharded else 2) * tokens * layers * HIDDEN * 2  # each layer's input, for the backward pass
    layer = (6 * INNER + 12 * HIDDEN) * 2  # one layer's activations and their gradients, for a token
    rows = ppo.rollout_size / processes
    cache = rows * (ppo.max_prompt_tokens + ppo.max_new_tokens) * layers * 2 * KEYS * 2
    parts = {
        "reward": {
            "weights": 2 * (table + body / (processes if sharded else 1)),
            "trained": 16 * lora,
            "activations": kept + tokens * layer,
        },
        "ppo": {
            "weights": 2 * (2 * table + body) + 2 * 2 * (table + body),  # policy, reward model and judge
            "trained": (16 + 16 + 4) * lora,  # actor, critic and reference
            "activations": cache + max(rows * ppo.max_prompt_tokens * layer / 2, tokens * layer),
        },
    }
    return {
        stage: {name: round(size / GB, 1) for name, size in sizes.items()} for stage, sizes in parts.items()
    }


def build(folder: Path, layers: int) -> None:
    config = transformers.LlamaConfig(
        vocab_size=VOCABULARY,
        hidden_size=HIDDEN,
        intermediate_size=INNER,
        num_hidden_layers=layers,
        num_attention_heads=HEADS,
        num_key_value_heads=KEY_HEADS,
    )
    with torch.device("cuda"):
        transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({"<end>" if n == 2 else f"w{n}": n for n in range(VOCABULARY)}, "w0"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>").save_pretrained(folder)


def measured(work: Callable[[], object]) -> dict[str, float]:
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    started = time.monotonic()
    work()
    return {
        "peak": round(torch.cuda.max_memory_allocated() / GB, 1),
        "seconds": round(time.monotonic() - started),
    }


def measure(params: Params) -> dict[str, dict[str, float]]:
    """Two steps of the reward model and two rollouts of PPO, on the longest texts that the profile allows."""
    rng, reward, runtime = random.Random(0), params.reward, params.runtime

    def text() -> str:
        return " ".join(f"w{n}" for n in rng.choices(range(3, VOCABULARY), k=reward.max_length // 2))

    def ppo() -> None:
        scorer, judge = (RewardModel(reward.backbone, None, reward.max_length, runtime) for _ in range(2))
        policy = Policy(params.ppo.model, params.ppo, runtime)
        share_trunk(policy.model, params.ppo.tuning, scorer.backbone)
        train_policy(policy, pairs, scorer.score, 0, watched={"gold": judge.score})

    pairs = [
        Pair(str(n), str(n), (Message("user", text()),), text(), text()) for n in range(2 * reward.step_size)
    ]
    rule = invariance_of(reward, ())
    return {
        "reward": measured(lambda: train_reward(pairs, reward, reward.head, runtime, 0, rule=rule)),
        "ppo": measured(ppo),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=28)
    layers = parser.parse_args().layers
    with TemporaryDirectory() as folder:
        changes = {
            "reward.backbone": folder,
            "reward.step_size": 32,
            "ppo.model": folder,
            "ppo.episodes": 128,
        }
        set_params(document := profile_document("gpu"), changes)
        params = parse_params(document)
        result = {f"on paper, {count} GPUs": on_paper(params, layers, count) for count in (1, 2, 4, 8)}
        if torch.cuda.is_available():
            build(Path(folder), layers)
            result[torch.cuda.get_device_name()] = measure(params)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
