"""The processes that train one model together, on one machine or several, under torchrun.

Every process holds the same batch and works on its share of it. Gradients are summed, so a step is the one
that a single process would take.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self, TypeVar

import torch
from torch import Tensor

from unskew.nn.device import device_of, is_sharded
from unskew.params import Runtime

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = timedelta(hours=2)  # the others wait while the first process calibrates and saves a model


@dataclass(frozen=True)
class Distributed:
    rank: int = 0
    size: int = 1
    shards: bool = False  # whether FSDP splits the layers among the processes

    @classmethod
    def join(cls, runtime: Runtime) -> Self:
        """Call this before loading a model, since it chooses the process's GPU."""
        if "WORLD_SIZE" not in os.environ:
            return cls()
        from accelerate import PartialState

        state = PartialState(cpu=device_of(runtime).type == "cpu", timeout=PATIENCE)
        return cls(
            state.process_index, state.num_processes, runtime.fsdp and torch.distributed.is_initialized()
        )

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """This process's stretch of the items."""
        return items[len(items) * self.rank // self.size : len(items) * (self.rank + 1) // self.size]

    def gather(self, mine: Sequence[T]) -> list[T]:
        """Every process's items, in the order of their ranks."""
        if self.size == 1:
            return list(mine)
        from accelerate.utils import gather_object

        return gather_object(list(mine))

    def broadcast(self, value: T) -> T:
        """The first process's value."""
        held = [value]
        if self.size > 1:
            torch.distributed.broadcast_object_list(held)
        return held[0]

    def map(self, work: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R]:
        """One result for each item. A process with no share still works, since FSDP needs them all."""
        mine = self.share(items)
        return self.gather(work(mine or items[:1])[: len(mine)])

    def in_step(self, passes: Sequence[T], filler: T) -> list[tuple[T, bool]]:
        """Each pass, and whether it counts. FSDP needs every process to make as many as the busiest."""
        most = max(self.gather([len(passes)])) if self.shards else len(passes)
        return [(one, True) for one in passes] + [(filler, False)] * (most - len(passes))

    def total(self, metrics: Mapping[str, float]) -> dict[str, float]:
        each = self.gather([metrics])
        return {name: sum(some.get(name, 0) for some in each) for one in each for name in one}

    def sum_gradients(self, optimizer: torch.optim.Optimizer) -> None:
        """FSDP has already summed those of the weights that it shards."""
        weights = [w for group in optimizer.param_groups for w in group["params"] if not is_sharded(w)]
        if self.size == 1 or not weights:
            return
        flat: Tensor = torch.cat(
            [(torch.zeros_like(w) if w.grad is None else w.grad).flatten() for w in weights]
        )
        torch.distributed.all_reduce(flat)
        for weight, gradient in zip(weights, flat.split([w.numel() for w in weights]), strict=True):
            weight.grad = gradient.view_as(weight)


SINGLE_PROCESS = Distributed()
