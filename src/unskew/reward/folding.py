"""Sets a stock encoder classifier's weights so that its logit is a given linear function of pooled states."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

# For each architecture: the linear layers before and after its head's activation f, and the slope at 0 of
# f(x) − f(−x). That difference is x for ReLU and GELU, and 2x to within 2x³/3 for tanh.
_ROBERTA = "classifier.dense", "classifier.out_proj", 2
HEAD_LAYERS = {
    "bert": ("bert.pooler.dense", "classifier", 2),
    "deberta-v2": ("pooler.dense", "classifier", 1),
    "distilbert": ("pre_classifier", "classifier", 1),
    "electra": ("classifier.dense", "classifier.out_proj", 1),
    "mpnet": _ROBERTA,
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}
BERT_LAYERED = ("bert", "electra", "roberta", "xlm-roberta")
SMALL = 2.0**-14  # a reward of 20 is then within 1e-5 of linear
SIGNAL, CARRIER = 2.0**22, 2.0**36  # far over any state, and as far over the signal as SMALL is under 1


def read_first_token(model: Any, weight: Tensor, bias: float) -> None:
    """The logit becomes weight·h + bias of the first token, scaled down to pass the activation unbent."""
    *names, slope = HEAD_LAYERS[model.config.model_type]
    inner, outer = (_zeroed(model.get_submodule(name)) for name in names)
    for row, sign in enumerate((1, -1)):
        inner.weight[row], inner.bias[row] = sign * SMALL * weight, sign * SMALL * bias
        outer.weight[0, row] = sign / (SMALL * slope)


def read_mean(model: Any, weight: Tensor, bias: float) -> None:
    """The logit becomes weight·h + bias averaged over the tokens, by one more layer that attends evenly.

    That layer writes the average beside a far larger constant. The residual is then lost beside both, and
    the layer's norms divide by a number that is the same for every text.
    """
    layers = model.base_model.encoder.layer
    layers.append(layer := _zeroed(copy.deepcopy(layers[-1])))
    model.config.num_hidden_layers += 1
    value, output = layer.attention.self.value, layer.attention.output
    value.weight[0], value.bias[0] = weight, bias
    output.dense.weight[:2, 0] = torch.tensor([SIGNAL, -SIGNAL])
    output.dense.bias[2:4] = torch.tensor([CARRIER, -CARRIER])
    for norm in (output.LayerNorm, layer.output.LayerNorm):
        norm.weight.fill_(1)
    deviation = CARRIER * (2 / len(weight)) ** 0.5
    reader = torch.zeros_like(weight)
    reader[:2] = torch.tensor([0.5, -0.5]) * deviation / SIGNAL
    read_first_token(model, reader, 0)


def ignore_token_types(model: Any) -> None:
    """Every type becomes the first, so that a pair of texts reads as one text does."""
    if (types := getattr(model.base_model.embeddings, "token_type_embeddings", None)) is not None:
        types.weight[1:] = types.weight[0]


def _zeroed(module: nn.Module) -> Any:
    for weight in module.parameters():
        weight.zero_()
    return module
