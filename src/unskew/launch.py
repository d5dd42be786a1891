"""Starts a stage's script for DVC: `python -P -m unskew.launch [--team] components/SCRIPT.py [ARGUMENT]...`.

The libraries read their settings, telemetry among them, as they are imported, so those are set first.
With `--team`, the script runs in each of `runtime.processes` processes.
"""

import logging
import os
import runpy
import sys

from unskew.pipeline.environment import configure
from unskew.pipeline.processes import end_with_dvc


def run_as_team(script: list[str]) -> bool:
    """Whether there is more than one process, and they have run the script."""
    from unskew.pipeline.guard import guarded

    with guarded() as workspace:
        if (count := workspace.params.runtime.processes) == 1:
            return False
        import torch.distributed.run
        from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

        if (count := torch.cuda.device_count() if count == "gpus" else count) <= 1:
            return False
        logging.getLogger("torch.distributed.elastic").setLevel(logging.CRITICAL)
        os.environ |= {"PYTHONSAFEPATH": "1"}
        os.environ.setdefault("OMP_NUM_THREADS", str(max(torch.get_num_threads() // count, 1)))
        options = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={count}"]
        try:
            torch.distributed.run.main([*options, "--module", "unskew.launch", *script])
        except ChildFailedError as error:
            raise SystemExit(max(1, *(failure.exitcode for failure in error.failures.values()))) from None
    return True


if __name__ == "__main__":
    configure()
    end_with_dvc()
    together = sys.argv[1] == "--team"
    del sys.argv[: 1 + together]
    if not (together and run_as_team(sys.argv)):
        runpy.run_path(sys.argv[0], run_name="__main__")
