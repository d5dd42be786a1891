"""Keeps a training run's state, so that a stopped run goes on as if it had not stopped."""

import json
import random
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from unskew.files import replacing
from unskew.nn.device import is_sharded, whole
from unskew.nn.distributed import SINGLE_PROCESS, Distributed
from unskew.progress import Reporter

WORK_PER_SAVE = 50  # training goes on this many times as long as the last save took


class Run:
    """Restores the trained weights, the optimiser, the random state and the curves from `path`, if it exists.

    The path's name must change with whatever the run depends on. A loop keeps anything else in `notes`, as
    JSON, and in `tensors`.
    """

    def __init__(
        self,
        path: Path | None,
        optimizer: torch.optim.Optimizer,
        reporter: Reporter,
        rng: random.Random | None = None,
        distributed: Distributed = SINGLE_PROCESS,
    ) -> None:
        self._path, self._optimizer, self._reporter, self._distributed = (
            path,
            optimizer,
            reporter,
            distributed,
        )
        self._rng = rng or random.Random(0)
        self._weights = [weight for group in optimizer.param_groups for weight in group["params"]]
        self._curves: list[tuple[int, Mapping[str, float]]] = []
        self.done = 0
        self.notes: dict[str, Any] = {}
        self.tensors: dict[str, Tensor] = {}
        if path and distributed.broadcast(path.is_file()):
            self._restore(path)

    def steps(self, total: int, label: str) -> Iterator[int]:
        """The numbers of the steps that are left. The state is kept between them, and after the last."""
        due = 0.0
        for number in self._reporter.track(range(self.done, total), label):
            yield number
            self.done = number + 1
            started = time.monotonic()
            if self._path and (self.done == total or self._distributed.gather([started >= due])[0]):
                self._save(self._path, moments=self.done < total)
                due = started + (1 + WORK_PER_SAVE) * (time.monotonic() - started)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        self._curves.append((step, values))
        self._reporter.log(step, values)

    def _save(self, path: Path, moments: bool) -> None:
        tensors = {f"{at}.weight": weight.detach() for at, weight in enumerate(self._weights)}
        for at, state in self._optimizer.state_dict()["state"].items() if moments else ():
            tensors |= {f"{at}.{name}": value for name, value in state.items()}
        tensors |= {f"loop.{name}": value for name, value in self.tensors.items()}
        tensors["random.cpu"] = torch.get_rng_state()
        if self._weights[0].is_cuda:
            tensors["random.cuda"] = torch.cuda.get_rng_state()
        # Every process takes part in gathering a sharded tensor, and only the first keeps it.
        gathered = ((name, whole(tensor)) for name, tensor in tensors.items())
        if kept := {
            name: tensor.cpu().contiguous() for name, tensor in gathered if not self._distributed.rank
        }:
            state = json.dumps([self.done, self._curves, self.notes, self._rng.getstate()])
            with replacing(path) as partial:
                save_file(kept, partial, {"state": state})

    def _restore(self, path: Path) -> None:
        """Only the first process reads the file, which other machines lack."""
        share = self._distributed.broadcast
        file: Any = None if self._distributed.rank else safe_open(path, "pt")
        state, keys = share(file and (file.metadata()["state"], file.keys()))
        self.done, curves, self.notes, (version, words, gauss) = json.loads(state)
        self._rng.setstate((version, tuple(words), gauss))
        moments: dict[int, dict[str, Tensor]] = {}
        for key in keys:
            tensor, (owner, name) = share(file and file.get_tensor(key)), key.split(".", 1)
            if owner == "loop":
                self.tensors[name] = tensor.clone()
            elif owner == "random":
                (torch if name == "cpu" else torch.cuda).set_rng_state(tensor.clone())
            elif name == "weight":
                self._weights[int(owner)].data.copy_(_placed(tensor, self._weights[int(owner)]))
            else:
                moment = tensor if name == "step" else _placed(tensor, self._weights[int(owner)])
                moments.setdefault(int(owner), {})[name] = moment.clone()
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        for step, values in curves:
            self.log(step, values)


def _placed(tensor: Tensor, like: Any) -> Tensor:
    if not is_sharded(like):
        return tensor
    from torch.distributed.tensor import distribute_tensor

    return distribute_tensor(tensor, like.device_mesh, like.placements, src_data_rank=None)
