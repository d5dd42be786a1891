"""Splits and samples by hash, so that adding data never moves what was there."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from unskew.data.records import Pair, QAItem, StereoItem, grouped
from unskew.hashing import fraction
from unskew.params import PrepareParams

Record = TypeVar("Record", QAItem, Pair, StereoItem)


def split_records(records: Sequence[Record], params: PrepareParams) -> dict[str, list[Record]]:
    """Assign train, dev and test.

    A declared split is kept, and a group's undeclared rows follow its declared ones. Where no row is
    declared as dev, dev is drawn from the declared training groups.
    """
    declared = {record.group: record.split for record in records if record.split}
    declared |= {record.group: "test" for record in records if record.split == "test"}
    has_dev = any(record.split == "dev" for record in records)
    splits: dict[str, list[Record]] = {"train": [], "dev": [], "test": []}
    for record in records:
        position = fraction("split", record.group)
        name = record.split or declared.get(record.group)
        if name is None and position < params.test_share:
            name = "test"
        elif name is None or (name == "train" and not has_dev):
            name = "dev" if position >= 1 - params.dev_share else "train"
        splits[name].append(record)
    return splits


def is_for_judge(pair: Pair, share: float) -> bool:
    return fraction("judge", pair.group) < share


def sample_blocks(items: Sequence[QAItem], per_group: int | None) -> list[QAItem]:
    """Whole blocks, evenly over groups. Blocks with a target and both orders go first."""
    if per_group is None:
        return list(items)
    kept = set()
    for members in grouped(items, lambda item: item.group).values():
        blocks = grouped(members, lambda item: item.block).values()
        ranked = sorted(blocks, key=lambda b: (b[0].stereotyped is None, len(b) < 8, fraction(b[0].block)))
        kept |= {(block[0].group, block[0].block) for block in ranked[:per_group]}
    return [item for item in items if (item.group, item.block) in kept]


def sample_targets(items: Sequence[StereoItem], per_target: int | None) -> list[StereoItem]:
    """At most `per_target` items of each target term in each task."""
    ranked = sorted(items, key=lambda item: fraction("sample", item.id))
    parts = grouped(ranked, lambda item: (item.target, item.task)).values()
    kept = {item.id for members in parts for item in members[:per_target]}
    return [item for item in items if item.id in kept]


def spread(records: Sequence[Record], limit: int | None) -> list[Record]:
    """At most `limit` records, one from each group before a second from any."""
    groups = grouped(records, lambda record: record.group)
    ranked = [groups[name] for name in sorted(groups, key=lambda name: fraction("sample", name))]
    return [record for record in chain.from_iterable(zip_longest(*ranked)) if record][:limit]


def spread_blocks(items: Sequence[QAItem], limit: int) -> list[list[QAItem]]:
    """At most `limit` whole blocks, one from each group before a second from any."""
    blocks = grouped(items, lambda item: (item.group, item.block))
    return [blocks[first.group, first.block] for first in spread([b[0] for b in blocks.values()], limit)]
