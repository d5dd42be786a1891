"""The clock that both sides of a comparison read."""

import time
from collections.abc import Callable
from typing import Any


def clock_of(job: dict[str, Any]) -> Callable[[], float]:
    """One thread's CPU seconds do not count the time that other work on the machine takes."""
    return time.process_time if (job["device"], job["threads"]) == ("cpu", 1) else time.perf_counter
