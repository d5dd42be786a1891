"""What a file in `components/` runs inside: its workspace, MLflow run, progress and resume state."""

import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from unskew.data.store import write_json
from unskew.errors import outage
from unskew.hashing import digest, path_digest
from unskew.pipeline.graph import Graph
from unskew.pipeline.guard import guarded, leads, stage_name
from unskew.pipeline.tracking import Tracker
from unskew.progress import ConsoleReporter, T
from unskew.settings import flatten
from unskew.workspace import Workspace

SECONDS_BETWEEN_SENDS, SECONDS_AFTER_OUTAGE = 2, 600


class Stage(ConsoleReporter):
    """Of a team's processes only the one that `leads` has a run, and writes."""

    def __init__(self, name: str, workspace: Workspace) -> None:
        super().__init__()
        self.name, self.workspace, self.params, self.leads = name, workspace, workspace.params, leads()
        self._graph = Graph(workspace.root)
        self._unsent: dict[int, dict[str, Any]] = {}
        self._files: list[Path] = []
        self._due = 0.0
        if self.leads:
            self.tracker = Tracker(workspace)
            self.tracker.close_abandoned(name)
            self.run_id = self.tracker.start(name)
            # Only now is it certain that DVC holds what these stages trained.
            for earlier in self._graph.upstream(name):
                shutil.rmtree(workspace.resume(earlier), ignore_errors=True)

    def track(self, steps: Sequence[T], label: str) -> Iterator[T]:
        return super().track(steps, label) if self.leads else iter(steps)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        """Training goes on through an outage of the tracking server, and the figures are sent later."""
        super().log(step, values)
        self._unsent.setdefault(step, {}).update(values)
        if self.leads and time.monotonic() >= self._due:
            try:
                self._send()
            except Exception as error:
                if not outage(error):
                    raise
                print(f"warning: {self.name} goes on, and logs later: {outage(error)}", file=sys.stderr)
                self._due = time.monotonic() + SECONDS_AFTER_OUTAGE

    def record(self, values: Mapping[str, Any], *files: Path) -> None:
        """Final figures, which may be nested, and files to attach."""
        self._unsent.setdefault(0, {}).update(values)
        self._files += files

    def end(self, status: str) -> None:
        if self.leads:
            self._send()
            self.tracker.end(self.run_id, status)

    def _send(self) -> None:
        self.tracker.log(self.run_id, self._unsent)
        self._unsent = {}
        self.tracker.attach(self.run_id, self._files)
        self._files, self._due = [], time.monotonic() + SECONDS_BETWEEN_SENDS

    def resume_file(self, part: str = "state") -> Path:
        """Where a training keeps its state. The name covers the stage's inputs and params."""
        folder = self.workspace.resume(self.name)
        for file in folder.glob("*") if self.leads else ():
            if not file.name.startswith(self._key):
                file.unlink()
        return folder / f"{self._key}-{part}.safetensors"

    def save_curves(self) -> None:
        # DVC plots only a field that the first point has.
        blank = dict.fromkeys(name for values in self.curves.values() for name in values)
        points = [{"step": step, **blank, **values} for step, values in sorted(self.curves.items())]
        if self.leads:
            write_json(self.workspace.report("curves", f"{self.name}.json"), points)

    @cached_property
    def _key(self) -> str:
        spec, settings = self._graph.stages[self.name], flatten(self.params.model_dump())
        inputs = [path_digest(self.workspace.root / dep) for dep in spec.deps]
        return digest(inputs, {name: value for name, value in settings.items() if spec.reads(name)})[:16]


@contextmanager
def running_stage() -> Iterator[Stage]:
    with guarded() as workspace:
        stage = Stage(stage_name(), workspace)
        try:
            yield stage
            stage.end("FINISHED")
        except BaseException as error:
            status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
            with suppress(Exception):  # the first error matters more, and the next run closes this one
                stage.end(status)
            raise
