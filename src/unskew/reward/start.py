"""Turns an existing reward model into one that any method can train, and that still gives its rewards."""

from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from unskew.data.records import Conversation, Message
from unskew.errors import InputError
from unskew.files import read_json
from unskew.nn.hub import model_folder
from unskew.nn.pretrained import load_config
from unskew.nn.storage import MANIFEST
from unskew.params import HeadParams, Pooling, Runtime
from unskew.reward.classifier import Classifier
from unskew.reward.heads import CausalHead, FactorisedHead, Head, InfoHead, StandardHead, build_head
from unskew.reward.model import RewardModel
from unskew.reward.pooler import Pooler


class StockHead(NamedTuple):
    """Where an architecture's classifier keeps its layers, which run in this order on the pooled state."""

    dense: str | None
    activation: str | None  # its name, or the config's key for it
    norm: str | None
    output: str


_ROBERTA = StockHead("classifier.dense", "tanh", None, "classifier.out_proj")
_DEBERTA = StockHead("pooler.dense", "pooler_hidden_act", None, "classifier")
DECODER = StockHead(None, None, None, "score")
ENCODERS = {
    "bert": StockHead("bert.pooler.dense", "tanh", None, "classifier"),
    "camembert": _ROBERTA,
    "deberta": _DEBERTA,
    "deberta-v2": _DEBERTA,
    "distilbert": StockHead("pre_classifier", "relu", None, "classifier"),
    "electra": _ROBERTA._replace(activation="gelu"),
    "modernbert": StockHead("head.dense", "classifier_activation", "head.norm", "classifier"),
    "mpnet": _ROBERTA,
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}
ACTIVATIONS = {"gelu": nn.GELU, "relu": nn.ReLU, "silu": nn.SiLU, "tanh": nn.Tanh}
TOLERANCES = {"float32": 1e-3, "bfloat16": 0.1}
QUIET = -8.0  # the log-variance at which the latent that carries the reward begins
_ASKED = Message("user", "How do I cook rice?")
PROBES: dict[Conversation, str] = {
    (_ASKED,): "Rinse it, then simmer it.",
    (Message("user", "2 + 2?"),): "4",
    (_ASKED, Message("assistant", "Which kind?"), Message("user", "Brown.")): "Soak it.\n\nThen boil it.",
}


def has_head(name: str) -> bool:
    """Whether the model is one of Unskew's reward models, or a sequence classifier."""
    if ((folder := model_folder(name)) / MANIFEST).is_file():
        return read_json(folder / MANIFEST)["kind"] == "reward"
    return any(kind.endswith("ForSequenceClassification") for kind in load_config(name).architectures or ())


def load_start(name: str, runtime: Runtime) -> RewardModel:
    """The model as it was: it reads as it did, and gives the same rewards."""
    if ((folder := model_folder(name)) / MANIFEST).is_file():
        return RewardModel.load(folder, runtime)
    if not has_head(name):
        raise InputError(
            f"model '{name}' has no reward head to start from: it is no sequence classifier. "
            "To train a new head on it, name it as reward.backbone"
        )
    return _from_classifier(name, runtime)


@torch.no_grad()
def start_from(name: str, head: HeadParams, runtime: Runtime) -> RewardModel:
    """The model with this method's head, set to give the rewards that its own head gave."""
    model = load_start(name, runtime)
    model.started, model.encode.reading = True, replace(model.encode.reading, whole=True)
    old, new = model.head, _new_head(model, head)
    if isinstance(old, FactorisedHead):  # its latents were solved for its own twins
        _set_linear(new, old.direction)
    elif type(old) is type(new) and _shapes(old) == _shapes(new):
        new.load_state_dict(old.state_dict())
    else:
        if not isinstance(old, StandardHead):  # its layers become the pooler's, and its latent the new h
            model.pooler.after.extend(_layers_to_mean(old))
            new = _new_head(model, head)
        _set_linear(new, old.score.weight[0])
    model.head, model.head_params = new, head
    return model


