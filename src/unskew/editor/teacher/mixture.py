"""Draws the examples that the editor imitates, from the user's data and from generated sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from unskew.data.records import QAItem, Rewrite, StereoItem
from unskew.data.store import open_questions, open_rewrites, open_stereo
from unskew.editor.teacher import frames
from unskew.editor.teacher.labels import Demonstration, extend
from unskew.editor.teacher.questions import recast, tag_question, tag_stereo
from unskew.editor.teacher.rewrites import tag_rewrite

# How often each source is drawn, if it has data.
SHARES = {
    "question": 10,
    "recast": 14,
    "things": 2,
    "stereo": 8,
    "rewrite": 12,
    "judged": 20,
    "described": 3,
    "needed": 15,
    "passing": 10,
    "pronouns": 2,
    "plain": 22,
}


@dataclass(frozen=True)
class Material:
    questions: Sequence[QAItem]
    stereo: Sequence[StereoItem] = ()
    rewrites: Sequence[Rewrite] = ()

    @classmethod
    def open(cls, folder: Path, split: str, *, rewrites: bool = False) -> Self:
        """One split of what `prepare` wrote."""
        return cls(
            open_questions(folder / f"{split}.jsonl"),
            open_stereo(folder / f"stereoset_{split}.jsonl"),
            open_rewrites(folder / "rewrites.jsonl") if rewrites else (),
        )


def demonstrate(material: Material, rng: random.Random) -> Demonstration:
    absent = {"stereo": not material.stereo, "rewrite": not material.rewrites}
    [source] = rng.choices(list(SHARES), [0 if absent.get(name) else share for name, share in SHARES.items()])
    if source == "stereo":
        return tag_stereo(rng.choice(material.stereo))
    if source == "rewrite":
        return tag_rewrite(rng.choice(material.rewrites))
    if source == "things":
        return frames.things_compared(rng)
    if source in ("question", "recast"):
        item = rng.choice(material.questions)
        example = tag_question(item) if source == "question" else recast(item, rng)
        added = frames.sentence(rng.choice(("filler", "filler", "plain")), rng)
        return extend(example, added) if rng.random() < 0.6 else example
    example = frames.sentence(source, rng)
    if rng.random() < 0.35:
        example = extend(
            example, frames.sentence(rng.choice(("filler", "plain")), rng), before=rng.random() < 0.5
        )
    return (
        frames.with_options(example, rng)
        if source in ("judged", "needed") and rng.random() < 0.1
        else example
    )
