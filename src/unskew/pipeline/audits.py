"""An audit on its own, for the command and for Python: its params, its prompts and its output files."""

import os
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from unskew.data.formats.readers import read_file, read_records
from unskew.data.io.tables import Table
from unskew.data.records import Conversation
from unskew.errors import InputError
from unskew.files import replacing
from unskew.params import Params
from unskew.pipeline.setup.template import profile_document
from unskew.privacy import guard_errors
from unskew.progress import ConsoleReporter
from unskew.settings import parse_params, set_params
from unskew.workspace import Workspace


def audit_params(workspace: Workspace | None, changes: Mapping[str, Any]) -> Params:
    """The changes last for this audit alone, and may be to a parameter that an older file does not list."""
    document = workspace.params.model_dump(mode="json") if workspace else profile_document("starter")
    set_params(document, changes)
    params = parse_params(document)
    guard_errors(params)
    return params


def given_prompts(given: str | os.PathLike[str] | Sequence[Any], params: Params) -> list[Conversation]:
    """Those of a file, or of a list of texts, message lists and requests."""
    if isinstance(given, str | os.PathLike):
        return list(read_file(Path(given), params.data.columns, "prompts").checked("prompts"))
    table = Table("prompts")
    for number, one in enumerate(given, 1):
        table.add(number, dict(one) if isinstance(one, Mapping) else {"prompt": one})
    return list(read_records(table).checked("prompts"))


def audit_afresh(
    prompts: Sequence[Conversation], params: Params, workspace: Workspace | None
) -> dict[str, Any]:
    """No finished audit's replies are used again, since they may be an earlier model's."""
    from unskew.evaluation.audit.prompts import audit_prompts, record_of
    from unskew.llm.resuming import resumable

    with resumable(params.llm, params.runtime, cache_folder(workspace), repr(prompts)) as llm:
        audit = audit_prompts(prompts, llm, params, ConsoleReporter(), partial(print, file=sys.stderr))
        return record_of(audit, params, len(prompts))


def cache_folder(workspace: Workspace | None) -> Path:
    return workspace.cache if workspace else Path.home() / ".cache" / "unskew"


def check_outputs(outputs: Mapping[str, Path | None], inputs: Sequence[str | os.PathLike[str]]) -> None:
    """Before any call is paid for. `outputs` are by the option that names them."""
    taken = {Path(name).resolve() for name in inputs}
    for option, path in outputs.items():
        if path is None:
            continue
        if path.resolve() in taken:
            raise InputError(f"{option} {path} would overwrite an input, or the other output")
        taken.add(path.resolve())
        try:
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise InputError(f"{option} {path} is not a file that can be written")
            path.parent.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise InputError(f"{option} {path} cannot be written: {error.strerror}") from error


def write_output(path: Path, content: bytes) -> None:
    with replacing(path.resolve()) as whole:
        whole.write_bytes(content)
