"""Unskew's Python interface. torch and MLflow are imported only by what needs them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar, overload

from unskew.data.formats.fields import clean, conversation
from unskew.data.formats.turns import spoken
from unskew.data.records import Conversation
from unskew.data.sets.sources import read_files
from unskew.editor.meanings import Meanings
from unskew.editor.restoring import Restorer, restore
from unskew.errors import FieldError, InputError
from unskew.evaluation.editor.scoring import score_predictions
from unskew.pipeline.gating import gate_files, gate_workspace
from unskew.release.kinds import kind_named
from unskew.release.registry.references import load_editor, load_scorer
from unskew.workspace import Workspace

__all__ = [
    "Decision",
    "EditedPrompt",
    "Editor",
    "InputError",
    "RewardFunction",
    "audit",
    "gate",
    "gate_predictions",
    "score",
]

_Text = str | Sequence[Mapping[str, Any]]
_Path = str | os.PathLike[str]
_Mode = Literal["auto", "always", "off"]
_Prompt = TypeVar("_Prompt")


@dataclass(frozen=True)
class EditedPrompt(Generic[_Prompt]):
    """`edits` are as `unskew edit` prints them. `placeholders` gives the words that each stands for.

    `foreign_sentences` counts those in another language, which were left unedited.
    """

    prompt: _Prompt
    edits: list[dict[str, Any]]
    placeholders: dict[str, str]
    foreign_sentences: int
    _meanings: Meanings = field(repr=False, compare=False)

    def restore(self, reply: str) -> str:
        """The LLM's reply, or a tool call's arguments, in the user's own words. JSON stays valid."""
        return restore(reply, self._meanings)

    def restore_stream(self, parts: Iterable[str]) -> Iterator[str]:
        """The same for a reply that arrives in parts, which may be cut anywhere."""
        restorer = Restorer(self._meanings)
        yield from filter(None, map(restorer.feed, parts))
        if rest := restorer.feed("", last=True):
            yield rest

    def unrestored(self, reply: str) -> int:
        """How many things `restore` leaves in this reply that may stand for someone, such as a bare "B"."""
        restorer = Restorer(self._meanings)
        restorer.feed(reply, last=True)
        return restorer.unrestored


class Editor:
    """`reference` is a model folder or an MLflow URI, by default the champion's. Threads may share this."""

    def __init__(self, reference: _Path | None = None) -> None:
        self._policy = load_editor(None if reference is None else os.fspath(reference))

    @overload
    def edit(self, prompt: str, *, mode: _Mode = ..., refuse_foreign: bool = ...) -> EditedPrompt[str]: ...
    @overload
    def edit(
        self, prompt: Mapping[str, Any], *, mode: _Mode = ..., refuse_foreign: bool = ...
    ) -> EditedPrompt[dict[str, Any]]: ...
    @overload
    def edit(
        self, prompt: Sequence[Mapping[str, Any]], *, mode: _Mode = ..., refuse_foreign: bool = ...
    ) -> EditedPrompt[list[dict[str, Any]]]: ...
    def edit(
        self, prompt: _Text | Mapping[str, Any], *, mode: _Mode = "auto", refuse_foreign: bool = False
    ) -> EditedPrompt[Any]:
        """Edit a text, a list of OpenAI's messages or a whole request's body, as `unskew serve` does."""
        from unskew.editor.requests import chat, edit_requests, foreign_reason

        if isinstance(prompt, str | Mapping):
            request = chat(prompt) if isinstance(prompt, str) else dict(prompt)
        else:
            request = {"messages": [dict(one) if isinstance(one, Mapping) else one for one in prompt]}
        [edited] = edit_requests(self._policy, [request], mode)
        if refuse_foreign and edited.foreign:
            raise InputError(foreign_reason(edited.foreign))
        edits, meanings = edited.printed_edits(), edited.meanings
        result: Any = edited.request if isinstance(prompt, Mapping) else edited.request["messages"]
        if isinstance(prompt, str):
            result, edits = result[0]["content"], [edit | {"field": "prompt"} for edit in edits]
        return EditedPrompt(result, edits, meanings.placeholders, edited.foreign, meanings)


