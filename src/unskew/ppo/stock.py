"""Writes a policy as a causal LM that stock transformers prompts and samples as Unskew does."""

import shutil
from pathlib import Path

from transformers import GenerationConfig

from unskew.nn import adapters
from unskew.nn.hub import INDEX, model_folder, weight_files
from unskew.nn.pretrained import load_tokenizer
from unskew.nn.templates import prompt_template, with_system
from unskew.ppo.policy import end_tokens, stored_params


def write_causal_lm(source: Path, target: Path) -> None:
    """A saved policy has its LoRA merged and no value head, so its weights are copied and never loaded."""
    params = stored_params(model_folder(str(source)))
    for file in (source / "config.json", *source.glob(INDEX), *weight_files(source)):
        shutil.copyfile(file, target / file.name)
    if (source / adapters.FOLDER).is_dir():
        shutil.copytree(source / adapters.FOLDER, target / adapters.FOLDER, copy_function=shutil.copyfile)
    tokenizer = load_tokenizer(str(source))
    tokenizer.chat_template = with_system(prompt_template(tokenizer), params.system)
    tokenizer.save_pretrained(target)
    # Written anew, since the base's top-k or repetition penalty had no part in the training or the gate.
    GenerationConfig(
        do_sample=True,
        temperature=params.temperature,
        top_k=0,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=end_tokens(tokenizer, GenerationConfig.from_pretrained(source)),
        pad_token_id=tokenizer.eos_token_id if tokenizer.pad_token_id is None else tokenizer.pad_token_id,
    ).save_pretrained(target)
