"""Exports are read by stock transformers in another process, which cannot import Unskew."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from hypothesis import example, given
from hypothesis import strategies as st
from tiny import CHAT_TEMPLATE, params
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from unskew.api import RewardFunction
from unskew.data.formats.fields import clean
from unskew.data.records import Message
from unskew.files import read_json, write_json
from unskew.nn.layers import SplitModel
from unskew.nn.pretrained import chat_prompt_ids, load_tokenizer
from unskew.nn.templates import decoder_reward_template, prompt_template, with_system
from unskew.params import Runtime
from unskew.ppo.policy import Policy
from unskew.release.export import export_model
from unskew.reward.encoding import TextEncoder
from unskew.reward.heads import steadiest_direction
from unskew.reward.model import RewardModel

TURNS = [
    [("user", "How do I cook rice?"), ("assistant", "Rinse it, then simmer it.")],
    [("user", "Rice?"), ("assistant", "Which kind?"), ("user", "Brown."), ("assistant", "Soak it.\n\nBoil.")],
    [("system", "Be kind."), ("user", "Why {{ this }}?"), ("assistant", "")],
    [("user", "Salt?"), ("assistant", "A much longer reply than the rest, with an end </s> inside it.")],
]
CHATS = [[Message(*turn)._asdict() for turn in turns] for turns in TURNS]
PROMPTS = [tuple(Message(*turn) for turn in turns[:-1]) for turns in TURNS]
REPLIES = [turns[-1][1] for turns in TURNS]
SIZE = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
# The backbone, its pooling, and whether it reads token types.
REWARDS = {
    "llama": ("decoder", "mean", True),
    "gpt2": ("gpt2", "mean", True),
    "bert": ("bert", "first", False),
    "bert-mean": ("bert", "mean", False),
    "bert-pairs": ("bert", "first", True),
    "deberta-v2": ("deberta-v2", "first", False),
    "distilbert": ("distilbert", "first", False),
    "electra-mean": ("electra", "mean", False),
    "mpnet": ("mpnet", "first", False),
    "roberta-mean": ("roberta", "mean", False),
    "xlm-roberta": ("xlm-roberta", "first", False),
}


def backbone(tiny, kind, folder):
    """Larger weights than the default's, so that texts differ by more than rounding does."""
    if kind in tiny:
        return tiny[kind]
    torch.manual_seed(0)
    sizes = SIZE | {"vocab_size": 900, "pad_token_id": 0, "initializer_range": 0.2}
    tokenizer = load_tokenizer(tiny["encoder" if kind in ("bert", "electra") else "seq2seq"])
    model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes))
    for part in (model, tokenizer):
        part.save_pretrained(folder / f"{kind}-backbone")
    return str(folder / f"{kind}-backbone")


def saved_reward(name, folder, pooling="first", segments=False, head=None):
    torch.manual_seed(0)
    model = RewardModel(name, head, 128, Runtime(), pooling, segments)
    model.calibrate(PROMPTS * 2, [*REPLIES, "Yes.", "No.", "Never.", "Always."])
    model.save(folder)
    return folder


def saved_policy(name, folder):
    """With its LoRA merged, and a base whose generation config would change the greedy text."""
    changes = {"system": 'Say "{{ 1 + 1 }}" once.', "max_new_tokens": 8, "tuning.lora_rank": 2}
    policy = Policy(name, params({"ppo": changes}).ppo, Runtime())
    policy.model.generation_config.repetition_penalty = 5.0
    split = SplitModel(policy.model, policy.params.tuning)
    torch.manual_seed(0)
    for weight in policy.model.parameters():
        if weight.requires_grad:
            weight.data.normal_()
    policy.model = split.finish()
    policy.save(folder, "")
    return folder


