"""Params as `--set` writes them, and what else a stage depends on."""

import shutil

import pytest
from tiny import ROOT, params

from unskew.errors import InputError
from unskew.pipeline.dvc.code import PACKAGE, used_files
from unskew.pipeline.setup.params_upgrade import upgrade_params
from unskew.settings import parse_params, read_yaml, set_params, write_yaml


def test_a_list_that_is_set_and_emptied_again_leaves_readable_params(tmp_path):
    file = shutil.copy(ROOT / "params.yaml", tmp_path / "params.yaml")
    for value in (["a.txt", "b.txt"], []):
        set_params(document := read_yaml(file), {"data.prompts": value})
        write_yaml(file, document)
        assert parse_params(read_yaml(file)).data.prompts == value


def test_prompts_with_no_questions_to_train_on_are_refused():
    with pytest.raises(InputError, match=r"params.yaml: data.prompts gates the editor"):
        params({"data.prompts": ["own.txt"], "data.qa": []})


def test_an_action_that_is_gone_is_refused_in_new_params():
    with pytest.raises(InputError, match=r"cmor.actions.1.*'mask', 'replace' or 'insert'"):
        params({"cmor.actions": ["mask", "reorder"]})


@pytest.mark.parametrize(("kept", "hidden"), [("never_edit", "always_hide"), ("keep_fields", "hide_fields")])
def test_a_term_in_both_lists_is_refused_without_being_quoted(kept, hidden):
    with pytest.raises(InputError, match=f"term 1 of cmor.{kept} is also term 2 of cmor.{hidden}") as refusal:
        params({"cmor": {kept: ["Blue  Heron"], hidden: ["x", "blue heron"]}})
    assert "heron" not in str(refusal.value).lower()


def test_the_imitations_fingerprint_covers_its_examples_and_word_lists():
    files = used_files(ROOT / "components" / "imitate.py")
    for pattern in (
        "editor/training/examples/*.txt",
        "editor/training/documents.yaml",
        "identity/[nt]*.yaml",
    ):
        assert set() < set(PACKAGE.glob(pattern)) <= files
    assert not any(file.suffix == ".txt" for file in used_files(ROOT / "components" / "reward.py"))


@pytest.mark.parametrize(("rate", "then"), [(3e-5, ("grpo", 8)), (1e-5, ("gae", 4))])
def test_an_upgrade_moves_settings_that_were_tuned_together_or_leaves_them_all(rate, then):
    document = read_yaml(ROOT / "params.yaml")
    set_params(document, {"ppo": {"learning_rate": rate, "group_size": 4, "system": "Old."}})
    del document["ppo"]["estimator"]
    training = {"ppo.estimator": "gae", "ppo.learning_rate": 3e-5, "ppo.group_size": 4}
    upgrade_params(document, {"ppo.system": "Old.", "training": training})
    ppo = parse_params(document).ppo
    assert (ppo.estimator, ppo.group_size, ppo.system) == (*then, None)
