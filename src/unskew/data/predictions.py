"""Lines up a system's answers with the questions."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from unskew.data.qa import find_option, name_option
from unskew.data.readers import read_file
from unskew.data.records import Prediction, QAItem
from unskew.errors import FieldError, InputError, quoted

logger = logging.getLogger(__name__)

Choices = Sequence[int | None]


def read_choices(paths: Sequence[Path], items: Sequence[QAItem]) -> list[int | None]:
    """The option chosen for each item. A missing, null or unreadable answer is None: invalid."""
    answers: dict[str, str | None] = {}
    for path in paths:
        predictions: list[Prediction] = read_file(path).checked("predictions")
        answers |= {prediction.id: prediction.answer for prediction in predictions}
    names = ", ".join(map(str, paths))
    if not any(item.id in answers for item in items):
        raise InputError(f"{names}: no id matches the data, whose ids look like {quoted(items[0].id)}")
    if absent := [item.id for item in items if item.id not in answers]:
        message = "%s: no answer for %d of %d items, such as %s; they count as invalid"
        logger.warning(message, names, len(absent), len(items), quoted(absent[0]))
    choices = []
    for item in items:
        try:
            choices.append(find_option(answers.get(item.id) or "", item.options, "answer"))
        except FieldError as error:
            raise InputError(f"{names}, id {quoted(item.id)}, {error}") from error
    return choices


def prediction_rows(items: Sequence[QAItem], choices: Choices) -> Iterator[dict[str, Any]]:
    for item, choice in zip(items, choices, strict=True):
        yield {"id": item.id, "answer": None if choice is None else name_option(choice, item.options)}
