"""Whether a gate's last decision still stands. Deciding again would pull every model behind it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from unskew.hashing import digest, path_digest
from unskew.pipeline.dvc.graph import StageSpec, output_hashes
from unskew.pipeline.workers.clone import Assignment
from unskew.pipeline.workers.remote_state import RemoteState
from unskew.release.registry.history import History, HistoryLog
from unskew.release.registry.store import Store
from unskew.workspace import TRACKING, Workspace

OWN_ACTIONS = ("promoted", "held", "refused")  # what a gate adds to the history; a person adds the rest


class LastDecision:
    """It rests on the code, the params, what the earlier stages made, and the registry."""

    def __init__(
        self, workspace: Workspace, remote: RemoteState, stage: StageSpec, assignment: Assignment
    ) -> None:
        self._remote, self._name = remote, f"decided/{stage.name}"
        self._registry = Store.of(workspace).registry()
        paths = [path for path in (*stage.deps, *stage.outs) if path.endswith("/decision.json")]
        self._models = {Path(path).parent.name for path in paths}
        if "policy" in self._models:  # whose verdict rests on its reward model's
            self._models.add("reward")
        files = [workspace.root / name for name in ("dvc.yaml", TRACKING, *stage.deps)]
        made = output_hashes(assignment.entries)
        self._inputs = [
            assignment.library,
            assignment.params,
            sorted(made.items()),
            [path_digest(file) for file in sorted(workspace.root.glob("components/*.py"))],
            [path_digest(f) for f in files if f.exists() and str(f.relative_to(workspace.root)) not in made],
        ]

    def stands(self) -> bool:
        return self._remote.read(self._name) == self._grounds(self._histories())

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """Around the gate's run. If a person changed the registry meanwhile, the next run decides again."""
        self._remote.write(self._name, "")
        before = self._histories()
        yield
        after = self._histories()
        added = [event for model in after for event in after[model].events[len(before[model].events) :]]
        if len(added) <= 1 and all(event.action in OWN_ACTIONS for event in added):
            self._remote.write(self._name, self._grounds(after))

    def _histories(self) -> dict[str, History]:
        return {model: HistoryLog(self._registry, model).read() for model in sorted(self._models)}

    def _grounds(self, histories: dict[str, History]) -> str:
        events = {model: list(map(asdict, history.events)) for model, history in histories.items()}
        versions = {model: [one.number for one in self._registry.versions(model)] for model in histories}
        return digest(self._inputs, events, versions)
