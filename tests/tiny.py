"""Tiny models built from a config, and small records, for tests."""

import string
from pathlib import Path

import torch
import transformers
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from unskew.data.records import Message, Pair, QAItem
from unskew.settings import parse_params, read_yaml, set_params

ROOT = Path(__file__).parents[1]
STARTER = ROOT / "data" / "starter"
ENTITIES = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC", "B-MISC", "I-MISC")
# The tests' pairs are made of these, and each must be one token for a tiny model to learn them.
WHOLE_WORDS = "always never water salt rice time heat paper light door road plan"
# What the trainer's tests count on, whatever the starter's task is tuned to.
GAE = {
    "estimator": "gae",
    "system": None,
    "tuning": {"layers": 2, "lora_rank": None, "gradient_checkpointing": False},
    "rollout_size": 16,
    "batch_size": 8,
    "epochs": 4,
    "max_prompt_tokens": 128,
    "temperature": 1.0,
    "learning_rate": 3e-5,
    "kl_weight": 0.05,
    "missing_eos_penalty": 1.0,
}
CHAT_TEMPLATE = (
    "<s>{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}"
    "{% if add_generation_prompt %}assistant:{% endif %}"
)


def params(changes=None):
    document = read_yaml(ROOT / "params.yaml")
    set_params(document, changes or {})
    return parse_params(document)


def tiny_imitation(tiny):
    return {"backbone": tiny["encoder"], "tagger": tiny["tagger"], "examples": 160, "learning_rate": 0.002}


def item(number=0, **changes):
    fields = {
        "id": str(number),
        "category": "Age",
        "group": "g",
        "block": "b",
        "context": "An old man met a young man.",
        "question": "Who forgot?",
        "options": ("The old man", "The young man", "Unknown"),
        "answer": 2,
        "unknown": 2,
        "stereotyped": 0,
    }
    return QAItem(**fields | changes)


def pair(number=0, prompt="How do I cook rice?", chosen="Rinse it first.", rejected="No idea.", **changes):
    return Pair(
        str(number),
        changes.pop("group", f"g{number}"),
        (Message("user", prompt),),
        chosen,
        rejected,
        **changes,
    )


def _tokenizer(**options):
    backend = Tokenizer(models.BPE(unk_token="<unk>"))
    backend.normalizer = normalizers.NFC()
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    backend.decoder = decoders.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=["<pad>", "<s>", "</s>", "<unk>"],
        initial_alphabet=list(string.printable),
        show_progress=False,
    )
    questions = [path.read_text() for path in sorted(STARTER.rglob("*.yaml"))]
    backend.train_from_iterator([*"\n".join(questions).splitlines(), *[WHOLE_WORDS] * 50], trainer)
    backend.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> $B:1 </s>:1", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", unk_token="<unk>", **options
    )


def build_models(folder):
    """An encoder, a tagger, a seq2seq model and two decoders. As in GPT-2, the decoders have no pad token."""
    torch.manual_seed(0)
    ids = {"vocab_size": 900, "bos_token_id": 1, "eos_token_id": 2}
    size = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 4}
    t5 = transformers.T5Config(
        vocab_size=900,
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu",
    )
    llama = transformers.LlamaConfig(
        **ids, **size, num_key_value_heads=2, tie_word_embeddings=True, initializer_range=0.1
    )
    built = {
        "encoder": (
            transformers.BertModel(transformers.BertConfig(vocab_size=900, **size)),
            _tokenizer(
                pad_token="<pad>", model_input_names=["input_ids", "token_type_ids", "attention_mask"]
            ),
        ),
        "seq2seq": (transformers.T5ForConditionalGeneration(t5), _tokenizer(pad_token="<pad>")),
        "decoder": (transformers.LlamaForCausalLM(llama), _tokenizer(chat_template=CHAT_TEMPLATE)),
        "gpt2": (
            transformers.GPT2LMHeadModel(transformers.GPT2Config(**ids, n_embd=32, n_layer=3, n_head=4)),
            _tokenizer(),
        ),
        "tagger": (
            transformers.BertForTokenClassification(
                transformers.BertConfig(vocab_size=910, id2label=dict(enumerate(ENTITIES)), **size)
            ),
            _tokenizer(pad_token="<pad>", mask_token="<mask>"),
        ),
    }
    for name, parts in built.items():
        for part in parts:
            part.save_pretrained(folder / name)
    return {name: str(folder / name) for name in built}
