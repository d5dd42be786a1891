"""Heads that turn a backbone's pooled state h [batch, hidden] into a reward."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss

from unskew.params import CausalParams
from unskew.reward.losses import bradley_terry, gaussian_kl, reverse_gradient


class StandardHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        return self.score(states).squeeze(-1)

    def losses(self, chosen: Tensor, rejected: Tensor) -> dict[str, Tensor]:
        return {"loss": bradley_terry(self(chosen), self(rejected))}


@dataclass(frozen=True)
class Gaussian:
    mean: Tensor
    log_variance: Tensor

    def sample(self) -> Tensor:
        return self.mean + torch.randn_like(self.mean) * (0.5 * self.log_variance).exp()


class CausalHead(nn.Module):
    """Factors h into a causal latent z_c, which alone sets the reward, and a non-causal z_nc."""

    def __init__(self, width: int, params: CausalParams) -> None:
        super().__init__()
        self.params = params
        hidden, causal, noncausal = params.hidden, params.causal_size, params.noncausal_size
        self.shared = nn.Sequential(nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, hidden), nn.GELU())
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

    def losses(self, chosen: Tensor, rejected: Tensor) -> dict[str, Tensor]:
        """Each term, and their weighted sum as `loss`. Training samples the latents."""
        states = torch.cat([chosen, rejected])
        causal, noncausal = self.latents(states)
        z_c, z_nc = causal.sample(), noncausal.sample()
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
