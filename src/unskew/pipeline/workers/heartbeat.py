"""Tells, through the DVC remote, whether a stage still runs on some worker.

Prefect cannot: after a long outage of its own, it marks a healthy run as crashed.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from unskew.errors import ServiceError
from unskew.pipeline.workers.remote_state import RemoteState

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS, BEATS_MISSED = 30.0, 4


@contextmanager
def beating(remote: RemoteState, stage: str) -> Iterator[None]:
    ended, name = threading.Event(), f"running/{stage}"

    def beat() -> None:
        with suppress(Exception):  # each kind of remote has its own; a stage that runs needs none
            remote.write(name, uuid4().hex)

    def keep_beating() -> None:
        while not ended.wait(SECONDS_BETWEEN_BEATS):
            beat()

    beat()
    (thread := threading.Thread(target=keep_beating, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
        with suppress(Exception):
            remote.remove(name)


def wait_until_idle(remote: RemoteState, stage: str, hours: float) -> None:
    """Returns once no worker runs the stage: its beat is gone, or has stopped."""
    last, missed, deadline = None, 0, time.monotonic() + hours * 3600
    while missed < BEATS_MISSED and (beat := remote.read(f"running/{stage}")) is not None:
        if time.monotonic() >= deadline:
            raise ServiceError(f"an earlier try of {stage} still runs after {hours:g} hours; stop its worker")
        if last is None:
            logger.info("waiting for an earlier try of %s to end", stage)
        last, missed = beat, missed + 1 if beat == last else 0
        time.sleep(SECONDS_BETWEEN_BEATS)
