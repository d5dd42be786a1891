"""Which stages a run would repeat, found without running the `inputs` stages, which write and download."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dvc.dependency import ParamsDependency
from dvc.repo import Repo

from unskew.data.sources import Sources
from unskew.data.store import read_json
from unskew.hashing import path_digest
from unskew.nn.hub import model_version
from unskew.pipeline.fingerprint import PACKAGE, SOURCE_KINDS
from unskew.pipeline.graph import Graph, StageSpec
from unskew.pipeline.local_models import local_copy
from unskew.settings import PARAMS, flatten
from unskew.workspace import Workspace

FINGERPRINTS = "data/inputs/"


@dataclass(frozen=True)
class Outlook:
    state: Literal["runs", "may run", "up to date"]
    reason: str = ""


def outlooks(workspace: Workspace, document: Any, stages: Sequence[StageSpec]) -> dict[str, Outlook]:
    """`document` is params.yaml as the run would leave it. A stage may run if one before it does."""
    entries, found = Graph(workspace.root).lock_entries(), dict[str, Outlook]()
    makers = {out: stage.name for stage in stages if not stage.always for out in stage.outs}
    for stage in stages:
        unsure = [makers[d] for d in stage.deps if d in makers and found[makers[d]].state != "up to date"]
        if stage.always:
            found[stage.name] = Outlook("runs", "it always does")
        elif stage.name not in entries:
            found[stage.name] = Outlook("runs", "it has not run yet")
        elif change := (
            _changed_param(stage, entries[stage.name], document)
            or _changed_input(stage, workspace)
            or _changed_file(stage, workspace.root)
        ):
            found[stage.name] = Outlook("runs", change)
        elif unsure:
            found[stage.name] = Outlook("may run", f"if what {unsure[0]} makes changes")
        elif stage.reads("ppo.reward") and ":/" in (workspace.params.ppo.reward or ""):
            found[stage.name] = Outlook("may run", "if ppo.reward now names another version")
        else:
            found[stage.name] = Outlook("up to date")
    return found


def _changed_param(stage: StageSpec, entry: Mapping[str, Any], document: Any) -> str | None:
    then = flatten(entry.get("params", {}).get(PARAMS, {}))
    now = {key: value for key, value in flatten(document).items() if stage.reads(key)}
    changed = (key for key in now | then if now.get(key, ...) != then.get(key, ...))
    return next((f"{key} changed" for key in changed), None)


def _changed_input(stage: StageSpec, workspace: Workspace) -> str | None:
    """Holds each line of the stage's last fingerprint against today's code, models and data."""
    recorded: dict[str, str] = {}
    for path in (workspace.root / dep for dep in stage.deps if dep.startswith(FINGERPRINTS)):
        recorded |= read_json(path) if path.is_file() else {}
    settings, sources = flatten(workspace.params.model_dump()), Sources.of(workspace)
    for key, kind in SOURCE_KINDS.items():
        for source in settings[key] if recorded and stage.reads(key) else ():
            for file in sources.files(source, kind or stage.branch):
                if recorded.get(f"{key}/{source}/{file.name}") != path_digest(file):
                    return f"{source} changed"
    for label, was in recorded.items():
        if (key := label.removesuffix(".version")) in settings:
            if was != settings[key] and ":/" not in (name := settings[key] or ":/"):
                folder = local_copy(name, workspace.root)
                if folder is None or model_version(folder) != was:
                    return f"the model in {key} changed, or is not on this machine"
        elif label.partition("/")[0] not in SOURCE_KINDS:
            file = (PACKAGE.parent if label.startswith("unskew/") else workspace.root) / label
            if not file.is_file() or path_digest(file) != was:
                return f"{label} changed"
    return None


def _changed_file(stage: StageSpec, root: Path) -> str | None:
    """DVC's own view, but for the params, which it would read from the file."""
    with Repo(str(root)) as repository:
        known = repository.stage.get_target(stage.name)
        for file in (*known.deps, *known.outs):
            if not isinstance(file, ParamsDependency) and (status := file.status()):
                return f"{file.def_path} is {next(iter(status.values()))}"
        return "its entry in dvc.yaml changed" if known.changed_stage() else None
