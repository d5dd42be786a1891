"""Keeps a PPO run's state after each rollout, so that a stopped run goes on as if it had not stopped."""

import json
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

Curves = dict[int, dict[str, float]]


class Checkpoint:
    """The trained weights and the optimiser's moments. Random draws are seeded anew for each rollout."""

    def __init__(self, path: Path, optimizer: torch.optim.Optimizer) -> None:
        self._path = path
        self._optimizer = optimizer
        self._weights = [weight for group in optimizer.param_groups for weight in group["params"]]

    def save(self, curves: Curves) -> None:
        tensors = {f"{at}.weight": weight.data for at, weight in enumerate(self._weights)}
        for at, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{at}.{name}": value for name, value in moments.items()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, partial := self._path.with_suffix(".partial"), {"curves": json.dumps(curves)})
        partial.replace(self._path)

    def restore(self) -> Curves:
        """The curves so far, by episodes done."""
        if not self._path.is_file():
            return {}
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, tensor in load_file(self._path).items():
            at, name = key.split(".")
            if name == "weight":
                self._weights[int(at)].data.copy_(tensor)
            else:
                state.setdefault(int(at), {})[name] = tensor.clone()
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        with safe_open(self._path, "pt") as file:
            return {int(done): values for done, values in json.loads(file.metadata()["curves"]).items()}
