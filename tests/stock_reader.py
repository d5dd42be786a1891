"""Reads exports as a trainer does, where Unskew cannot be imported. A job on stdin, results on stdout."""

import json
import sys

sys.modules["unskew"] = None

import torch  # noqa: E402
import transformers  # noqa: E402


def rewards(model, tokenizer, chats):
    if not tokenizer.chat_template:
        prompts = [
            "\n".join(f"{m['role'].capitalize()}: {m['content']}" for m in chat[:-1])
            if len(chat) > 2
            else chat[0]["content"]
            for chat in chats
        ]
        inputs = tokenizer(
            prompts, [chat[-1]["content"] for chat in chats], padding=True, return_tensors="pt"
        )
    else:
        texts = [tokenizer.apply_chat_template(chat, tokenize=False) for chat in chats]
        inputs = tokenizer(texts, padding=True, add_special_tokens=False, return_tensors="pt")
    return model(**inputs).logits[:, 0].tolist()


def greedy(model, tokenizer, chat):
    inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    ids = model.generate(**inputs, do_sample=False, max_new_tokens=8)[0, inputs["input_ids"].shape[1] :]
    return tokenizer.decode(ids, skip_special_tokens=True).strip()


@torch.no_grad()
def read(folder, chats):
    name = transformers.AutoConfig.from_pretrained(folder).architectures[0]
    scores = name.endswith("Classification")
    auto = transformers.AutoModelForSequenceClassification if scores else transformers.AutoModelForCausalLM
    model, found = auto.from_pretrained(folder, output_loading_info=True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    return {
        "faults": [str(fault) for faults in found.values() for fault in faults],
        "weights": list(model.state_dict()),
        "outputs": rewards(model, tokenizer, chats)
        if scores
        else [greedy(model, tokenizer, chat[:-1]) for chat in chats],
    }


job = json.load(sys.stdin)
print(json.dumps({name: read(folder, job["chats"]) for name, folder in job["folders"].items()}))
