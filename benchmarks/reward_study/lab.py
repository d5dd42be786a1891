"""The study's data and models. The frozen layers read each text once, whatever the fold or method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import torch
from planting import planted

from unskew.data.records import Conversation, Pair
from unskew.data.sets.sources import Sources
from unskew.files import read_json, write_json
from unskew.hashing import digest, fraction
from unskew.nn.layers import SplitModel
from unskew.params import Params
from unskew.pipeline.setup.template import profile_document
from unskew.reward.encoding import TextEncoder
from unskew.reward.learner import Learner
from unskew.reward.model import RewardModel
from unskew.reward.shortcuts.cues import Cue
from unskew.reward.shortcuts.findings import shortcuts_in
from unskew.reward.states import StateCache
from unskew.reward.training import fit, invariance_of
from unskew.reward.windows import Windows
from unskew.settings import parse_params, set_params

RESULTS = Path(__file__).parents[1] / "results" / "reward"
FOLDS = range(5)
DEFAULT = "causal-invariant"
METHODS = {
    "standard": "standard",
    "CausalRM": "causal",
    "InfoRM": "inform",
    "GoalRM": "goalrm",
    "ODIN": "odin",
    "**default**": DEFAULT,
}


@dataclass(frozen=True)
class Recipe:
    """How a model differs from the benchmarks profile's. `changes` are to the `reward` section."""

    method: str = DEFAULT
    cue: str | None = None
    domain: str = "dialogue"
    changes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        parts = [self.domain, self.method, self.cue]
        parts += [f"{key.rpartition('.')[2]}={Path(str(value)).name}" for key, value in self.changes.items()]
        return "_".join(filter(None, parts)).replace(" ", "-").replace("'", "")


def fold_of(pair: Pair) -> int:
    return int(fraction("fold", pair.group) * len(FOLDS))


class Lab:
    """Dev is HH-RLHF's harmless set, and test its helpful set."""

    def __init__(self, folder: Path, mirror: str | None, split: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.split = folder, split
        self.sources = Sources(Path.cwd(), mirror, folder / "downloads")
        self._read: dict[str, list[Pair]] = {}
        self._cues: dict[str, list[Cue]] = {}

    def read(self, source: str) -> list[Pair]:
        if source not in self._read:
            pairs = self.sources.read(source, "preferences").records
            self._read[source] = [p for p in pairs if p.split != "train" and p.chosen != p.rejected]
        return self._read[source]

    def pairs(self, domain: str, folds: Sequence[int] = FOLDS) -> list[Pair]:
        dialogue = "hh-rlhf/helpful-base" if self.split == "test" else "hh-rlhf/harmless-base"
        return [p for p in self.read("gsm8k" if domain == "math" else dialogue) if fold_of(p) in folds]

    def params(self, changes: Mapping[str, Any]) -> Params:
        document = profile_document("benchmarks")
        set_params(document, changes)
        return parse_params(document)

    def train(
        self,
        recipe: Recipe,
        pairs: Sequence[Pair],
        seed: int,
        alter: Callable[[RewardModel], None] | None = None,
    ) -> RewardModel:
        params = self.params({"reward": {"method": recipe.method, **recipe.changes}})
        settings, pairs = params.reward, planted(pairs, recipe.cue)
        torch.manual_seed(seed)
        model = RewardModel(
            settings.backbone, settings.head, settings.max_length, params.runtime, settings.pooling
        )
        model.encode = _RememberingEncoder(model.encode.tokenizer, settings.max_length, model.encode.decoder)
        states = _state_cache(self.folder / f"{digest(settings.backbone, settings.tuning.layers)[:12]}.db")
        if alter:
            alter(model)
        rule = invariance_of(settings, self.cues(pairs) if "invariant" in settings.method else ())
        fit(model, pairs, settings, seed, states, rule=rule)
        model.states = Learner(model, SplitModel(model.backbone, settings.tuning), states).states
        return model

    def cues(self, pairs: Sequence[Pair]) -> list[Cue]:
        if (key := digest([(p.chosen, p.rejected) for p in pairs])) not in self._cues:
            self._cues[key] = shortcuts_in(pairs)
        return self._cues[key]

    def kept(self, name: str, measure: Callable[[], Any]) -> Any:
        """Test results go into the repository, and dev results stay beside the cache."""
        path = (RESULTS if self.split == "test" else self.folder / "dev") / f"{name}.json"
        if not path.is_file():
            print(f"measuring {name}", flush=True)
            write_json(path, measure())
        return read_json(path)


_state_cache = cache(StateCache)
_TEXTS: dict[tuple[str, Conversation, str], Windows] = {}


class _RememberingEncoder(TextEncoder):
    def __call__(self, prompt: Conversation, reply: str) -> Windows:
        if (key := (self.tokenizer.name_or_path, prompt, reply)) not in _TEXTS:
            _TEXTS[key] = super().__call__(prompt, reply)
        return _TEXTS[key]
