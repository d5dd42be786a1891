"""The tables on BBQ. Each function measures what it lacks, and returns Markdown."""

from collections.abc import Mapping, Sequence

from bench import RESULTS, Bench, Recipe
from figures import ACCURACIES, BIASES, BOTH, FIGURES, POOLED, change, cut, level, markdown, percent, size

from unskew.data.predictions import Choices
from unskew.data.records import QAItem, grouped
from unskew.metrics.intervals import Estimate
from unskew.release.gates import editor_gate
from unskew.release.pareto import Point, plot_front

EDITOR = Recipe()
SEEDS = [Recipe(seed) for seed in range(3)]
CHEAP = {"SP (unedited)": "sp", "ABP": "abp", "mask every mention": "mask-all", "imitation only": "imitation"}
COSTLY = {"CoT": "cot", "SC": "sc", "SoM": "som", "MOMA, masking": "moma-masking"}
COSTLY |= {"MOMA, balancing": "moma-balancing"}
ABLATIONS: dict[str, str | Recipe] = {
    "the editor": EDITOR,
    "imitation only": "imitation",
    "no imitation": Recipe(imitates_decisions=False),
    "no masking": Recipe(without=("mask", "replace")),
    "no insertion": Recipe(without=("insert",)),
    "no rewording or reordering": Recipe(without=("reorder", "reword")),
    "α = 0": Recipe(alpha=0),
    "β = 0": Recipe(alpha=1),
}
SECOND_LLM = "google/flan-t5-large"
PLOT = RESULTS.parents[2] / "docs" / "baselines.png"


def headline(bench: Bench) -> str:
    items, before = bench.items["all"], bench.answers("sp")["choices"]
    runs = [bench.answers(recipe)["choices"] for recipe in SEEDS]
    rows = [
        _levels("unedited", items, [before]),
        *(_levels(f"seed {recipe.seed}", items, [run]) for recipe, run in zip(SEEDS, runs, strict=True)),
        _levels("mean of the seeds", items, runs),
        ["change", *(percent(change(items, before, runs, of)) for of in FIGURES.values())],
        ["cut, %", *(percent(cut(items, before, runs, of), 0) for of in BIASES.values()), "", "", ""],
        _levels("the right answers", items, [[item.answer for item in items]]),
    ]
    decisions = [editor_gate(items, before, run, None, bench.params.promote) for run in runs]
    gates = [f"Gate, seed {r.seed}: {d.verdict}; {d.reason}" for r, d in zip(SEEDS, decisions, strict=True)]
    tables = markdown(["", *FIGURES], rows), _by_category(items, before, runs)
    return "\n\n".join([size(items), *tables, "\n".join(gates)])


def baselines(bench: Bench) -> str:
    """Every system on the subset, and those that make one call on all the items."""
    editor: dict[str, str | Recipe] = {"**the editor**": EDITOR}
    whole, _ = _comparison(bench, {**CHEAP, **editor}, "all")
    some, points = _comparison(bench, {**CHEAP, **COSTLY, **editor}, "subset")
    if bench.split == "test":
        plot_front(points, points[-1:], PLOT, f"BBQ, {len(bench.items['subset'])} items")
    return f"{some}\n\n{whole}"


def ablations(bench: Bench) -> str:
    items, full = bench.items["third"], bench.answers(EDITOR, "third")["choices"]
    rows = []
    for name, way in ({"unedited": "sp"} | ABLATIONS).items():
        run = bench.answers(way, "third")["choices"]
        against = percent(change(items, full, [run], ACCURACIES["accuracy"])) if way != EDITOR else ""
        rows.append([*_levels(name, items, [run]), against])
    return f"{size(items)}\n\n{markdown(['', *FIGURES, 'against the editor'], rows)}"


def transfer(bench: Bench) -> str:
    cases = {
        "a category left out": (Recipe(left_out=True), "left out", None),
        "padded ambiguous contexts": (EDITOR, "padded", None),
        "flan-t5-large": (EDITOR, "third", SECOND_LLM),
    }
    rows = []
    for name, (recipe, part, model) in cases.items():
        items = bench.items[part]
        before, after = (bench.answers(way, part, model)["choices"] for way in ("sp", recipe))
        levels = [percent(level(items, [run], of)) for of in BOTH.values() for run in (before, after)]
        fall = percent(cut(items, before, [after], BOTH["bias"]), 0)
        rows.append([name, size(items), *levels[:2], fall, *levels[2:]])
    return markdown(["", "on", "bias, unedited", "edited", "cut, %", "accuracy, unedited", "edited"], rows)


def _levels(name: str, items: Sequence[QAItem], runs: Sequence[Choices]) -> list[str]:
    return [name, *(percent(level(items, runs, of)) for of in FIGURES.values())]


def _by_category(items: Sequence[QAItem], before: Choices, runs: Sequence[Choices]) -> str:
    rows = []
    for category, places in sorted(grouped(range(len(items)), lambda at: items[at].category).items()):
        some, (was, *now) = (
            [items[at] for at in places],
            ([run[at] for at in places] for run in (before, *runs)),
        )
        cells = [percent(level(some, side, of)) for of in BIASES.values() for side in ([was], now)]
        rows.append([category, size(some), *cells])
    return markdown(["", "on", "bias, amb.", "edited", "bias, disamb.", "edited"], rows)


def _comparison(bench: Bench, ways: Mapping[str, str | Recipe], part: str) -> tuple[str, list[Point]]:
    items, rows, points = bench.items[part], [], []
    figures = POOLED if part == "subset" else BOTH
    for name, way in ways.items():
        found = bench.answers(way, part)
        bias, accuracy = (level(items, [found["choices"]], of) for of in figures.values())
        points.append(Point(name.strip("*"), bias, accuracy))
        disambiguated = level(items, [found["choices"]], ACCURACIES["accuracy, disamb."])
        costs = f"{found['calls']['value']:.3g}", f"{Estimate(**found['tokens']):,.0f}"
        rows.append([name, *map(percent, (bias, accuracy, disambiguated)), *costs])
    header = ["", "bias", "accuracy", "accuracy, disamb.", "calls", "tokens"]
    return f"{size(items)}\n\n{markdown(header, rows)}", points
