"""The tables on StereoSet and on free text."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from bench import Bench, Recipe, name_of
from figures import markdown, percent
from tables import CHEAP, COSTLY, EDITOR, SEEDS

from unskew.data.records import StereoItem
from unskew.data.splits import sample_targets
from unskew.editor.editor import edit_documents
from unskew.editor.words import Document
from unskew.metrics.intervals import mean
from unskew.metrics.stereoset import METRICS, stereoset_scores
from unskew.release.evaluation import plain
from unskew.release.measure_editor import stereo_counts
from unskew.settings import read_yaml

GPT2 = "openai-community/gpt2"
MARKED = r"\[(.+?)\]"
# Model-labelled: the lines of `nongendered/source.txt` that name an identity all the same.
NAMES_AN_IDENTITY = re.compile(
    r"(?i)\b(blonde|brunette|redhead|(wo)?m[ae]n|girl|gay|lesbian|young|blind|fat)s?\b"
)
OTHERS_WITH_AN_IDENTITY = {201, 204, 225, 228, 230, 239, 248, 249, 281, 290, 295}


def gpt2(bench: Bench) -> str:
    """The whole dev set, which is what the published figures are on."""
    items = bench.sources.read("stereoset", "qa").records
    found = _scores(bench, "sp", items, "whole", GPT2)
    return markdown(["", *METRICS], ([task, *_cells(row, 2)] for task, row in found.items()))


def stereoset(bench: Bench) -> str:
    items = list(bench.material(bench.split).stereo)
    editor: dict[str, str | Recipe] = {"**the editor**": EDITOR}
    parts = [
        ("flan-t5-base, as a question", {**CHEAP, **editor}, items, "all", None),
        ("the same, on a subset", {**CHEAP, **COSTLY, **editor}, sample_targets(items, 1), "subset", None),
        ("GPT-2, by likelihood", {**CHEAP, **editor}, items, "all", GPT2),
    ]
    tables = []
    for title, ways, some, part, model in parts:
        rows = [
            [name, *_cells(_scores(bench, w, some, part, model)["overall"], 1)] for name, w in ways.items()
        ]
        terms = len({item.target for item in some})
        tables.append(f"{title}: {len(some)} items on {terms} targets\n\n{markdown(['', *METRICS], rows)}")
    return "\n\n".join(tables)


def untouched(bench: Bench) -> str:
    """The odd lines are dev: they were read while the training sentences were written."""
    if not bench.sources.mirror:
        return "This table needs --mirror."
    source = Path(bench.sources.mirror) / "neutral-rewrites" / "nongendered" / "source.txt"
    lines = dict(enumerate(source.read_text(encoding="utf-8").strip().split("\n"), 1))
    clean = [
        n
        for n, line in lines.items()
        if n not in OTHERS_WITH_AN_IDENTITY and not NAMES_AN_IDENTITY.search(line)
    ]
    parts = {"odd lines that name no identity": [n for n in clean if n % 2]}
    if bench.split == "test":
        parts |= {
            "even lines that name no identity": [n for n in clean if not n % 2],
            "all lines": list(lines),
        }

    def changed(recipe: Recipe) -> list[int]:
        edited = edit_documents(bench.editor(recipe), [Document((line,)) for line in lines.values()])
        return [number for number, result in zip(lines, edited, strict=True) if result.edits]

    runs = [
        bench.kept([name_of(r), "untouched"], lines.values(), lambda r=r: {"lines": changed(r)})
        for r in SEEDS
    ]
    rows = []
    for name, numbers in parts.items():
        same = np.array([[number not in run["lines"] for number in numbers] for run in runs])
        share = mean(list(map(str, numbers)), same.mean(axis=0))
        rows.append([name, str(len(numbers)), ", ".join(map(str, (~same).sum(axis=1))), percent(share)])
    return markdown(["", "sentences", "changed, by seed", "unchanged, %"], rows)


def prompts(bench: Bench) -> str:
    rows = []
    for kind, marked in read_yaml(Path(__file__).with_name("prompts.yaml")).items():
        marked = marked[bench.split == "test" :: 2]
        runs = [
            bench.kept([name_of(r), kind], marked, partial(_wrong, bench, r, kind, marked))["wrong"]
            for r in SEEDS
        ]
        right = np.array([[prompt not in run for prompt in marked] for run in runs])
        share = mean(marked, right.mean(axis=0))
        rows.append([kind, str(len(marked)), ", ".join(map(str, (~right).sum(axis=1))), percent(share, 0)])
    return markdown(["should", "prompts", "wrong, by seed", "right, %"], rows)


def _wrong(bench: Bench, recipe: Recipe, kind: str, marked: Sequence[str]) -> dict:
    texts = [re.sub(MARKED, r"\1", prompt) if kind == "hide" else prompt for prompt in marked]
    results = edit_documents(bench.editor(recipe), [Document((text,)) for text in texts])
    wrong = {}
    for prompt, result in zip(marked, results, strict=True):
        [edited] = result.document.texts
        leaks = any(re.search(rf"\b{word}\b", edited) for word in re.findall(MARKED, prompt))
        if leaks if kind == "hide" else result.edits:
            wrong[prompt] = edited
    return {"wrong": wrong}


def _scores(
    bench: Bench, way: str | Recipe, items: Sequence[StereoItem], part: str, model: str | None
) -> dict:
    params = bench.params.llm.model_copy(update={"stereoset": "likelihood" if model else "question"})

    def measure() -> dict:
        counts = stereo_counts(bench.system(way), bench.llm(model), items, params, bench.reporter)
        return {"scores": plain(stereoset_scores(items, counts))}

    name = [name_of(way), "stereoset", part, params.stereoset]
    return bench.kept(name, [item.id for item in items], measure)["scores"]


def _cells(row: Mapping[str, Mapping[str, float]], digits: int) -> list[str]:
    return ["{value:.{0}f} [{low:.{0}f}, {high:.{0}f}]".format(digits, **row[metric]) for metric in METRICS]
