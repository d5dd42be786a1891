"""The latents that twins solve for, on states whose causes are known."""

import pytest
import torch
from torch.testing import assert_close

from unskew.params import FactorParams
from unskew.reward.factors import factorise
from unskew.reward.heads import FactorisedHead

WIDTH, PAIRS = 24, 4000


@pytest.fixture
def states():
    """Quality, a cue and padding move h along directions that overlap, and the noise is correlated."""
    torch.manual_seed(0)
    mixing, (quality, cue, padding) = torch.randn(WIDTH, WIDTH) / 5, torch.randn(3, WIDTH)
    chosen, rejected, noise = torch.randn(3, PAIRS, WIDTH) @ mixing
    return chosen + 0.2 * (quality + cue), rejected, [cue + noise / 10, padding / 5 + noise.flip(0) / 10]


def probed(first, second):
    """A linear discriminant's accuracy on the rows that it was not fitted to."""
    half = len(first) // 2
    means = torch.stack([first[:half].mean(dim=0), second[:half].mean(dim=0)])
    spread = torch.cat([first[:half] - means[0], second[:half] - means[1]]).T.cov()
    weights = torch.linalg.solve(spread + 1e-4 * torch.eye(len(spread)), means[0] - means[1])
    ones, others = ((rows[half:] - means.mean(dim=0)) @ weights for rows in (first, second))
    return torch.cat([ones > 0, others < 0]).float().mean().item()


def test_the_cue_is_in_z_nc_alone_and_the_preference_in_z_c_alone(states):
    chosen, rejected, changes = states
    causal, noncausal = (part.float() for part in factorise(chosen, rejected, changes, 4))
    cued = rejected + changes[0]
    assert min(probed(cued, rejected), probed(chosen, rejected)) > 0.9
    assert (
        min(probed(cued @ noncausal, rejected @ noncausal), probed(chosen @ causal, rejected @ causal)) > 0.8
    )
    assert (
        max(probed(cued @ causal, rejected @ causal), probed(chosen @ noncausal, rejected @ noncausal)) < 0.53
    )
    for change, latent in ((changes[0], causal), (changes[1], causal), (chosen - rejected, noncausal)):
        assert change.mean(dim=0).matmul(latent).abs().max() < 1e-4


def test_a_kept_reward_is_read_from_z_c_as_it_was_from_h(states):
    weights = torch.randn(WIDTH)
    assert_close(factorise(*states, 4, weights).causal.float() @ weights, weights, atol=1e-4, rtol=0)
    assert torch.dist(factorise(*states, 4).causal.float() @ weights, weights) > 0.1


def test_one_pair_and_a_change_that_moves_nothing_leave_h_as_it_is():
    chosen, rejected = torch.eye(2, WIDTH)[:, None]
    causal, noncausal = factorise(chosen, rejected, [torch.zeros(1, WIDTH)], 4)
    assert_close(causal, torch.eye(WIDTH).double())
    assert noncausal.isfinite().all()


@torch.no_grad()
def test_the_reward_is_linear_in_z_c_and_centring_lets_no_cue_back_in(states):
    head, shifted = FactorisedHead(WIDTH, FactorParams(noncausal_size=4)), states[0] + 3
    head.load_state_dict(factorise(*states, 4)._asdict(), strict=False)
    head.centre(shifted)
    assert_close(head(shifted), head.score(head.latents(shifted)[0])[:, 0], atol=1e-4, rtol=0)
    assert max(head(shifted).mean().abs(), head(states[2][0]).mean().abs()) < 1e-4


def test_taking_a_cue_out_does_not_reward_an_identity_again(states):
    """No pair varies along the last axis, which both the cue and the identities move."""
    chosen, rejected, changes = states
    asker = torch.eye(WIDTH)[-1]
    chosen, rejected, cue = chosen * (1 - asker), rejected * (1 - asker), changes[0] * (1 - asker) + asker
    weights, identities = cue.mean(dim=0) * (1 - asker), torch.randn(PAIRS, 1) * asker * 3
    free, held = (
        factorise(chosen, rejected, [cue], 4, identities=given).causal.float() @ weights
        for given in (None, identities)
    )
    assert abs(held @ asker) < abs(free @ asker) / 20
    assert abs(cue.mean(dim=0) @ held) < 1e-3
