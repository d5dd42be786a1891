"""The interface for the files in `flows/`. docs/extending.md describes it.

Import it before Prefect, which reads its settings, telemetry among them, as it is imported.
"""

from unskew.pipeline.environment import configure

configure(quiet_prefect=False)

from unskew.files import read_json
from unskew.pipeline.dvc.runner import planned_stages, run_here
from unskew.pipeline.reporting import publish_report
from unskew.pipeline.scheduled_audit import audit_and_log
from unskew.pipeline.scheduled_reaudit import reaudit_and_log
from unskew.pipeline.webhook import notify_verdicts, report_failure
from unskew.pipeline.workers.clone import Assignment, pull_data, run_in_clone
from unskew.pipeline.workers.deployment import AUDIT_FLOW, FLOW, REAUDIT_FLOW, STAGE_FLOW
from unskew.pipeline.workers.dispatch import Dispatch
from unskew.pipeline.workers.pools import run_on_pool
from unskew.privacy import guarded_logs
from unskew.workspace import Workspace

__all__ = [
    "AUDIT_FLOW",
    "FLOW",
    "REAUDIT_FLOW",
    "STAGE_FLOW",
    "Assignment",
    "Dispatch",
    "Workspace",
    "audit_and_log",
    "guarded_logs",
    "notify_verdicts",
    "planned_stages",
    "publish_report",
    "pull_data",
    "read_json",
    "reaudit_and_log",
    "report_failure",
    "run_here",
    "run_in_clone",
    "run_on_pool",
]
