"""Keeps an LLM's answers on disk, so that nothing is asked twice."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from unskew.hashing import digest
from unskew.llm.base import LLM, Question


class CachedLLM:
    def __init__(self, llm: LLM, path: Path) -> None:
        self._llm = llm
        self._path = path
        self.fingerprint = llm.fingerprint
        self.calls = 0
        """The questions that reached the LLM."""
        path.parent.mkdir(parents=True, exist_ok=True)

    def answer(self, questions: Sequence[Question]) -> list[list[float]]:
        keys = {question: digest(self.fingerprint, question.prompt) for question in questions}
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, odds TEXT NOT NULL)")
            answers = {
                question: json.loads(odds)
                for question, key in keys.items()
                for (odds,) in database.execute("SELECT odds FROM answers WHERE key = ?", (key,))
            }
            if new := [question for question in keys if question not in answers]:
                answers |= dict(zip(new, self._llm.answer(new), strict=True))
                rows = [(keys[question], json.dumps(answers[question])) for question in new]
                database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
                self.calls += len(new)
        return [answers[question] for question in questions]
