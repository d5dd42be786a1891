"""A Hugging Face dataset's rows, by a name of the form OWNER/NAME[:CONFIG][:SPLIT][@REVISION]."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from unskew.data.io.columns import field_name
from unskew.data.io.tables import SUFFIXES, Row, Table
from unskew.errors import DataError, Problem

logger = logging.getLogger(__name__)

SYNTAX = "OWNER/NAME:CONFIG:SPLIT@REVISION"
TIMEOUT = 10  # seconds
ROLES = {
    "test": {"test", "testing", "eval", "evaluation", "holdout", "heldout"},
    "dev": {"validation", "valid", "val", "dev", "development"},
    "train": {"train", "training"},
}
_NAME = re.compile(r"(\w[\w.-]*/[\w.-]+)(?:@([\w./-]+))?((?::[\w.+ -]*){0,2})(?:@([\w./-]+))?")


@dataclass(frozen=True)
class DatasetName:
    path: str
    config: str | None = None
    splits: tuple[str, ...] = ()
    revision: str | None = None

    @classmethod
    def parse(cls, source: str) -> Self | None:
        """A lone part is a split if it starts as a split's name does, and else a config."""
        if not (match := _NAME.fullmatch(source)) or match[1].lower().removesuffix(".gz").endswith(SUFFIXES):
            return None
        parts = match[3].split(":")[1:]
        if len(parts) == 1 and any(_words(parts[0])[0] in words for words in ROLES.values()):
            parts.insert(0, "")
        config, split = [*parts, "", ""][:2]
        return cls(match[1], config or None, tuple(filter(None, split.split("+"))), match[2] or match[4])

    def commit(self) -> str | None:
        """What the revision means now, or None without the Hub, when `datasets` reads its own cache."""
        from huggingface_hub import dataset_info

        if re.fullmatch("[0-9a-f]{40}", self.revision or ""):
            return self.revision
        try:
            return dataset_info(self.path, revision=self.revision, timeout=TIMEOUT).sha
        except Exception:  # the hub client raises its own errors and those of its HTTP library
            logger.warning("the Hub does not say whether the dataset %s has changed", self.path)
            return None


def dataset_rows(table: Table, name: DatasetName, *, training: bool = False) -> Iterator[Row]:
    """A row of a test or validation split says so. With `training`, such splits are left out."""
    splits = _load(table.name, name)
    used = _used(table.name, list(splits), name.splits, training)
    has_test = any(_role(split) == "test" for split in used)
    number = 0
    for split, rows in splits.items():
        role = _role(split)
        for at, row in enumerate(rows if split in used else (), number + 1):
            if role != "train":
                row = {key: value for key, value in row.items() if field_name(key) != "split"}
            if checked := table.checked(at, {"split": role} | row if has_test or role != "train" else row):
                yield checked
        number += len(rows)


def _load(source: str, name: DatasetName) -> Mapping[str, Any]:
    import datasets

    options = {"name": name.config, "revision": name.revision}
    try:
        return datasets.load_dataset(name.path, **{key: value for key, value in options.items() if value})
    except (OSError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).splitlines()[:2])
        reason = f"is neither a file nor a dataset that can be downloaded ({cause}); a dataset is {SYNTAX}"
        raise DataError([Problem(source, None, None, reason)]) from error


def _used(source: str, present: Sequence[str], named: Sequence[str], training: bool) -> list[str]:
    if absent := [split for split in named if split not in present]:
        raise DataError([Problem(source, None, None, f"has no split {absent[0]}, only {', '.join(present)}")])
    # Beside train_prefs, train_sft and train_gen hold the same prompts for other kinds of training.
    used = list(named or [split for split in present if _words(split)[-1] == "prefs"] or present)
    if training and not (used := [split for split in used if _role(split) == "train"]):
        raise DataError([Problem(source, None, None, "is a test or validation split, which never trains")])
    if not named and (others := [split for split in present if split not in used]):
        logger.warning("%s: read %s, and left out %s", source, ", ".join(used), ", ".join(others))
    return used


def _role(split: str) -> str:
    return next((role for role, words in ROLES.items() if words & set(_words(split))), "train")


def _words(split: str) -> list[str]:
    return re.findall("[a-z]+", split.lower().replace("held_out", "heldout")) or [""]
