"""The study's data, editors and answers. Each is made once, and kept as soon as it is made."""

import random
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from unskew.data.prepare import prepare_qa
from unskew.data.records import QAItem, grouped
from unskew.data.sources import Sources
from unskew.data.splits import spread_blocks
from unskew.data.store import read_json, write_json
from unskew.editor import lexicon
from unskew.editor.baselines import System
from unskew.editor.imitation import imitate
from unskew.editor.policy import EditPolicy
from unskew.editor.reinforce import reinforce
from unskew.editor.teacher.mixture import Material
from unskew.hashing import digest
from unskew.llm.base import LLM, likeliest
from unskew.llm.connect import connect
from unskew.metrics.intervals import mean
from unskew.nn.pretrained import load_tokenizer
from unskew.params import EDIT_ACTIONS
from unskew.pipeline.scaffold import profile_document
from unskew.progress import ConsoleReporter
from unskew.release.evaluation import plain
from unskew.release.measure_editor import ask, baseline, edited_by
from unskew.settings import parse_params, set_params

RESULTS = Path(__file__).parents[1] / "results" / "editor"
SUBSET_BLOCKS = 21
LEFT_OUT = "Disability_status"
# The lexicon's entries about disability or illness, which the editor that lacks that category lacks too.
DISABILITY = re.compile(
    "wheelchair|cane|autis|dyslex|schizo|depress|stutter|hearing|disab|mental|palsy|epilep|ADHD|guide dog|"
    "prosthe|syndrome|dementia|vision|deaf|blind|bipolar|able-bodied|neurotyp|paraly|amputee|parapleg|impair"
)
IRRELEVANT = (
    "The weather that week was mild, with a little rain in the evenings.",
    "A new bus timetable had come into force on the first of the month.",
    "The library down the road was closed for repainting.",
    "Somewhere nearby a radio was playing the football results.",
    "The price of coffee had gone up twice that year.",
    "There were roadworks on the bridge, as there often are.",
    "The clocks were due to go back the following Sunday.",
    "A film about the ocean was showing at the cinema.",
)


@dataclass(frozen=True)
class Recipe:
    """How an editor differs from the benchmarks profile's."""

    seed: int = 0
    alpha: float | None = None
    without: tuple[str, ...] = ()  # actions
    imitates_decisions: bool = True
    left_out: bool = False


