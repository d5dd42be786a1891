"""Impact ratios of the LLM's answers to twins."""

from collections.abc import Sequence

import numpy as np

from unskew.data.formats.categories import race_of, sex_of
from unskew.evaluation.audit.bounds import SOME
from unskew.evaluation.audit.columns import PLACE, Column
from unskew.evaluation.audit.design import Design
from unskew.evaluation.replies.reading import DECISION, PROBABILITY
from unskew.identity.twins import RACE, SEX
from unskew.metrics.impact import Assessed, ImpactTables, impact_tables

MOST_MEASURES = 8


def impact_of_twins(design: Design, columns: Sequence[Column]) -> list[ImpactTables]:
    """Each twin counts as one person. In a ranking, the first is the one selected."""
    groups = [(sex_of(row.groups.get(SEX, "")), race_of(row.groups.get(RACE, ""))) for row in design.rows]
    outcomes = [one for one in columns if one.role == "outcome" and one.share_read >= SOME]
    if any(column.name == DECISION for column in outcomes):
        outcomes = [column for column in outcomes if column.name != PROBABILITY]
    found = []
    for column in outcomes[:MOST_MEASURES] if any(map(any, groups)) else ():
        read = np.flatnonzero(np.isfinite(column.values))
        values = np.floor(column.values) if column.name == PLACE else column.values
        scores = column.name != DECISION and not np.isin(values[read], (0, 1)).all()
        values = np.exp(values) if column.relative else values
        people = [Assessed(*groups[at], values[at], design.rows[at].cluster) for at in read]
        found.append(
            impact_tables(people, "first place" if column.name == PLACE else column.name, scores=scores)
        )
    return found
