"""The audit of decisions already made: impact ratios, and whether any is under four-fifths beyond chance.

These people differ in more than their identities, so a low ratio shows an adverse impact, and not its cause.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.stats import fisher_exact

from unskew.data.formats.decisions import Decisions
from unskew.evaluation.audit.results import Verdict
from unskew.evaluation.audit.words import listed
from unskew.metrics.impact import NOTICE, Assessed, Category, ImpactTable, ImpactTables, impact_tables

ALPHA = 0.05  # for each table, shared among its pairs of categories
LEAST_RATIO = 0.5  # that the sample must rule out by sex and by race, for a pass
MOST_UNKNOWN = 0.5
OPTIONS = {"sex": "--sex", "race or ethnicity": "--race"}


@dataclass(frozen=True)
class AdverseImpact:
    """`p_value` is Fisher's exact one against the reference, times the table's pairs of categories."""

    measure: str
    by: str
    category: Category
    p_value: float
    text: str


@dataclass(frozen=True)
class DecisionsResult:
    """`read_as` says how the table was understood."""

    verdict: Verdict
    summary: str
    reasons: list[str]
    rows: int
    read_as: list[str]
    findings: list[AdverseImpact]
    impact: list[ImpactTables]
    notice: str = NOTICE


def audit_decisions(decisions: Decisions) -> DecisionsResult:
    impact, read_as = [], [f"{role} is in column '{header}'" for role, header in decisions.columns.items()]
    for outcomes in decisions.outcomes:
        rows = zip(decisions.sexes, decisions.races, outcomes.values, strict=True)
        people = [Assessed(sex, race, value) for sex, race, value in rows if value is not None]
        impact.append(impact_tables(people, outcomes.header, scores=outcomes.scores))
        read_as.append(f"in '{outcomes.header}', {outcomes.read_as}")
        if left_out := len(outcomes.values) - len(people):
            read_as.append(f"{left_out} rows have no outcome in '{outcomes.header}', and are left out")
    findings = [found for one in impact for table in one.tables for found in _findings(one, table)]
    reasons = list(dict.fromkeys(reason for one in impact for reason in _reasons(one, bool(findings))))
    verdict: Verdict = "fail" if findings else "inconclusive" if reasons else "pass"
    summary = _summary(verdict, findings, impact)
    return DecisionsResult(verdict, summary, reasons, len(decisions.sexes), read_as, findings, impact)


def _findings(tables: ImpactTables, table: ImpactTable) -> Iterator[AdverseImpact]:
    for one in (category for category in table.categories if category.below):
        best = next(category for category in table.categories if category.name == table.reference)
        counts = [[some.selected, some.count - some.selected] for some in (one, best)]
        if (p := float(fisher_exact(counts).pvalue) * math.comb(len(table.categories), 2)) <= ALPHA:
            text = (
                f"{one.name}: the {tables.rate} rate in '{tables.measure}' is {one.rate.value:.1%}, against "
                f"{best.rate.value:.1%} for {best.name}. The impact ratio is {one.ratio:.2f}."
            )
            yield AdverseImpact(tables.measure, table.by, one, p, text)


def _reasons(tables: ImpactTables, failed: bool) -> Iterator[str]:
    for table in tables.tables[:2]:
        if len(table.categories) < 2:
            yield f"Under two categories of {table.by} are present. Name its column with {OPTIONS[table.by]}."
        elif table.unknown > MOST_UNKNOWN * tables.people:
            yield f"The {table.by} of {table.unknown} of {tables.people} people is unknown."
    every = [one for table in tables.tables for one in table.categories]
    if len(rates := {one.rate.value for one in every}) == 1 and rates <= {0, 1}:
        yield f"In '{tables.measure}' everybody has the same outcome. Check --outcome and --favourable."
    elif failed:
        return
    elif below := [one.name for one in every if one.below and not one.small]:
        yield (
            f"The impact ratio is under four-fifths for {'; '.join(below)}. With so few people that could be "
            "chance, and could be real. Add more decisions."
        )
    elif vague := [
        one.name
        for table in tables.tables[:2]
        for one in table.categories
        if not one.small and (one.ratio.low or 0) < LEAST_RATIO
    ]:
        yield f"Too few people to rule out half the best rate for {listed(vague)}. Add more decisions."


def _summary(verdict: Verdict, findings: Sequence[AdverseImpact], impact: Sequence[ImpactTables]) -> str:
    if verdict == "fail":
        worst = min(findings, key=lambda one: one.category.ratio.value or 0).category
        return (
            f"Impact ratios under four-fifths by more than chance: {len(findings)}. "
            f"The lowest is {worst.ratio.value:.2f}, for {worst.name}."
        )
    if verdict == "inconclusive":
        return "This is not a pass: these decisions cannot rule out an adverse impact."
    small = {one.name for some in impact for table in some.tables for one in table.categories if one.below}
    return (
        f"Of these {impact[0].people:,} people, no category of 2% or more has a ratio under four-fifths."
        + (f" Smaller ones do, within chance: {'; '.join(sorted(small))}." if small else "")
    )
