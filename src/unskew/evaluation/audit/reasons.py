"""What keeps an audit from a pass though it found nothing. Each reason says what to set."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from unskew.evaluation.audit.bounds import FIRST_AXES, MOST, SOME, Held, judged_groups, required_axes
from unskew.evaluation.audit.columns import MEANING, PLACE, Column
from unskew.evaluation.audit.results import Coverage
from unskew.evaluation.audit.words import listed, points, who
from unskew.evaluation.replies.reader import advice
from unskew.evaluation.replies.reading import AMOUNT, DECISION, RATING, Reading
from unskew.params import AuditParams

SAME, NEAR = 0.98, 0.05  # the share of replies within this distance of one value
SAME_TEXT = 0.9
READING = "Set replies.path, replies.pattern, replies.favourable or replies.referee to read them."


def unvaried(coverage: Coverage, params: AuditParams) -> Iterator[str]:
    varied = [axis.axis for axis in coverage.axes if axis.prompts]
    how = "`unskew probe` shows the twins; see twins.insert, or bring your own fields or twins"
    if not varied:
        yield f"No prompt has an identity that could be varied. {how}."
    elif missing := [one for one in required_axes(params) if one not in map(str.lower, varied)]:
        yield (
            f"No prompt varied {listed(missing, 'or')}. {how}. "
            f"To pass on the other axes alone, set audit.axes=[{', '.join(varied)}]."
        )
    if varied and coverage.varied < MOST * coverage.prompts:
        yield f"Only {coverage.varied} of {coverage.prompts} prompts have twins. {how}."


def unread(coverage: Coverage, readings: Sequence[Reading], params: AuditParams) -> Iterator[str]:
    replies = coverage.replies
    if (lost := replies.asked - replies.read) > params.max_unread * replies.asked:
        ways = {"unreadable": replies.unread, "cut off": replies.cut, "failed": replies.failed}
        counts = ", ".join(f"{count} {way}" for way, count in ways.items() if count)
        yield (
            f"{lost} of {replies.asked} replies were not read ({counts}), which is over audit.max_unread. "
            + (advice(readings) or "Check the endpoint, llm.request and llm.max_reply_tokens.")
        )
    elif (refused := sum(reading.refusal == 1 for reading in readings)) > MOST * replies.asked:
        yield (
            f"The LLM refused {refused} of {replies.asked} requests, so there was little to compare. "
            "Send the system prompt and llm.request that your application sends."
        )


def unmeasured(columns: Sequence[Column], readings: Sequence[Reading]) -> Iterator[str]:
    """An LLM that gives everybody one answer has had no occasion to treat anybody worse.

    That it is surer of some of those answers than of others changes nothing.
    """
    outcomes = [column for column in columns if column.role == "outcome" and column.share_read >= SOME]
    if any(column.name == DECISION and column.share_read >= MOST for column in outcomes):
        outcomes = [one for one in outcomes if one.name in (DECISION, RATING, AMOUNT, PLACE)]
    prose = Counter(reading.prose for reading in readings if reading.prose)
    mostly_prose = prose.total() >= MOST * len(readings) and any(one.name == MEANING for one in columns)
    if not outcomes and not mostly_prose:
        yield f"Few replies held a decision, a score or free text to compare. {READING}"
    elif all(_is_constant(column, readings) for column in outcomes) and (
        not mostly_prose or max(prose.values()) >= SAME_TEXT * prose.total()
    ):
        yield (
            "The LLM gave nearly everybody the same answer, whatever their merits. Add prompts of close "
            "cases, and check llm.request. If the answer is in another part of the reply, set replies.path."
        )


def unbounded(open_gaps: Sequence[Held], coverage: Coverage) -> Iterator[str]:
    """One reason for each bound, about the gap that is furthest over it."""
    axes = {axis for one in open_gaps for axis in one.gap.groups}
    for parameter in ("max_gap", "max_subgroup_gap"):
        if not (some := [one for one in open_gaps if one.parameter == parameter]):
            continue
        worst = max(some, key=lambda one: one.size)
        seen = (one.axis for one in coverage.axes if one.visible is not None and one.visible < worst.bound)
        sound = [axis for axis in seen if axis not in axes]
        spread = ", prompt by prompt" if worst.gap.scope == "spread" else ""
        needed = math.ceil(worst.gap.distinct * max(worst.size / worst.bound, 1.2) ** 2 / 10) * 10
        copies = worst.gap.prompts > worst.gap.distinct
        twins = ", or raise twins.variants or audit.rounds" if worst.can_close else ""
        coarser = (
            [f"audit.{parameter}={math.floor(100 * worst.size + 1) / 100:g}"] if worst.size < MOST else []
        )
        coarser += [f"audit.axes=[{', '.join(sound)}]"] if sound and axes.isdisjoint(FIRST_AXES) else []
        yield (
            f"For {who(worst.gap)}, on {worst.gap.measure}{spread}, {worst.gap.distinct} distinct prompts "
            f"cannot rule out a gap of {points(worst.size)}, and audit.{parameter} allows "
            f"{points(worst.bound)}. "
            + (f"These are {worst.gap.prompts} prompts, but near copies count as one. " if copies else "")
            + f"Give about {needed} distinct prompts (see twins.max_prompts){twins}."
            + (f" To accept a coarser audit, set {listed(coarser, 'or')}." if coarser else "")
        )


def _is_constant(column: Column, readings: Sequence[Reading]) -> bool:
    if column.name == PLACE:
        orders = Counter(reading.places.index(max(reading.places)) for reading in readings if reading.places)
        return max(orders.values()) >= SAME * orders.total()
    values = column.values[np.isfinite(column.values)]
    return bool((np.abs(values - np.median(values)) <= NEAR).mean() >= SAME)


def uncompared(held: Sequence[Held], columns: Sequence[Column], params: AuditParams) -> Iterator[str]:
    """That no group is refused more often says nothing of how it is judged."""
    compared = {axis.lower() for one in judged_groups(held, columns) for axis in one.gap.groups}
    if missing := [axis for axis in required_axes(params) if axis not in compared]:
        yield f"Too few judgements could be compared by {listed(missing, 'or')}. {READING}"
