"""LoRA: training an adapter, keeping it beside the weights, and applying it without rounding it away.

An update is mostly smaller than the step between two bfloat16 weights. So it is merged only into float32, and
a bfloat16 model adds it to each layer's output, as it did in training.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle
from transformers.pytorch_utils import Conv1D

from unskew.errors import InputError
from unskew.files import write_json

FOLDER = "adapter"  # within a model's folder, in PEFT's format
WEIGHTS, CONFIG, PREFIX = "adapter_model.safetensors", "adapter_config.json", "base_model.model."
SCALE = 2  # alpha over the rank


@dataclass
class Adapter:
    factors: dict[str, tuple[Tensor, Tensor]]  # A [rank, inputs] and B [outputs, rank], by the layer's name
    hooks: list[RemovableHandle] = field(default_factory=list)  # none once it is merged

    def update(self, name: str, layer: nn.Module) -> Tensor:
        """What it adds to the layer's weight."""
        down, up = self.factors[name]
        return SCALE * (up @ down).T if isinstance(layer, Conv1D) else SCALE * (up @ down)


def add_lora(model: nn.Module, layers: nn.Module, rank: int) -> Any:
    """Give every linear layer within `layers` an adapter to train, in place."""
    from peft import LoraConfig, get_peft_model

    linear = {id(module): module for module in layers.modules() if isinstance(module, nn.Linear | Conv1D)}
    config = LoraConfig(
        r=rank,
        lora_alpha=SCALE * rank,
        target_modules=[name for name, module in model.named_modules() if id(module) in linear],
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in linear.values()),
    )
    return get_peft_model(model, config).eval()


def finish_lora(lora: Any) -> Any:
    """The stock model, which applies the trained adapter and keeps it for `save_adapter`."""
    factors = {
        name: (
            layer.lora_A["default"].weight.detach().float(),
            layer.lora_B["default"].weight.detach().float(),
        )
        for name, layer in lora.get_base_model().named_modules()
        if hasattr(layer, "lora_A")
    }
    model = lora.unload()
    _apply(model, Adapter(factors))
    return model


def absorb_adapter(model: Any) -> None:
    """Make any adapter a part of the weights, which further training starts from."""
    for name, weight in merged_weights(model).items():
        model.get_parameter(name).data.copy_(weight)
    if adapter := vars(model).pop("kept_adapter", None):
        for hook in adapter.hooks:
            hook.remove()


def adapted_layers(model: Any) -> dict[str, Any]:
    """By name, the layers that an adapter is applied beside, and whose weights are thus not all they do."""
    adapter = getattr(model, "kept_adapter", None)
    return {name: model.get_submodule(name) for name in adapter.factors} if adapter and adapter.hooks else {}


def merged_weights(model: Any) -> dict[str, Tensor]:
    """In float32 and on the CPU, those of the adapted layers."""
    return {
        f"{name}.weight": (layer.weight.float() + model.kept_adapter.update(name, layer)).cpu()
        for name, layer in adapted_layers(model).items()
    }


def save_adapter(model: Any, folder: Path) -> None:
    """Write the model's adapter, if it has one, as PEFT loads it onto the model that it was trained from."""
    if not (adapter := getattr(model, "kept_adapter", None)):
        return
    weights = {
        f"{PREFIX}{name}.lora_{letter}.weight": factor.cpu().contiguous()
        for name, pair in adapter.factors.items()
        for letter, factor in zip("AB", pair, strict=True)
    }
    first = next(iter(adapter.factors))
    rank = len(adapter.factors[first][0])
    config = {
        "peft_type": "LORA",
        "task_type": "CAUSAL_LM" if model.can_generate() else None,
        "base_model_name_or_path": model.name_or_path,
        "r": rank,
        "lora_alpha": SCALE * rank,
        "target_modules": list(adapter.factors),
        "fan_in_fan_out": isinstance(model.get_submodule(first), Conv1D),
    }
    write_json(folder / FOLDER / CONFIG, config)
    save_file(weights, folder / FOLDER / WEIGHTS, {"format": "pt"})


def restore_adapter(model: Any, folder: Path, in_float32: Callable[[], nn.Module]) -> None:
    """bfloat16 has rounded the merged weights. Put the base's back, with the adapter beside them."""
    try:
        stored = load_file(folder / FOLDER / WEIGHTS, str(model.device))
    except (OSError, SafetensorError) as error:
        raise InputError(f"{folder / FOLDER / WEIGHTS} is missing or damaged: {error}") from error
    names = [key.removeprefix(PREFIX).removesuffix(".lora_A.weight") for key in stored if ".lora_A." in key]
    layers = dict(model.named_modules())
    if not layers.keys() >= set(names):  # loaded as another kind of model, which is then a start for training
        return
    adapter = Adapter(
        {n: (stored[f"{PREFIX}{n}.lora_A.weight"], stored[f"{PREFIX}{n}.lora_B.weight"]) for n in names}
    )
    exact = in_float32()
    for name in names:
        merged = exact.get_parameter(f"{name}.weight").detach().to(model.device)
        layers[name].weight.data = (merged - adapter.update(name, layers[name])).to(layers[name].weight.dtype)
    _apply(model, adapter)


def _apply(model: Any, adapter: Adapter) -> None:
    for name, (down, up) in adapter.factors.items():
        layer = model.get_submodule(name)
        if layer.weight.dtype == torch.float32:
            layer.weight.data = layer.weight.data + adapter.update(name, layer)
        else:
            adapter.hooks.append(layer.register_forward_hook(partial(_add_update, down, up)))
    model.kept_adapter = adapter


def _add_update(down: Tensor, up: Tensor, layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    return (output + SCALE * (inputs[0].float() @ down.T @ up.T)).to(output.dtype)
