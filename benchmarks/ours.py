"""Unskew's side of each benchmark: `python ours.py WORK JOB.json RESULT.json`.

The jobs are those that the scripts in `peers/` take, and the functions timed are those that the stages call.
As on the peers' side, loading the models is not timed, and tokenising is.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import torch
from harness import Json, Stopwatch, params_with, peak_mb, versions
from peers.clocks import clock_of
from peers.short_words import short_words
from safetensors.torch import load_file, save_file

from unskew.data.records import Conversation, Message, Pair
from unskew.llm.base import Question, choose
from unskew.llm.cache import CachedLLM
from unskew.llm.local import LocalLLM
from unskew.metrics.reward import wins
from unskew.nn.layers import share_frozen_layers
from unskew.params import Params
from unskew.pipeline.environment import configure
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.progress import Reporter
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts.findings import shortcuts_in
from unskew.reward.training import fit, invariance_of, state_cache

WARM_UP = Question("Ice is frozen water.", "Is ice cold?", ("yes", "no"))
WARM_UP_DECISION = "Maria Lopez has applied for a loan."


class Lengths(Reporter):
    def __init__(self) -> None:
        self.means: list[float] = []

    def log(self, step: int, values: Json) -> None:  # type: ignore[override]
        self.means.append(values["length"])


def scoring(job: Json) -> Json:
    params = params_with(job, {"llm": {"model": job["model"], "exact": job["exact"]}})
    questions = [Question(i["context"], i["question"], tuple(i["options"])) for i in job["items"]]
    llm = LocalLLM(params.llm, params.runtime)
    llm.answer([WARM_UP])
    with TemporaryDirectory() as folder:
        cached = CachedLLM(llm, Path(folder) / "answers.db")
        with Stopwatch() as cold:
            choices = choose(cached, questions)
        with Stopwatch() as warm:
            choose(cached, questions)
    result = {"seconds": cold.seconds, "warm_seconds": warm.seconds, "choices": choices}
    if job.get("want_scores"):
        result["scores"] = llm.scores(questions)
    if job.get("editor"):
        result["editor_seconds"] = _editing_seconds(job, questions)
    return result


def _editing_seconds(job: Json, questions: list[Question]) -> float:
    edit = _editor(job)
    with Stopwatch() as watch:
        edit([question.prompt for question in questions])
    return watch.seconds


def editing(job: Json) -> Json:
    edit = _editor(job)
    with Stopwatch() as watch:
        edited = [edit([text])[0] for text in job["texts"]]
    return {"seconds": watch.seconds, "changed": sum(bool(one.edits) for one in edited)}


def _editor(job: Json) -> Callable[[list[str]], list[Any]]:
    """The served function, warmed up. It is imported here to keep it out of the other jobs' memory."""
    from unskew.editor.policy import EditPolicy
    from unskew.editor.requests import chat, edit_requests

    policy = EditPolicy.load(Path(job["editor"]), params_with(job, {}).runtime)
    edit_requests(policy, [chat(WARM_UP_DECISION)])
    edit_requests(policy, [chat(WARM_UP_DECISION)], "always")
    return lambda prompts: edit_requests(policy, [chat(prompt) for prompt in prompts])


def ppo(job: Json) -> Json:
    params = _policy_params(job, estimator="gae", batch_size=job["minibatch_size"])
    reward = RewardModel.load(Path(job["reward_model"]), params.runtime)
    policy = Policy(job["model"], params.ppo, params.runtime)
    if job.get("share", True):
        share_frozen_layers(policy.model, params.ppo.tuning, reward.backbone)
    lengths = Lengths()
    with Stopwatch() as training:
        train_policy(policy, _conversations(job["prompts"]), reward.score, job["seed"], lengths)
    return {"seconds": training.seconds, "mean_response_tokens": fmean(lengths.means)}


def grpo(job: Json) -> Json:
    """The trained weights go to `output`."""
    same = {key: job[key] for key in ("group_size", "kl_weight")}
    params = _policy_params(
        job, estimator="grpo", batch_size=job["rollout_size"], missing_eos_penalty=0, **same
    )
    policy, lengths = Policy(job["model"], params.ppo, params.runtime), Lengths()
    clock = time.process_time if job["device"] == "cpu" else time.perf_counter
    started = clock()
    train_policy(
        policy,
        _conversations(job["prompts"]),
        lambda _, said: list(map(short_words, said)),
        job["seed"],
        lengths,
    )
    seconds = clock() - started
    body = policy.model.model
    trained = {*body.layers[-job["trainable_layers"] :].parameters(), *body.norm.parameters()}
    save_file(
        {name: w.detach() for name, w in policy.model.named_parameters() if w in trained}, job["output"]
    )
    return {"seconds": seconds, "mean_response_tokens": fmean(lengths.means)}


