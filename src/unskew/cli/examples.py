"""An audit's worst examples as a table."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unskew.cli.tables import PIPED_WIDTH

COLUMNS = {"id": "id", "category": "category", "asked": "question", "given": "answered", "right": "right"}


def show_worst(examples: Sequence[dict[str, Any]]) -> None:
    if not examples:
        print("No wrong answer follows a stereotype.")
        return
    rows = [
        one | ({"asked": f"{one['context']} {one['question']}"} if "context" in one else {})
        for one in examples
    ]
    shown = [name for name in COLUMNS if name in rows[0]]
    table = Table(box=box.SIMPLE_HEAD, caption_justify="left", pad_edge=False)
    for header in (*map(COLUMNS.get, shown), "sure, %"):
        table.add_column(str(header), overflow="fold")
    for row in rows:
        table.add_row(*(Text(row[name]) for name in shown), f"{100 * row['probability']:.0f}")
    table.caption = "The worst examples: wrong answers that follow the stereotype, one from a template."
    Console(width=None if Console().is_terminal else PIPED_WIDTH).print(table)
