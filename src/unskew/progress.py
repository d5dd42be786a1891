"""The callback through which model code reports, so that it needs no tracking library."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")

LAYOUT = "        {desc}: {percentage:3.0f}% {bar:20} {n}/{total}, {remaining} left"
SECONDS_BETWEEN_LINES = 15  # in a log file, where a bar cannot redraw itself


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

        if sys.stderr.isatty():
            yield from tqdm(steps, label, leave=False, delay=0.5, bar_format=LAYOUT)
            return
        started = shown = time.monotonic()
        for done, step in enumerate(steps):
            if (now := time.monotonic()) - shown > SECONDS_BETWEEN_LINES:
                line = tqdm.format_meter(done, len(steps), now - started, prefix=label, bar_format=LAYOUT)
                print(line, file=sys.stderr)
                shown = now
            yield step

    def log(self, step: int, values: Mapping[str, float]) -> None:
        self.curves.setdefault(step, {}).update(values)


SILENT = Reporter()
