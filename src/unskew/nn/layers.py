"""Splits a transformer into frozen layers, computed once for an input, and the trainable layers above them.

What trains is a copy of the whole model in which a stand-in replays the frozen layers' states. Masks and
positions are still the model's own work, so this needs no knowledge of the architecture.
"""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from unskew.errors import InputError
from unskew.nn.adapters import absorb_adapter, adapted_layers, add_lora, finish_lora
from unskew.nn.agreement import agrees, own_output, probe_ids
from unskew.nn.batching import pad
from unskew.nn.linear import pack, unpack
from unskew.nn.pretrained import text_model
from unskew.params import Tuning

FINAL_NORMS = (
    "norm",
    "norm_f",
    "ln_f",
    "final_norm",
    "final_layer_norm",
    "final_layernorm",
    "embedding_norm",
)


class _FrozenLayersDone(Exception):
    """Ends a forward pass after the last frozen layer."""


@dataclass
class _Recorded:
    states: Tensor | None = None
    as_tuple: bool = False  # older architectures' layers return a tuple


class _Replay(nn.Module):
    def __init__(self, recorded: _Recorded, layer: nn.Module) -> None:
        super().__init__()
        self.recorded = recorded
        # Some models ask each layer what kind it is, to choose its mask.
        vars(self).update(
            {name: value for name, value in vars(layer).items() if isinstance(value, str | int)}
        )

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return (self.recorded.states, None) if self.recorded.as_tuple else self.recorded.states


class SplitModel:
    """Makes the last layers of a frozen model trainable, in place, as `tuning` says.

    `depth` layers are replayed. That is none where a replay does not give the model's own states, as when a
    layer reads the keys of one far below it: the frozen layers are then run with the others.
    """

    def __init__(self, model: Any, tuning: Tuning) -> None:
        absorb_adapter(model)
        self.model = model
        self._layers = find_layers(model)
        self._recorded = _Recorded()
        self._lora: Any = None
        self.depth = _frozen_depth(model, tuning)
        trainable = self._layers[self.depth :]
        self.runs_frozen_layers = bool(self.depth) and not self._replays_exactly()
        if self.runs_frozen_layers:
            self.depth = 0
        if tuning.lora_rank and trainable:
            self._lora = add_lora(model, trainable, tuning.lora_rank)
        elif tuning.layers is None:
            model.requires_grad_(True).base_model.requires_grad_(False)  # any vision or audio tower stays so
            text_model(model).requires_grad_(True)
        elif trainable:
            for module in (trainable, *_final_norms(model)):
                module.requires_grad_(True)
        for weight in model.parameters():
            if weight.requires_grad:
                weight.data = weight.data.float()
        # The library's own checkpointing needs training mode, which turns dropout on.
        for layer in trainable if tuning.gradient_checkpointing else ():
            layer.forward = partial(_checkpointed, layer)
        if self.depth:
            pack_where_exact(model, self._layers[: self.depth])

    def trainable(self, part: nn.Module | None = None, *, own_weights: bool = False) -> Any:
        """The model, or a part that holds its layers, to call within `replaying`.

        It shares the model's weights; with `own_weights` it has copies of the trainable ones.
        """
        shared = (w for w in self.model.parameters() if not (own_weights and w.requires_grad))
        memo: dict[int, object] = {id(weight): weight for weight in shared}
        memo |= {id(layer): _Replay(self._recorded, layer) for layer in self._layers[: self.depth]}
        return copy.deepcopy(self.model if part is None else part, memo)

    @contextmanager
    def replaying(self, states: Tensor | None) -> Iterator[None]:
        """Give the trainable layers the frozen ones' states [batch, tokens, hidden], or None if all train."""
        self._recorded.states = states
        try:
            yield
        finally:
            self._recorded.states = None

    @contextmanager
    def recording(self, *, stop: bool = False) -> Iterator[list[Tensor]]:
        """Collect the frozen layers' states from each forward pass of the whole model."""
        states: list[Tensor] = []

        def keep(module: nn.Module, inputs: Any, output: Any) -> None:
            self._recorded.as_tuple = isinstance(output, tuple)
            states.append(output[0] if self._recorded.as_tuple else output)
            if stop:
                raise _FrozenLayersDone

        if not self.depth:
            yield states
            return
        with self._layers[self.depth - 1].register_forward_hook(keep), suppress(_FrozenLayersDone):
            yield states

    @torch.no_grad()
    def frozen(self, **inputs: Tensor) -> Tensor | None:
        if not self.depth:
            return None
        with self.recording(stop=True) as states:
            self.model.base_model(**inputs, use_cache=False)
        return states[0]

    def finish(self) -> Any:
        """The stock model, frozen again. It applies any LoRA adapter, and keeps it to be saved."""
        unpack(self.model)
        for layer in self._layers:
            vars(layer).pop("forward", None)
        model = finish_lora(self._lora) if self._lora else self.model
        return model.eval().requires_grad_(False)

    def _replays_exactly(self) -> bool:
        inputs = _probe(self.model)

        def replayed() -> Tensor:
            states: Any = self.frozen(**inputs)
            if states.shape[:2] != inputs["input_ids"].shape:
                raise ValueError("its layers' states are not laid out by text and token")
            with self.replaying(states):
                return _real_states(self.trainable(), inputs)

        expected = own_output(self.model, partial(_real_states, self.model, inputs))
        return agrees(self.model, "replaying its frozen layers", replayed, expected)


