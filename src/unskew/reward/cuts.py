"""Counts the pairs whose prompt a reward model would cut, from its tokenizer and without its weights."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from unskew.data.records import Pair
from unskew.errors import InputError
from unskew.nn.hub import local_copy
from unskew.nn.pretrained import is_decoder, load_config, load_tokenizer
from unskew.nn.storage import MANIFEST, read_settings
from unskew.params import RewardParams
from unskew.reward.classifier import classifier_encoder
from unskew.reward.encoding import Reading, TextEncoder


def cut_pairs(pairs: Sequence[Pair], encode: TextEncoder) -> int:
    return sum(any(encode.cuts_prompt(p.prompt, reply) for reply in (p.chosen, p.rejected)) for p in pairs)


def training_encoder(params: RewardParams, root: Path) -> TextEncoder:
    """How a run would read the pairs. Of a backbone, this downloads at most the tokenizer and the config."""
    if params.start:
        return _start_encoder(params.start, root)
    name = local_copy(params.backbone, root) or params.backbone
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        config = transformers.AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(f"the tokenizer of '{params.backbone}' cannot be loaded") from error
    return TextEncoder(tokenizer, params.max_length, is_decoder(config))


def _start_encoder(start: str, root: Path) -> TextEncoder:
    if ":/" in start or not (folder := local_copy(start, root)):
        raise InputError(f"reward.start, '{start}', is not on this machine; the run's log counts them")
    config = load_config(str(folder))
    if not (folder / MANIFEST).is_file():
        with torch.device("meta"):
            stock = transformers.AutoModelForSequenceClassification.from_config(config)
        return classifier_encoder(str(folder), stock)
    settings = read_settings(folder, "reward")
    reading = Reading(**settings.get("reading", {}) | {"whole": True})
    tokenizer = load_tokenizer(str(folder))
    return TextEncoder(tokenizer, settings["max_length"], is_decoder(config), reading=reading)
