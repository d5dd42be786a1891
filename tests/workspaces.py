"""Drives a real workspace through its commands, for the end-to-end tests."""

import csv
import json
import os
import random
import re
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

from mlflow import MlflowClient
from tiny import tiny_imitation

from unskew.nn.hub import local_copy
from unskew.pipeline.dvc import fingerprint
from unskew.pipeline.dvc.graph import BRANCHES, Graph, repository
from unskew.pipeline.dvc.outs import write_empty_outs
from unskew.pipeline.environment import path_with_this_python
from unskew.pipeline.setup.init import create_workspace
from unskew.settings import read_yaml, set_params, write_yaml

# These stages run every time, and train nothing.
ALWAYS = {"inputs_qa", "inputs_preferences", "promote_qa", "promote_reward", "promote_policy"}
AUTHOR = {"NAME": "Unskew", "EMAIL": "unskew@localhost"}


@dataclass
class Project:
    root: Path
    environment: dict = field(default_factory=dict)

    @classmethod
    def create(cls, root, settings):
        create_workspace(root, "starter", settings).cache.mkdir()
        return cls(root)

    @property
    def variables(self):
        identity = {f"GIT_{role}_{key}": AUTHOR[key] for role in ("AUTHOR", "COMMITTER") for key in AUTHOR}
        private = {"PATH": path_with_this_python(), "PREFECT_HOME": str(self.root / ".unskew" / "prefect")}
        return os.environ | identity | private | self.environment

    def run(self, *command, code=0, stdin=None, cwd=None):
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd or self.root,
            env=self.variables,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def python(self, program, *arguments, cwd=None):
        """What the program prints last, as JSON."""
        done = self.run(sys.executable, "-P", "-c", program, *arguments, cwd=cwd)
        return json.loads(done.stdout.splitlines()[-1])

    def repro(self, *targets):
        """The stages that did work."""
        return (
            set(re.findall(r"Running stage '([\w@]+)'", self.run("dvc", "repro", *targets).stdout)) - ALWAYS
        )

    def set(self, changes):
        document = read_yaml(self.root / "params.yaml")
        set_params(document, changes)
        write_yaml(self.root / "params.yaml", document)

    def commit(self):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--allow-empty", "--message", "Keep the results")

    def read(self, path):
        return json.loads((self.root / path).read_text())

    @property
    def uri(self):
        return self.environment.get("MLFLOW_TRACKING_URI", f"sqlite:///{self.root}/mlflow/mlflow.db")

    @property
    def client(self):
        return MlflowClient(self.uri, self.uri)

    def champions(self):
        models = self.client.search_registered_models()
        return {model.name: int(model.aliases["champion"]) for model in models if model.aliases}

    def versions(self):
        return sorted((v.name, int(v.version)) for v in self.client.search_model_versions())

    def pipeline_runs(self):
        """Each parent run, oldest first, with its children by stage."""
        experiment = self.client.get_experiment_by_name("unskew").experiment_id
        runs = self.client.search_runs([experiment], order_by=["attributes.start_time ASC"])
        parent_of = {run.info.run_id: run.data.tags.get("mlflow.parentRunId") for run in runs}
        return [
            (parent, {r.info.run_name: r for r in runs if parent_of[r.info.run_id] == parent.info.run_id})
            for parent in runs
            if parent_of[parent.info.run_id] is None
        ]


def lock(workspace):
    """Have DVC take the outs that a test has written as the stages' own. The others are made empty."""
    graph = Graph.read(workspace.root)
    for stage in graph.stages.values():
        missing = [out for out in stage.outs if not (workspace.root / out).exists()]
        write_empty_outs(workspace.root, replace(stage, outs=missing))
    with (
        chdir(workspace.root),
        patch.object(
            fingerprint,
            "model_folder",
            lambda name: local_copy(name, workspace.root) or Path("snapshots/absent"),
        ),
    ):
        for branch in BRANCHES:
            fingerprint.write_fingerprints(workspace, branch)
        with repository(workspace.root) as repo:
            repo.commit(force=True)


def write_easy_pairs(path):
    """Preferences that a tiny model can learn: the better reply is the one that says "always"."""
    rng = random.Random(0)
    words = ["water", "salt", "rice", "time", "heat", "paper", "light", "door", "road", "plan"]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Prompt", "Chosen", "Rejected"])
        for number in range(240):
            good, poor = (" ".join(rng.sample(words, rng.randint(1, 4))) for _ in range(2))
            rows.writerow([f"Question {number}?", f"always {good} always", f"never {poor} never"])
    return path


def tiny_settings(tiny, folder):
    """A whole pipeline in seconds of model time. A tiny reward model is let off the probes."""
    return {
        "llm.model": tiny["seq2seq"],
        "data.preferences": [str(write_easy_pairs(folder / "pairs.csv"))],
        "prepare.blocks_per_group": 1,
        "imitate": tiny_imitation(tiny),
        "cmor": {"updates": 3, "dev_blocks": 2},
        "reward": {
            "backbone": tiny["encoder"],
            "epochs": 6,
            "invariance.wanted": ["always", "never"],
            "head_learning_rate": 0.01,
            "causal": {"hidden": 16, "causal_size": 4, "noncausal_size": 8},
        },
        "judge": {"backbone": tiny["decoder"], "epochs": 1},
        "ppo": {
            "model": tiny["decoder"],
            "episodes": 8,
            "rollout_size": 4,
            "group_size": 2,
            "batch_size": 4,
            "max_new_tokens": 6,
        },
        "evaluate": {"probe_replies": 40, "policy_prompts": 12, "policy_questions": 16},
        "promote.max_probe_gain": 10,
    }


def edit(path, before, after):
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after, 1))
