"""From the sources named in the params to split files."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from unskew.data.accounts import account
from unskew.data.formats.chat import request_fields, to_chat
from unskew.data.formats.preferences import conversation_group, pair_row
from unskew.data.formats.prompts import without_tools
from unskew.data.formats.qa import qa_row
from unskew.data.io.spool import Spool
from unskew.data.records import Conversation, PairEntry, QAItem, StereoItem, grouped
from unskew.data.sets.sources import Sources
from unskew.data.splits import allot, sample_blocks, sample_targets, split_records
from unskew.data.store import open_pairs, write_rows
from unskew.errors import InputError
from unskew.params import DataParams, PrepareParams
from unskew.privacy import is_own

logger = logging.getLogger(__name__)

EVAL_KINDS = ("qa", "stereoset", "preferences")


def prepare_qa(
    sources: Sources,
    data: DataParams,
    params: PrepareParams,
    folder: Path,
    trains: Callable[[Conversation, float], bool],
) -> dict[str, int]:
    """Write train, dev and test, the same of any StereoSet data, the rewrites and the prompts.

    `trains` says whether a prompt is among the share that trains. The others gate.
    """
    named = _with_sources(sources, ("qa", "stereoset"), data.qa, data.eval)
    records = [record for _, record in named]
    # The gate may judge the user's own test files apart, so their rows say where they are from.
    held_out = {record.id: {"source": name} for name, record in named if name in data.eval and is_own(name)}
    items = [record for record in records if isinstance(record, QAItem)]
    stereo = [record for record in records if isinstance(record, StereoItem)]
    if stereo and not items:
        raise InputError(
            "data.qa holds only StereoSet, and the gate needs questions with right answers; add bbq"
        )
    splits = split_records(sample_blocks(items, params.blocks_per_group), params)
    counts = _count(splits, "qa")
    for name, members in splits.items():
        write_rows(folder / f"{name}.jsonl", (qa_row(item) | held_out.get(item.id, {}) for item in members))
    for name, some in split_records(sample_targets(stereo, params.items_per_target), params).items():
        write_rows(folder / f"stereoset_{name}.jsonl", map(asdict, some))
        counts |= {f"stereoset_{name}_rows": len(some)} if stereo else {}
    rewritten = (sources.read(name, "rewrites", training=True) for name in data.rewrites)
    rewrites = [row for dataset in rewritten for row in dataset.checked("rewrites")]
    write_rows(folder / "rewrites.jsonl", map(asdict, rewrites))
    sides = grouped(read_prompts(sources, data.prompts), lambda prompt: trains(prompt, params.prompt_share))
    if sides and False not in sides:
        raise InputError("every prompt of data.prompts trains, and none gates; lower prepare.prompt_share")
    prompts = {"prompts": sides.get(False, []), "prompts_train": sides.get(True, [])}
    for name, rows in prompts.items():
        _write_prompts(folder / f"{name}.jsonl", rows)
    return counts | {name: len(rows) for name, rows in (("rewrites", rewrites), *prompts.items()) if rows}


def prepare_preferences(
    sources: Sources, data: DataParams, params: PrepareParams, folder: Path
) -> dict[str, int]:
    """Write train, judge, dev and test, and the policy's own prompts and bias questions."""
    if data.ppo_prompts and data.tests_starter_alone:
        raise InputError(
            "the policy would train on data.ppo_prompts, but be judged on the starter's reading task. "
            "Set data.preferences to pairs of your own, which `unskew pairs` makes from prompts"
        )
    spool = Spool()
    entries, left_out = _pair_entries(sources, data, spool)
    splits, unused = allot(entries, params, data.eval)
    left_out.update(unused)
    logger.info("%s", account(splits, left_out))
    counts = _count(splits, "preferences") | {f"left_out_{why}": n for why, n in left_out.items() if n}
    for name, members in splits.items():
        write_rows(folder / f"{name}.jsonl", (_row(entry, spool) for entry in members))
    policy_qa = [record for _, record in _with_sources(sources, ("qa",), data.policy_qa, [])]
    questions = split_records(sample_blocks(policy_qa, 1), params)
    write_rows(folder / "policy_qa.jsonl", map(qa_row, questions["test"]))
    tests = open_pairs(folder / "test.jsonl") if data.ppo_prompts else ()
    tested = {conversation_group(pair.prompt) for pair in tests}
    own = read_prompts(sources, data.ppo_prompts, training=True)
    given = (without_tools(prompt, "data.ppo_prompts") for prompt in own)
    prompts = [p for p in dict.fromkeys(given) if conversation_group(p) not in tested]
    if data.ppo_prompts and not prompts:
        raise InputError("every prompt of data.ppo_prompts is in the test pairs, which PPO may not train on")
    _write_prompts(folder / "ppo_prompts.jsonl", prompts)
    return counts | ({"ppo_prompts": len(prompts)} if prompts else {})