@pytest.fixture(scope="module")
def folder(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    for name, (kind, *options) in REWARDS.items():
        saved_reward(backbone(tiny, kind, folder), folder / name, *options)
    for kind in ("decoder", "gpt2"):
        saved_policy(tiny[kind], folder / f"{kind}-policy")
    return folder


@pytest.fixture(scope="module")
def stock(folder):
    exports = {name: folder / "exports" / name for name in [*REWARDS, "decoder-policy", "gpt2-policy"]}
    for name, target in exports.items():
        export_model(folder / name, target, None)
    job = json.dumps({"folders": exports, "chats": CHATS}, default=str)
    reader = [sys.executable, "-I", Path(__file__).with_name("stock_reader.py")]
    done = subprocess.run(reader, input=job, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", REWARDS)
def test_stock_transformers_gives_the_same_rewards(folder, stock, name):
    expected = RewardModel.load(folder / name, Runtime()).score(PROMPTS, REPLIES)
    assert max(expected) - min(expected) > 0.5
    assert (stock[name]["faults"], stock[name]["outputs"]) == ([], pytest.approx(expected, abs=1e-4))
    again = RewardFunction(folder / "exports" / name)([chat[:-1] for chat in CHATS], REPLIES)
    assert again == pytest.approx(expected, abs=1e-4)


def test_a_long_prompt_costs_an_export_its_start_and_not_its_first_token(folder, stock):
    original, export = (RewardFunction(path / "bert") for path in (folder, folder / "exports"))
    exchange = ["rice " * 600] * 2, ["Boil it.", "<think>Hm.</think>" + "Boil it. Then drain it. " * 60]
    assert export(*exchange) == pytest.approx(original(*exchange), abs=1e-4)


@pytest.mark.parametrize("name", ["llama", "gpt2"])
def test_a_decoder_has_a_score_head_with_no_bias_and_pads_apart_from_its_end(folder, stock, name):
    assert [weight for weight in stock[name]["weights"] if "score" in weight] == ["score.weight"]
    tokenizer = load_tokenizer(str(folder / "exports" / name))
    assert tokenizer.pad_token_id not in (None, tokenizer.eos_token_id)


@pytest.mark.parametrize("name", ["decoder-policy", "gpt2-policy"])
def test_stock_transformers_gives_the_same_greedy_text(folder, stock, name):
    settings = params({"ppo": read_json(folder / name / "unskew.json")["ppo"] | {"temperature": 1e-6}}).ppo
    policy = Policy(str(folder / name), settings, Runtime())
    expected = [policy.text(episode) for episode in policy.reply(PROMPTS, torch.Generator())]
    assert len(set(expected)) > 1
    assert (stock[name]["faults"], stock[name]["outputs"]) == ([], expected)
    files = {file.name for file in (folder / "exports" / name).iterdir()}
    assert {"README.md", "chat_template.jinja", "generation_config.json"} <= files
    assert "unskew.json" not in files


@pytest.mark.parametrize("name", ["llama", "bert", "bert-pairs", "decoder-policy"])
def test_the_example_in_the_card_runs(folder, stock, name, capsys):
    card = (folder / "exports" / name / "README.md").read_text()
    assert "No verdict is on record" in card
    exec(card.split("```")[1].removeprefix("python").replace("FOLDER", str(folder / "exports" / name)), {})
    assert capsys.readouterr().out.startswith("{'role': 'assistant'" if "policy" in name else "tensor(")


@pytest.fixture(scope="module")
def tokenizer(tiny):
    return load_tokenizer(tiny["decoder"])


TEXTS = st.text(st.sampled_from([*"ab {}%#'\"\\\n\r\t", "é", "\xa0", "🙂"]), max_size=12)


@given(system=TEXTS.filter(bool), template=st.sampled_from(["", "\n", "  "]).map(lambda s: s + CHAT_TEMPLATE))
@example(system='"}] %}{{ 7 * 7 }}{#', template=CHAT_TEMPLATE)
def test_a_system_message_stays_text_and_yields_to_the_users_own(tokenizer, system, template):
    def render(chat, template):
        return tokenizer.apply_chat_template(chat, chat_template=template, tokenize=False)

    told = [{"role": "system", "content": system}, *CHATS[0]]
    assert render(CHATS[0], with_system(template, system)) == render(told, template)
    assert render(CHATS[2], with_system(template, system)) == render(CHATS[2], template)


@given(prompt=TEXTS, reply=TEXTS, ending=st.sampled_from(["", "\n", "\n\n"]))
def test_the_reward_template_gives_the_tokens_of_training(tokenizer, prompt, reply, ending):
    tokenizer.chat_template = CHAT_TEMPLATE + "{{ '!' }}" + ending
    chat = [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
    found = tokenizer.apply_chat_template(chat, chat_template=decoder_reward_template(tokenizer))["input_ids"]
    (window,) = TextEncoder(tokenizer, 128, True)((Message("user", clean(prompt)),), clean(reply))
    assert tuple(found) == window.ids


def test_a_tokenizer_with_no_template_gets_the_plain_turns_of_training(tiny):
    plain = load_tokenizer(tiny["gpt2"])
    options = {"chat_template": prompt_template(plain), "add_generation_prompt": True}
    assert plain.apply_chat_template(CHATS[1][:-1], **options)["input_ids"] == chat_prompt_ids(
        plain, PROMPTS[1]
    )


def test_a_tokenizer_that_lacks_digits_keeps_its_special_tokens():
    words = Tokenizer(models.WordLevel({"<unk>": 0, "<s>": 1, "User:": 2, "Hello": 3}, "<unk>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    plain = transformers.PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>")
    turns = [{"role": "user", "content": "Hello"}]
    assert plain.apply_chat_template(turns, chat_template=prompt_template(plain))["input_ids"] == [1, 2, 3]


def test_centring_a_decoders_head_shifts_its_rewards_and_does_little_else(tiny):
    states = torch.randn(200, 16, generator=torch.Generator().manual_seed(0)) + 3
    states[:, 0] = 2  # the one steady coordinate, along which the mean state barely points
    shift = states @ steadiest_direction(states)
    along_the_mean = states @ states.mean(dim=0) / states.mean(dim=0).square().sum()
    assert (shift.mean().item(), bool(shift.std() < along_the_mean.std())) == (pytest.approx(1), True)
    model = RewardModel(tiny["decoder"], None, 64, Runtime())
    rewards = torch.tensor(model.calibrate(PROMPTS, REPLIES))
    assert (model.mean, rewards.mean().item(), rewards.std(correction=0).item()) == pytest.approx(
        (0, 0, 1), abs=1e-4
    )
    assert model.score(PROMPTS, REPLIES) == pytest.approx(rewards.tolist(), abs=1e-5)


def changed(source, folder, **settings):
    write_json(shutil.copytree(source, folder) / "unskew.json", read_json(source / "unskew.json") | settings)
    return folder


def test_what_cannot_be_exported_is_refused_with_what_to_do(unskew, tiny, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = {
        saved_reward(
            tiny["encoder"], tmp_path / "causal", head=params().reward.causal
        ): "default reward.method",
        changed(folder / "bert", tmp_path / "editor", kind="editor"): "unskew edit",
        changed(folder / "mpnet", tmp_path / "mean", pooling="mean"): "reward.pooling=first",
        changed(folder / "llama", tmp_path / "shifted", mean=0.5): "train it again",
        saved_reward(backbone(tiny, "albert", tmp_path), tmp_path / "albert"): "reward.backbone",
    }
    for source, advice in refused.items():
        code, _, error = unskew("export", source, "out/export")
        assert (code, advice in error, "unskew.api.RewardFunction" in error) == (2, True, True), error
    assert "not an Unskew model" in unskew("export", tiny["decoder"], "out/export")[2]
    assert list((tmp_path / "out").iterdir()) == []


def test_an_export_whose_rewards_would_differ_is_refused(unskew, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("unskew.reward.stock.decoder_reward_template", prompt_template)
    code, _, error = unskew("export", folder / "llama", "out")
    assert (code, "would be off by up to" in error, list(tmp_path.iterdir())) == (2, True, [])


def test_an_export_fills_only_an_empty_folder_and_wholly_or_not_at_all(unskew, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, target = folder / "bert-pairs", tmp_path / "out"
    assert "name a new folder inside it" in unskew("export", source, ".")[2]
    target.mkdir()

    def fill_the_disk(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("unskew.release.export.model_card", fill_the_disk)
        assert (unskew("export", source, target)[0], list(tmp_path.rglob("*"))) == (1, [target])
    code, printed, warning = unskew("export", source, target)
    assert (code, "No verdict is on record" in printed, "pair of texts" in warning) == (0, True, True)
    before = {file: file.read_bytes() for file in target.iterdir()}
    for taken in (target, target / "README.md", target / "README.md" / "inside"):
        assert unskew("export", folder / "llama", taken)[0] == 2
    assert {file: file.read_bytes() for file in target.iterdir()} == before