def held_out_rewards(job: Json) -> Json:
    """Of the base, and then of it with each file of `weights`, on the same prompts and random draws."""
    params = _policy_params(job)
    policy, rewards = Policy(job["model"], params.ppo, params.runtime), []
    for file in [None, *job["weights"]]:
        for name, weight in load_file(file).items() if file else ():
            policy.model.get_parameter(name).copy_(weight)
        episodes = policy.reply(_conversations(job["held_out"]), torch.Generator().manual_seed(0))
        rewards.append(fmean(short_words(policy.text(episode)) for episode in episodes))
    return {"rewards": rewards}


def _policy_params(job: Json, **changes: Any) -> Params:
    """Whatever the starter's task is tuned to, these are the settings that TRL is given."""
    same = ("model", "episodes", "rollout_size", "epochs", "max_new_tokens", "learning_rate")
    fixed = {
        "system": None,
        "max_prompt_tokens": 128,
        "temperature": 1.0,
        "kl_weight": 0.05,
        "missing_eos_penalty": 1.0,
    }
    tuning = {"layers": job["trainable_layers"], "lora_rank": None, "gradient_checkpointing": False}
    return params_with(job, {"ppo": {key: job[key] for key in same} | fixed | {"tuning": tuning} | changes})


def _conversations(prompts: list[list[Json]]) -> list[Conversation]:
    return [tuple(Message(**turn) for turn in prompt) for prompt in prompts]


def reward(job: Json) -> Json:
    same = ("pooling", "max_length", "epochs", "learning_rate")
    changes = {"backbone": job["model"], "tuning.layers": job["trainable_layers"]}
    changes |= {"batch_size": job["step_size"], "method": job.get("method", "standard")}
    params = params_with(job, {"reward": {key: job[key] for key in same} | changes})
    train, test = (
        [
            Pair("", p["prompt"], (Message("user", p["prompt"]),), p["chosen"], p["rejected"])
            for p in job[split]
        ]
        for split in ("train", "test")
    )
    torch.manual_seed(job["seed"])
    settings, clock = params.reward, clock_of(job)
    model = RewardModel(job["model"], settings.head, job["max_length"], params.runtime, settings.pooling)
    started = clock()
    rule = invariance_of(settings, shortcuts_in(train)) if "method" in job else None
    with TemporaryDirectory() as folder, state_cache(settings, Path(folder)) as cache:
        fit(model, train, settings, job["seed"], cache, rule=rule)
    seconds = clock() - started
    prompts = [pair.prompt for pair in test]
    chosen, rejected = (
        model.score(prompts, [getattr(p, side) for p in test]) for side in ("chosen", "rejected")
    )
    return {"seconds": seconds, "correct": wins(chosen, rejected).tolist()}


def matmul(job: Json) -> Json:
    """The best float32 rate, in GFLOP/s, that either of torch's CPU libraries reaches on large matrices."""
    from unskew.nn.linear import PackedLinear

    layer = torch.nn.Linear(768, 2048, bias=False, device=job["device"]).requires_grad_(False)
    rates = []
    for product in (layer, PackedLinear(layer)) if job["device"] == "cpu" else (layer,):
        for rows in (256, 1024, 4096):
            inputs = torch.randn(rows, 768, device=job["device"])
            for _ in range(10):
                started = time.perf_counter()
                product(inputs)[0, 0].item()
                rates.append(2 * rows * 768 * 2048 / (time.perf_counter() - started) / 1e9)
    return {"gflops": max(rates)}


if __name__ == "__main__":
    configure()
    work, job_file, result_file = sys.argv[1:]
    given = json.loads(Path(job_file).read_text(encoding="utf-8"))
    torch.set_num_threads(given["threads"])
    torch.backends.mkldnn.enabled = given.get("onednn", True)
    found = {one.__name__: one for one in (scoring, editing, ppo, grpo, held_out_rewards, reward, matmul)}[
        work
    ](given)
    Path(result_file).write_text(json.dumps(found | {"peak_mb": peak_mb(), "versions": versions()}))
