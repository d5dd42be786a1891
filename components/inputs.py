"""Checks the params, and fingerprints each stage's code, data files and models. Usage: inputs.py BRANCH."""

import sys

from unskew.pipeline.fingerprint import write_fingerprints
from unskew.pipeline.guard import guarded

with guarded() as workspace:
    write_fingerprints(workspace, sys.argv[1])