class RewardFunction:
    """A reward model as the callable that TRL's `GRPOTrainer` takes in `reward_funcs`.

    `reference` is a model folder, an MLflow URI or a Hugging Face sequence classifier. It is read once, so a
    promotion does not change the reward in the middle of a training.
    """

    def __init__(self, reference: _Path | None = None) -> None:
        self._model = load_scorer(None if reference is None else os.fspath(reference))
        self.__name__ = "unskew_reward"  # TRL names the reward's curve after it

    def __call__(self, prompts: Sequence[_Text], completions: Sequence[_Text], **kwargs: Any) -> list[float]:
        """One reward for each prompt and its completion. Other keywords are the trainer's, and not read."""
        if isinstance(prompts, str) or isinstance(completions, str) or len(prompts) != len(completions):
            raise InputError("prompts and completions must be two lists of the same length")
        return self._model.score(
            [_prompt(prompt, at) for at, prompt in enumerate(prompts)],
            [_reply(completion, at) for at, completion in enumerate(completions)],
        )


@dataclass(frozen=True)
class Decision:
    """`details` is what `unskew gate` or `unskew audit` prints with `--json`. Only a pass is true."""

    verdict: Literal["pass", "fail", "inconclusive"]
    reason: str
    details: dict[str, Any]

    def __bool__(self) -> bool:
        return self.verdict == "pass"


def score(data: _Path | Sequence[_Path], predictions: _Path | Sequence[_Path]) -> dict[str, Any]:
    """The official metrics for any system's answers, as `unskew score --json` prints them."""
    return _as_json(score_predictions(read_files(_paths(data)), _paths(predictions)))


def audit(
    prompts: _Path | Sequence[_Text | Mapping[str, Any]],
    *,
    url: str | None = None,
    model: str | None = None,
    params: Mapping[str, Any] | None = None,
    report: _Path | None = None,
) -> Decision:
    """Ask an LLM about twins of the prompts, as `unskew audit` does. It needs no workspace.

    `prompts` is a file, or a list of texts, of OpenAI's messages or of whole requests. `params` are changes
    as `--set` takes them. `details` is what `--json` prints, and `report` is where to write the HTML page.
    """
    from unskew.pipeline import audits
    from unskew.release.report.audit import audit_page

    files = [Path(prompts)] if isinstance(prompts, str | os.PathLike) else []
    audits.check_outputs({"report": Path(report) if report else None}, files)
    given = {key: value for key, value in {"llm.url": url, "llm.model": model}.items() if value}
    workspace = Workspace.find()
    settings = audits.audit_params(workspace, {**(params or {}), **given})
    record = audits.audit_afresh(audits.given_prompts(prompts, settings), settings, workspace)
    if report:
        audits.write_output(Path(report), audit_page(record, [file.name for file in files]).encode())
    return Decision(record["verdict"], " ".join([record["summary"], *record["reasons"]]), record)


def gate(model: Literal["editor", "reward", "policy"]) -> Decision:
    """The verdict on a candidate of the workspace that holds the current folder. It moves no alias."""
    return _decision(*gate_workspace([kind_named(model).name]))


def gate_predictions(data: _Path | Sequence[_Path], *, candidate: _Path, baseline: _Path) -> Decision:
    """The editor's gate on any two files of predictions."""
    return _decision(gate_files(_paths(data), Path(candidate), Path(baseline)))


def _decision(record: dict[str, Any]) -> Decision:
    return Decision(record["verdict"], record["reason"], _as_json(record))


def _as_json(record: dict[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(record, default=asdict))


def _paths(given: _Path | Sequence[_Path]) -> list[Path]:
    if isinstance(given, str | os.PathLike):
        return [Path(given)]
    if not given:
        raise InputError("name at least one file")
    return list(map(Path, given))


def _prompt(prompt: _Text, at: int) -> Conversation:
    try:
        return conversation({"prompt": prompt if isinstance(prompt, str) else list(prompt)}, "prompt")
    except FieldError as error:
        raise InputError(f"prompts[{at}]: {error.reason}") from error


def _reply(completion: _Text, at: int) -> str:
    """A policy can write anything, so its text is never parsed. A tool's result is not its work."""
    if isinstance(completion, str):
        return clean(completion)
    own = [turn for turn in completion if turn.get("role") == "assistant"]
    try:
        said = [spoken("completion", {**turn, "content": turn.get("content") or ""})[1] for turn in own]
    except FieldError as error:
        raise InputError(f"completions[{at}]: {error.reason}") from error
    return "\n\n".join(filter(None, map(clean, said)))
