"""Params as `--set` writes them."""

import shutil

import pytest
from tiny import ROOT, params

from unskew.errors import InputError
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
