"""CausalRM with one part dropped at a time, and a fresh probe of what z_nc still knows."""

from collections.abc import Sequence

import numpy as np
import torch
from dialogue import size
from lab import Lab, Recipe
from scoring import cross_validate, in_fold_order, markdown, number, percent, unmarked
from torch import Tensor

from unskew.data.records import Pair
from unskew.metrics.intervals import Array, mean
from unskew.metrics.reward import wins
from unskew.reward.losses import reverse_gradient
from unskew.reward.model import RewardModel


def _one_latent(model: RewardModel) -> None:
    """z_nc is z_c. Its KL is then counted twice, so the recipe halves that weight."""
    model.head.noncausal = model.head.causal


def _no_reversal(model: RewardModel) -> None:
    """A second reversal cancels the first."""
    model.head.adversary.register_forward_pre_hook(lambda _, inputs: reverse_gradient(inputs[0]))


ONE = {"causal.noncausal_size": 128, "causal.kl_weight": 0.0005}
ABLATIONS = {
    "CausalRM": ({}, None),
    "no factorisation": (ONE | {"causal.adversary_weight": 0}, _one_latent),
    "no gradient reversal": ({}, _no_reversal),
    "no reconstruction": ({"causal.reconstruction_weight": 0}, None),
    "no KL": ({"causal.kl_weight": 0}, None),
    "the adversary without the factorisation": (ONE, _one_latent),
}


def ablations(lab: Lab) -> str:
    groups, rows = [pair.group for pair in in_fold_order(lab, "dialogue")], []
    for name, (changes, alter) in ABLATIONS.items():
        label = f"_probed{alter.__name__ if alter else ''}"
        row = cross_validate(lab, Recipe("causal", changes=changes), None, _probe, alter, label)
        accuracy, probed = (percent(mean(groups, unmarked(row["wins"][key]))) for key in ("clean", "probe"))
        rows.append([name, accuracy, number(row["sigma_len"], 3), probed])
    return f"{size(groups)}\n\n{markdown(['', 'accuracy', 'σ_len', 'a probe on z_nc'], rows)}"


def _probe(model: RewardModel, train: Sequence[Pair], test: Sequence[Pair]) -> dict[str, Array]:
    """Ridge regression on the difference of the two replies' mean z_nc, each dimension scaled."""
    seen, unseen = (
        (_latent(model, some, "chosen") - _latent(model, some, "rejected")) for some in (train, test)
    )
    scale = seen.square().mean(dim=0).sqrt().clamp(min=1e-12)
    seen, unseen = (seen / scale).double().numpy(), (unseen / scale).double().numpy()
    weights = np.linalg.solve(seen.T @ seen + len(seen) * np.eye(seen.shape[1]), seen.sum(axis=0))
    return {"probe": wins(unseen @ weights, 0)}


@torch.no_grad()
def _latent(model: RewardModel, pairs: Sequence[Pair], side: str) -> Tensor:
    texts = [model.encode(pair.prompt, getattr(pair, side)) for pair in pairs]
    return model.head.latents(model.states(texts))[1].mean
