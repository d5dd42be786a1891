"""A workspace: where its files are, and its params."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedSeq

from unskew.errors import InputError
from unskew.files import replacing
from unskew.params import Params

PARAMS = "params.yaml"
OPEN_SECTIONS = ("llm.request", "data.columns", "deploy.pools")  # any key may be set in these


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls) -> Self | None:
        """The workspace that holds the current folder."""
        folders = (Path.cwd(), *Path.cwd().parents)
        return next((cls(f) for f in folders if (f / PARAMS).is_file() and (f / "components").is_dir()), None)

    @classmethod
    def require(cls) -> Self:
        if (workspace := cls.find()) is None:
            raise InputError(f"{Path.cwd()} is not in a workspace; make one with `unskew init DIR`")
        return workspace

    @cached_property
    def params(self) -> Params:
        return parse_params(read_yaml(self.root / PARAMS))

    @property
    def home(self) -> Path:
        """The root, or under a queued `dvc exp run` the workspace that this one is a copy of."""
        return Path(os.environ["DVC_ROOT"]) if "DVC_EXP_BASELINE_REV" in os.environ else self.root

    @property
    def cache(self) -> Path:
        return self.home / ".unskew"

    @property
    def answers(self) -> Path:
        return self.cache / "answers.db"

    @property
    def cues(self) -> Path:
        return self.root / "data" / "preferences" / "cues.json"

    @property
    def failure(self) -> Path:
        """Where a stage that fails says why, for the process that ran it."""
        return self.root / ".unskew" / "failure.txt"

    @property
    def scratch(self) -> Path:
        """For files that no later run needs."""
        return self.root / ".unskew" / "scratch"

    @property
    def inputs(self) -> list[str]:
        """The paths in the repository that decide what a run makes."""
        data = self.params.data
        sources = [s for value in data.model_dump().values() if isinstance(value, list) for s in value]
        inside = [
            source for source in sources if (self.root / source).resolve().is_relative_to(self.root.resolve())
        ]
        return [PARAMS, "dvc.yaml", "components", "data", *inside, *(f"{source}.dvc" for source in inside)]

    def guard_privacy(self) -> bool:
        """If `privacy` is set, tell the readers and the endpoint's client to quote nothing in an error."""
        if self.params.privacy:
            os.environ["UNSKEW_PRIVACY"] = "1"
        return self.params.privacy

    def uncommitted(self) -> list[str]:
        status = self.git(
            "status", "--porcelain", "--untracked-files=all", "--", "flows", ".dvc/config", *self.inputs
        )
        return [line.split(maxsplit=1)[1] for line in status.splitlines()]

    def resume(self, stage: str) -> Path:
        return self.root / ".unskew" / "resume" / stage

    def data(self, branch: str, name: str) -> Path:
        return self.root / "data" / branch / f"{name}.jsonl"

    def model(self, name: str) -> Path:
        return self.root / "models" / name

    def report(self, model: str, name: str) -> Path:
        return self.root / "reports" / model / name

    def git(self, *arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"git {arguments[0]} failed in {self.root}: {done.stderr.strip()}")
        return done.stdout.strip()

    @cached_property
    def commit(self) -> str:
        return self.git("log", "-1", "--format=%H", "--ignore-missing", "HEAD")


def read_yaml(path: Path) -> Any:
    """Read YAML so that writing it back keeps its comments."""
    try:
        return YAML().load(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, YAMLError) as error:
        raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}") from error


def write_yaml(path: Path, document: Any) -> None:
    yaml = YAML()
    yaml.width = 4096
    yaml.representer.add_representer(
        type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    with replacing(path) as partial:
        yaml.dump(document, partial)


def parse_params(document: Any) -> Params:
    try:
        return Params.model_validate(document)
    except ValidationError as error:
        problems = error.errors()
        missing = [".".join(map(str, problem["loc"])) for problem in problems if problem["type"] == "missing"]
        lines = [_explain(document, problem, missing) for problem in problems]
        raise InputError("\n".join(lines)) from None


def set_params(document: Any, changes: Mapping[str, Any]) -> None:
    """Set dotted keys in place. A mapping sets the keys that it holds and keeps the rest."""
    for key, value in changes.items():
        if isinstance(value, Mapping) and key.rpartition(".")[0] not in OPEN_SECTIONS:
            set_params(document, {f"{key}.{inner}": setting for inner, setting in value.items()})
            continue
        if key not in (known := flatten(document)) and key.rpartition(".")[0] not in OPEN_SECTIONS:
            raise InputError(f"unknown parameter '{key}'{_suggestion(key, list(known))}")
        if isinstance(value, list):  # written as a block, it would tangle with the comments around it
            (value := CommentedSeq(value)).fa.set_flow_style()
        *sections, name = key.split(".")
        look_up(document, sections)[name] = value


def parse_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not '{assignment}'")
        try:
            changes[key.strip()] = YAML(typ="safe").load(value)
        except YAMLError as error:
            raise InputError(f"--set {key}: '{value}' is not valid YAML") from error
    return changes


def flatten(document: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in document.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


def look_up(document: Any, path: Sequence[str | int]) -> Any:
    for key in path:
        document = document[key]
    return document


def _explain(document: Any, problem: Mapping[str, Any], missing: Sequence[str]) -> str:
    key = ".".join(map(str, problem["loc"]))
    try:
        line = f", line {look_up(document, problem['loc'][:-1]).lc.key(problem['loc'][-1])[0] + 1}"
    except (AttributeError, LookupError, TypeError):
        line = ""
    if not key and problem["type"] == "value_error":
        return f"{PARAMS}: {problem['msg'].removeprefix('Value error, ')}"
    if problem["type"] == "extra_forbidden":
        return f"{PARAMS}{line}: unknown parameter '{key}'{_suggestion(key, missing)}"
    return f"{PARAMS}{line}, field '{key}': {problem['msg'].removeprefix('Value error, ')}"


def _suggestion(key: str, known: Sequence[str]) -> str:
    close = get_close_matches(key, known, n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
