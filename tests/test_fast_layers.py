"""The fast linear layers, logits and shared weights, each against torch's plain version."""

import copy

import pytest
import torch
import transformers
from tiny import GAE, pair, params
from torch.testing import assert_close

from unskew.nn.layers import share_frozen_layers
from unskew.nn.linear import ONEDNN, FastLinear, PackedLinear, accelerate, pack, unpack
from unskew.params import Runtime
from unskew.ppo.logits import chosen_log_probs
from unskew.ppo.loop import train_policy
from unskew.ppo.policy import Policy
from unskew.reward.model import RewardModel

TIGHT = {"atol": 2e-5, "rtol": 1e-4}
needs_onednn = pytest.mark.skipif(not ONEDNN, reason="oneDNN is used on x86 alone")


def two_layers():
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(24, 40), torch.nn.Linear(40, 7, bias=False))


@needs_onednn
@pytest.mark.parametrize("shape", [(24,), (1, 24), (3, 5, 24), (9, 11, 24), (0, 24)])
def test_fast_linear_layers_give_torchs_outputs_and_gradients(monkeypatch, shape):
    monkeypatch.setattr("unskew.nn.linear.PREFER_MKL", False)
    plain, fast, inputs = two_layers(), two_layers(), torch.randn(shape, requires_grad=True)
    accelerate(fast)
    assert isinstance(fast[0], FastLinear)
    found, expected = (
        (output := model(inputs), torch.autograd.grad(output.sin().sum(), [inputs, *model.parameters()]))
        for model in (fast, plain)
    )
    assert_close(found, expected, **TIGHT)
    assert output.shape == (*shape[:-1], 7)


@needs_onednn
def test_packing_keeps_outputs_and_weights():
    plain = two_layers().requires_grad_(False)
    packed, inputs = copy.deepcopy(plain), torch.randn(5, 3, 24).transpose(0, 1)
    pack(packed)
    assert isinstance(packed[0], PackedLinear)
    assert_close(packed(inputs), plain(inputs), **TIGHT)
    unpack(packed)
    assert_close(packed.state_dict(), plain.state_dict(), atol=0, rtol=0)


@needs_onednn
@pytest.mark.parametrize("intel", [False, True])
def test_layers_that_read_whole_texts_stay_with_mkl_on_intel(monkeypatch, intel):
    monkeypatch.setattr("unskew.nn.linear.PREFER_MKL", intel)
    pack(layers := two_layers(), decoding=False)
    assert isinstance(layers[0], PackedLinear) != intel


@pytest.mark.parametrize(("trained", "cap"), [(False, None), (True, None), (False, 2.0)])
def test_chunked_log_probs_match_a_full_softmax(monkeypatch, trained, cap):
    monkeypatch.setattr("unskew.ppo.logits.ROWS", 4)
    torch.manual_seed(0)
    head = torch.nn.Linear(8, 50).requires_grad_(trained)
    states, tokens, weights = (
        (5 * torch.randn(10, 8)).requires_grad_(),
        torch.randint(50, (10,)),
        torch.randn(10),
    )
    logits = head(states) if cap is None else cap * torch.tanh(head(states) / cap)
    plain = (logits / 0.7).log_softmax(dim=1)[range(10), tokens]
    fast = chosen_log_probs(head, states, tokens, 0.7, cap)
    wanted = [states, *(head.parameters() if trained else ())]
    assert_close(*((one, torch.autograd.grad(one @ weights, wanted)) for one in (fast, plain)), **TIGHT)


@pytest.mark.parametrize(
    ("layers", "altered", "shared"), [(1, None, 2), (1, 1, 1), (1, 0, 0), (None, None, 0)]
)
def test_a_reward_model_shares_only_equal_frozen_layers_and_scores_as_before(tiny, layers, altered, shared):
    settings = params(
        {"ppo": GAE | {"episodes": 4, "max_new_tokens": 4, "learning_rate": 0.01, "tuning.layers": layers}}
    ).ppo
    reward = RewardModel(tiny["decoder"], None, 64, Runtime())
    if altered is not None:
        reward.backbone.layers[altered].mlp.up_proj.weight.data += 0.1
    policy, pairs = Policy(tiny["decoder"], settings, Runtime()), [pair(n, "Why? " * n) for n in range(1, 5)]
    texts = [one.prompt for one in pairs], [one.chosen for one in pairs]
    before = reward.score(*texts)

    share_frozen_layers(policy.model, settings.tuning, reward.backbone)

    own = policy.model.base_model.layers
    assert sum(a is b for a, b in zip(own, reward.backbone.layers, strict=True)) == shared
    train_policy(policy, [pair.prompt for pair in pairs], reward.score, 0)
    base = transformers.AutoModel.from_pretrained(tiny["decoder"])
    assert not torch.equal(own[-1].mlp.up_proj.weight.cpu(), base.layers[-1].mlp.up_proj.weight)
    assert_close(reward.score(*texts), before, **TIGHT)