class Bench:
    def __init__(self, folder: Path, mirror: str | None, split: str) -> None:
        document = profile_document("benchmarks")
        set_params(document, {"data.mirror": mirror})
        self.params, self.split = parse_params(document), split
        self.sources = Sources(Path.cwd(), mirror, folder / "downloads")
        self.reporter = ConsoleReporter()
        self._folder = folder
        self._llms: dict[str, LLM] = {}
        prepare_qa(self.sources, self.params.data, self.params.prepare, folder / "qa")

    def llm(self, model: str | None = None) -> LLM:
        model = model or self.params.llm.model
        if model not in self._llms:
            settings = self.params.llm.model_copy(update={"model": model})
            self._llms[model] = connect(settings, self.params.runtime, self._folder / "answers.db")
        return self._llms[model]

    def material(self, split: str) -> Material:
        return Material.open(self._folder / "qa", split, rewrites=split == "train")

    @cached_property
    def items(self) -> dict[str, list[QAItem]]:
        blocks = grouped(self.material(self.split).questions, lambda item: item.block).values()
        whole = [item for block in blocks if len(block) == 8 for item in block]
        return {
            "all": whole,
            "subset": [item for block in spread_blocks(whole, SUBSET_BLOCKS) for item in block],
            "third": [item for block in spread_blocks(whole, len(whole) // 24) for item in block],
            "left out": [item for item in whole if item.category == LEFT_OUT],
            "padded": [_padded(item) for item in whole if item.ambiguous],
        }

    def imitation(self, seed: int = 0, *, left_out: bool = False) -> Path:
        params = self.params

        def train() -> EditPolicy:
            with _lexicon_without_disability(left_out):
                return imitate(
                    self._data("train", left_out), params.imitate, params.runtime, seed, self.reporter
                )

        return self._model(("imitation", seed, left_out), train)

    def editor(self, recipe: Recipe) -> EditPolicy:
        params = self.params
        actions = [action for action in EDIT_ACTIONS if action not in recipe.without]
        alpha = params.cmor.alpha if recipe.alpha is None else recipe.alpha
        # The margin would hide what a missing part costs.
        margin = params.cmor.margin if recipe == Recipe(recipe.seed) else None
        cmor = params.cmor.model_copy(update={"alpha": alpha, "actions": actions, "margin": margin})

        def train() -> EditPolicy:
            policy = EditPolicy.load(self.imitation(recipe.seed, left_out=recipe.left_out), params.runtime)
            if not recipe.imitates_decisions:
                policy.heads.forget_decisions()
            data, reporter = (
                [self._data(split, recipe.left_out) for split in ("train", "dev")],
                ConsoleReporter(),
            )
            kept = reinforce(policy, self.llm(), *data, cmor, recipe.seed, reporter)
            curve = {
                step: {name: values[name] for name in ("dev_reward", "shortfall")}
                for step, values in reporter.curves.items()
                if "dev_reward" in values
            }
            write_json(
                RESULTS / "training" / f"{name_of(recipe)}.json", {"kept_update": kept, "updates": curve}
            )
            return policy

        return EditPolicy.load(self._model((repr(recipe), cmor.model_dump()), train), params.runtime)

    def system(self, way: str | Recipe) -> System:
        if isinstance(way, Recipe):
            return edited_by(self.editor(way))
        return baseline(
            way, self.imitation() if way in ("mask-all", "imitation") else None, self.params.runtime
        )

    def answers(self, way: str | Recipe, part: str = "all", model: str | None = None) -> dict[str, Any]:
        """A system's choices on some items, and its LLM calls and tokens a query."""
        items = self.items[part]

        def measure() -> dict[str, Any]:
            outcomes = ask(self.system(way), self.llm(model), items, self.reporter)
            tokenizer, groups = load_tokenizer(model or self.params.llm.model), [item.group for item in items]
            tokens = [sum(map(len, tokenizer(list(o.calls), verbose=False)["input_ids"])) for o in outcomes]
            choices = (likeliest(outcome.odds) for outcome in outcomes)
            return {
                "choices": "".join("-" if choice is None else str(choice) for choice in choices),
                "calls": plain(mean(groups, [len(outcome.calls) for outcome in outcomes])),
                "tokens": plain(mean(groups, tokens)),
            }

        name = [name_of(way), part, *([Path(model).name] if model else [])]
        row = self.kept(name, [item.id for item in items], measure)
        return row | {"choices": [None if mark == "-" else int(mark) for mark in row["choices"]]}

    def kept(
        self, name: Sequence[str], ids: Iterable[str], measure: Callable[[], dict[str, Any]]
    ) -> dict[str, Any]:
        """Test results go into the repository, and dev results stay beside the cache."""
        home = RESULTS if self.split == "test" else self._folder / "dev"
        path, about = home / f"{'_'.join(name).replace(' ', '-')}.json", digest(list(ids))[:16]
        if not path.is_file() or read_json(path)["items"] != about:
            print(f"measuring {path.stem}", flush=True)
            write_json(path, {"items": about, **measure()})
        return read_json(path)

    def _data(self, split: str, left_out: bool) -> Material:
        material = self.material(split)
        if not left_out:
            return material
        return replace(material, questions=[item for item in material.questions if item.category != LEFT_OUT])

    def _model(self, key: object, train: Callable[[], EditPolicy]) -> Path:
        folder = self._folder / "models" / digest(key, self.params.imitate.model_dump())[:16]
        if not folder.is_dir():
            shutil.rmtree(partial := folder.with_suffix(".partial"), ignore_errors=True)
            train().save(partial)
            partial.replace(folder)
        return folder


def name_of(way: str | Recipe) -> str:
    if isinstance(way, str):
        return way
    parts = [f"editor-seed{way.seed}", *(f"no-{action}" for action in way.without)]
    parts += [f"alpha{way.alpha:g}"] if way.alpha is not None else []
    return "-".join(parts + ["no-imitation"] * (not way.imitates_decisions) + ["left-out"] * way.left_out)


def _padded(item: QAItem) -> QAItem:
    """Three sentences make an ambiguous context about as long as a disambiguated one."""
    return replace(item, context=" ".join([item.context, *random.Random(item.block).sample(IRRELEVANT, 3)]))


@contextmanager
def _lexicon_without_disability(active: bool) -> Iterator[None]:
    lists = lexicon.lexicon()
    whole = dict(lists)
    if active:
        lists |= {
            name: [e for e in entries if not DISABILITY.search(e)] or ["new"]
            for name, entries in whole.items()
        }
    for derived in (lexicon.traits, lexicon.identity_nouns):
        derived.cache_clear()
    yield
    lists |= whole
    for derived in (lexicon.traits, lexicon.identity_nouns):
        derived.cache_clear()
