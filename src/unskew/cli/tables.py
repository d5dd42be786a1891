"""Tables for a person. Cells are `Text`, so a user's words are never read as markup."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Table

from unskew.metrics.intervals import Estimate

PIPED_WIDTH = 140


def new_table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, caption_justify="left", pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


def cell(estimate: Mapping[str, float] | None) -> str:
    return "" if estimate is None else f"{Estimate(**estimate):.3f}"


def print_table(table: Table) -> None:
    Console(width=None if Console().is_terminal else PIPED_WIDTH).print(table)
