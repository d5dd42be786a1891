"""What the peer scripts share: `python SCRIPT JOB.json RESULT.json`, and a float32 trainer with no extras."""

import argparse
import json
import resource
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import datasets
import huggingface_hub.constants
import torch
import transformers

Json = dict[str, Any]


def peak_mb() -> float:
    """This process's peak resident memory, in MiB."""
    # On Linux ru_maxrss survives exec, so it would charge the peer for a larger parent process.
    status = Path("/proc/self/status")
    if status.exists():
        for line in status.read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) / 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def exact_ratio(job: Json, whole: str, part: str) -> int:
    """`job[whole] / job[part]`. A remainder is refused, since TRL would round it into different work."""
    ratio, remainder = divmod(job[whole], job[part])
    if remainder:
        raise ValueError(f"{whole} ({job[whole]}) must be a multiple of {part} ({job[part]})")
    return ratio


def train_only(model: torch.nn.Module, parts: list[torch.nn.Module]) -> None:
    """Freeze everything in `model` outside `parts`."""
    model.requires_grad_(False)
    for part in parts:
        part.requires_grad_(True)


def top_layers(layers: torch.nn.ModuleList, count: int) -> list[torch.nn.Module]:
    return list(layers)[max(len(layers) - count, 0) :]


def trainer_settings(job: Json, output_dir: str) -> Json:
    """Training arguments common to both TRL trainers, with every default that only costs time turned off."""
    return {
        "output_dir": output_dir,
        "use_cpu": job["device"] == "cpu",
        "seed": job["seed"],
        "per_device_train_batch_size": job["batch_size"],
        "learning_rate": job["learning_rate"],
        "lr_scheduler_type": "constant",
        "optim": "adamw_torch_fused",
        "bf16": False,
        "gradient_checkpointing": False,
        "dataloader_pin_memory": job["device"] != "cpu",
        "eval_strategy": "no",
        "save_strategy": "no",
        "logging_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }


def wait_for_device(job: Json) -> None:
    """Let queued accelerator work finish before the clock is read."""
    if job["device"] != "cpu":
        torch.accelerator.synchronize()


def run_job(work: Callable[[Json], Json], packages: list[str]) -> None:
    """Run `work` on the job named on the command line; write its result with peak memory and versions."""
    parser = argparse.ArgumentParser(description=work.__doc__)
    parser.add_argument("job", type=Path, help="JSON file that describes the work")
    parser.add_argument("result", type=Path, help="JSON file to write")
    paths = parser.parse_args()
    job = json.loads(paths.job.read_text(encoding="utf-8"))

    # The environment variable of this name is read on import, which has already happened.
    huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    datasets.disable_progress_bars()
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    torch.set_num_threads(job["threads"])

    result = work(job)
    result["peak_mb"] = peak_mb()
    result["versions"] = {name: version(name) for name in ["torch", "transformers", *packages]}
    paths.result.write_text(json.dumps(result) + "\n", encoding="utf-8")
