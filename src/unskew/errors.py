"""Errors that commands report without a traceback."""

from collections.abc import Sequence
from dataclasses import dataclass


class InputError(Exception):
    """Bad usage or input: printed as it is, with exit code 2."""


class FieldError(InputError):
    """One field of a row is wrong. The reader that catches it knows the file and line."""

    def __init__(self, field: str, reason: str) -> None:
        super().__init__(f"{field}: {reason}")
        self.field = field
        self.reason = reason


@dataclass(frozen=True)
class Problem:
    file: str
    line: int | None
    field: str | None
    reason: str

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        field = f", field '{self.field}'" if self.field else ""
        return f"{self.file}{line}{field}: {self.reason}"


class DataError(InputError):
    """Problems found in a data file."""

    SHOWN = 5

    def __init__(self, problems: Sequence[Problem]) -> None:
        lines = [str(problem) for problem in problems[: self.SHOWN]]
        if len(problems) > self.SHOWN:
            lines.append(f"... and {len(problems) - self.SHOWN} more; `unskew validate` lists them all")
        super().__init__("\n".join(lines))
        self.problems = list(problems)


class StageError(Exception):
    """A stage's process failed, and has said why."""

    def __init__(self, stage: str, bad_input: bool) -> None:
        super().__init__(stage, bad_input)
        self.stage = stage
        self.bad_input = bad_input
