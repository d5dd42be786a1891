"""`unskew audit PROMPTS --editor`."""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from unskew.cli.audit_views import show_twins
from unskew.cli.tables import new_table, print_table
from unskew.data.records import Conversation
from unskew.editor.policy import EditPolicy
from unskew.llm.resuming import resumable
from unskew.metrics.intervals import Estimate
from unskew.params import Params
from unskew.progress import ConsoleReporter
from unskew.release.gates.edited_audit import EditedAudit, audit_edited


def audit_afresh_through(
    prompts: Sequence[Conversation], policy: EditPolicy, params: Params, cache: Path
) -> EditedAudit:
    with resumable(params.llm, params.runtime, cache, repr(prompts)) as llm:
        return audit_edited(prompts, policy, llm, params, ConsoleReporter(), partial(print, file=sys.stderr))


def show_edited(audit: EditedAudit) -> None:
    edited, findings = audit.printed["edited"], audit.printed["baseline"]["findings"]
    unedited = new_table(f"without the editor: {len(findings) or 'no'} finding{'s' * (len(findings) != 1)}")
    for finding in findings:
        unedited.add_row(Text(finding["text"]))
    print_table(unedited)
    table = new_table("the editor", "share")
    for name, figure in edited.items():
        if name not in ("findings", "gaps", "missed_words"):
            table.add_row(Text(name.replace("_", " ")), Text(f"{Estimate(**figure)}"))
    print_table(table)
    print(f"Masked twins are the same prompt, so their gap proves little.{_missed(edited['missed_words'])}")
    print("\nThrough the editor")
    show_twins(audit.record)


def _missed(words: Mapping[str, Any]) -> str:
    return f" Missed: {', '.join(f'{word!r} ({count})' for word, count in words.items())}." if words else ""
