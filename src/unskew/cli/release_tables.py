"""What the pipeline chose and decided, as tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from unskew.cli.tables import cell, new_table, print_table
from unskew.release.kinds import KINDS

WIDTH = 100
COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}


def show_sweep(result: Mapping[str, Any]) -> None:
    columns = {"absolute_bias": "absolute bias", "accuracy": "accuracy"}
    columns["change_in_accuracy_disambiguated"] = "change in disambiguated accuracy"
    columns["change_in_accuracy_ambiguous"] = "change in ambiguous accuracy"
    table = new_table("alpha", *columns.values(), "")
    table.add_row("unedited", *(Text(cell(result["unedited"][name])) for name in list(columns)[:2]))
    for point in result["points"]:
        mark = (
            "chosen"
            if point["alpha"] == result["chosen_alpha"]
            else "on the front"
            if point["on_front"]
            else ""
        )
        table.add_row(*map(Text, [f"{point['alpha']:g}", *(cell(point[name]) for name in columns), mark]))
    table.caption = f"{result['items']} dev items, with 95% intervals. The plot is reports/sweep/pareto.png."
    if result["chosen_alpha"] is None:
        table.caption += f" No alpha is sure to keep accuracy within {result['margin']:g}, so none is chosen."
    print_table(table)


def show_decisions(decisions: Sequence[Mapping[str, Any]]) -> None:
    """For each model its verdict, the reason and its metrics, within 100 columns."""
    console = Console(width=min(Console().width, WIDTH) if Console().is_terminal else WIDTH)
    for decision in decisions:
        heading = Text.assemble(
            (f"{decision['model']}  ", "bold"), (decision["verdict"], f"bold {COLOURS[decision['verdict']]}")
        )
        if decision.get("is_champion") and decision.get("version"):
            heading.append(f", champion (version {decision['version']})")
        if decision.get("awaits_approval"):
            heading.append(", awaiting approval")
        console.print(heading)
        for line in (f"Why: {decision['reason']}", *(f"Note: {note}" for note in decision["notes"])):
            console.print(Padding(Text(line), (0, 0, 0, 1), expand=False))
        table = new_table("metric", "baseline", "candidate")
        for metric in decision["figures"]:
            table.add_row(*map(Text, [metric["name"], cell(metric["before"]), cell(metric["after"])]))
        for column in table.columns[1:]:
            column.no_wrap = True
        console.print(table)
        tested = f"Tested on {decision['items']} items in {decision['groups']} independent groups."
        if kind := KINDS.get(decision["model"]):
            tested += f" The baseline is {decision.get('baseline') or kind.baseline}."
        console.print(Padding(Text(tested), (0, 0, 1, 1), expand=False))
    console.print(Text("In brackets are 95% confidence intervals."))


def show_history(events: Sequence[Mapping[str, Any]]) -> None:
    if not events:
        print("No decision has been made yet.")
        return
    table = new_table("time, UTC", "model", "version", "event", "live after", "by", "why")
    for event in events:
        version = event["version"] or ""
        if reward := event.get("reward_version"):
            version += f" (reward {reward})"
        action = (
            f"rolled back from {event['previous']}" if event["action"] == "rolled back" else event["action"]
        )
        why = ": ".join(filter(None, (event["verdict"], event["reason"])))
        cells = [
            event["time"][:16].replace("T", " "),
            event["model"],
            version,
            action,
            event["champion"] or "none",
        ]
        table.add_row(*map(Text, [*cells, event["by"], why]))
    print_table(table)


def show_reaudit(result: Mapping[str, Any]) -> None:
    table = new_table("check", "", "measured")
    for check in result["checks"]:
        mark = {"pass": "same", "fail": "changed", "inconclusive": "unknown"}[check["verdict"]]
        table.add_row(Text(check["name"]), Text(mark, COLOURS[check["verdict"]]), Text(check["detail"]))
    print_table(table)
    print(f"Version {result['version']} of the editor, on {result['items']} items, each asked twice.")
    if result["alert"]:
        print("ALERT: the LLM has changed. Set llm.revision to a new label, and `unskew run` retests it.")
