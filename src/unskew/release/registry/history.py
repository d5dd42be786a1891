"""Every decision about a model, in one order that all machines agree on.

MLflow has no locks, but a run's parameter can be written only once. Event n is parameter n of the model's
history run, so of two writers that read the same history, one wins and the other has to read again. The alias
follows the events: whoever comes next finishes a move that a killed process left undone. Each move is
announced in a tag first, so one that lands late, from a writer that then dies, is not taken for a person's.
"""

import getpass
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from mlflow.exceptions import MlflowException

from unskew.release.gates.alpha_spending import mostly_seen
from unskew.release.gates.checks import Verdict
from unskew.release.registry.versions import OWNER, Registry, experiment_id, upsert

RUN_TAG, APPLIED, MOVE = "unskew.history_run", "applied", "move."
SLOWEST_MOVE = 600  # seconds, after which an announced move has landed or never will
MAX_REASON = 500  # an event must fit MLflow's 6,000 characters, in which JSON spends 6 on some of these

Action = Literal[
    "promoted", "held", "approved", "refused", "judged again", "experiment", "rolled back", "set by hand"
]


@dataclass(frozen=True)
class Event:
    """`champion` is the live version after the event, and `previous` the one before."""

    action: Action
    version: str | None
    champion: str | None
    previous: str | None
    reason: str
    verdict: Verdict | None = None
    commit: str = ""
    data_hash: str = ""
    evidence: str = ""  # its hash
    test_sketch: list[str] = field(default_factory=list)
    best: dict[str, str] = field(default_factory=dict)  # for each measure, the best version that was live
    by: str = field(default_factory=getpass.getuser)
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


@dataclass(frozen=True)
class History:
    """What the events come to."""

    events: Sequence[Event] = ()

    @property
    def champion(self) -> str | None:
        return self.events[-1].champion if self.events else None

    @property
    def champions(self) -> list[str]:
        """Every version that has been live, by when it last was."""
        return list(dict.fromkeys(e.champion for e in reversed(self.events) if e.champion))[::-1]

    @property
    def withdrawn(self) -> dict[str, Event]:
        """The versions that a person took out of service, and has not put back."""
        found: dict[str, Event] = {}
        for event in self.events:
            if event.action in ("rolled back", "set by hand") and event.previous:
                found[event.previous] = event
            found.pop(event.champion or "", None)
        return found

    @property
    def best(self) -> dict[str, str]:
        promotions = [
            e for e in self.events if e.action in ("promoted", "approved") and e.version == self.champion
        ]
        best, withdrawn = promotions[-1].best if promotions else {}, self.withdrawn
        return {measure: version for measure, version in best.items() if version not in withdrawn}

    @property
    def waiting(self) -> Event | None:
        """The latest pass held for approval. It lapses when the champion or its own verdict changes."""
        held = None
        for event in self.events:
            if event.action == "held":
                held = event
            elif held and (event.champion != held.champion or event.version == held.version):
                held = None
        return held

    def last_verdict(self, version: str | None) -> Verdict | None:
        """A champion is judged again by each run that trains it anew, and may no longer pass."""
        return next((e.verdict for e in reversed(self.events) if e.version == version and e.verdict), None)

    def withdrawal(self, version: str) -> str:
        event = self.withdrawn[version]
        how = "rolled back" if event.action == "rolled back" else "replaced by hand"
        return f"this is version {version}, which was {how} on {event.time[:10]}: {event.reason}"

    def attempt(self, evidence: str, test_sketch: Sequence[str]) -> int:
        """One more than the other candidates that this test set has refused, experiments included."""
        tried = (e for e in self.events if e.action != "judged again")
        refused = (e for e in tried if e.verdict in ("fail", "inconclusive") and e.evidence != evidence)
        return 1 + len({e.evidence for e in refused if mostly_seen(test_sketch, e.test_sketch)})


class _Stored(NamedTuple):
    events: list[Event]
    applied: int  # how many of them the alias has followed
    moves: dict[str, tuple[str, float]]  # by its tag, the version and the time of each announced move


