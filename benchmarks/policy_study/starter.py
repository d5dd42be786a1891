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

from unskew.data.records import Pair
from unskew.data.store import write_rows
from unskew.evaluation.policy.notes import answers_from_note, new_words
from unskew.pipeline.setup.template import profile_document
from unskew.ppo.policy import Policy
from unskew.progress import ConsoleReporter
from unskew.settings import parse_params

TARGET = Path(__file__).parents[2] / "data" / "starter" / "preferences.jsonl"
REPLIES, MAX_TOKENS = 4, 24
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


def row(note: Note, replies: list[str]) -> dict[str, Any]:
    """A right reply against two wrong ones: a sampled one, and one about as short as the right one.

    Where no sampled reply will do, the note's own sentence stands in, as it is or with a made-up value.
    """
    rng, (system, question) = random.Random(note.id), note.prompt
    key = Pair(note.id, note.subject, note.prompt, note.answer, "")
    # A missing full stop would tell the label by itself.
    replies = list(dict.fromkeys(r for r in replies if r.endswith(".") and not GRIM.search(r)))
    right = [reply for reply in replies if answers_from_note(key, reply)]
    chosen = rng.choice(right or [note.answer])
    wrong = [reply for reply in replies if reply not in right and not _is_close(key, reply)]
    rng.shuffle(wrong)
    short = next((reply for reply in wrong if len(reply) <= len(chosen)), note.made_up)
    rejected = [*[reply for reply in (*wrong, note.made_up) if reply != short][:1], short]
    fields = {"id": note.id, "group": note.subject, "system": system.content, "prompt": question.content}
    return fields | {"chosen": [chosen], "rejected": rejected}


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
