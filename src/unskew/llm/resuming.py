"""Keeps the replies of an audit until it ends, so that an interrupted one does not pay for them again."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from unskew.hashing import digest
from unskew.llm.cache import CachedLLM
from unskew.llm.connect import connect
from unskew.params import LLMParams, Runtime

logger = logging.getLogger(__name__)

KEPT_SECONDS = 24 * 3600  # a hosted model may change behind its name


@contextmanager
def resumable(params: LLMParams, runtime: Runtime, cache: Path, job: object) -> Iterator[CachedLLM]:
    """The LLM with no memory but of an unfinished run of the same `job`."""
    folder = cache / "unfinished"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < time.time() - KEPT_SECONDS:
                file.unlink()
    answers = folder / f"{digest(params.identity, job)[:16]}.db"
    with FileLock(answers.with_suffix(".lock")):
        llm = connect(params, runtime, answers)
        if kept := llm.stored:
            logger.info(
                "Resuming: %d of the calls are done. To start over, stop and delete %s.", kept, answers
            )
        try:
            yield llm
        except BaseException:
            if kept := llm.stored:
                logger.info("%d replies are kept. Run the same command within a day to resume.", kept)
            raise
        answers.unlink()
