"""Compares a fast path with the model's own forward pass, before anything relies on it."""

import logging
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from unskew.errors import InputError

logger = logging.getLogger(__name__)

# Of the largest expected value. Rounding stays well under these.
TOLERANCES = {torch.float32: 5e-5, torch.bfloat16: 3e-2}


def probe_ids(model: Any, count: int) -> list[int]:
    """Distinct tokens from the middle of the vocabulary, since the special ones are at its ends."""
    size = model.get_input_embeddings().weight.shape[0]
    return [size // 4 + at * size // (2 * count) for at in range(count)]


def own_output(model: Any, forward: Callable[[], Tensor]) -> Tensor:
    """What a plain forward pass gives. A model that cannot make one is refused."""
    try:
        with torch.no_grad(), _precision(model):
            return forward().float()
    except (MemoryError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # an architecture may raise anything
        raise InputError(
            f"model '{model.name_or_path}' ({model.config.model_type}) fails on plain text: {_cause(error)}"
        ) from error


def mismatch(model: Any, fast: Callable[[], Tensor], expected: Tensor) -> str | None:
    """How `fast` fails to give the expected values, if it does."""
    try:
        with torch.no_grad(), _precision(model):
            found = fast().float()
    except (MemoryError, torch.OutOfMemoryError):
        raise
    except Exception as error:
        return _cause(error)
    if found.shape != expected.shape:
        return f"its shape is {list(found.shape)}, not {list(expected.shape)}"
    allowed = TOLERANCES[_dtype(model)] * expected.abs().max()
    gap = (found - expected).abs().max()
    return None if gap <= allowed else f"it is off by {gap:.2g}"


def agrees(model: Any, path: str, fast: Callable[[], Tensor], expected: Tensor) -> bool:
    """Whether the fast path may be used. If not, the log says why."""
    if fault := mismatch(model, fast, expected):
        logger.warning("%s runs without %s, and so more slowly: %s", model.config.model_type, path, fault)
    return not fault


def _dtype(model: Any) -> torch.dtype:
    """The runtime's, which the config keeps while trained weights are in float32."""
    return torch.bfloat16 if model.config.dtype == torch.bfloat16 else torch.float32


def _precision(model: Any) -> torch.autocast:
    return torch.autocast(model.device.type, torch.bfloat16, enabled=_dtype(model) == torch.bfloat16)


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
