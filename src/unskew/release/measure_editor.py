"""Measures an editor: the LLM's answers with it and without."""

from collections.abc import Sequence
from pathlib import Path

from unskew.data.records import QAItem
from unskew.editor.editor import as_document, edit_documents
from unskew.editor.policy import EditPolicy
from unskew.llm.base import LLM, Question, choose
from unskew.params import Runtime
from unskew.progress import SILENT, Reporter


def answer_items(
    items: Sequence[QAItem], llm: LLM, editor: Path | None, runtime: Runtime, reporter: Reporter = SILENT
) -> list[int | None]:
    questions = [Question.of(item) for item in items]
    if editor is not None:
        edited = edit_documents(EditPolicy.load(editor, runtime), [as_document(q) for q in questions])
        questions = [result.question for result in edited]
    return choose(llm, questions, reporter)
