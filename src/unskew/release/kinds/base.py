"""What the registry, the report and the commands know of a kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unskew.params import Params, Runtime
from unskew.release.gates.checks import Check, Verdict
from unskew.release.gates.decisions import Decision
from unskew.workspace import Workspace

if TYPE_CHECKING:
    from unskew.inference.export import Export
    from unskew.inference.rows import Transform
    from unskew.release.registry.versions import Registry


@dataclass(frozen=True)
class Candidate:
    """A workspace's trained model, with the contents of its `evidence.json`."""

    workspace: Workspace
    registry: "Registry"
    evidence: dict[str, Any]


class ModelKind(ABC):
    """`load`, `measure` and `export` import torch when they are called. A gate never needs it."""

    name: str
    title: str
    baseline: str  # what a decision's `before` is, to follow "against"
    branch: str  # its data is `data.BRANCH`
    settings: tuple[str, ...]  # the params that tell most about one, for the report and the model card
    headline: tuple[str, ...]  # the ids of the metrics that `dvc exp show` and the report's card give
    artifacts: tuple[str, ...] = ()  # the files under reports/NAME that go to MLflow beside a decision

    @abstractmethod
    def load(self, folder: Path, runtime: Runtime) -> "Transform":
        """The model, as a function from rows to rows."""

    @abstractmethod
    def measure(self, workspace: Workspace, folder: Path) -> Any:
        """What `compare` needs of an earlier version, on today's test data, as JSON."""

    @abstractmethod
    def gate(self, candidate: Candidate, verdict_on: Callable[[str], Verdict]) -> Decision:
        """Against the baseline alone. `verdict_on` judges another of the workspace's models."""

    @abstractmethod
    def compare(self, candidate: Candidate, rival: Any, name: str) -> list[Check]:
        """One check for each measure, whose id the history keeps. `name` is what to call the rival."""

    @abstractmethod
    def groups(self, candidate: Candidate) -> list[str]:
        """Of the test items that the gate reads."""

    @abstractmethod
    def export(self, source: Path, target: Path) -> "Export":
        """Write it for stock transformers."""

    def rests_on(self, params: Params) -> str | None:
        """Another of the workspace's models, which must pass for this one to."""
        return None

    def untrained(self, workspace: Workspace) -> Decision | None:
        """The decision where the last run, for good reason, trained no candidate."""
        return None

    def tags(self, candidate: Candidate) -> dict[str, str]:
        """What its registered version records beside the decision."""
        return {}
