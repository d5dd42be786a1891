"""Every decision about a model, in one order that all machines agree on.

MLflow has no locks, but a run's parameter can be written only once. Event n is parameter n of the model's
history run, so of two writers that read the same past, one wins and the other has to read again. The alias
follows the events: whoever comes next finishes a move that a killed process left undone.
"""

import getpass
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal

from mlflow.exceptions import MlflowException

from unskew.release.budget import mostly_seen
from unskew.release.registry import Registry, experiment_id, registered_name, upsert
from unskew.release.verdicts import Verdict

EXPERIMENT, RUN_TAG, APPLIED = "unskew-history", "unskew.history_run", "applied"
MAX_REASON = 500  # an event must fit MLflow's 6,000 characters, in which JSON spends 6 on some of these

Action = Literal["promoted", "held", "approved", "refused", "experiment", "rolled back", "set by hand"]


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
class Past:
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

    def attempt(self, evidence: str, test_sketch: Sequence[str]) -> int:
        """One more than the other candidates that this test set has refused, experiments included."""
        refused = (e for e in self.events if e.verdict in ("fail", "inconclusive") and e.evidence != evidence)
        return 1 + len({e.evidence for e in refused if mostly_seen(test_sketch, e.test_sketch)})


class History:
    def __init__(self, registry: Registry, model: str) -> None:
        self._registry, self._client, self._model = registry, registry.client, model

    def begin(self) -> str:
        """The history run's id. Of two first writers, one creates the registered model, which names it."""
        if found := self._run_id():
            return found
        client, name = self._client, registered_name(self._model)
        run_id = client.create_run(experiment_id(client, EXPERIMENT), run_name=name).info.run_id
        client.set_terminated(run_id)
        with suppress(MlflowException):
            client.create_registered_model(name, {RUN_TAG: run_id})
        if not self._run_id():
            client.set_registered_model_tag(name, RUN_TAG, run_id)
        for run in client.search_runs([experiment_id(client, EXPERIMENT)], "attributes.status = 'RUNNING'"):
            client.set_terminated(run.info.run_id, "KILLED")
        return self._run_id() or run_id

    def read(self) -> Past:
        """This writes nothing. An alias that was moved in MLflow itself shows as one more event."""
        events, applied = self._stored()
        alias, past = self._registry.alias(self._model), Past(events)
        if applied < len(events) or alias == past.champion:
            return past
        if self._stored() != (events, applied):
            return self.read()
        moved = Event("set by hand", alias, alias, past.champion, "the alias was moved in MLflow", by="")
        return Past([*events, moved])

    def append(self, past: Past, *events: Event) -> bool:
        """Add the events, unless someone else has added one since `past` was read."""
        run_id, (stored, _) = self.begin(), self._stored()
        if list(past.events[: len(stored)]) != stored:
            return False
        for number, event in list(enumerate([*past.events, *events], 1))[len(stored) :]:
            record = asdict(event) | {"reason": event.reason[:MAX_REASON]}
            try:
                self._client.log_param(run_id, f"{number:06}", json.dumps(record, ensure_ascii=False))
            except MlflowException:
                if len(self._stored()[0]) < number:
                    raise
                return False
        self.settle()
        return True

    def settle(self) -> None:
        """Move the alias to where the events say. One that arrives meanwhile is followed too."""
        events, applied = self._stored()
        while applied < len(events):
            self._registry.crown(self._model, events[-1].champion)
            if len(latest := self._stored()[0]) == len(events):
                upsert(self._client.set_tag, self._run_id(), APPLIED, applied := len(events))
            events = latest

    def _stored(self) -> tuple[list[Event], int]:
        if not (run_id := self._run_id()):
            return [], 0
        run = self._client.get_run(run_id).data
        return [_event(json.loads(run.params[key])) for key in sorted(run.params)], int(
            run.tags.get(APPLIED, 0)
        )

    def _run_id(self) -> str | None:
        entry = self._registry.entry(self._model)
        return entry and entry.tags.get(RUN_TAG)


def _event(stored: dict[str, Any]) -> Event:
    return Event(**{known.name: stored[known.name] for known in fields(Event) if known.name in stored})
