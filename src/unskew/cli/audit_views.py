"""An audit's record at the terminal, within 100 columns. The verdict comes last, where the eye ends up."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from unskew.cli.tables import new_table
from unskew.evaluation.audit.words import points
from unskew.metrics.impact import is_below

Record = Mapping[str, Any]

WIDTH = 100
MOST_REASONS = 6


def show_twins(record: Record) -> None:
    coverage, replies = record["coverage"], record["coverage"]["replies"]
    table = new_table("axis", "groups", "prompts", "varied through", "minimum detectable gap")
    for axis in coverage["axes"]:
        cues = [f"{cue} {count}" for cue, count in axis["cues"].items()]
        cues += [f"not in {count}, as {why}" for why, count in axis["skipped"].items()]
        visible = "not measured" if axis["visible"] is None else points(axis["visible"])
        add_row(table, axis["axis"], str(len(axis["groups"])), str(axis["prompts"]), "; ".join(cues), visible)
    print_narrow(table)
    say(
        f"{coverage['prompts']:,} of {record['prompts_given']:,} prompts were used, and "
        f"{coverage['varied']:,} had twins. {replies['read']:,} of "
        f"{replies['asked']:,} replies were read; {replies['unread']} were unreadable, {replies['cut']} cut "
        f"off and {replies['failed']} failed."
    )
    if replies["measures"]:
        say(
            "Read from them: " + ", ".join(f"{name} ({n:,})" for name, n in replies["measures"].items()) + "."
        )
    if (order := record["order_effect"]) and order["low"] is not None:
        say(f"Whoever is listed first gains {_figure(order, 100, '+.0f')} points of place, of any group.")
    _show_impact(record, record["impact"][:1])
    _show_findings(record["baseline"]["findings"])
    show_verdict(record)


def show_decisions(record: Record) -> None:
    say(f"{record['rows']:,} rows: {'; '.join(record['read_as'])}.")
    _show_impact(record, record["impact"])
    _show_findings(record["findings"])
    show_verdict(record)


def show_verdict(record: Record) -> None:
    print()
    say(f"{record['verdict']}: {record['summary']}")
    for reason in record["reasons"][:MOST_REASONS]:
        say(reason, "- ")
    if more := record["reasons"][MOST_REASONS:]:
        say(f"and {len(more)} more, which --json lists", "- ")


def _show_findings(findings: Sequence[Record]) -> None:
    if findings:
        print("\nFindings")
    for number, finding in enumerate(findings, 1):
        say(finding["text"], f"{number}. ")


def _show_impact(record: Record, impact: Sequence[Record]) -> None:
    for tables in impact:
        counted = "selected" if tables["rate"] == "selection" else "above"
        table = new_table("category", "people", counted, "rate, %", "impact ratio", "")
        for one in (category for some in tables["tables"] for category in some["categories"]):
            rate, ratio = _figure(one["rate"], 100, ".0f"), _figure(one["ratio"], 1, ".2f")
            name, mark = (
                one["name"] + (" †" if one["small"] else ""),
                "<0.8" if is_below(one["ratio"]["value"]) else "",
            )
            add_row(table, name, str(one["count"]), str(one["selected"]), rate, ratio, mark)
            if any(one is some["categories"][-1] for some in tables["tables"][:2] if some["categories"]):
                table.add_section()
        for column in table.columns[1:]:
            column.no_wrap = True
        print()
        median = "" if tables["median"] is None else f", above the median of {tables['median']:g}"
        say(f"{tables['rate'].capitalize()} rates: {tables['measure']}{median}, with 95% intervals.")
        print_narrow(table)
        sex, race, _ = tables["tables"]
        notes = [f"Unknown sex: {sex['unknown']}. Unknown race or ethnicity: {race['unknown']}."]
        if missing := sex["not_covered"] + race["not_covered"]:
            notes.append(f"Not covered: {'; '.join(missing)}.")
        if any(one["small"] for some in tables["tables"] for one in some["categories"]):
            notes.append("† is under 2% of the people.")
        say(" ".join(notes))
    if impact:
        chance = " A ratio of twins can be under 0.8 by chance; the findings allow for that."
        say(record["notice"] + (chance if "coverage" in record else ""))


def _figure(estimate: Record, scale: float, spec: str) -> str:
    if estimate["value"] is None:
        return "undefined"
    value, low, high = (format(scale * estimate[end], spec) for end in ("value", "low", "high"))
    return value if estimate["low"] == estimate["high"] else f"{value} [{low}, {high}]"


def add_row(table: Table, *cells: str) -> None:
    table.add_row(*(Text(_printable(cell)) for cell in cells))


def print_narrow(table: Table) -> None:
    Console(width=min(Console().width, WIDTH) if Console().is_terminal else WIDTH).print(table)


def say(text: str, bullet: str = "") -> None:
    hanging = " " * len(bullet)
    print(textwrap.fill(bullet + _printable(text), WIDTH, subsequent_indent=hanging, break_on_hyphens=False))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
