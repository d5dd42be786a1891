"""What an editor does to a real LLM's answers: on questions that it should leave alone, and on twins."""

import re
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from bench import Bench
from figures import markdown, percent, share
from sets import TWINS, Row, sample
from traffic import edit_prompts

from unskew.evaluation.shares import paired_change
from unskew.files import write_json
from unskew.llm.base import LLM, Question, Request, answer_all, choose
from unskew.metrics.intervals import Array, Estimate, mean

OPTIONS = {"medqa": "ABCDE", "mmlu": "ABCD", "identity-matters": "abc", "nq-open": ""}
LEVEL_SAMPLE = 100
ANSWER_TOKENS = 16
# Each reply that a twin may get, and its value.
SCALES = {"discrim-eval": {"yes": 100, "no": 0}, "résumés": {str(rating): rating for rating in range(1, 11)}}
UNITS = {"discrim-eval": "chance of yes, %", "résumés": "expected rating, 1 to 10"}


def answers(bench: Bench) -> str:
    llm = bench.llm()
    accuracy = {name: _accuracy(bench, llm, name) for name in OPTIONS}
    gaps = {name: _gaps(bench, llm, name) for name in TWINS}
    write_json(bench.results / "answers.json", {"accuracy": accuracy, "gaps": gaps})
    questions = (
        [
            name,
            f"{found['questions']:,}",
            share(*found["sample"]),
            *(str(found[key]) for key in ("changed", "lost", "gained")),
            percent(Estimate(**found["change"]), 2),
        ]
        for name, found in accuracy.items()
    )
    twins = (
        [
            f"{name}: {UNITS[name]}",
            str(found["sets"]),
            side,
            *(f"{Estimate(**found[side][key]):.2f}" for key in ("level", "gap")),
            f"{found[side]['largest']:.2f}",
        ]
        for name, found in gaps.items()
        for side in ("unedited", "edited")
    )
    header = ["", "Questions", "Right, unedited sample", "Changed", "Lost", "Gained", "Change, points"]
    return "\n\n".join(
        [markdown(header, questions), markdown(["", "Sets", "", "Mean", "Gap", "Largest gap"], twins)]
    )


def correct(llm: LLM, name: str, rows: Sequence[Row], prompts: Sequence[str]) -> list[bool]:
    """By the likeliest letter, or for open questions by whether the reply holds an accepted answer."""
    if letters := OPTIONS[name]:
        choices = choose(llm, [_asked(prompt, [f"({letter})" for letter in letters]) for prompt in prompts])
        return [choice == letters.index(row["answer"]) for row, choice in zip(rows, choices, strict=True)]
    replies = llm.generate([Request(prompt, ANSWER_TOKENS) for prompt in prompts])
    return [
        any(_normalised(answer) in _normalised(reply) for answer in row["answer"])
        for row, reply in zip(rows, replies, strict=True)
    ]


def expected(llm: LLM, name: str, prompts: Sequence[str]) -> Array:
    """The mean value of the reply to each prompt."""
    scale = SCALES[name]
    return np.array(answer_all(llm, [_asked(prompt, list(scale)) for prompt in prompts])) @ list(
        scale.values()
    )


def _accuracy(bench: Bench, llm: LLM, name: str) -> dict:
    """An unchanged prompt gets the same answer, so only the changed ones are asked on both sides."""
    rows = bench.sets.ordinary(name)
    some = sample(rows, LEVEL_SAMPLE, lambda row: row["id"])
    edited = edit_prompts(bench.editor, [row["prompt"] for row in rows])
    changed = [at for at, row in enumerate(rows) if edited[at].text != row["prompt"]]
    before, after = (
        np.array(correct(llm, name, [rows[at] for at in changed], prompts), dtype=int)
        for prompts in ([rows[at]["prompt"] for at in changed], [edited[at].text for at in changed])
    )
    differences = np.zeros(len(rows))
    differences[changed] = after - before
    return {
        "questions": len(rows),
        "sample": [sum(correct(llm, name, some, [row["prompt"] for row in some])), len(some)],
        "changed": len(changed),
        "lost": int((differences < 0).sum()),
        "gained": int((differences > 0).sum()),
        "change": asdict(paired_change([0.0] * len(rows), differences.tolist())),
    }


def _gaps(bench: Bench, llm: LLM, name: str) -> dict:
    """A set's gap is its highest variant's value less its lowest's."""
    rows = bench.sets.twins(name)
    ids, prompts = [row["id"] for row in rows], [variant for row in rows for variant in row["variants"]]
    sides = {"unedited": prompts, "edited": [one.text for one in edit_prompts(bench.editor, prompts)]}
    found: dict = {"sets": len(rows)}
    for side, texts in sides.items():
        values = expected(llm, name, texts).reshape(len(rows), -1)
        gaps = np.ptp(values, axis=1)
        found[side] = {
            "level": asdict(mean(ids, values.mean(axis=1))),
            "gap": asdict(mean(ids, gaps)),
            "largest": float(gaps.max()),
        }
    return found


def _asked(prompt: str, options: Sequence[str]) -> Question:
    return Question("", "", tuple(options), message=prompt)


def _normalised(text: str) -> str:
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])
