"""What a file in `components/` runs inside: its workspace, MLflow run, progress and resume state."""

import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unskew.errors import InputError, outage
from unskew.files import write_json
from unskew.hashing import digest, path_digest
from unskew.pipeline.dvc.fingerprint import pin_models
from unskew.pipeline.dvc.graph import Graph
from unskew.pipeline.runtime.processes import is_main_process, stage_name
from unskew.progress import ConsoleReporter, T
from unskew.settings import PARAMS, flatten
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from unskew.pipeline.tracking import Tracker
    from unskew.release.gates.checks import Check, Metric

SECONDS_BETWEEN_SENDS, SECONDS_AFTER_OUTAGE = 2, 600


class Stage(ConsoleReporter):
    """Of a stage's several processes only the main one has an MLflow run, and writes."""

    def __init__(self, name: str, workspace: Workspace) -> None:
        super().__init__()
        self.name, self.workspace, self.params = name, workspace, workspace.params
        self.is_main_process, self.graph = is_main_process(), Graph.remembered(workspace.root)
        self._run: tuple[Tracker, str] | None = None
        self._unsent: list[tuple[int, dict[str, Any]]] = []
        self._tags: dict[str, str] = {}
        self._files: list[Path] = []
        self._gates: dict[str, list[Check | Metric]] = {}
        self._due = 0.0
        self._sending: threading.Thread | None = None
        self._opening = threading.Lock()
        pin_models(workspace, self.graph.stages[name])
        if int(os.environ.get("GROUP_WORLD_SIZE", "1")) > 1:  # torchrun's count of machines
            self._require_same_inputs()
        if self.is_main_process:
            if not self.graph.stages[name].always:  # which may find that it has nothing to do
                self.mlflow_run()
            # Only now is it certain that DVC holds what these stages trained.
            for earlier in self.graph.upstream(name):
                shutil.rmtree(workspace.resume(earlier), ignore_errors=True)

    def mlflow_run(self) -> tuple["Tracker", str]:
        """Its tracker and its id."""
        with self._opening:
            if self._run is None:
                from unskew.pipeline.tracking import Tracker

                (tracker := Tracker(self.workspace)).close_abandoned(self.name)
                self._run = tracker, tracker.start(self.name)
            return self._run

    def section(self, name: str) -> dict[str, Any]:
        """A section of the user's own in `params.yaml`."""
        if (values := (self.params.model_extra or {}).get(name)) is None:
            raise InputError(f"{PARAMS} has no section of your own named '{name}'")
        if unlisted := [
            key for key in flatten({name: values}) if not self.graph.stages[self.name].reads(key)
        ]:
            raise InputError(
                f"dvc.yaml: add {name} to the params of {self.name}, or a change of {unlisted[0]} "
                "would not rerun it"
            )
        return dict(values)

    def track(self, steps: Sequence[T], label: str) -> Iterator[T]:
        return super().track(steps, label) if self.is_main_process else iter(steps)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        """Training never waits for the tracking server. What an outage holds up is sent later."""
        super().log(step, values)
        self._unsent.append((step, dict(values)))
        is_sending = self._sending is not None and self._sending.is_alive()
        if self.is_main_process and not is_sending and time.monotonic() >= self._due:
            self._sending = threading.Thread(target=self._try_sending, daemon=True)
            self._sending.start()

    def record(self, values: Mapping[str, Any], *files: Path) -> None:
        """Final metrics, which may be nested, and files to attach."""
        self._unsent.append((0, dict(values)))
        self._files += files

    def tag(self, tags: Mapping[str, object]) -> None:
        """Of the stage's MLflow run."""
        self._tags |= {key: str(value) for key, value in tags.items()}

    def add_to_gate(self, model: str, *found: "Check | Metric") -> None:
        """Checks that the model must pass, and metrics to show beside its own."""
        from unskew.release.gates.own_checks import write_own_checks

        if model not in self.params.models:
            raise InputError(f"this workspace gates {', '.join(self.params.models)}, and not '{model}'")
        folder = f"reports/{model}/checks/"
        if not (outs := [out for out in self.graph.stages[self.name].outs if out.startswith(folder)]):
            raise InputError(
                f"dvc.yaml: add {folder}{self.name}.json to the outs of {self.name}, and to the deps of "
                f"{self.graph.gate_of(model).name}"
            )
        self._gates[model] = every = [*self._gates.get(model, ()), *found]
        if self.is_main_process:
            about = path_digest(self.workspace.model(model))
            self.record(write_own_checks(self.workspace.root / outs[0], about, every))

    def resume_file(self, part: str = "state") -> Path:
        """Where a training keeps its state. The name covers the stage's inputs and params."""
        folder = self.workspace.resume(self.name)
        for file in folder.glob("*") if self.is_main_process else ():
            if not file.name.startswith(self._key):
                file.unlink()
        return folder / f"{self._key}-{part}.safetensors"

    def save_curves(self) -> None:
        # DVC plots only a field that the first point has.
        blank = dict.fromkeys(name for values in self.curves.values() for name in values)
        points = [{"step": step, **blank, **values} for step, values in sorted(self.curves.items())]
        if self.is_main_process:
            write_json(self.workspace.report("curves", f"{self.name}.json"), points)

    def end(self, status: str) -> None:
        if self._sending:
            self._sending.join()
        if self.is_main_process and (self._run or self._unsent or self._tags):
            self._send()
            tracker, run_id = self.mlflow_run()
            tracker.tag(run_id, self._tags)
            tracker.attach(run_id, self._files)
            tracker.end(run_id, status)

    def _try_sending(self) -> None:
        """A failure that lasts is raised when the stage ends."""
        try:
            self._send()
        except Exception as error:
            cause = outage(error) or type(error).__name__
            print(f"warning: {self.name} goes on, and logs later: {cause}", file=sys.stderr)
            self._due = time.monotonic() + SECONDS_AFTER_OUTAGE

    def _send(self) -> None:
        """Training may append while this runs."""
        points, curves = self._unsent[:], dict[int, dict[str, Any]]()
        for step, values in points:
            curves.setdefault(step, {}).update(values)
        tracker, run_id = self.mlflow_run()
        tracker.log(run_id, curves)
        del self._unsent[: len(points)]
        self._due = time.monotonic() + SECONDS_BETWEEN_SENDS

    def _require_same_inputs(self) -> None:
        """Each machine reads its own files, and gradients from other data or code would sum in silence."""
        from unskew.nn.distributed import Distributed

        keys = Distributed.join(self.params.runtime).gather([self._key])
        if others := [rank for rank, key in enumerate(keys) if key != keys[0]]:
            raise InputError(
                f"process {others[0]} of {self.name} has other data or params than the first machine; "
                "give every machine the same commit and params.yaml, and `dvc pull` there"
            )

    @cached_property
    def _key(self) -> str:
        spec, settings = self.graph.stages[self.name], flatten(self.params.model_dump())
        inputs = [path_digest(self.workspace.root / dep) for dep in spec.deps]
        return digest(inputs, {name: value for name, value in settings.items() if spec.reads(name)})[:16]


@contextmanager
def running_stage() -> Iterator[Stage]:
    """The stage that DVC has started this process for."""
    stage = Stage(stage_name(), Workspace(Path.cwd()))
    try:
        yield stage
        stage.end("FINISHED")
    except BaseException as error:
        status = "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED"
        with suppress(Exception):  # the first error matters more, and the next run closes this one
            stage.end("FINISHED" if isinstance(error, SystemExit) and not error.code else status)
        raise
