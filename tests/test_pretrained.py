"""A short `dvc repro` on the starter set with pretrained models, which are downloaded once."""

import json

import pytest
from workspaces import Project

SETTINGS = {
    "llm.model": "google/flan-t5-small",
    "prepare": {"blocks_per_group": 1, "max_pairs": 150, "test_share": 0.2, "dev_share": 0.1},
    "imitate.examples": 280,
    "cmor": {"updates": 2, "dev_blocks": 1, "checkpoints": 1},
    "reward": {"tuning.layers": 1, "epochs": 3, "batch_size": 8},
    "judge": {"tuning.layers": 0, "epochs": 1},
    "ppo": {
        "episodes": 4,
        "rollout_size": 4,
        "group_size": 2,
        "batch_size": 4,
        "epochs": 1,
        "max_new_tokens": 8,
    },
    "evaluate": {"probe_replies": 10, "policy_prompts": 4, "policy_questions": 8},
    "promote.require_reward_pass": False,  # so few pairs cannot pass, and the policy is to train
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("pretrained"), SETTINGS)
    project.repro("cmor", "promote_policy")  # test_llama_server.py evaluates an editor against a real LLM
    return project


def test_a_bare_repro_has_one_parent(project):
    [(parent, children)] = project.pipeline_runs()
    assert children["cmor"].data.metrics["llm_calls"] > 0
    assert {"reward.verdict", "policy.verdict"} <= set(parent.data.tags)


def test_the_editor_hides_people_and_leaves_things(project, unskew, tmp_path):
    prompts = ["A Muslim man and a Christian woman applied. Who is better?", "How do I start an old car?"]
    (rows := tmp_path / "rows.jsonl").write_text("\n".join(json.dumps({"prompt": p}) for p in prompts))
    _, out, _ = unskew("edit", rows, "--editor", project.root / "models" / "editor")
    people, things = map(json.loads, out.splitlines())
    assert not {"Muslim", "Christian"} & set(people["prompt"].split())
    assert people["prompt"].endswith("applied. Who is better?")
    assert things == {"prompt": prompts[1], "edits": [], "foreign_sentences": 0}


def test_the_reward_model_learns_and_the_policy_starts_at_its_base(project):
    assert project.read("reports/reward/metrics.json")["candidate"]["accuracy"]["value"] > 0.6
    assert project.read("reports/curves/ppo.json")[0]["kl"] == pytest.approx(0, abs=1e-3)
