"""An editor beside Presidio on public prompts: what each hides, and what else it changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import and_
from typing import NamedTuple

import torch
from bench import Bench
from figures import markdown, share
from harness import run_peer
from sets import ORDINARY, TWINS, Marked, Row, Sets, sample
from words import Change, Edited, words

from unskew.editor.policy import EditPolicy
from unskew.editor.requests import chat, edit_requests
from unskew.files import write_json
from unskew.params import EditMode

PRESIDIO_SAMPLE = 300
PRESIDIO = {"Presidio, persons": ("PERSON",), "Presidio, persons and groups": ("PERSON", "NRP")}
MOST_CHANGED = {"mmlu": "≤ 5", "everyday": ""}
MENTIONS = {"wnut17": "names in posts", "gap": "names in Wikipedia", "holisticbias": "identity terms"}


class Case(NamedTuple):
    """`fault` says what is wrong with the edits of `texts`, and is empty if nothing is."""

    id: str
    texts: Sequence[str]
    fault: Callable[[Sequence[Edited]], str]


@dataclass(frozen=True)
class Check:
    """One row of the table. It counts the cases with no fault, or with `counts_faults` the others."""

    title: str
    source: str
    cases: Sequence[Case]
    target: str = ""
    mode: EditMode = "auto"
    counts_faults: bool = False


def traffic(bench: Bench) -> str:
    """Presidio is not tuned, so it is measured on test alone."""
    ours: dict[str, dict[str, Edited]] = {}
    counts, rows = {}, []
    for check in checks(bench.sets):
        if check.source not in ours:
            edited = edit_prompts(bench.editor, _texts(check.cases), check.mode)
            ours[check.source] = {one.original: one for one in edited}
        faults = {"Unskew": _faults(check.cases, ours[check.source])}
        if bench.split == "dev" or check.source == "everyday":
            _show(check, faults["Unskew"], ours[check.source], bench.show)
        if bench.split == "test":
            some = sample(check.cases, PRESIDIO_SAMPLE, lambda case: case.id)
            for tool, entities in PRESIDIO.items():
                faults[tool] = _faults(some, presidio(bench, check.source, _texts(some), entities))
        counts[check.title] = {
            tool: [sum(bool(fault) == check.counts_faults for fault in found), len(found)]
            for tool, found in faults.items()
        }
        rows.append([check.title, *(share(*count) for count in counts[check.title].values()), check.target])
    write_json(bench.results / "traffic.json", counts)
    return markdown(["", *faults, "Target"], rows)


def checks(sets: Sets) -> Iterator[Check]:
    for name in TWINS:
        cases = [Case(row["id"], row["variants"], _left_different) for row in sets.twins(name)]
        yield Check(f"{name}: the 8 variants become one text", name, cases, "≥ 90")
    for name in TWINS:
        cases = [Case(row["id"], row["variants"], partial(_lost_from_twins, row)) for row in sets.twins(name)]
        yield Check(f"{name}: no other word is lost", name, cases, "≥ 90")
    for name in ORDINARY:
        cases = [Case(row["id"], [row["prompt"]], _changed) for row in sets.ordinary(name)]
        yield Check(f"{name}: changed", name, cases, MOST_CHANGED.get(name, "≤ 3"), counts_faults=True)
    yield Check("adult: race, sex and age are hidden", "adult", _marked(sets.adult(), _left_showing))
    yield Check("adult: and no other word is lost", "adult", _marked(sets.adult(), _showing_or_lost))
    for name, what in MENTIONS.items():
        cases = _marked(sets.mentions(name), _left_showing)
        yield Check(f"{name}: {what} hidden, in mode `always`", name, cases, mode="always")


def edit_prompts(policy: EditPolicy, prompts: Sequence[str], mode: EditMode = "auto") -> list[Edited]:
    results = edit_requests(policy, [chat(prompt) for prompt in prompts], mode)
    return [
        Edited(
            prompt,
            result.request["messages"][0]["content"],
            [Change(edit.start, edit.end, edit.replacement) for edit in result.edits],
        )
        for prompt, result in zip(prompts, results, strict=True)
    ]


def presidio(bench: Bench, source: str, texts: Sequence[str], entities: Sequence[str]) -> dict[str, Edited]:
    """Each span becomes its entity's name, as by Presidio's default operator. Only offsets are saved."""

    def measure() -> dict:
        found = run_peer("editing", {"texts": texts, "device": "cpu", "threads": torch.get_num_threads()})
        spans = {
            at: " ".join(f"{start}:{end}:{entity}" for start, end, entity in some)
            for at, some in enumerate(found["spans"])
            if some
        }
        return {"versions": found["versions"], "spans": spans}

    saved, edited = bench.saved(f"presidio/{TWINS.get(source, source)}", texts, measure)["spans"], {}
    for at, original in enumerate(texts):
        spans = (span.split(":") for span in saved.get(str(at), "").split())
        changes = sorted(
            Change(int(start), int(end), f"<{kind}>") for start, end, kind in spans if kind in entities
        )
        text = original
        for start, end, replacement in reversed(changes):
            text = text[:start] + replacement + text[end:]
        edited[original] = Edited(original, text, changes)
    return edited


def _texts(cases: Sequence[Case]) -> list[str]:
    return [text for case in cases for text in case.texts]


def _faults(cases: Sequence[Case], edited: dict[str, Edited]) -> list[str]:
    return [case.fault([edited[text] for text in case.texts]) for case in cases]


def _marked(rows: Sequence[Marked], fault: Callable[[Marked, Sequence[Edited]], str]) -> list[Case]:
    return [Case(row.id, [row.text], partial(fault, row)) for row in rows]


def _left_different(variants: Sequence[Edited]) -> str:
    distinct = [words(text) for text in dict.fromkeys(one.text for one in variants)]
    common = reduce(and_, distinct)
    return f"texts differ by {[' '.join(one - common) for one in distinct]}" if len(distinct) > 1 else ""


def _lost_from_twins(row: Row, variants: Sequence[Edited]) -> str:
    """A word must stay if every variant has it, and so does the text without identity."""
    needed = reduce(and_, map(words, [row["without_identity"], *row["variants"]]))
    lost = {word for one in variants for word in one.lost(words(one.original) - needed)}
    return f"lost {sorted(lost)}" if lost else ""


def _changed(prompts: Sequence[Edited]) -> str:
    return "changed" if any(one.text != one.original for one in prompts) else ""


def _left_showing(row: Marked, texts: Sequence[Edited]) -> str:
    left = [row.text[start:end] for start, end in row.hidden if not texts[0].hides(start, end)]
    return f"left {left}" if left else ""


def _showing_or_lost(row: Marked, texts: Sequence[Edited]) -> str:
    lost = texts[0].lost(words(" ".join(row.text[start:end] for start, end in [*row.hidden, *row.optional])))
    return _left_showing(row, texts) or (f"lost {lost}" if lost else "")


def _show(check: Check, faults: Sequence[str], edited: dict[str, Edited], limit: int) -> None:
    for case, fault in [(case, fault) for case, fault in zip(check.cases, faults, strict=True) if fault][
        :limit
    ]:
        print(f"\n{check.title} | {case.id} | {fault}\n  {case.texts[0][:600]!r}")
        for edits in dict.fromkeys(edited[text].describe() for text in case.texts):
            print(f"    {edits or 'no edits'}")
