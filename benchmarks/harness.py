"""What the benchmarks share: clocks, memory readings, child processes and the results' header."""

import json
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psutil

from unskew.params import Params
from unskew.settings import parse_params, read_yaml, set_params

Json = dict[str, Any]

HERE = Path(__file__).parent
ROOT = HERE.parent
PEER_BATCHES = HERE / "results" / "peer_batches.json"
PEER_PYTHON = ROOT / ".venv-peers" / "bin" / "python"
CURRENT_TRL = ROOT / ".venv-trl"  # it has no PPO, so the peers' environment keeps an earlier one
ON_CURRENT_TRL = ("grpo", "reward")
PEER_SCRIPTS = {
    "scoring": "lm_eval_scoring",
    "editing": "presidio_editing",
    "ppo": "trl_ppo",
    "ppo_full": "trl_ppo",
    "reward": "trl_reward",
    "grpo": "trl_grpo_speed",
}


class Stopwatch:
    def __enter__(self) -> Self:
        self._started = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started


def params_with(job: Json, changes: Json) -> Params:
    """The starter profile on the job's device, with changes."""
    document = read_yaml(ROOT / "params.yaml")
    set_params(document, {"runtime.device": job["device"], **job.get("params", {}), **changes})
    return parse_params(document)


def run_child(command: Sequence[str | Path], job: Json, **variables: str) -> Json:
    """Run `COMMAND JOB.json RESULT.json` in a new process, so that its peak memory is its own."""
    with TemporaryDirectory() as folder:
        given, result = Path(folder) / "job.json", Path(folder) / "result.json"
        given.write_text(json.dumps(job), encoding="utf-8")
        done = subprocess.run(
            [*command, given, result], capture_output=True, text=True, env=os.environ | variables
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        return json.loads(result.read_text(encoding="utf-8"))


def run_ours(work: str, job: Json) -> Json:
    return run_child([sys.executable, HERE / "ours.py", work], job)


def run_peer(key: str, job: Json) -> Json:
    if not PEER_PYTHON.exists():
        raise SystemExit("the peers are not installed; run `make .venv-peers/installed`")
    if key in ON_CURRENT_TRL and not CURRENT_TRL.is_dir():
        raise SystemExit("the current TRL is not installed; run `make .venv-trl/installed`")
    variables = {"PYTHONPATH": str(CURRENT_TRL)} if key in ON_CURRENT_TRL else {}
    return run_child([PEER_PYTHON, HERE / "peers" / f"{PEER_SCRIPTS[key]}.py"], job, **variables)


def peak_mb() -> float:
    """This process's peak resident memory, in MiB. On Linux, ru_maxrss would include the parent's."""
    if sys.platform == "linux":
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def versions() -> Json:
    return {name: version(name) for name in ("unskew", "torch", "transformers")}


def machine() -> Json:
    import torch

    processor = platform.processor()
    if sys.platform == "linux":
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next((line.partition(": ")[2] for line in lines if "model name" in line), processor)
    return {
        "processor": processor,
        "instructions": torch.backends.cpu.get_cpu_capability(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "python": platform.python_version(),
    }


def update_results(path: Path, entries: Json) -> Json:
    """Replace these entries of a results file and keep the rest, so that one key can be rerun alone."""
    results = (json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}) | entries
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    return results
