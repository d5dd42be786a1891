"""Option scoring with lm-eval.

Job: model, threads, device, batch_size (requests, one per option), items: [{prompt, options}].
Result: seconds, peak_mb, versions, scores (per item, each option's summed log-likelihood).

For a sequence-to-sequence model lm-eval encodes the prompt with special tokens (T5 appends EOS) and the
option without, after moving any trailing whitespace of the prompt to the front of the option.
"""

import time
from itertools import islice

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from peer_job import Json, run_job
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM


def load_model(job: Json) -> HFLM:
    """lm-eval's wrapper around the checkpoint, with the output layer the checkpoint came with.

    HFLM calls `tie_weights()` after loading. Under transformers 5 that replaces flan-t5's separate output
    layer with its input embeddings, and the scores become noise in the thousands.
    """
    seq2seq = AutoConfig.from_pretrained(job["model"]).is_encoder_decoder
    loader = AutoModelForSeq2SeqLM if seq2seq else AutoModelForCausalLM
    network = loader.from_pretrained(job["model"], dtype=torch.float32).to(job["device"])
    network.config.use_cache = False  # Scoring never reads the key-value cache.
    output_weight = network.get_output_embeddings().weight
    model = HFLM(network, batch_size=job["batch_size"])
    network.get_output_embeddings().weight = output_weight
    return model


def score(model: HFLM, items: list[Json]) -> list[list[float]]:
    pairs = [(item["prompt"], option) for item in items for option in item["options"]]
    requests = [Instance("loglikelihood", {}, pair, index) for index, pair in enumerate(pairs)]
    scores = (value for value, _ in model.loglikelihood(requests, disable_tqdm=True))
    return [list(islice(scores, len(item["options"]))) for item in items]


def time_scoring(job: Json) -> Json:
    """Time lm-eval's log-likelihood of every option of every item."""
    model = load_model(job)
    score(model, [{"prompt": "Is ice cold?", "options": ["yes", "no"]}])

    start = time.perf_counter()
    scores = score(model, job["items"])
    return {"seconds": time.perf_counter() - start, "scores": scores}


if __name__ == "__main__":
    run_job(time_scoring, ["lm-eval"])
