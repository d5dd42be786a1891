"""Runs a stage's script in several processes, through torchrun's launcher and its rendezvous.

torchrun reads each of its options from a variable `PET_OPTION`, and those say how many machines take part.
The first machine runs the stage under DVC and writes its outs. The others join it, and write nothing.
"""

import logging
import os
import shlex
from typing import TYPE_CHECKING

from unskew.errors import InputError, ServiceError

if TYPE_CHECKING:
    from unskew.params import Runtime
    from unskew.workspace import Workspace

DISTRIBUTED = "--distributed"
JOIN = "python -m unskew.launch --join"


def spans_machines() -> bool:
    return os.environ.get("PET_NNODES", "1") != "1"


def process_count(runtime: "Runtime") -> int:
    """On this machine."""
    if runtime.processes != "gpus":
        return runtime.processes
    import torch

    return max(torch.cuda.device_count(), 1)


def run_processes(script: list[str], count: int, *, joining: bool = False) -> None:
    options = _rendezvous(joining) if spans_machines() else ["--standalone", "--local-addr=127.0.0.1"]

    import torch.distributed.run
    from torch.distributed import DistError
    from torch.distributed.elastic.multiprocessing.api import SignalException
    from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

    logging.getLogger("torch.distributed.elastic").setLevel(logging.CRITICAL)
    os.environ |= {"PYTHONSAFEPATH": "1"}
    os.environ.setdefault("OMP_NUM_THREADS", str(max(torch.get_num_threads() // count, 1)))
    try:
        torch.distributed.run.main(
            [*options, f"--nproc-per-node={count}", "--module", "unskew.launch", *script]
        )
    except ChildFailedError as error:
        raise SystemExit(max(1, *(failure.exitcode for failure in error.failures.values()))) from None
    except SignalException as error:
        raise SystemExit(128 + error.sigval) from None
    except DistError as error:
        raise ServiceError(
            f"torchrun's rendezvous failed: {str(error).splitlines()[0]}. With PET_NNODES set, every other "
            f"machine must run `{JOIN} {os.environ['DVC_STAGE']}`"
        ) from error


def join(workspace: "Workspace", name: str) -> None:
    """Lend this machine's processes to a stage that the first machine runs."""
    from unskew.pipeline.dvc.fingerprint import pin_models
    from unskew.pipeline.dvc.graph import Graph
    from unskew.pipeline.dvc.staleness import changed_input
    from unskew.pipeline.setup.versions import require_current

    require_current(workspace.root)
    stages = {s.name: s for s in Graph.read(workspace.root).stages.values() if DISTRIBUTED in s.command}
    if name not in stages:
        raise InputError(f"the stages that can span machines are {', '.join(stages)}, and not '{name}'")
    if not spans_machines():
        raise InputError("set PET_NNODES, PET_NODE_RANK and PET_MASTER_ADDR, as on the first machine")
    if missing := [dep for dep in stages[name].deps if not (workspace.root / dep).exists()]:
        raise InputError(f"{name} needs {missing[0]}; `dvc push` on the first machine, and `dvc pull` here")
    pin_models(workspace, stages[name])
    if reason := changed_input(stages[name], workspace):
        raise InputError(f"this machine differs from the one that prepared {name}: {reason}")
    words = shlex.split(stages[name].command)
    os.environ["DVC_STAGE"] = name
    run_processes(
        words[words.index(DISTRIBUTED) + 1 :], process_count(workspace.params.runtime), joining=True
    )


def _rendezvous(joining: bool) -> list[str]:
    """A static one, since an elastic one may rank the machines in any order."""
    count, rank = os.environ["PET_NNODES"], os.environ.get("PET_NODE_RANK", "0")
    if not (count.isdecimal() and rank.isdecimal() and int(rank) < int(count)):
        raise InputError("PET_NNODES must be the number of machines, and PET_NODE_RANK a number below it")
    if bool(int(rank)) != joining:
        raise InputError(
            f"the machine with PET_NODE_RANK=0 runs the stage under DVC, and the others run `{JOIN} STAGE`"
        )
    if not (os.environ.get("PET_MASTER_ADDR") or os.environ.get("PET_RDZV_ENDPOINT")):
        raise InputError("set PET_MASTER_ADDR to the address of the first machine")
    return ["--rdzv-backend=static"]
