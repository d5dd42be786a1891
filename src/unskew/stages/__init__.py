"""The interface for the files in `components/`. docs/extending.md describes it."""

from unskew.errors import InputError
from unskew.pipeline.runtime.gate_stage import promote
from unskew.pipeline.runtime.stage import Stage, running_stage
from unskew.release.registry.clearance import clear_policy

__all__ = ["InputError", "Stage", "clear_policy", "promote", "running_stage"]
