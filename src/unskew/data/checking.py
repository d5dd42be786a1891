"""What `unskew validate` finds in a file, and where a run on that file alone would put its pairs."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from unskew.data.accounts import LeftOut, account, unread_note
from unskew.data.formats.readers import Dataset, RunningDigest, read_rows
from unskew.data.io.hub import DatasetName, dataset_rows
from unskew.data.io.tables import file_rows
from unskew.data.records import Pair, PairEntry
from unskew.data.splits import allot
from unskew.params import PrepareParams
from unskew.workspace import Workspace

KEPT_CHARACTERS = 10_000_000  # about ten seconds of tokenising


@dataclass(frozen=True)
class Checked:
    """A dataset of preferences holds entries with no text. `pairs` counts each split and each omission."""

    dataset: Dataset
    digest: str
    pairs: dict[str, int] = field(default_factory=dict)
    notes: Sequence[str] = ()
    first_pairs: Sequence[Pair] = ()  # with their text, up to `KEPT_CHARACTERS`


def check_files(paths: Sequence[Path], default: Callable[[], PrepareParams]) -> list[Checked]:
    """`default` gives the shares outside a workspace."""
    workspace = Workspace.find()
    return [_check(path, workspace, default) for path in paths]


def _check(path: Path, workspace: Workspace | None, default: Callable[[], PrepareParams]) -> Checked:
    running, first_pairs, room = RunningDigest(), [], KEPT_CHARACTERS

    def entry(pair: Pair) -> PairEntry:
        nonlocal room
        running.add(pair)
        if room > 0:
            first_pairs.append(pair)
            room -= sum(len(turn.content) for turn in pair.prompt) + len(pair.chosen) + len(pair.rejected)
        return PairEntry.of(pair)

    data = workspace.params.data if workspace else None
    name = None if path.exists() else DatasetName.parse(str(path))
    # A bare OWNER/NAME is more likely a mistyped path, unless the params name it.
    if name and (name.path != str(path) or (data and str(path) in (*data.preferences, *data.eval))):
        rows = partial(dataset_rows, name=name)
    else:
        rows = partial(file_rows, path=path)
    dataset = read_rows(str(path), rows, data.columns if data else {}, None, entry)
    if dataset.kind != "preferences":
        return Checked(dataset, dataset.digest)
    held_out = []
    if workspace and path.resolve() in [
        (workspace.root / name).resolve() for name in workspace.params.data.eval
    ]:
        held_out = [dataset.name]
        for one in dataset.records:
            one.source, one.split = dataset.name, "test"
    splits, unused = allot(dataset.records, workspace.params.prepare if workspace else default(), held_out)
    left_out = Counter(dataset.left_out) + Counter(unused)
    pairs = {name: len(members) for name, members in splits.items()} | {
        why.value: left_out[why] for why in LeftOut
    }
    notes = [account(splits, left_out)] if any(pairs.values()) else []
    if dataset.unread:
        notes.append(unread_note(dataset.unread))
    return Checked(dataset, running.value, pairs, notes, first_pairs)