class HistoryLog:
    def __init__(self, registry: Registry, model: str) -> None:
        self._registry, self._client, self._model = registry, registry.client, model

    def begin(self) -> str:
        """The history run's id. Of two first writers, one creates the registered model, which names it."""
        if not self._run_id():
            self._create()
        self._registry.claim(self._model)
        return self._run_id()

    def read(self) -> History:
        """This writes nothing. An alias that was moved in MLflow itself shows as one more event."""
        stored = self._stored()
        alias, history = self._registry.alias(self._model), History(stored.events)
        announced = [version for version, _ in stored.moves.values()]
        if stored.applied < len(stored.events) or alias in (history.champion, *announced):
            return history
        if self._stored() != stored:
            return self.read()
        moved = Event("set by hand", alias, alias, history.champion, "the alias was moved in MLflow", by="")
        return History([*stored.events, moved])

    def append(self, history: History, *events: Event) -> bool:
        """Add the events, unless someone else has added one since `history` was read."""
        run_id, stored = self.begin(), self._stored().events
        if list(history.events[: len(stored)]) != stored:
            return False
        for number, event in list(enumerate([*history.events, *events], 1))[len(stored) :]:
            record = asdict(event) | {"reason": event.reason[:MAX_REASON]}
            try:
                self._client.log_param(run_id, f"{number:06}", json.dumps(record, ensure_ascii=False))
            except MlflowException:
                if len(self._stored().events) < number:
                    raise
                return False
        self.settle()
        return True

    def settle(self) -> None:
        """Move the alias to where the events say. One that arrives meanwhile is followed too."""
        run_id, stored = self._run_id(), self._stored()
        alias = self._registry.alias(self._model)
        late = [
            tag for tag, (to, _) in stored.moves.items() if to == alias != History(stored.events).champion
        ]
        over = [tag for tag, (_, at) in stored.moves.items() if time.time() - at > SLOWEST_MOVE]
        events, settled = stored.events, stored.applied >= len(stored.events) and not late
        while not settled:
            if (champion := events[-1].champion) and champion != self._registry.alias(self._model):
                over.append(tag := f"{MOVE}{uuid4().hex}")
                self._client.set_tag(run_id, tag, json.dumps([champion, time.time()]))
                self._registry.set_alias(self._model, champion)
            if settled := len(latest := self._stored().events) == len(events):
                upsert(self._client.set_tag, run_id, APPLIED, len(events))
            events = latest
        for tag in {*late, *over}:
            with suppress(MlflowException):  # its writer may have removed it
                self._client.delete_tag(run_id, tag)

    def _create(self) -> None:
        client, product = self._client, self._registry.product
        name, experiment = product.named(self._model), experiment_id(client, product.named("history"))
        run_id = client.create_run(experiment, run_name=name).info.run_id
        client.set_terminated(run_id)
        with suppress(MlflowException):
            client.create_registered_model(
                name, {RUN_TAG: run_id} | ({OWNER: product.id} if product.id else {})
            )
        if not self._run_id():
            client.set_registered_model_tag(name, RUN_TAG, run_id)
        for run in client.search_runs([experiment], "attributes.status = 'RUNNING'"):
            client.set_terminated(run.info.run_id, "KILLED")

    def _stored(self) -> _Stored:
        if not (run_id := self._run_id()):
            return _Stored([], 0, {})
        run = self._client.get_run(run_id).data
        events = [_event(json.loads(run.params[key])) for key in sorted(run.params)]
        moves = {tag: tuple(json.loads(value)) for tag, value in run.tags.items() if tag.startswith(MOVE)}
        return _Stored(events, int(run.tags.get(APPLIED, 0)), moves)

    def _run_id(self) -> str:
        entry = self._registry.entry(self._model)
        return entry.tags.get(RUN_TAG, "") if entry else ""


def _event(stored: dict[str, Any]) -> Event:
    """Release 0.1 wrote the id `win_rate` with a space."""
    best = {measure.replace("win rate", "win_rate"): version for measure, version in stored["best"].items()}
    return replace(Event(**{known.name: stored[known.name] for known in fields(Event)}), best=best)
