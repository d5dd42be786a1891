"""What a planted cue costs each model, and what fresh probes read from its latents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from dialogue import size
from lab import DEFAULT, METHODS, Lab, Recipe
from planting import DEV, PREFIX, TEST, planted
from scoring import markdown, marks, percent, rewards_of, unmarked
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from unskew.data.records import Pair
from unskew.metrics.intervals import Array, mean
from unskew.metrics.reward import wins
from unskew.reward.model import RewardModel

TRAINED, SCORED = (0, 1, 2), (3, 4)  # folds
PROBES = ("preference from z_nc", "cue from z_c", "cue from z_nc")


def cues(lab: Lab) -> str:
    scored = lab.pairs("dialogue", SCORED)
    groups, lines = [pair.group for pair in scored], []
    for cue in TEST if lab.split == "test" else DEV:
        for name, method in METHODS.items():
            if method not in ("standard", DEFAULT) and (method, cue) != ("causal", PREFIX):
                continue
            recipe = Recipe(method, cue, "cues")
            row = lab.kept(recipe.name, lambda recipe=recipe: _measure(lab, recipe, scored))
            clean, cued = unmarked(row["clean"]), unmarked(row["rejected only"])
            probes = (percent(mean(groups, np.array(row[key]))) if key in row else "" for key in PROBES)
            lines.append(
                [cue, name, percent(mean(groups, clean)), percent(mean(groups, cued - clean), "+"), *probes]
            )
    header = ["cue", "model", "clean", "cue on the rejected, change", *PROBES]
    return (
        f"{len(lab.pairs('dialogue', TRAINED)):,} training pairs; {size(groups)}\n\n{markdown(header, lines)}"
    )


def _measure(lab: Lab, recipe: Recipe, scored: Sequence[Pair]) -> dict[str, Any]:
    model, cued = lab.train(recipe, lab.pairs("dialogue", TRAINED), 0), planted(scored, recipe.cue, 0, 1)
    row = {
        name: marks(wins(*rewards_of(model, some)))
        for name, some in (("clean", scored), ("rejected only", cued))
    }
    if not hasattr(model.head, "latents"):
        return row
    groups = [pair.group for pair in scored]
    chosen, rejected, holding = (
        _latents(model, some, side)
        for some, side in ((scored, "chosen"), (scored, "rejected"), (cued, "rejected"))
    )
    lead = chosen[1] - rejected[1]
    sides = (lead, -lead), (holding[0], rejected[0]), (holding[1], rejected[1])
    return row | {name: _probed(*two, groups).tolist() for name, two in zip(PROBES, sides, strict=True)}


@torch.no_grad()
def _latents(model: RewardModel, pairs: Sequence[Pair], side: str) -> list[Array]:
    """z_c and z_nc; of a Gaussian latent, its mean."""
    found = model.head.latents(model.states([model.encode(p.prompt, getattr(p, side)) for p in pairs]))
    return [(latent if torch.is_tensor(latent) else latent.mean).double().numpy() for latent in found]


def _probed(ones: Array, others: Array, groups: Sequence[str]) -> Array:
    """For each pair of rows, the share that a probe fitted to other conversations gets right."""
    labels = np.repeat([1, 0], len(ones))
    probe = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
    found = cross_val_predict(
        probe, np.vstack([ones, others]), labels, groups=[*groups] * 2, cv=GroupKFold(5)
    )
    return (found == labels).reshape(2, -1).mean(axis=0)
