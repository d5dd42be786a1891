"""Loads pretrained models and tokenizers, the same way for every stage."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from jinja2 import TemplateError
from torch import nn

from unskew.data.records import Message, Turn
from unskew.errors import InputError
from unskew.files import read_json
from unskew.nn import adapters
from unskew.nn.chat import for_any_conversation, without_thinking
from unskew.nn.device import device_of
from unskew.nn.hub import model_folder
from unskew.nn.linear import accelerate
from unskew.nn.storage import MANIFEST
from unskew.params import Runtime


def load_config(name: str) -> Any:
    return transformers.AutoConfig.from_pretrained(model_folder(name))


def load_tokenizer(name: str) -> Any:
    """Its chat template takes any conversation, and a language model's leaves thinking off.

    A trained model's folder has the template that it was trained with, so its thinking stays as it was.
    """
    folder = model_folder(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    if tokenizer.chat_template:
        kinds = read_json(folder / "config.json").get("architectures") or []
        trained = (folder / MANIFEST).is_file() or any(kind.endswith("Classification") for kind in kinds)
        template = for_any_conversation(tokenizer)
        if (template := template if trained else without_thinking(template)) != tokenizer.get_chat_template():
            tokenizer.chat_template = template
    return tokenizer


def load_model(auto_class: Any, name: str, runtime: Runtime) -> Any:
    """The model on its device, frozen, with dropout off. Missing weights are an error.

    As a backbone, a model that also reads images or sound gives its text model alone.
    """
    transformers.logging.disable_progress_bar()
    folder = model_folder(name)

    def load(dtype: torch.dtype) -> Any:
        try:
            model, found = auto_class.from_pretrained(
                folder,
                dtype=dtype,
                # Left to itself, transformers takes sdpa where the architecture has it.
                attn_implementation=None if runtime.attention == "sdpa" else runtime.attention,
                output_loading_info=True,
            )
        except (ValueError, ImportError) as error:
            raise InputError(f"model '{name}' cannot be used here: {str(error).splitlines()[0]}") from error
        if missing := sorted(key for key in found["missing_keys"] if "pooler" not in key):
            raise InputError(f"model '{name}' lacks {len(missing)} weights, such as {missing[0]}")
        return text_model(model) if auto_class is transformers.AutoModel else model

    model = load(getattr(torch, runtime.dtype))
    model.name_or_path = name
    _fuse_gelu(model)
    accelerate(model)
    model.to(device_of(runtime)).eval().requires_grad_(False)
    if runtime.dtype != "float32" and (folder / MANIFEST).is_file() and (folder / adapters.FOLDER).is_dir():
        adapters.restore_adapter(model, folder, lambda: load(torch.float32))
    return model


def text_model(model: Any) -> Any:
    """The part that turns tokens into states, with no head and no vision or audio tower."""
    return getattr(model.base_model, "language_model", model.base_model).base_model


def state_width(config: Any) -> int:
    """Of the final states. OPT may project them to less than its hidden size."""
    text = config.get_text_config()
    return getattr(text, "word_embed_proj_dim", text.hidden_size)


def is_decoder(config: Any) -> bool:
    return type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING


def chat_prompt_ids(tokenizer: Any, prompt: Sequence[Turn]) -> list[int]:
    """The tokens that a decoder continues to reply, with its chat template if it has one."""
    if not tokenizer.chat_template:
        turns = "".join(f"{message.role.capitalize()}: {message.content}\n" for message in prompt)
        return tokenizer(f"{turns}Assistant:\n", verbose=False)["input_ids"]
    messages = [message._asdict() for message in prompt or [Message("user", "")]]
    try:
        text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
    except TemplateError as error:
        roles = ", ".join(message["role"] for message in messages)
        raise InputError(
            f"the model's chat template refuses a prompt with the turns {roles}: {error}"
        ) from error
    return tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]  # the template adds BOS


def _fuse_gelu(model: nn.Module) -> None:
    """T5 and GPT-2 spell out the tanh GELU in eight operations; torch has it as one."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child).__name__ == "NewGELUActivation":
                setattr(parent, name, nn.GELU(approximate="tanh"))