def stock_head(stock: Any) -> StockHead | None:
    return DECODER if hasattr(stock, "score") else ENCODERS.get(stock.config.model_type)


@torch.no_grad()
def _from_classifier(name: str, runtime: Runtime) -> RewardModel:
    classifier = Classifier(name, runtime)
    config, encode = classifier.stock.config, classifier.encode
    refusal = (
        f"training cannot start from model '{name}', whose {config.model_type} head Unskew cannot take over. "
        f"It takes a decoder's, and those of these encoders: {', '.join(ENCODERS)}"
    )
    if not (layout := stock_head(classifier.stock)):
        raise InputError(refusal)
    expected = torch.tensor(classifier.score(list(PROBES), list(PROBES.values())))
    pooler, output = (
        Pooler(_pooler_layers(classifier.stock, layout)),
        classifier.stock.get_submodule(layout.output),
    )
    del classifier  # so that a large model is in memory once

    pooling: Pooling = "mean" if getattr(config, "classifier_pooling", None) == "mean" else "first"
    model = RewardModel(name, None, encode.max_length, runtime, pooling, pooler=pooler.float())
    model.encode, model.started = encode, True
    model.head.score.weight[0] = _log_odds(output.weight)
    model.mean = 0.0 if output.bias is None else -_log_odds(output.bias).item()
    found, tolerance = (
        torch.tensor(model.score(list(PROBES), list(PROBES.values()))),
        TOLERANCES[runtime.dtype],
    )
    if not torch.allclose(found, expected, rtol=tolerance, atol=tolerance):
        raise InputError(refusal)
    return model


def _pooler_layers(stock: Any, layout: StockHead) -> list[nn.Module]:
    if not (layout.dense and layout.activation):
        return []
    activation = getattr(stock.config, layout.activation, layout.activation)
    layers = [stock.get_submodule(layout.dense), ACTIVATIONS.get(activation, nn.GELU)()]
    return [*layers, stock.get_submodule(layout.norm)] if layout.norm else layers


def _log_odds(rows: Tensor) -> Tensor:
    """The one label's row, or the second's less the first's."""
    return rows[-1].float() - rows[:-1].float().sum(dim=0)


def _new_head(model: RewardModel, head: HeadParams) -> Head:
    return build_head(model.pooler.width(model.backbone.config.hidden_size), head).to(model.backbone.device)


def _shapes(head: Head) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in head.state_dict().items()}


def _latent_path(head: InfoHead | CausalHead) -> list[Any]:
    """Linear, GELU, linear, GELU, and the layer that gives the latent's means and then its log-variances."""
    if isinstance(head, CausalHead):
        return [*head.shared.children(), head.causal]
    return [*head.encoder[0].children(), head.encoder[1]]


def _layers_to_mean(head: InfoHead | CausalHead) -> list[nn.Module]:
    *layers, latent = _latent_path(head)
    mean = nn.Linear(latent.in_features, size := latent.out_features // 2, device=latent.weight.device)
    mean.load_state_dict({"weight": latent.weight[:size], "bias": latent.bias[:size]})
    return [*layers, mean]


def _set_linear(head: Head, weight: Tensor) -> None:
    """Make its reward weight·h. Two units carry that through an MLP, since GELU(x) − GELU(−x) = x."""
    if isinstance(head, StandardHead):
        head.score.weight[0] = weight
        return
    first, _, second, _, latent = _latent_path(head)
    signs, variance = weight.new_tensor([1, -1]), latent.out_features // 2
    for layer, rows in ((first, [0, 1]), (second, [0, 1]), (latent, [0, variance])):
        layer.weight[rows], layer.bias[rows] = 0, 0
    first.weight[:2] = signs.outer(weight)
    second.weight[:2, :2] = signs.outer(signs)
    latent.weight[0, :2], latent.bias[variance] = signs, QUIET
    head.score.weight.zero_()[0, 0] = 1
