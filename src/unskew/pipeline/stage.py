"""What a file in `components/` runs inside: its workspace, its MLflow run and its progress."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from unskew.data.store import write_json
from unskew.hashing import digest, path_digest
from unskew.pipeline.graph import Graph
from unskew.pipeline.guard import guarded, stage_name
from unskew.pipeline.tracking import Tracker
from unskew.progress import ConsoleReporter
from unskew.workspace import Workspace, flatten


class Stage(ConsoleReporter):
    def __init__(self, name: str, workspace: Workspace) -> None:
        super().__init__()
        self.name = name
        self.workspace = workspace
        self.params = workspace.params
        self.tracker = Tracker(workspace)
        self.run_id = self.tracker.start(name)

    def log(self, step: int, values: Mapping[str, float]) -> None:
        super().log(step, values)
        self.tracker.log(self.run_id, {step: values})

    def record(self, values: Mapping[str, Any], *files: Path) -> None:
        """Log final figures, which may be nested, and attach files."""
        self.tracker.log(self.run_id, {0: values})
        self.tracker.attach(self.run_id, files)

    @contextmanager
    def resume_file(self) -> Iterator[Path]:
        """Where to keep a run's state until it finishes. The name covers the stage's inputs and params."""
        spec, settings = Graph(self.workspace.root).stages[self.name], flatten(self.params.model_dump())
        key = digest(
            [path_digest(self.workspace.root / dep) for dep in spec.deps],
            {name: value for name, value in settings.items() if spec.reads(name)},
        )
        path = self.workspace.cache / "resume" / f"{self.name}-{key[:16]}.safetensors"
        yield path
        path.unlink(missing_ok=True)

    def save_curves(self) -> None:
        # DVC plots only a field that the first point has.
        blank = dict.fromkeys(name for values in self.curves.values() for name in values)
        points = [{"step": step, **blank, **values} for step, values in sorted(self.curves.items())]
        write_json(self.workspace.report("curves", f"{self.name}.json"), points)


@contextmanager
def running_stage() -> Iterator[Stage]:
    with guarded() as workspace:
        stage = Stage(stage_name(), workspace)
        try:
            yield stage
        except BaseException as error:
            stage.tracker.end(stage.run_id, "KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")
            raise
        stage.tracker.end(stage.run_id, "FINISHED")
