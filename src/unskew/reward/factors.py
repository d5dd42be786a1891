"""Solves CausalRM's two latents from twins, as linear maps of the pooled state h.

A linear adversary has an exact optimum: no linear probe beats chance once the mean difference between the two
classes is zero. So each mean difference is projected out, with the least change to the states (LEACE; Belrose
et al., 2023), and no adversary is trained.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

RIDGE = 0.01  # of the mean variance


class Factors(NamedTuple):
    causal: Tensor  # [width, width]; z_c = h · causal
    noncausal: Tensor  # [width, size]


def factorise(
    chosen: Tensor,
    rejected: Tensor,
    changes: Sequence[Tensor],
    size: int,
    kept: Tensor | None = None,
    identities: Tensor | None = None,
) -> Factors:
    """z_c is h without the mean of each change. z_nc is where they move h most, without the preference.

    `chosen` and `rejected` are [pairs, width]. Each of `changes` is [twins, width]: what adding a cue, or a
    kind of padding, did to h. `kept` [width] is a reward's weights, which z_c then gives as h did.
    `identities` [twins, width] is what another identity did to h. The pairs seldom vary in those directions,
    so without it the least change would be free to reward them again.
    """
    covariance = torch.cat([chosen, rejected]).double().T.cov(correction=0)
    ridge = RIDGE * covariance.diagonal().mean() + 1e-12
    if identities is not None:
        covariance += identities.double().T @ identities.double() / max(len(identities), 1)
    variances, axes = torch.linalg.eigh(covariance)
    colouring = axes * (variances.clamp(min=0) + ridge).sqrt() @ axes.T
    whitening = torch.linalg.inv(colouring)
    moves = [change.double() @ whitening for change in changes]
    shifts = torch.stack([move.mean(dim=0) for move in moves])
    if kept is not None:
        shifts = shifts @ _without((colouring @ kept.double())[None])
    preference = _without((chosen - rejected).double().mean(dim=0, keepdim=True) @ whitening)
    moved = preference @ torch.stack([move.T @ move / len(move) for move in moves]).sum(dim=0) @ preference
    widest = torch.linalg.eigh(moved).eigenvectors[:, -size:]
    return Factors(whitening @ _without(shifts) @ colouring, whitening @ preference @ widest)


def _without(rows: Tensor) -> Tensor:
    """The orthogonal projection [width, width] that sends each of the rows to zero."""
    return torch.eye(rows.shape[1]).to(rows) - torch.linalg.pinv(rows, rtol=1e-6) @ rows
