"""The callback through which model code reports, so that it needs no tracking library."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Reporter:
    """Reports nothing."""

    def track(self, steps: Sequence[T], label: str) -> Iterator[T]:
        return iter(steps)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        """Take one point of each named curve."""


class ConsoleReporter(Reporter):
    """Shows progress and the time left on stderr, and keeps the curves."""

    def __init__(self) -> None:
        self.curves: dict[int, dict[str, float]] = {}

    def track(self, steps: Sequence[T], label: str) -> Iterator[T]:
        from tqdm import tqdm

        live = sys.stderr.isatty()
        layout = "{desc}: {percentage:3.0f}% {bar:20} {n}/{total}, {remaining} left" + ("" if live else "\n")
        interval = 0.5 if live else 20
        return iter(tqdm(steps, label, leave=False, mininterval=interval, delay=interval, bar_format=layout))

    def log(self, step: int, values: Mapping[str, float]) -> None:
        self.curves.setdefault(step, {}).update(values)


SILENT = Reporter()
