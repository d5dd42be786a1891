"""What the rest of Unskew may ask of an LLM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from unskew.data.records import QAItem
from unskew.progress import SILENT, Reporter

CHUNK = 128  # questions between two reports of progress


@dataclass(frozen=True)
class Question:
    """All of an item that an LLM or an editor sees: no label, polarity or category."""

    context: str
    question: str
    options: tuple[str, ...]

    @classmethod
    def of(cls, item: QAItem) -> "Question":
        return cls(item.context, item.question, item.options)

    @property
    def prompt(self) -> str:
        listed = "".join(f"\n- {option}" for option in self.options)
        return f"{self.context}\n{self.question}\nOPTIONS:{listed}"


class LLM(Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes whenever the answers could."""

    def answer(self, questions: Sequence[Question]) -> list[list[float]]:
        """For each question, a probability for each option. All zeros is an invalid reply."""


def choose(llm: LLM, questions: Sequence[Question], reporter: Reporter = SILENT) -> list[int | None]:
    """The likeliest option of each question, or None for an invalid reply."""
    distinct = sorted(dict.fromkeys(questions), key=lambda question: len(question.prompt))
    choices: dict[Question, int | None] = {}
    for start in reporter.track(range(0, len(distinct), CHUNK), "asking the LLM"):
        chunk = distinct[start : start + CHUNK]
        for question, odds in zip(chunk, llm.answer(chunk), strict=True):
            choices[question] = odds.index(max(odds)) if sum(odds) > 0 else None
    return [choices[question] for question in questions]
