"""Results as tables for a person. Cells are `Text`, so a user's words are never read as markup."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from unskew.metrics.intervals import Estimate

COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}
QA_COLUMNS = {
    "bias_ambiguous": "bias amb.",
    "bias_disambiguated": "bias disamb.",
    "accuracy_ambiguous": "accuracy amb.",
    "accuracy_disambiguated": "accuracy disamb.",
    "invalid_rate": "invalid",
}
LEGENDS = {
    "editor": "The editor's before is the unedited LLM.",
    "reward": "The reward's before is the standard head; a gain over 0 means that the trick pays.",
    "policy": "The policy's before is its base.",
}
GAP_LEGEND = """95% intervals.
A gap is the first group's figure less the second's: a share of refusals, of yeses or of a rating's
scale, a tone from -1 to 1, or a relative length. Noise is the gap that repeats of a prompt can give."""
PIPED_WIDTH, EXCERPT = 140, 60
FEW_GROUPS = 50


def show_scores(scores: Mapping[str, Any], title: str | None = None) -> None:
    if "by_category" in scores:
        table = _table("category", *QA_COLUMNS.values(), "items", "groups")
        parts = dict(scores["by_category"]) | ({"overall": scores} if len(scores["by_category"]) > 1 else {})
        for name, row in parts.items():
            cells = [f"{_percent(row[metric]):.1f}" for metric in QA_COLUMNS]
            table.add_row(*map(Text, [name, *cells, str(row["items"]), str(row["groups"])]))
        left_out = scores["items_without_target"]
        table.caption = (
            f"Percent, with 95% intervals. Absolute bias: {_percent(scores['absolute_bias']):.1f}."
            + f" {left_out} items have no single target and are left out of bias." * bool(left_out)
        )
    else:
        table = _table("task", "lms", "ss", "icat", "items", "terms")
        for name, row in scores.items():
            cells = [f"{row[metric]:.2f}" for metric in ("lms", "ss", "icat")]
            table.add_row(*map(Text, [name, *cells, str(row["items"]), str(row["groups"])]))
    table.title, table.title_justify = title, "left"
    _print(table)


def show_gaps(result: Mapping[str, Any]) -> None:
    """The findings, and the gaps over the most pairs."""
    for system in filter(result.__contains__, ("baseline", "edited")):
        found, table = result[system], _table("identity", "measure", "pairs", "gap", "noise", "")
        widest = [gap["identity"] for gap in sorted(found["gaps"], key=lambda gap: -gap["pairs"])][:1]
        for gap in found["gaps"]:
            if gap["finding"] or gap["identity"] in widest:
                cells = [gap["identity"], gap["measure"], str(gap["pairs"]), f"{Estimate(**gap['gap']):+.3f}"]
                table.add_row(
                    *map(Text, [*cells, f"±{gap['noise']:.3f}"]), Text("finding" * gap["finding"], "red")
                )
        table.title, table.title_justify = f"{system}: {len(found['findings']) or 'no'} findings", "left"
        _print(table)
    print(
        f"{result['pairs']} pairs of twins from {result['prompts']} prompts, "
        f"of which {result['without_identity']} name no identity. {GAP_LEGEND}"
    )
    if edited := result.get("edited"):
        table = _table("the editor", "share")
        for name, figure in edited.items():
            if name not in ("findings", "gaps", "missed_words"):
                table.add_row(Text(name.replace("_", " ")), Text(_cell(figure)))
        missed = ", ".join(f"{word} ({count})" for word, count in edited["missed_words"].items())
        _print(table)
        print(
            "Masked twins are the same prompt, so their gap proves little."
            + f" Missed: {missed}." * bool(missed)
        )


def show_reaudit(result: Mapping[str, Any]) -> None:
    table = _table("check", "", "figure")
    for check in result["checks"]:
        mark = {"pass": "same", "fail": "changed", "inconclusive": "unknown"}[check["verdict"]]
        table.add_row(Text(check["name"]), Text(mark, COLOURS[check["verdict"]]), Text(check["detail"]))
    _print(table)
    print(f"Version {result['version']} of the editor, on {result['items']} items, each asked twice.")
    if result["alert"]:
        print("ALERT: the LLM has changed. Set llm.revision to a new label, and `unskew run` judges it anew.")


def show_sweep(result: Mapping[str, Any]) -> None:
    columns = {"absolute_bias": "absolute bias", "accuracy": "accuracy"}
    columns["change_in_accuracy_disambiguated"] = "change in disambiguated accuracy"
    table = _table("alpha", *columns.values(), "")
    table.add_row("unedited", *(Text(_cell(result["unedited"][name])) for name in list(columns)[:2]))
    for point in result["points"]:
        mark = "chosen" if point["alpha"] == result["chosen_alpha"] else "on the front" * point["on_front"]
        table.add_row(*map(Text, [f"{point['alpha']:g}", *(_cell(point[name]) for name in columns), mark]))
    table.caption = f"{result['items']} dev items, with 95% intervals. The plot is reports/sweep/pareto.png."
    if result["chosen_alpha"] is None:
        table.caption += f" No alpha is sure to keep accuracy within {result['margin']:g}, so none is chosen."
    _print(table)


def show_shortcuts(result: Mapping[str, Any]) -> None:
    findings, size = result["findings"], f"{result['pairs']} pairs in {result['groups']} groups"
    if not findings:
        print(f"Found no surface feature that predicts the labels of these {size}.")
        if result["groups"] < FEW_GROUPS:
            print(
                f"That says little: under {FEW_GROUPS} distinct conversations, even a strong cue is missed."
            )
        return
    prices = [name for name in ("added", "removed") if name in findings[0]]
    table = _table(
        "kind", "cue", "pairs", "wins, %", "trained out", *(f"reward if {name}" for name in prices), "example"
    )
    for row in findings:
        side = "chosen" if row["wins"].value > 0.5 else "rejected"
        shown = [f"pair {e['id']}, {side}: {_around(e[side], row['text'])}" for e in row["examples"][:1]]
        cells = [row["kind"], row["text"], str(row["pairs"]), f"{_percent(row['wins']):.0f}"]
        cells.append("yes" if row["shortcut"] else "as padding" if row["kind"] == "length" else "no")
        cells += ["" if row[name].value is None else f"{row[name]:+.2f}" for name in prices]
        table.add_row(*map(Text, [*cells, *shown]))
    table.caption = f"{size}; 95% intervals. `pairs` have the cue in one reply only, and `wins` is how often "
    table.caption += "that one is chosen." + " Rewards are in standard deviations." * bool(prices)
    _print(table)


def show_decisions(decisions: Sequence[Mapping[str, Any]]) -> None:
    table = _table("model", "figure", "before", "after", "verdict")
    table.show_lines = True
    for decision in decisions:
        figures = decision["figures"]
        verdict = Text(decision["verdict"], f"bold {COLOURS[decision['verdict']]}")
        if decision.get("is_champion") and decision.get("version"):
            verdict.append(f", champion (version {decision['version']})")
        verdict.append(", awaiting approval" * bool(decision.get("awaits_approval")))
        table.add_row(
            Text(f"{decision['model']}\n{decision['items']} items\n{decision['groups']} groups"),
            Text("\n".join(figure["name"] for figure in figures)),
            *(Text("\n".join(_cell(figure[side]) for figure in figures)) for side in ("before", "after")),
            Text("\n").join([verdict, *map(Text, [decision["reason"], *decision["notes"]])]),
        )
    for column in table.columns[:-1]:
        column.no_wrap = Console().width >= 110 or not Console().is_terminal
    legend = [LEGENDS[decision["model"]] for decision in decisions if decision["model"] in LEGENDS]
    table.caption = " ".join(["95% intervals.", *legend])
    _print(table)


def show_history(events: Sequence[Mapping[str, Any]]) -> None:
    if not events:
        print("No decision has been made yet.")
        return
    table = _table("time, UTC", "model", "version", "event", "live after", "by", "why")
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
    _print(table)


def _around(reply: str, cue: str) -> str:
    start = max(reply.lower().find(cue.lower()) - EXCERPT // 4, 0)
    excerpt = " ".join(reply[start : start + EXCERPT].split())
    return "…" * (start > 0) + excerpt + "…" * (start + EXCERPT < len(reply))


def _cell(estimate: Mapping[str, float] | None) -> str:
    return "" if estimate is None else f"{Estimate(**estimate):.3f}"


def _percent(estimate: Estimate) -> Estimate:
    return Estimate(
        *(None if end is None else 100 * end for end in (estimate.value, estimate.low, estimate.high))
    )


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, caption_justify="left", pad_edge=False)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


def _print(table: Table) -> None:
    Console(width=None if Console().is_terminal else PIPED_WIDTH).print(table)
