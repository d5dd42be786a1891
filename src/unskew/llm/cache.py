"""Keeps an LLM's replies on disk as they arrive, so that nothing is asked twice, even by a stopped run."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any, TypeVar

from unskew.hashing import digest
from unskew.llm.base import Backend, Passage, Probabilities, Question, Rendered, Reply, Request

T = TypeVar("T")


class CachedLLM:
    def __init__(self, llm: Backend, path: Path) -> None:
        self._llm = llm
        self._path = path
        self.fingerprint = llm.fingerprint
        self.calls = 0
        """The inputs that reached the LLM."""
        self._known: dict[str, Any] = {}  # every reply that this process has used, kept on disk or not
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._database() as database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, odds TEXT NOT NULL)")
            if database.execute("PRAGMA user_version").fetchone() == (0,):
                # Release 0.1 kept a failed reply as an empty text, or as odds that are all zero.
                database.execute("""DELETE FROM answers WHERE trim(odds, '[0., ]') = '' AND odds LIKE '[%'""")
                database.execute("""DELETE FROM answers WHERE odds = '""'""")
                database.execute("PRAGMA user_version = 1")

    @property
    def stored(self) -> int:
        """How many replies are on disk."""
        with self._database() as database:
            return int(database.execute("SELECT count(*) FROM answers").fetchone()[0])

    def render(self, question: Question) -> Rendered:
        return self._llm.render(question)

    def answer(self, questions: Sequence[Question]) -> list[Probabilities]:
        return self._recall(questions, _asked, self._llm.answer)

    def generate(self, requests: Sequence[Request]) -> list[str]:
        return self._recall(requests, lambda request: ("reply", *astuple(request)), self._llm.generate)

    def respond(self, requests: Sequence[Request]) -> list[Reply]:
        def ask(batch: list[Request]) -> list[dict[str, Any]]:
            return [asdict(reply) for reply in self._llm.respond(batch)]

        stored = self._recall(requests, lambda request: ("whole reply", *astuple(request)), ask)
        return [Reply.from_json(one) for one in stored]

    def likelihoods(self, passages: Sequence[Passage]) -> list[float]:
        return self._recall(passages, lambda passage: ("passage", *astuple(passage)), self._llm.likelihoods)

    def _recall(
        self, inputs: Sequence[T], name: Callable[[T], object], ask: Callable[[list[T]], list[Any]]
    ) -> list[Any]:
        def key(one: T) -> str:
            return digest(self.fingerprint, name(one))

        with self._database() as database:
            stored = {
                one: json.loads(reply)
                for one in inputs
                if key(one) not in self._known
                for (reply,) in database.execute("SELECT odds FROM answers WHERE key = ?", (key(one),))
            }
        trusted = self._trusted(stored, ask)
        self._known |= {key(one): reply for one, reply in trusted.items()}

        def fetch(batch: list[T]) -> None:
            replies = dict(zip(batch, ask(batch), strict=True))
            self._keep({key(one): reply for one, reply in replies.items() if self._is_whole(one, reply)})
            self._known.update({key(one): reply for one, reply in replies.items()})

        new = [one for one in dict.fromkeys(inputs) if key(one) not in self._known]
        size = self._llm.batch_size
        self._run(fetch, [new[at : at + size] for at in range(0, len(new), size)])
        self.calls += len(new)
        return [self._known[key(one)] for one in inputs]

    def _trusted(self, stored: Mapping[T, Any], ask: Callable[[list[T]], list[Any]]) -> Mapping[T, Any]:
        """Those of the stored replies that still hold. A local model's fingerprint vouches for all."""
        return stored

    def _is_whole(self, asked: object, reply: Any) -> bool:
        """Whether the reply that was just given to this input may be kept."""
        return not isinstance(reply, dict) or reply["status"] == "ok"

    def _run(self, fetch: Callable[[T], None], batches: list[T]) -> None:
        """The first call of all goes alone, so that a bad setting costs one call."""
        alone = len(batches) if self._llm.concurrency == 1 else int(not self.calls)
        for batch in batches[:alone]:
            fetch(batch)
        pool = ThreadPoolExecutor(self._llm.concurrency)
        try:
            for done in as_completed([pool.submit(fetch, batch) for batch in batches[alone:]]):
                done.result()
        finally:
            pool.shutdown(cancel_futures=True)  # calls under way finish, and are kept

    def _keep(self, replies: Mapping[str, object]) -> None:
        with self._database() as database:
            rows = [(key, json.dumps(reply)) for key, reply in replies.items()]
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            yield database


def _asked(question: Question) -> object:
    return ("message", question.message, question.options) if question.message else question.prompt
