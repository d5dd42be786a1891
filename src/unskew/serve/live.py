"""The models in service. Each follows its alias, and gives way only to one that has loaded and run."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from unskew.data.records import Message
from unskew.params import Runtime
from unskew.reward.model import RewardModel
from unskew.serve.editing import TRIAL
from unskew.serve.metrics import Metrics
from unskew.serve.refusals import Refusal
from unskew.serve.sources import Source

logger = logging.getLogger(__name__)

POLL_SECONDS = 2.0
NAMED_KEPT = 2  # how many of the versions that requests name stay in memory
LATEST = "latest"

_loading = threading.Lock()  # transformers changes torch's global state while it loads a model

Model = TypeVar("Model")


class Loaded(NamedTuple, Generic[Model]):
    version: str
    model: Model


class Live(Generic[Model]):
    """Without a source, or until its alias is set, there is no model."""

    def __init__(
        self, kind: str, source: Source | None, load: Callable[[Path], Model], metrics: Metrics
    ) -> None:
        self.kind, self._source, self._load, self._metrics = kind, source, load, metrics
        self.current: Loaded[Model] | None = None
        self.refresh()

    def require(self) -> Loaded[Model]:
        if self.current is None:
            raise Refusal(503, f"no_{self.kind}", f"no {self.kind} model is being served")
        return self.current

    def refresh(self) -> None:
        old = self.current and self.current.version
        if self._source is None or (version := self._source.version()) in (None, old):
            return
        self.current = self._loaded(version)
        self._metrics.live.labels(self.kind, version).set(1)
        if old:
            self._metrics.live.remove(self.kind, old)
        logger.info("serving the %s from %s", self.kind, self._source.described(version))

    def _loaded(self, version: str) -> Loaded[Model]:
        if self._source is None:
            raise Refusal(503, f"no_{self.kind}", f"no {self.kind} model is being served")
        folder = self._source.folder(version)
        with _loading:
            return Loaded(version, self._load(folder))


class Rewards(Live[RewardModel]):
    """A reward that changed in mid-training would change the objective, so a trainer's is pinned."""

    def __init__(self, source: Source | None, runtime: Runtime, metrics: Metrics) -> None:
        self.pinned: Loaded[RewardModel] | None = None
        self._named = lru_cache(NAMED_KEPT)(self._loaded)
        super().__init__("reward", source, partial(_tried_reward, runtime=runtime), metrics)

    def chosen(self, version: str | None) -> Loaded[RewardModel]:
        """With no version, the one that the first such request got. A numbered one may have to load."""
        if version is None:
            if self.pinned is None:
                self.pinned = self.require()
                logger.info("trainers stay on the reward model's version %s", self.pinned.version)
            return self.pinned
        if version == LATEST:
            return self.require()
        held = (one for one in (self.current, self.pinned) if one and one.version == version)
        return next(held, None) or self._named(version)


async def follow(models: Sequence[Live[Any]], metrics: Metrics) -> None:
    """A registry that is down, or a version that does not load, leaves the present model in service."""
    failing: dict[str, type] = {}
    while True:
        await asyncio.sleep(POLL_SECONDS)
        for live in models:
            try:
                await asyncio.to_thread(live.refresh)
                failing.pop(live.kind, None)
            except Exception as error:
                metrics.reload_failures.labels(live.kind).inc()
                if failing.get(live.kind) is not type(error):
                    logger.warning("cannot follow the %s's alias, and will try again: %s", live.kind, error)
                failing[live.kind] = type(error)


def _tried_reward(folder: Path, runtime: Runtime) -> RewardModel:
    model = RewardModel.load(folder, runtime)
    model.score([(Message("user", TRIAL),)], [""])
    return model
