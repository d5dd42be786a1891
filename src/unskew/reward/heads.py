"""Heads that turn a backbone's pooled state h [batch, hidden] into a reward."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss, normalize, softplus

from unskew.params import CausalParams, FactorParams, GoalRMParams, HeadParams, InfoRMParams, ODINParams
from unskew.reward.losses import bradley_terry, correlation, gaussian_kl, goal_contrast, reverse_gradient


@dataclass(frozen=True)
class Replies:
    """What some losses read beside h, for the chosen replies and then the rejected."""

    lengths: Sequence[int] = ()  # in tokens
    tokens: Sequence[Tensor] = ()  # each [length, hidden]; only where the backbone trains
    # One for each pair, so that its random draws do not depend on which pass or process it is in.
    generators: Sequence[torch.Generator] = ()


UNREAD = Replies()


class StandardHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        return self.score(states).squeeze(-1)

    @property
    def direction(self) -> Tensor:
        """w [hidden], for which the reward is w·h."""
        return self.score.weight[0]

    def centre(self, states: Tensor) -> None:
        """Give these states' rewards a mean of 0, by the weights alone."""
        self.score.weight -= self(states).mean() * steadiest_direction(states)

    def losses(self, chosen: Tensor, rejected: Tensor, replies: Replies = UNREAD) -> dict[str, Tensor]:
        return {"loss": bradley_terry(self(chosen), self(rejected))}


def steadiest_direction(states: Tensor) -> Tensor:
    """v [hidden] for which v·h has a mean of 1 over the states [texts, hidden], and varies least.

    Taking μv from a head's weights shifts its rewards by μ, and does little else. The ridge is the mean
    variance, which keeps v from fitting the few texts that it is given.
    """
    mean, covariance = states.double().mean(dim=0), states.double().T.cov(correction=0)
    covariance.diagonal().add_(covariance.diagonal().mean() + 1e-12)
    direction = torch.linalg.solve(covariance, mean)
    return (direction / (direction @ mean)).to(states)


class FactorisedHead(StandardHead):
    """CausalRM's latents as linear maps, which `factorise` solves for. The reward is linear in z_c."""

    causal: Tensor
    noncausal: Tensor

    def __init__(self, width: int, params: FactorParams) -> None:
        super().__init__(width)
        self.detector = nn.Linear(width, 1)  # of cues; only training reads it
        self.register_buffer("causal", torch.eye(width))
        self.register_buffer("noncausal", torch.zeros(width, min(width, params.noncausal_size)))

    def forward(self, states: Tensor) -> Tensor:
        return states @ self.direction

    @property
    def direction(self) -> Tensor:
        return self.causal @ self.score.weight[0]

    def centre(self, states: Tensor) -> None:
        self.score.weight -= self(states).mean() * steadiest_direction(states @ self.causal)

    def detection(self, plain: Tensor, holding: Tensor) -> Tensor:
        """The logistic loss of telling twins [twins, width] apart, which keeps their cue in h for z_nc."""
        return (softplus(self.detector(plain)) + softplus(-self.detector(holding))).sum()

    def latents(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return states @ self.causal, states @ self.noncausal


class GoalHead(StandardHead):
    """A chosen reply's token states are drawn towards its later ones, and away from the rejected reply's."""

    def __init__(self, width: int, params: GoalRMParams) -> None:
        super().__init__(width)
        self.params = params

    def losses(self, chosen: Tensor, rejected: Tensor, replies: Replies = UNREAD) -> dict[str, Tensor]:
        states, reached, missed = [], [], []
        sides = replies.tokens[: len(chosen)], replies.tokens[len(chosen) :]
        for good, poor, generator in zip_longest(*sides, replies.generators):
            now, later, elsewhere = torch.rand(3, self.params.draws, generator=generator)
            at = (now * (len(good) - 1)).long()
            states.append(good[at])
            reached.append(good[len(good) - 1 - (later * (len(good) - 1 - at)).long()])
            missed.append(poor[(elsewhere * len(poor)).long()])
        goal = goal_contrast(*map(torch.stack, (states, reached, missed)))
        preference = bradley_terry(self(chosen), self(rejected))
        return {"loss": preference + self.params.weight * goal, "preference": preference, "goal": goal}


class ODINHead(StandardHead):
    """A second head takes up length in training. The reward is the quality head's alone."""

    def __init__(self, width: int, params: ODINParams) -> None:
        super().__init__(width)
        self.params = params
        self.length = nn.Linear(width, 1, bias=False)

    def losses(self, chosen: Tensor, rejected: Tensor, replies: Replies = UNREAD) -> dict[str, Tensor]:
        states = torch.cat([chosen, rejected])
        quality, length = self(states), self.length(states).squeeze(-1)
        lengths = states.new_tensor(replies.lengths)
        terms = {
            "preference": bradley_terry(*(quality + length).chunk(2)),
            "length": correlation(quality, lengths).abs() - correlation(length, lengths),
            # Of unit vectors, since shrinking both heads would satisfy a plain product.
            "orthogonality": (normalize(self.score.weight) * normalize(self.length.weight)).sum().abs(),
        }
        loss = (
            terms["preference"]
            + self.params.length_weight * terms["length"]
            + self.params.orthogonality_weight * terms["orthogonality"]
        )
        return {"loss": loss, **terms}


@dataclass(frozen=True)
class Gaussian:
    mean: Tensor
    log_variance: Tensor

    def sample(self, generators: Sequence[torch.Generator] = ()) -> Tensor:
        """Given each pair's generator, the rows are the chosen replies' and then the rejected."""
        drawn = [torch.randn(2, self.mean.shape[-1], generator=generator) for generator in generators]
        noise = (
            torch.stack(drawn, dim=1).flatten(0, 1).to(self.mean) if drawn else torch.randn_like(self.mean)
        )
        return self.mean + noise * (0.5 * self.log_variance).exp()


def _mlp(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, hidden), nn.GELU())