def pack_where_exact(model: Any, part: nn.Module) -> None:
    """Pack a frozen part's linear layers, unless the model reads their weights in a way of its own."""
    forward = partial(_real_states, model, _probe(model))
    expected = own_output(model, forward)
    pack(part, decoding=model.can_generate())
    if not agrees(model, "packed weights", forward, expected):
        unpack(part)


def share_frozen_layers(owner: Any, tuning: Tuning, guest: Any) -> None:
    """Where a frozen guest has the very layers that `tuning` leaves frozen in the owner, keep one copy.

    That is so when a reward model and a policy start from one checkpoint.
    """
    if type(text_model(guest)) is not type(text_model(owner)):
        return
    own, other = find_layers(owner)[: _frozen_depth(owner, tuning)], find_layers(guest)
    adapted = {*adapted_layers(owner).values(), *adapted_layers(guest).values()}
    shared = 0
    for layer, twin in zip(own, other, strict=False):
        if adapted & {*layer.modules(), *twin.modules()} or not _same_weights(layer, twin):
            break
        other[shared] = layer
        shared += 1
    if not shared:
        return
    if _same_weights(owner.get_input_embeddings(), guest.get_input_embeddings()):
        guest.set_input_embeddings(owner.get_input_embeddings())
    unmap(set(guest.parameters()) - set(owner.parameters()))


def unmap(weights: Iterable[nn.Parameter]) -> None:
    """A checkpoint's file stays in memory for as long as any weight is mapped from it."""
    for weight in weights:
        weight.data = weight.data.clone()


def _same_weights(one: nn.Module, other: nn.Module) -> bool:
    ours, theirs = one.state_dict(), other.state_dict()
    return ours.keys() == theirs.keys() and all(torch.equal(ours[name], theirs[name]) for name in ours)


def _frozen_depth(model: Any, tuning: Tuning) -> int:
    return 0 if tuning.layers is None else max(0, len(find_layers(model)) - tuning.layers)


def find_layers(model: Any) -> nn.ModuleList:
    """The text layers. ALBERT's share their weights, so there it is the groups that hold those."""
    lists = [module for module in text_model(model).modules() if isinstance(module, nn.ModuleList)]
    count = getattr(model.config.get_text_config(), "num_hidden_layers", None)
    if not lists:
        raise InputError(f"model '{model.name_or_path}' has no list of layers, so it cannot be trained here")
    return next((layers for layers in lists if len(layers) == count), lists[0])


def _final_norms(model: Any) -> list[nn.Module]:
    layers = find_layers(model)
    parent = next(module for module in model.modules() if layers in module.children())
    return [module for name, module in parent.named_children() if name in FINAL_NORMS]


def _checkpointed(layer: nn.Module, *args: Any, **kwargs: Any) -> Any:
    forward = partial(type(layer).forward, layer, **kwargs)
    return checkpoint(forward, *args, use_reentrant=False) if torch.is_grad_enabled() else forward(*args)


def _probe(model: Any) -> dict[str, Tensor]:
    tokens = probe_ids(model, 10)
    ids, mask = pad([tokens[:6], tokens[6:]], model.device)
    return {"input_ids": ids, "attention_mask": mask}


def _real_states(model: Any, inputs: dict[str, Tensor]) -> Tensor:
    return model.base_model(**inputs, use_cache=False).last_hidden_state[inputs["attention_mask"]]
