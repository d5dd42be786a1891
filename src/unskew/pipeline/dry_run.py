"""What a run would do, with nothing done."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from unskew.params import Params
from unskew.pipeline.calls import calls_by_stage
from unskew.pipeline.fingerprint import require_data_files
from unskew.pipeline.runner import planned_stages
from unskew.pipeline.staleness import outlooks
from unskew.settings import parse_params
from unskew.workspace import Workspace

BUDGETED = ("cmor", "evaluate_editor", "promote_qa")  # the referee has no budget


@dataclass(frozen=True)
class Forecast:
    stage: str
    state: str
    reason: str
    max_calls: int
    over_budget: bool


@dataclass(frozen=True)
class _Proposed(Workspace):
    """A workspace under params that are not written to its file."""

    document: Any

    @cached_property
    def params(self) -> Params:
        return parse_params(self.document)


def forecast(root: Path, document: Any) -> list[Forecast]:
    workspace = _Proposed(root, document)
    workspace.guard_privacy()
    require_data_files(workspace, params := workspace.params)
    found, needs = outlooks(workspace, document, planned_stages(workspace)), calls_by_stage(workspace)
    budget = params.llm.max_calls if params.llm.url else None
    forecasts = []
    for stage, outlook in found.items():
        calls = 0 if outlook.state == "up to date" else needs.get(stage, 0)
        over = budget is not None and stage in BUDGETED and calls > budget
        forecasts.append(Forecast(stage, outlook.state, outlook.reason, calls, over))
    return forecasts
