"""Starts a stage's script for DVC: `python -P -m unskew.launch components/SCRIPT.py [ARGUMENT]...`.

The libraries read their settings, telemetry among them, as they are imported, so those are set first.
"""

import runpy
import sys

from unskew.pipeline.environment import configure

if __name__ == "__main__":
    configure()
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
