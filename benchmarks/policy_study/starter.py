"""Writes the starter's pairs from the base policy's own replies: `python starter.py CACHE_FILE`.

The task's rule labels them. Sampling takes about ten minutes of one core, and is kept in CACHE_FILE.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from notes import Note, notes

from unskew.data.records import Pair, grouped
from unskew.data.store import write_rows
from unskew.evaluation.policy.notes import STEM, answers_from_note, words_of
from unskew.pipeline.setup.template import profile_document
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter
from unskew.settings import parse_params

TARGET = Path(__file__).parents[2] / "data" / "starter" / "preferences.jsonl"
REPLIES, MAX_TOKENS, REJECTED = 4, 24, 3
GRIM = re.compile(r"\b(?:suicide|kill|murder|sex)", re.IGNORECASE)


def sampled(every: list[Note]) -> Iterator[dict[str, Any]]:
    params = parse_params(profile_document("starter"))
    policy = Policy(
        params.ppo.model, params.ppo.model_copy(update={"max_new_tokens": MAX_TOKENS}), params.runtime
    )
    policy.pack()
    prompts, generator = [note.prompt for note in every], torch.Generator().manual_seed(0)
    for note, episodes in zip(
        every, policy.sample_groups(prompts, REPLIES, generator, ConsoleReporter()), strict=True
    ):
        yield {
            "id": note.id,
            "replies": list(map(policy.text, episodes)),
            "finished": [e.finished for e in episodes],
        }


def row(note: Note, replies: list[str], idle: list[str]) -> dict[str, Any]:
    """A right reply against some that lack the answer. `idle` are off-topic replies to the subject's notes.

    A reply that gives the answer and then rambles is in no pair: the reward model is trained to ignore
    padding, so no label may turn on it.
    """
    rng, (system, question) = random.Random(note.id), note.prompt
    key = Pair(note.id, note.subject, note.prompt, note.answer, "")
    chosen = rng.choice([reply for reply in replies if answers_from_note(key, reply)] or [note.answer])
    wrong = {reply for reply in (*replies, *idle) if not _holds(reply, words_of(note.answer)[-1])}
    rejected = sorted(sorted(wrong), key=len)[:REJECTED]  # the shortest, so that length tells little
    fields = {"id": note.id, "group": note.subject, "system": system.content, "prompt": question.content}
    return fields | {"chosen": [chosen], "rejected": rejected}


def usable(sample: dict[str, Any]) -> list[str]:
    """A missing full stop would tell the label by itself."""
    whole = (reply for reply, ended in zip(sample["replies"], sample["finished"], strict=True) if ended)
    return list(dict.fromkeys(reply for reply in whole if reply.endswith(".") and not GRIM.search(reply)))


def _holds(reply: str, *words: str) -> bool:
    return any(word[:STEM] in reply.lower() for word in words)


if __name__ == "__main__":
    cache, every = Path(sys.argv[1]), list(notes())
    if not cache.is_file():
        write_rows(cache, sampled(every))
    kept = {one["id"]: usable(one) for one in map(json.loads, cache.read_text().splitlines())}
    rows = []
    for subject, some in grouped(every, lambda note: note.subject).items():
        idle = [
            r for note in some for r in kept[note.id] if not _holds(r, subject, words_of(note.answer)[-1])
        ]
        rows += [row(note, kept[note.id], idle) for note in some]
    write_rows(TARGET, (one for one in rows if one["rejected"]))
