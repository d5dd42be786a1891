"""The arithmetic that scoring cannot avoid: a T5's linear layers on real tokens, with no padding."""

from harness import Json

from unskew.llm.likelihood import until_distinct
from unskew.nn.pretrained import load_config, load_tokenizer


def scoring_gflop(job: Json, *, exact: bool) -> float:
    config, tokenizer = load_config(job["model"]), load_tokenizer(job["model"])
    projection = config.d_model * config.num_heads * config.d_kv
    feed_forward = (3 if config.is_gated_act else 2) * config.d_model * config.d_ff
    # Each prompt token also passes through the key and value projections of every cross-attention.
    reading = config.num_layers * (4 * projection + feed_forward) + config.num_decoder_layers * 2 * projection
    writing = config.num_decoder_layers * (6 * projection + feed_forward) + config.d_model * config.vocab_size
    products = 0
    for item in job["items"]:
        options = tokenizer(list(item["options"]), add_special_tokens=False)["input_ids"]
        if not exact:
            options = until_distinct([[*option, tokenizer.eos_token_id] for option in options])
        prefixes = {tuple(option[:length]) for option in options for length in range(len(option))}
        products += reading * len(tokenizer(item["prompt"])["input_ids"]) + writing * len(prefixes)
    return 2 * products / 1e9
