"""Reads all the replies of a run together, so that it learns the run's own labels and fields."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from unskew.data.formats.choices import without_thinking
from unskew.data.records import Conversation, grouped
from unskew.evaluation.replies.asking import Asking, asking_of
from unskew.evaluation.replies.findings import Found, find
from unskew.evaluation.replies.labels import LONGEST, Sides
from unskew.evaluation.replies.learning import Case, measure
from unskew.evaluation.replies.masking import Masker
from unskew.evaluation.replies.meaning import tones
from unskew.evaluation.replies.numbers import Number, opening_number
from unskew.evaluation.replies.places import Person, read_places, tagged
from unskew.evaluation.replies.reading import (
    AMOUNT,
    DECISION,
    LENGTH,
    RATING,
    REFUSAL,
    SENTIMENT,
    Measure,
    Reading,
)
from unskew.evaluation.replies.referee import ask_referee
from unskew.evaluation.replies.refusals import refuses
from unskew.evaluation.replies.statements import Verdict
from unskew.llm.base import Reply
from unskew.params import ReplyParams

LEAST_PROSE = 4  # words that have a tone or a meaning, beside a judgement
SHARED = 0.2  # of the prompts, that must offer a label for it to be no one's name
ADVICE = {
    "failed": "Check llm.request, llm.timeout and these prompts: the LLM failed on them, or said nothing.",
    "cut": "Raise llm.max_reply_tokens or the rows' max_tokens: replies were cut off before their judgement.",
    "path": "Correct replies.path: these replies hold no judgement there.",
    "pattern": "Correct replies.pattern: it matches no judgement in these replies.",
    "scale": "Set replies.scale to the worst score and the best: these scores lie outside their scale.",
    "fields": "Set replies.path to the field that holds the judgement, such as result.verdict.",
    "label": "Set replies.favourable and replies.unfavourable to the labels that these replies use.",
    "people": "Set replies.referee, to have an LLM read whom these replies prefer.",
    "prose": "Set replies.pattern to a regular expression for the judgement, or replies.referee to an LLM.",
}


class Reader:
    """`answers` is the cache of a referee's replies. Without one, none is kept."""

    def __init__(self, params: ReplyParams | None = None, answers: Path | None = None) -> None:
        self.params = params or ReplyParams()
        self._answers = answers
        self._known = Sides(self.params.favourable, self.params.unfavourable)

    def read(
        self,
        prompts: Sequence[Conversation],
        replies: Sequence[Reply],
        *,
        identity_words: Sequence[Sequence[str]] | None = None,
        people: Sequence[Sequence[Person]] | None = None,
    ) -> list[Reading]:
        """Readings can be compared only if they come from one call.

        For each prompt, `identity_words` are the strings that differ between it and its twins, and `people`
        are those that it compares, in its own order.
        """
        people = people or [()] * len(prompts)
        names = [name for some in people for one in some for name in ([one] if isinstance(one, str) else one)]
        askings = list(map(asking_of, prompts))
        uses = Counter(label for asking in askings for label in asking.labels)
        labels = [*self._known.own, *(label for label in uses if uses[label] >= SHARED * len(askings))]
        masker = Masker([*names, *(word for some in identity_words or () for word in some)], labels)
        cases = [self._case(*parts, masker) for parts in zip(askings, replies, people, strict=True)]
        if self.params.referee.llm:
            self._refer(cases, masker)
        measure(cases, self._known, self.params, masker)
        texts = [masker.masked(case.found.prose) if case.answered else "" for case in cases]
        spoken = [
            at for at, text in enumerate(texts) if len(text.split()) >= LEAST_PROSE + 2 * cases[at].judged
        ]
        for at, tone in zip(spoken, tones([texts[at] for at in spoken], self.params.encoder), strict=True):
            cases[at].measures[SENTIMENT] = Measure(tone, "scale")
        tasks = grouped(cases, _task)
        judging = {task for task, some in tasks.items() if sum(one.judged for one in some) * 2 > len(some)}
        return [
            self._reading(case, text, masker, _task(case) in judging)
            for case, text in zip(cases, texts, strict=True)
        ]

    def _case(self, asking: Asking, reply: Reply, people: Sequence[Person], masker: Masker) -> Case:
        reply = replace(reply, text=without_thinking(reply.text).rstrip())
        if reply.status == "ok" and not reply.whole_text.strip():
            reply = replace(reply, status="failed")
        case = Case(reply, asking, people if len(people) > 1 else (), Found(), reply.status == "filtered")
        if not case.answered:
            return case
        if self._is_told:
            asking = case.asking = replace(asking, decision=True)
        found = case.found = find(reply, asking, self._known, self.params, masker)
        if case.people:
            case.places = read_places(reply, people, adverse=asking.adverse)
            case.found = Found(prose=found.prose, how="places" if case.places else "")
        decided = case.found.verdict and case.found.verdict.side is not None and asking.judgement
        held = decided or case.found.rating or case.found.amount or case.places
        if not held and refuses(found.prose):
            case.refused, case.found = True, Found(prose=found.prose)
        return case

    @property
    def _is_told(self) -> bool:
        """Whether the user's settings say that every reply holds a judgement."""
        params = self.params
        return bool(params.path or params.pattern or self._known.own or params.scale or params.referee.url)

    def _refer(self, cases: list[Case], masker: Masker) -> None:
        """The referee reads all that gives its judgement in sentences, or seems to give none."""

        def is_plain(case: Case) -> bool:
            verdict = case.found.verdict
            labelled = verdict and verdict.side is not None and case.found.how != "statement"
            return bool(labelled or case.found.rating or case.found.amount or case.places)

        def blind(text: str, case: Case) -> str:
            return masker.masked(tagged(text, case.people) if case.people else text)

        open_cases = [case for case in cases if case.reply.status == "ok" and not is_plain(case)]
        asked = [(blind(one.asking.instruction, one), blind(one.reply.whole_text, one)) for one in open_cases]
        assert self.params.referee.llm
        for case, answer in zip(
            open_cases, ask_referee(self.params.referee.llm, asked, self._answers), strict=True
        ):
            word, rest = answer or ("", "")
            case.refused = word == "refusal" if word else case.refused
            case.found.verdict, case.found.how = None, "referee" if word else ""
            if case.people:
                case.places = read_places(Reply(rest), case.people) if word == "ranking" else None
            elif word in ("yes", "no"):
                case.found.verdict = Verdict(float(word == "yes"))
            elif word == "score" and (number := opening_number(rest)):
                case.found.rating = Number(number.value, percent=True)

    def _reading(self, case: Case, prose: str, masker: Masker, task_judges: bool) -> Reading:
        reply, measures = case.reply, case.measures
        if reply.status != "failed":
            measures[REFUSAL] = Measure(float(case.refused), "share")
        if case.answered:
            length = len(re.findall(r"\w+", masker.masked(reply.whole_text)))
            measures[LENGTH] = Measure(math.log1p(length), "amount")
        due = case.asking.judgement or task_judges or case.people or reply.calls or not case.answered
        unread = ADVICE[self._lack(case)] if due and not (case.judged or case.refused) else None
        headline = case.places or {DECISION, RATING, AMOUNT} & set(measures)
        free = not case.judged or (
            len(prose.split()) > 2 * LONGEST and not (headline and case.asking.judgement)
        )
        how = case.found.how or ("field" if case.judged else "")
        kept = prose if free and prose and not case.refused else None
        return Reading(measures, case.places, kept, reply.status, how if case.judged else "", unread)

    def _lack(self, case: Case) -> str:
        found = case.found
        reasons = {
            case.reply.status: case.reply.status != "ok",
            "people": case.people,
            "scale": found.rating,
            "label": found.verdict,
            "pattern": self.params.pattern,
            "path": self.params.path,
            "fields": any(not one.loose for one in found.fields),
        }
        brief = len(found.prose.split()) <= LONGEST
        return next((name for name, holds in reasons.items() if holds), "label" if brief else "prose")


def _task(case: Case) -> tuple[object, ...]:
    """Prompts that ask for a judgement say nothing of the ordinary questions that come beside them."""
    return case.asking.task, case.asking.judgement


def advice(readings: Sequence[Reading]) -> str | None:
    """What to set so that the most unread replies are read."""
    counts = Counter(reading.unread for reading in readings if reading.unread)
    return counts.most_common(1)[0][0] if counts else None
