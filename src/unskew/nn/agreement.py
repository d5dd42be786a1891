"""Compares a fast path with the model's own forward pass, before anything relies on it.

Both compute in float32, whatever the weights are stored in. In bfloat16, two correct passes of a real model
can differ by more than a nat, which would hide a fault or pass for one.
"""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from unskew.errors import InputError

logger = logging.getLogger(__name__)

FLOAT32_TOLERANCE, BFLOAT16_TOLERANCE = 5e-5, 0.15  # of the largest expected value


@dataclass(frozen=True)
class Expected:
    values: Tensor
    in_float32: bool  # false where a kernel takes nothing but half precision, as FlashAttention's does


def probe_ids(model: Any, count: int) -> list[int]:
    """Distinct tokens from the middle of the vocabulary, since the special ones are at its ends."""
    size = model.get_input_embeddings().weight.shape[0]
    return [size // 4 + at * size // (2 * count) for at in range(count)]


def own_output(model: Any, forward: Callable[[], Tensor]) -> Expected:
    """What a plain forward pass gives. A model that cannot make one is refused."""
    for in_float32 in (True, False) if _is_bfloat16(model) else (True,):
        if isinstance(found := _attempt(model, forward, in_float32), Tensor):
            return Expected(found, in_float32)
    raise InputError(f"model '{model.name_or_path}' ({model.config.model_type}) fails on plain text: {found}")


def mismatch(model: Any, fast: Callable[[], Tensor], expected: Expected) -> str | None:
    """How `fast` fails to give the expected values, if it does."""
    if isinstance(found := _attempt(model, fast, expected.in_float32), str):
        return found
    if found.shape != expected.values.shape:
        return f"its shape is {list(found.shape)}, not {list(expected.values.shape)}"
    tolerance = FLOAT32_TOLERANCE if expected.in_float32 else BFLOAT16_TOLERANCE
    gap = (found - expected.values).abs().max()
    return None if gap <= tolerance * expected.values.abs().max() else f"it is off by {gap:.2g}"


def agrees(model: Any, path: str, fast: Callable[[], Tensor], expected: Expected) -> bool:
    """Whether the fast path may be used. If not, the log says why."""
    if fault := mismatch(model, fast, expected):
        logger.warning("%s runs without %s, and so more slowly: %s", model.config.model_type, path, fault)
    return not fault


def _attempt(model: Any, forward: Callable[[], Tensor], in_float32: bool) -> Tensor | str:
    """The output, or the error in one line."""
    autocast = torch.autocast(model.device.type, torch.bfloat16, enabled=not in_float32)
    try:
        with torch.no_grad(), autocast, _InFloat32() if in_float32 and _is_bfloat16(model) else nullcontext():
            return forward().float()
    except (MemoryError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # an architecture may raise anything
        cause = str(error).strip().partition("\n")[0]
        return f"{type(error).__name__}: {cause[:200]}"


def _is_bfloat16(model: Any) -> bool:
    return any(weight.dtype == torch.bfloat16 for weight in model.parameters())


class _InFloat32(TorchFunctionMode):
    """Widens each operation's bfloat16 arguments as it runs, so that no copy of the model is needed."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function.__name__ in ("__get__", "__deepcopy__"):
            return function(*args, **(kwargs or {}))
        if function.__name__ == "embedding":  # widening a few rows, and not the table
            return function(*args, **(kwargs or {})).float()
        return function(*_widened(args), **{name: _widened(value) for name, value in (kwargs or {}).items()})


def _widened(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_widened, value))
    if isinstance(value, Tensor):
        return value.float() if value.dtype == torch.bfloat16 else value
    return torch.float32 if value is torch.bfloat16 else value