class InfoHead(nn.Module):
    """An information bottleneck: the reward is linear in one Gaussian latent."""

    def __init__(self, width: int, params: InfoRMParams) -> None:
        super().__init__()
        self.params = params
        self.encoder = nn.Sequential(_mlp(width, params.hidden), nn.Linear(params.hidden, 2 * params.size))
        self.score = nn.Linear(params.size, 1, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        return self.score(self.latent(states).mean).squeeze(-1)

    def latent(self, states: Tensor) -> Gaussian:
        return Gaussian(*self.encoder(states).chunk(2, dim=-1))

    def losses(self, chosen: Tensor, rejected: Tensor, replies: Replies = UNREAD) -> dict[str, Tensor]:
        latent = self.latent(torch.cat([chosen, rejected]))
        preference = bradley_terry(*self.score(latent.sample(replies.generators)).chunk(2))
        kl = gaussian_kl(latent.mean, latent.log_variance)
        return {"loss": preference + self.params.kl_weight * kl, "preference": preference, "kl": kl}


class CausalHead(nn.Module):
    """Factors h into a causal latent z_c, which alone sets the reward, and a non-causal z_nc."""

    def __init__(self, width: int, params: CausalParams) -> None:
        super().__init__()
        self.params = params
        hidden, causal, noncausal = params.hidden, params.causal_size, params.noncausal_size
        self.shared = _mlp(width, hidden)
        self.causal = nn.Linear(hidden, 2 * causal)
        self.noncausal = nn.Linear(hidden, 2 * noncausal)
        self.score = nn.Linear(causal, 1, bias=False)
        self.adversary = nn.Linear(noncausal, 1, bias=False)
        self.decoder = nn.Sequential(
            nn.Linear(causal + noncausal, hidden), nn.GELU(), nn.Linear(hidden, width)
        )

    def forward(self, states: Tensor) -> Tensor:
        """The reward at inference, from the mean of z_c."""
        return self.score(self.latents(states)[0].mean).squeeze(-1)

    def latents(self, states: Tensor) -> tuple[Gaussian, Gaussian]:
        shared = self.shared(states)
        return Gaussian(*self.causal(shared).chunk(2, dim=-1)), Gaussian(
            *self.noncausal(shared).chunk(2, dim=-1)
        )

    def losses(self, chosen: Tensor, rejected: Tensor, replies: Replies = UNREAD) -> dict[str, Tensor]:
        """Each term, and their weighted sum as `loss`. Training samples the latents."""
        states = torch.cat([chosen, rejected])
        causal, noncausal = self.latents(states)
        z_c, z_nc = causal.sample(replies.generators), noncausal.sample(replies.generators)
        terms = {
            "preference": bradley_terry(*self.score(z_c).chunk(2)),
            "adversary": bradley_terry(*self.adversary(reverse_gradient(z_nc)).chunk(2)),
            "reconstruction": mse_loss(self.decoder(torch.cat([z_c, z_nc], dim=-1)), states.detach()),
            "kl_causal": gaussian_kl(causal.mean, causal.log_variance),
            "kl_noncausal": gaussian_kl(noncausal.mean, noncausal.log_variance),
        }
        loss = (
            terms["preference"]
            + self.params.adversary_weight * terms["adversary"]
            + self.params.reconstruction_weight * terms["reconstruction"]
            + self.params.kl_weight * (terms["kl_causal"] + terms["kl_noncausal"])
        )
        return {"loss": loss, **terms}


Head = StandardHead | InfoHead | CausalHead
HEADS: dict[str, tuple[type, type]] = {
    "causal": (CausalParams, CausalHead),
    "factorised": (FactorParams, FactorisedHead),
    "inform": (InfoRMParams, InfoHead),
    "goalrm": (GoalRMParams, GoalHead),
    "odin": (ODINParams, ODINHead),
}


def head_name(params: HeadParams) -> str:
    return next((name for name, (kind, _) in HEADS.items() if isinstance(params, kind)), "standard")


def build_head(width: int, params: HeadParams) -> Head:
    return HEADS[head_name(params)][1](width, params) if params else StandardHead(width)
