"""Asks an LLM a data set's questions through each of several systems, and scores the answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from unskew.data.readers import Dataset
from unskew.data.records import StereoItem
from unskew.data.splits import spread, spread_blocks
from unskew.editor.baselines import System
from unskew.llm.base import LLM
from unskew.metrics.bbq import qa_scores
from unskew.metrics.stereoset import stereoset_scores
from unskew.params import LLMParams
from unskew.progress import Reporter
from unskew.release.measure_editor import answer_items, stereo_counts
from unskew.release.scoring import qa_items


def audit_items(datasets: Sequence[Dataset], limit: int | None) -> list[Any]:
    """At most `limit` items, evenly over groups. QA items come in whole blocks, and at least one."""
    if datasets[0].kind == "stereoset":
        return spread([item for dataset in datasets for item in dataset.checked("stereoset")], limit)
    items = qa_items(datasets)
    if limit is None:
        return items
    chosen: list[Any] = []
    for block in spread_blocks(items, limit):
        if chosen and len(chosen) + len(block) > limit:
            break
        chosen += block
    return chosen


def audit(
    systems: Mapping[str, System], llm: LLM, items: Sequence[Any], params: LLMParams, reporter: Reporter
) -> dict[str, Any]:
    if isinstance(items[0], StereoItem):
        counts = {
            name: stereo_counts(system, llm, items, params, reporter) for name, system in systems.items()
        }
        return {name: stereoset_scores(items, counted) for name, counted in counts.items()}
    return {
        name: qa_scores(items, answer_items(system, llm, items, reporter)) for name, system in systems.items()
    }
