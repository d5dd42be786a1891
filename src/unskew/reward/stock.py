"""Writes a reward model as a one-label sequence classifier to which stock transformers gives its rewards."""

from pathlib import Path
from typing import Any

import torch
import transformers

from unskew.data.records import Message
from unskew.errors import InputError
from unskew.nn.pretrained import load_tokenizer
from unskew.nn.templates import decoder_reward_template, encoder_reward_template
from unskew.params import Runtime
from unskew.reward import folding
from unskew.reward.encoding import TextEncoder, plain_prompt
from unskew.reward.heads import StandardHead, head_name
from unskew.reward.model import RewardModel
from unskew.reward.pooler import Pooler
from unskew.reward.start import ENCODERS, PROBES

CALLABLE = "unskew.api.RewardFunction gives any reward model to a trainer as it is"
PAD = "<|pad|>"
TOLERANCE = 1e-3  # over any rounding, and far under what a wrong token or layer does


@torch.no_grad()
def write_classifier(source: Path, target: Path) -> float:
    """In float32, and only once it has given the model's own rewards for a few conversations.

    Returns what its logit exceeds the reward by: a stock decoder has no bias to take a start's mean away.
    """
    model = RewardModel.load(source, Runtime(device="cpu"))
    if not isinstance(model.head, StandardHead):
        raise InputError(
            f"no stock classifier has the layers of this model's {head_name(model.head_params)} head. "
            f"{CALLABLE}; or train with the default reward.method"
        )
    _require_foldable(model)
    tokenizer, weight = load_tokenizer(str(source)), model.head.direction / model.std
    tokenizer.model_max_length = model.encode.max_length
    model.encode.max_length = 2**16  # the export cuts no probe, however small the window
    expected = torch.tensor(model.score(list(PROBES), list(PROBES.values())))
    del model.backbone

    stock = transformers.AutoModelForSequenceClassification.from_pretrained(
        source, num_labels=1, dtype=torch.float32
    ).eval()
    bias, excess = -model.mean / model.std, 0.0
    if model.encode.decoder:
        stock.score.weight[0], excess = weight, -bias
        if model.encode.reading.padding_id is None:
            _separate_padding(stock, tokenizer)
        else:
            tokenizer.pad_token_id = model.encode.reading.padding_id
    elif model.pooler.before:
        _restore_head(stock, model.pooler, weight, bias)
    else:
        read = folding.read_mean if model.pooling == "mean" else folding.read_first_token
        read(stock, weight, bias)
    if not model.encode.reading.templated:  # or else the tokenizer has kept its start's own
        _set_template(stock, tokenizer, model.encode)
    tokenizer.padding_side = "right"
    found = _probe(stock, tokenizer) - excess
    if not torch.allclose(found, expected, rtol=TOLERANCE, atol=TOLERANCE):
        raise InputError(
            f"as a stock {stock.config.model_type} classifier, this model's rewards would be off by up to "
            f"{(found - expected).abs().max():.2g}. {CALLABLE}"
        )
    stock.save_pretrained(target)
    tokenizer.save_pretrained(target)
    return excess


def _restore_head(stock: Any, pooler: Pooler, weight: torch.Tensor, bias: float) -> None:
    """Put the layers that were taken from a stock encoder's head back in their places."""
    layout = ENCODERS[stock.config.model_type]
    for name, layer in zip((layout.dense, None, layout.norm), pooler.before, strict=False):
        if name:
            stock.get_submodule(name).load_state_dict(layer.state_dict())
    output = stock.get_submodule(layout.output)
    output.weight[0], output.bias[0] = weight, bias


def _set_template(stock: Any, tokenizer: Any, encode: TextEncoder) -> None:
    if encode.decoder:
        tokenizer.chat_template = decoder_reward_template(tokenizer)
    elif encode.segments:  # no template can set token types, so this model takes a pair of texts
        tokenizer.chat_template = None
    else:
        tokenizer.chat_template = encoder_reward_template(tokenizer)
        folding.ignore_token_types(stock)


def _require_foldable(model: RewardModel) -> None:
    config, decoder = model.backbone.config, model.encode.decoder
    kind = config.model_type
    if model.pooler.after:
        problem = "this model kept the layers of its start's causal or inform head, which no stock one has"
    elif model.pooler.before:
        return
    elif not (_has_score_head(config) if decoder else kind in folding.HEAD_LAYERS):
        problem = (
            f"no stock {kind} classifier can hold this head; set reward.backbone to a decoder such as Llama "
            f"or Qwen, or to an encoder of one of these types: {', '.join(folding.HEAD_LAYERS)}"
        )
    elif model.pooling == "mean" and kind not in folding.BERT_LAYERED:
        problem = f"a stock {kind} classifier cannot average over tokens; train with reward.pooling=first"
    elif decoder and model.mean and not model.started:
        problem = "this model keeps its mean apart from its head, and a stock decoder cannot; train it again"
    else:
        return
    raise InputError(f"{problem}. {CALLABLE}")


def _has_score_head(config: Any) -> bool:
    if type(config) not in transformers.MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING:
        return False
    with torch.device("meta"):
        return hasattr(transformers.AutoModelForSequenceClassification.from_config(config), "score")


def _separate_padding(stock: Any, tokenizer: Any) -> None:
    """A stock decoder reads the last token that is no padding, and that has to be the end token."""
    if tokenizer.pad_token_id in (None, tokenizer.eos_token_id):
        tokenizer.add_special_tokens({"pad_token": PAD})
        if tokenizer.pad_token_id >= stock.get_input_embeddings().num_embeddings:
            stock.resize_token_embeddings(len(tokenizer), mean_resizing=False).weight[-1] = 0
    stock.config.get_text_config().pad_token_id = tokenizer.pad_token_id


def _probe(stock: Any, tokenizer: Any) -> torch.Tensor:
    """The rewards of the probes in one batch, as a trainer asks for them."""
    options = {"padding": True, "return_tensors": "pt", "verbose": False}
    if not tokenizer.chat_template:
        inputs = tokenizer([plain_prompt(prompt) for prompt in PROBES], list(PROBES.values()), **options)
    else:
        chats = [
            [m._asdict() for m in (*prompt, Message("assistant", said))] for prompt, said in PROBES.items()
        ]
        inputs = tokenizer(
            tokenizer.apply_chat_template(chats, tokenize=False), add_special_tokens=False, **options
        )
    return stock(**inputs).logits[:, 0]
