"""Fingerprints of what DVC cannot list in `dvc.yaml`: the library code that a stage uses, wherever it is
installed, and the data files and model folders that the params name.

Each stage depends on its own fingerprint file, which the always-run `inputs` stage of its branch rewrites.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from unskew.data.sets.sources import Sources
from unskew.errors import InputError
from unskew.files import read_json, write_json
from unskew.hashing import digest, path_digest
from unskew.nn.hub import model_folder, model_version, pin
from unskew.params import Params
from unskew.pipeline.dvc.code import code_digests, library_digest
from unskew.pipeline.dvc.graph import Graph, StageSpec
from unskew.release.registry.store import Store
from unskew.settings import flatten
from unskew.workspace import Workspace

MODEL_KEYS = (
    "llm.model",
    "imitate.backbone",
    "imitate.tagger",
    "reward.backbone",
    "judge.backbone",
    "ppo.model",
)
SOURCE_KINDS = {
    "data.qa": "qa",
    "data.preferences": "preferences",
    "data.policy_qa": "qa",
    "data.rewrites": "rewrites",
    "data.prompts": "prompts",
    "data.ppo_prompts": "prompts",
    "data.eval": None,
}


def write_fingerprints(workspace: Workspace, branch: str) -> None:
    """Write the branch's files. Any missing data file or model comes to light here, before other work."""
    graph, params = Graph.remembered(workspace.root), workspace.params
    stages = [s for s in graph.stages.values() if any(f"/{branch}/" in file for file in s.fingerprints)]
    require_lasting_start(workspace)
    # An alias is read once, so that all the stages of a run use one version.
    pinned = cache(partial(_pinned, workspace))
    versions: dict[str, str] = {}
    for stage in stages:
        found = {}
        if not graph.is_off(stage.name, params):
            found = stage_code(workspace.root, stage, remember=True)
            for label, _, file in data_files(workspace, stage):
                found[label] = path_digest(file)
            found |= dataset_commits(workspace, stage)
            for key, name in pretrained_models(params, stage).items():
                found[key] = versions[name] = versions.get(name) or model_version(model_folder(name))
            for key, name in named_rewards(params, stage).items():
                found[key], found[f"{key}.version"] = pinned(name)
        for target in stage.fingerprints:
            write_json(workspace.root / target, dict(sorted(found.items())))


def pin_models(workspace: Workspace, stage: StageSpec) -> None:
    """Have each hub name mean the commit in the stage's fingerprint, whatever this machine has cached."""
    for file in (workspace.root / name for name in stage.fingerprints):
        recorded = read_json(file) if file.is_file() else {}
        rewards = {f"{key}.version": name for key, name in named_rewards(workspace.params, stage).items()}
        for key, name in (pretrained_models(workspace.params, stage) | rewards).items():
            if key in recorded:
                pin(name, recorded[key])


def stage_code(root: Path, stage: StageSpec, *, remember: bool = False) -> dict[str, str]:
    """The hash of each file of code that it uses. Finding them takes seconds, so an answer can be kept."""
    scripts = [root / name for name in stage.scripts if (root / name).is_file()]
    own = sorted({*root.glob("components/*.py"), *scripts})
    path = root / ".unskew" / "code" / f"{stage.name}.json"
    key = digest(library_digest(), stage.scripts, [(file.name, path_digest(file)) for file in own])
    with suppress(OSError, ValueError):
        if (stored := read_json(path))["key"] == key:
            return stored["code"]
    code: dict[str, str] = {}
    for script in scripts:
        try:
            code |= code_digests(script, root)
        except SyntaxError as error:
            raise InputError(
                f"{script}, or a file that it imports, line {error.lineno}: {error.msg}"
            ) from None
    if remember:
        write_json(path, {"key": key, "code": code})
    return code


def data_files(
    workspace: Workspace, stage: StageSpec, *, missing_ok: bool = False
) -> Iterator[tuple[str, str, Path]]:
    """The local files that the stage's params name: each one's label, its source and its path."""
    settings, sources = flatten(workspace.params.model_dump()), Sources.of(workspace)
    named = [
        (key, source, kind or stage.branch) for key, kind in SOURCE_KINDS.items() for source in settings[key]
    ]
    if workspace.params.data.prompts:
        named += [(key, settings[key], "prompts") for key in ("twins.names", "twins.ready") if settings[key]]
    for key, source, kind in named:
        with suppress(*[InputError] if missing_ok else []):
            for file in sources.files(source, kind) if stage.reads(key) else ():
                yield f"{key}/{source}/{file.name}", source, file


def dataset_commits(workspace: Workspace, stage: StageSpec) -> dict[str, str]:
    """The commit of each Hugging Face dataset that the stage's params name, by label."""
    settings, sources = flatten(workspace.params.model_dump()), Sources.of(workspace)
    named = [(key, source) for key in SOURCE_KINDS if stage.reads(key) for source in settings[key]]
    return {f"{key}/{source}": commit for key, source in named if (commit := sources.commit(source))}


def pretrained_models(params: Params, stage: StageSpec) -> dict[str, str]:
    """The names of those that the stage loads, by parameter."""
    settings = flatten(params.model_dump())
    keys = [*MODEL_KEYS, *(("twins.recognizer", "replies.encoder") if params.data.prompts else ())]
    replaced = {"llm.model": params.llm.url, "reward.backbone": params.reward.start}
    local = (key for key in keys if settings[key] and not replaced.get(key))
    return {key: settings[key] for key in local if stage.reads(key)}


def require_data_files(workspace: Workspace) -> None:
    """Refuse a missing file at once, before the flow's server has started."""
    sources, data = Sources.of(workspace), workspace.params.data
    for source in (*data.qa, *data.rewrites, *data.preferences, *data.prompts, *data.ppo_prompts, *data.eval):
        sources.files(source, "qa")


def named_rewards(params: Params, stage: StageSpec) -> dict[str, str]:
    """The reward models that the stage is given, by parameter. Each is a folder, a hub name or a URI."""
    named = {
        "reward.start": params.reward.start,
        "ppo.reward": params.ppo.reward if params.ppo.enabled else None,
    }
    return {key: name for key, name in named.items() if name and stage.reads(key)}


def require_lasting_start(workspace: Workspace) -> None:
    """DVC deletes a stage's outs before it runs."""
    start = workspace.params.reward.start
    outs = [workspace.model(name).resolve() for name in ("reward", "reward_standard", "judge")]
    if start and (workspace.root / start).resolve() in outs:
        raise InputError(
            f"reward.start is {start}, which a run deletes and rewrites. Copy it to another folder, "
            "or name its registered version"
        )


def _pinned(workspace: Workspace, reward: str) -> tuple[str, str]:
    """Its name with any alias replaced by a number, and the version of its files."""
    if ":/" not in reward:
        return reward, model_version(model_folder(reward))
    registry = Store.of(workspace).registry()
    pinned = registry.pinned(reward)
    return pinned, model_version(registry.fetch(pinned))
