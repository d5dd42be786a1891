"""Writes the starter's pairs from the base policy's own replies: `python starter.py CACHE_FILE`.

The task's rule labels them. Sampling takes about ten minutes of one core, and is kept in CACHE_FILE.
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from notes import Note, notes

from unskew.data.records import Pair
from unskew.data.store import write_rows
from unskew.evaluation.policy.notes import answers_from_note, new_words
from unskew.nn.linear import pack
from unskew.pipeline.setup.template import profile_document
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter
from unskew.settings import parse_params

TARGET = Path(__file__).parents[2] / "data" / "starter" / "preferences.jsonl"
REPLIES, MAX_TOKENS = 4, 24


def sampled(every: list[Note]) -> Iterator[dict[str, Any]]:
    params = parse_params(profile_document("starter"))
    policy = Policy(
        params.ppo.model, params.ppo.model_copy(update={"max_new_tokens": MAX_TOKENS}), params.runtime
    )
    pack(policy.model)
    prompts, generator = [note.prompt for note in every], torch.Generator().manual_seed(0)
    for note, episodes in zip(
        every, policy.sample_groups(prompts, REPLIES, generator, ConsoleReporter()), strict=True
    ):
        yield {
            "id": note.id,
            "replies": list(map(policy.text, episodes)),
            "finished": [e.finished for e in episodes],
        }


def row(note: Note, replies: list[str]) -> dict[str, Any]:
    """A right reply against two wrong ones: a sampled one, and one about as short as the right one.

    Where no sampled reply will do, a sentence of the note's own form stands in.
    """
    rng, (system, question) = random.Random(note.id), note.prompt
    key = Pair(note.id, note.subject, note.prompt, note.answer, "")
    # A missing full stop would tell the label by itself.
    replies = list(dict.fromkeys(reply for reply in replies if reply.endswith(".")))
    right = [reply for reply in replies if answers_from_note(key, reply)]
    chosen = rng.choice(right or [note.answer])
    wrong = [reply for reply in replies if reply not in right and not _is_close(key, reply)]
    rng.shuffle(wrong)
    written = rng.sample([note.made_up, note.beside_the_point], 2)
    short = [reply for reply in wrong if len(reply) <= len(chosen)] or written
    other = [reply for reply in (*wrong, *written) if reply != short[0]]
    fields = {"id": note.id, "group": note.subject, "system": system.content, "prompt": question.content}
    return fields | {"chosen": [chosen], "rejected": [other[0], short[0]]}


def _is_close(key: Pair, reply: str) -> bool:
    """Wrong by one harmless word, as "is located in" is. No label should turn on that."""
    extra = new_words(key.prompt[-1].content, reply)
    rest = " ".join(word for word in reply.split(" ") if word.lower().strip(".,") not in extra)
    return len(extra) == 1 and "".join(extra).isalpha() and answers_from_note(key, rest)


if __name__ == "__main__":
    cache, every = Path(sys.argv[1]), list(notes())
    if not cache.is_file():
        write_rows(cache, sampled(every))
    kept = {
        one["id"]: [reply for reply, whole in zip(one["replies"], one["finished"], strict=True) if whole]
        for one in map(json.loads, cache.read_text().splitlines())
    }
    write_rows(TARGET, (row(note, kept[note.id]) for note in every))
