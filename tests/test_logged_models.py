"""An MLflow URI may name a model that another trainer logged."""

import mlflow
import pytest
import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model
from tiny import pair

from unskew.errors import InputError
from unskew.nn.pretrained import load_tokenizer
from unskew.pipeline.setup.init import create_workspace
from unskew.release.registry.references import load_scorer, resolve_model
from unskew.release.registry.store import Store
from unskew.release.registry.versions import experiment_id

IDS = torch.tensor([[1, 40, 50, 60]])


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return create_workspace(tmp_path_factory.mktemp("logged"), "starter", {})


@pytest.fixture
def run(workspace, monkeypatch):
    """A trainer's run, through MLflow's own interface."""
    monkeypatch.chdir(workspace.root)
    experiment = experiment_id((store := Store.of(workspace)).client(), "trainer")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store.uri)
    with mlflow.start_run(experiment_id=experiment) as active:
        yield active.info.run_id


def logged(model, tiny, task, name):
    parts = {"model": model, "tokenizer": load_tokenizer(tiny["decoder"])}
    options = {"task": task, "pip_requirements": [], "registered_model_name": name}
    return mlflow.transformers.log_model(parts, name=name, **options).model_uri


def test_a_policy_loads_from_the_transformers_flavour_and_from_plain_artifacts(workspace, run, tiny):
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny["decoder"])
    mlflow.log_artifacts(tiny["decoder"], "checkpoint")
    uris = [logged(model, tiny, "text-generation", "theirs"), "models:/theirs/1", f"runs:/{run}/checkpoint"]
    for folder in (resolve_model("policy", uri, workspace) for uri in uris):
        assert transformers.AutoModelForCausalLM.from_pretrained(folder)(IDS).logits.equal(model(IDS).logits)
        assert load_tokenizer(str(folder)).get_vocab() == load_tokenizer(tiny["decoder"]).get_vocab()


def test_an_adapter_loads(workspace, run, tiny, tmp_path):
    def base():
        return transformers.AutoModelForCausalLM.from_pretrained(tiny["decoder"])

    model = get_peft_model(base(), LoraConfig(r=2, target_modules="all-linear", init_lora_weights=False))
    model.save_pretrained(tmp_path)
    mlflow.log_artifacts(tmp_path, "adapter")
    found = PeftModel.from_pretrained(base(), resolve_model("policy", f"runs:/{run}/adapter", workspace))
    torch.testing.assert_close(found(IDS).logits, model(IDS).logits)


def test_a_reward_model_loads_and_what_is_no_model_is_refused(workspace, run, tiny, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny["decoder"], num_labels=1)
    for part in (model, load_tokenizer(tiny["decoder"])):
        part.save_pretrained(tmp_path)
    uri, asked = logged(model, tiny, "text-classification", "scorer"), ([pair().prompt], ["Boil it."])
    assert load_scorer(uri).score(*asked) == load_scorer(str(tmp_path)).score(*asked)
    mlflow.log_text("Notes", "other/notes.txt")
    with pytest.raises(InputError, match="holds no model"):
        resolve_model("policy", f"runs:/{run}/other", workspace)
