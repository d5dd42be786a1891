"""Ties a stage's process to the DVC process that started it."""

import os
import threading
import time
from contextlib import suppress

import psutil


def dvc_process() -> psutil.Process:
    """The nearest ancestor that is not part of a stage."""
    process = psutil.Process()
    while "DVC_STAGE" in process.environ() and (parent := process.parent()):
        process = parent
    return process


def end_with_dvc() -> None:
    """A stage that outlived a killed run would overwrite the outs of the next one."""
    owner = dvc_process()

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
