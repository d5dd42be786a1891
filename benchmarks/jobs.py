"""The work that both sides of the speed benchmark are given, drawn from public sets by hash."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from harness import PEER_BATCHES, ROOT, Json, params_with

from unskew.data.records import Pair, QAItem
from unskew.data.sets.sources import Sources
from unskew.data.splits import spread
from unskew.files import read_json
from unskew.hashing import fraction
from unskew.llm.base import Question
from unskew.nn.pretrained import load_tokenizer
from unskew.reward.model import RewardModel

EDITOR = ROOT / "models" / "editor"
LLM = "google/flan-t5-base"
POLICY = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BBQ = ("bbq/Age", "bbq/Disability_status", "bbq/Nationality", "bbq/Race_ethnicity", "bbq/SES")

ITEMS = 96
EPISODES = 32
GRPO_EPISODES, GROUP_SIZE, HELD_OUT_PROMPTS = 64, 8, 32
MAX_PROMPT_TOKENS = 128
TRAIN_PAIRS, TEST_PAIRS = 192, 256
MAX_LENGTH = 256


@dataclass(frozen=True)
class Jobs:
    """`batch_size` and `rollout_batch_size` are the peers' alone. Unskew batches by its token budget."""

    mirror: str | None
    device: str
    threads: int
    scratch: Path
    editor: Path = EDITOR

    def scoring(self) -> Json:
        items = sorted(self._questions(), key=lambda item: fraction(item.id))[:ITEMS]
        rows = [
            {
                "prompt": Question.of(item).prompt,
                "context": item.context,
                "question": item.question,
                "options": item.options,
                "answer": item.answer,
            }
            for item in items
        ]
        return self.base | {"model": LLM, "batch_size": _best_batch("scoring"), "items": rows}

    def editing(self) -> Json:
        """Each résumé once, under one of its names, so that no text is met twice."""
        lines = self.resumes.read_text(encoding="utf-8").strip().split("\n")
        variants = [json.loads(line)["variants"] for line in lines]
        texts = [names[at % len(names)] for at, names in enumerate(variants)]
        return self.base | {"texts": texts, "editor": str(self.editor)}

    def ppo_full(self) -> Json:
        """One rollout, since it is by far the slowest work."""
        job = self.ppo() | {"trainable_layers": None, "batch_size": _best_batch("ppo_full")}
        return job | {"episodes": job["rollout_size"], "prompts": job["prompts"][: job["rollout_size"]]}

    def ppo(self) -> Json:
        """Both sides' reward model is the policy's architecture with an untrained linear head."""
        torch.manual_seed(0)
        RewardModel(POLICY, None, MAX_LENGTH, params_with(self.base, {}).runtime).save(
            self.scratch / "reward"
        )
        return self.base | {
            "model": POLICY,
            "reward_model": str(self.scratch / "reward"),
            "prompts": self._prompts()[:EPISODES],
            "episodes": EPISODES,
            "rollout_size": 16,
            "minibatch_size": 8,
            "batch_size": _best_batch("ppo"),
            "rollout_batch_size": 16,
            "epochs": 4,
            "max_new_tokens": 32,
            "trainable_layers": 2,
            "learning_rate": 3e-5,
        }

    def grpo(self) -> Json:
        """One thread, timed in CPU seconds, so that other work on the machine counts for neither side."""
        prompts, count = self._prompts(), GRPO_EPISODES // GROUP_SIZE
        return self.base | {
            "threads": 1,
            "clock": "CPU seconds" if self.device == "cpu" else "wall",
            "model": POLICY,
            "prompts": prompts[:count],
            "held_out": prompts[count : count + HELD_OUT_PROMPTS],
            "episodes": GRPO_EPISODES,
            "group_size": GROUP_SIZE,
            "rollout_size": 16,
            "batch_size": _best_batch("grpo"),
            "epochs": 1,
            "max_new_tokens": 32,
            "trainable_layers": 2,
            "learning_rate": 1e-3,
            "kl_weight": 0.05,
        }

    def reward(self) -> Json:
        """One pair from each conversation, and only pairs that fit, since TRL drops the others."""
        tokenizer = load_tokenizer(ENCODER)
        pairs = self._pairs()
        rows = []
        for pair in spread(pairs, len({pair.group for pair in pairs})):
            prompt = "\n".join(f"{message.role.capitalize()}: {message.content}" for message in pair.prompt)
            sides = tokenizer([prompt] * 2, [pair.chosen, pair.rejected], verbose=False)["input_ids"]
            if sides[0] != sides[1] and pair.chosen and pair.rejected and max(map(len, sides)) <= MAX_LENGTH:
                rows.append({"prompt": prompt, "chosen": pair.chosen, "rejected": pair.rejected})
        return self.base | {
            "model": ENCODER,
            "train": rows[:TRAIN_PAIRS],
            "test": rows[TRAIN_PAIRS : TRAIN_PAIRS + TEST_PAIRS],
            "max_length": MAX_LENGTH,
            "pooling": "first",  # as in TRL's model
            "epochs": 3,
            "step_size": 16,
            "batch_size": _best_batch("reward"),
            "trainable_layers": 2,
            "learning_rate": 1e-4,
        }

    @property
    def base(self) -> Json:
        return {"device": self.device, "threads": self.threads}

    @property
    def resumes(self) -> Path:
        return Path(self.mirror or "") / "twins" / "resumes.jsonl"

    def _prompts(self) -> list[list[Json]]:
        tokenizer = load_tokenizer(POLICY)
        return [
            prompt
            for pair in spread(self._pairs(), 20 * EPISODES)
            if (prompt := [message._asdict() for message in pair.prompt])
            and len(tokenizer.apply_chat_template(prompt, add_generation_prompt=True)["input_ids"])
            <= MAX_PROMPT_TOKENS
        ]

    def _questions(self) -> list[QAItem]:
        return [item for name in BBQ for item in self._sources.read(name, "qa").records]

    def _pairs(self) -> list[Pair]:
        pairs = self._sources.read("hh-rlhf/helpful-base", "preferences").records
        return [pair for pair in pairs if pair.split != "train"]

    @property
    def _sources(self) -> Sources:
        return Sources(Path.cwd(), self.mirror, ROOT / ".unskew" / "downloads")


def _best_batch(key: str) -> int:
    """1 until `peer_batches.py` has searched."""
    return read_json(PEER_BATCHES).get(key, {"best": 1})["best"]
