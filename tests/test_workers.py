"""The flow with its tasks in two clones, which share only a DVC remote and a tracking store."""

from workspaces import Project, tiny_settings

FLOW = """
import json, runpy, sys
from pathlib import Path
pipeline = runpy.run_path("flows/pipeline.py")["pipeline"]
print(json.dumps(pipeline(Path.cwd(), {"cpu": Path(sys.argv[1]), "gpu": Path(sys.argv[2])})))
"""


def test_the_flow_finishes_on_workers_that_share_no_disk(tiny, tmp_path):
    project = Project.create(tmp_path / "flow", tiny_settings(tiny, tmp_path) | {"data.qa": []})
    project.environment["MLFLOW_TRACKING_URI"] = f"sqlite:///{tmp_path}/tracking.db"
    project.run("dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    project.commit()
    cpu, gpu = tmp_path / "cpu", tmp_path / "gpu"
    for clone in (cpu, gpu):
        project.run("git", "clone", project.root, clone)

    decisions = project.python(FLOW, cpu, gpu)

    assert [decision["model"] for decision in decisions] == ["reward", "policy"]
    assert project.champions() == {"unskew-reward": 1}
    [(_, children)] = project.pipeline_runs()
    assert {"prepare_preferences", "ppo", "promote_policy"} <= set(children)
    assert (cpu / "reports/data_docs/preferences/index.html").is_file()
    assert not (gpu / "reports/data_docs").exists()
    assert not (cpu / "models").exists()
    assert project.repro("promote_policy") == set()  # the merged lock and the pulled outs are whole
