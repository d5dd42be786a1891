"""The training stages under `runtime.processes`."""

from workspaces import Project, tiny_settings


def test_two_processes_run_the_training_stages_and_log_as_one(tiny, tmp_path):
    settings = {"data.qa": [], "runtime": {"device": "cpu", "processes": 2, "fsdp": True}}
    project = Project.create(tmp_path / "workspace", tiny_settings(tiny, tmp_path) | settings)
    assert {"reward", "judge", "ppo"} <= project.repro("ppo")
    assert (project.root / "models/policy/unskew.json").is_file()
    runs = project.client.search_runs(["1"], "tags.`unskew.stage` = 'reward'")
    assert [run.data.metrics["causal-invariant_dev_accuracy"] > 0.9 for run in runs] == [True]

    project.set({"reward.max_length": 9000})
    error = project.run("unskew", "run", code=2).stderr
    assert ("max_length is 9000" in error, "Traceback" in error) == (True, False)
    assert (project.root / "models/reward/unskew.json").is_file()