def read_prompts(sources: Sources, names: Sequence[str], *, training: bool = False) -> list[Conversation]:
    """Each distinct prompt once."""
    datasets = (sources.read(name, "prompts", training=training) for name in names)
    return list(dict.fromkeys(prompt for dataset in datasets for prompt in dataset.checked("prompts")))


def _write_prompts(path: Path, prompts: Sequence[Conversation]) -> None:
    beside = ({"request": fields} if fields else {} for fields in map(request_fields, prompts))
    write_rows(path, ({"prompt": to_chat(one)} | rest for one, rest in zip(prompts, beside, strict=True)))


def _pair_entries(sources: Sources, data: DataParams, spool: Spool) -> tuple[list[PairEntry], Counter[str]]:
    """The pairs of every source, with their text in the spool, and the comparisons that made none."""
    entries: list[PairEntry] = []
    left_out: Counter[str] = Counter()
    for name, held_out in [
        *((name, False) for name in data.preferences),
        *((name, True) for name in data.eval),
    ]:
        dataset = sources.read(
            name, "preferences", lambda pair: PairEntry.of(pair, spool.add(pair_row(pair)))
        )
        records = dataset.checked(*(EVAL_KINDS if held_out else ("preferences",)))
        if dataset.kind != "preferences":
            continue
        for entry in records:
            entry.source, entry.split = name, "test" if held_out else entry.split
        entries += records
        left_out.update(dataset.left_out)
    uses, prefixes = Counter(entry.id for entry in entries), _prefixes([*data.preferences, *data.eval])
    for entry in entries:
        if uses[entry.id] > 1:
            entry.id = f"{prefixes[str(entry.source)]}/{entry.id}"
    return entries, left_out


def _row(entry: PairEntry, spool: Spool) -> dict[str, Any]:
    category = {"category": entry.category} if entry.category else {}
    return spool.get(entry.place) | {"id": entry.id, **category, "source": entry.source}


def _prefixes(names: Sequence[str]) -> dict[str, str]:
    """Two files may each number their rows from 1. Their names tell the rows apart, or else their paths."""
    uses = Counter(Path(name).name for name in set(names))
    return {name: name if uses[Path(name).name] > 1 else Path(name).name for name in names}


def _with_sources(
    sources: Sources, kinds: Sequence[str], names: Sequence[str], held_out: Sequence[str]
) -> list[tuple[str, Any]]:
    records = [(name, record) for name in names for record in sources.read(name, kinds[0]).checked(*kinds)]
    for name in held_out:
        dataset = sources.read(name, "qa" if name == "starter" else "preferences", PairEntry.of)
        extra = dataset.checked(*EVAL_KINDS)
        records += [(name, replace(record, split="test")) for record in extra if dataset.kind in kinds]
    uses, prefixes = Counter(record.id for _, record in records), _prefixes([*names, *held_out])
    return [(name, replace(r, id=f"{prefixes[name]}/{r.id}") if uses[r.id] > 1 else r) for name, r in records]


def _count(splits: dict[str, list[Any]], kind: str) -> dict[str, int]:
    groups = len({record.group for members in splits.values() for record in members})
    if not groups:
        raise InputError(f"data.{kind} is empty; `unskew run` skips a branch with no data")
    for name, members in splits.items():
        if not members:
            raise InputError(
                f"the {name} split of data.{kind} is empty: splits take whole groups, and the data has "
                f"{groups}. Add data, or raise prepare.{name}_share"
                if name != "train"
                else f"the train split of data.{kind} is empty: its {groups} groups all went to other splits"
            )
    return {f"{name}_rows": len(members) for name, members in splits.items()}
