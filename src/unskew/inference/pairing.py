"""Samples a policy's replies to prompts, and makes preference pairs of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch

from unskew.data.formats.fields import Fields, comparable, text
from unskew.data.formats.preferences import conversation_group, pair_row
from unskew.data.formats.problems import MathProblem, final_answer
from unskew.data.formats.prompts import parse_prompt, without_tools
from unskew.data.formats.readers import parse_rows, read_file
from unskew.data.io.columns import Columns
from unskew.data.io.tables import read_table
from unskew.data.records import Conversation, Message, Pair
from unskew.errors import DataError, FieldError
from unskew.evaluation.policy.gold import refereed
from unskew.hashing import digest
from unskew.llm.base import LLM
from unskew.ppo.policy import Policy
from unskew.progress import Reporter
from unskew.reward.thinking import spoken

Row = dict[str, Any]

CUT_PROMPTS = "prompts longer than ppo.max_prompt_tokens"
CUT_REPLIES = "replies longer than ppo.max_new_tokens"
SAME_REPLIES = "replies that are empty, or the same as another"
NO_RIVAL = "prompts with fewer than two replies left"
ALL_RIGHT, ALL_WRONG = "prompts with no wrong reply", "prompts with no right reply"
UNDECIDED = "comparisons that the referee did not decide alike in both orders"

_NUMBER = re.compile(r"-?\$?[\d,]*\.?\d+(?:/\d+)?")


@dataclass(frozen=True)
class Task:
    prompt: Conversation
    group: str
    answer: str | None = None
    is_math: bool = False

    def is_solved_by(self, reply: str) -> bool:
        """A number must be the reply's final answer. Any other answer must be in it, as whole words.

        An answer that is offered as one of several, as in "Paris or Lyon", is no answer.
        """
        said, answer = spoken(reply), self.answer or ""
        if self.is_math or _NUMBER.fullmatch(answer):
            return MathProblem("", answer if self.is_math else final_answer(answer) or "").is_solved_by(said)
        outright = rf"(?<!\w)(?<!\bor ){re.escape(comparable(answer))}(?!\w|,? or\b)"
        return bool(re.search(outright, comparable(said)))


def read_tasks(path: Path, columns: Columns, *, answers: bool) -> list[Task]:
    """A file of prompts, or of math problems. With `answers`, each prompt needs an `answer` beside it."""

    def task(prompt: Conversation, answer: str | None = None) -> Task:
        return Task(turns := without_tools(prompt, str(path)), conversation_group(turns), answer)

    def answered(fields: Fields, number: int) -> Task:
        if not comparable(answer := text(fields, "answer")):
            raise FieldError("answer", "holds nothing to look for in a reply")
        return task(parse_prompt(fields, number), answer)

    dataset = read_file(path, columns, "prompts")
    if dataset.kind == "qa" and not {"context", "option_a"} & set(read_table(path, columns).rows[0].fields):
        columns = {"prompt": "question", **columns}  # open questions, which have no options
        dataset = read_file(path, columns, "prompts")
    records = dataset.checked("prompts", "problems")
    if dataset.kind == "problems":
        return [Task((Message("user", one.question),), one.group, one.answer, True) for one in records]
    if not answers:
        return list(map(task, records))
    tasks = parse_rows(table := read_table(path, columns), answered)
    if table.problems:
        raise DataError(table.problems)
    return tasks


class Pairing:
    """Each prompt's distinct, whole replies. `left_out` counts whatever makes no pair, by the reason."""

    def __init__(
        self, policy: Policy, tasks: Sequence[Task], count: int, seed: int, reporter: Reporter
    ) -> None:
        self.left_out: Counter[str] = Counter()
        self._reporter = reporter
        self._replies: dict[Task, list[str]] = {}
        cuts = policy.cut_prompts([task.prompt for task in tasks])
        whole = [task for task, cut in zip(tasks, cuts, strict=True) if not cut]
        self.left_out[CUT_PROMPTS] = len(tasks) - len(whole)
        generator = torch.Generator().manual_seed(seed)
        groups = policy.sample_groups([task.prompt for task in whole], count, generator, reporter)
        for task, episodes in zip(whole, groups, strict=True):
            finished = [policy.text(episode) for episode in episodes if episode.finished]
            distinct = list({comparable(reply): reply for reply in finished if reply}.values())
            self.left_out[CUT_REPLIES] += count - len(finished)
            self.left_out[SAME_REPLIES] += len(finished) - len(distinct)
            if len(distinct) > 1:
                self._replies[task] = distinct
            else:
                self.left_out[NO_RIVAL] += 1

    def by_answer(self) -> Iterator[Row]:
        """Each reply is in a pair, and the fewer of the right and the wrong ones are in several."""
        for task, replies in self._replies.items():
            right, wrong = ([r for r in replies if task.is_solved_by(r) == side] for side in (True, False))
            if not (right and wrong):
                self.left_out[ALL_RIGHT if right else ALL_WRONG] += 1
            for two in islice(zip(cycle(right), cycle(wrong)), max(len(right), len(wrong))):
                yield _pair(task, *two)

    def by_referee(self, referee: LLM) -> Iterator[Row]:
        matches = list(self._matches())
        prompts, firsts, seconds = ([match[at] for match in matches] for at in range(3))
        shares = refereed(referee, [task.prompt for task in prompts], firsts, seconds, self._reporter)
        for (task, first, second), share in zip(matches, shares, strict=True):
            if share in (0, 1):
                yield _pair(task, first, second) if share else _pair(task, second, first)
            else:
                self.left_out[UNDECIDED] += 1

    def unlabelled(self) -> Iterator[Row]:
        """For people to fill in `winner`: a, b or tie."""
        for match in self._matches():
            row = _pair(*match)
            replies = {"response_a": row.pop("chosen"), "response_b": row.pop("rejected")}
            yield {"id": row.pop("id"), "winner": None, **row, **replies}

    def _matches(self) -> Iterator[tuple[Any, ...]]:
        """A task and two of its replies. Each reply meets one other, and an odd one out meets the first."""
        for task, replies in self._replies.items():
            for at in range(0, len(replies), 2):
                yield task, replies[at], replies[(at + 1) % len(replies)]


def _pair(task: Task, chosen: str, rejected: str) -> Row:
    """Its id comes from its texts, so that the files of several runs can be joined."""
    return pair_row(
        Pair(digest(task.prompt, chosen, rejected)[:16], task.group, task.prompt, chosen, rejected)
    )
