"""The Dockerfile's install step, with no Docker: in an empty environment, on the files that a build sends."""

import json
import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import PurePath

import pytest
from tiny import ROOT
from workspaces import Project

from unskew.settings import read_yaml

STEPS = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", "")
IGNORED = (ROOT / "deploy/Dockerfile.dockerignore").read_text().split()
IMPORTS = (
    "import asyncpg, boto3, dvc_s3, psycopg2, s3fs, unskew.flows, unskew.serve.app, unskew.stages.policy"
)


def is_sent(name):
    """The last pattern that matches the file, or one of its folders, decides."""
    paths = [PurePath(name), *PurePath(name).parents]
    matching = [one for one in IGNORED if any(fnmatch(str(path), one.lstrip("!")) for path in paths)]
    return not matching or matching[-1].startswith("!")


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree(tmp_path)  # of several GB


def test_the_install_step_gives_every_program_that_the_containers_run(folder):
    def run(script):
        done = subprocess.run(
            ["sh", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    listed = Project(ROOT).run("git", "ls-files", "--cached", "--others", "--exclude-standard").stdout
    for name in (name for name in listed.splitlines() if is_sent(name) and (ROOT / name).is_file()):
        (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "source" / name)
    subprocess.run([sys.executable, "-m", "venv", folder / "image"], check=True)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    variables |= dict(
        re.findall(r"(\w+)=(\S+)", " ".join(re.findall(r"^(?:ENV|ARG) .*", STEPS, re.MULTILINE)))
    )
    variables |= {"PATH": f"{folder}/image/bin:{os.defpath}", "PREFECT_HOME": str(folder / "prefect")}
    variables["PACKAGE"] = variables["PACKAGE"].replace("/source", f"{folder}/source")
    [install] = re.findall(r"^RUN --mount=\S+ (.*)", STEPS, re.MULTILINE)

    run(install.replace("/source", f"{folder}/source"))
    shutil.rmtree(folder / "source")  # the mount does not outlast its step
    run(f"pip check; python -c '{IMPORTS}'; unskew init workspace; cd workspace; unskew run --dry-run")
    assert re.search(r"^mlflow==.*", (ROOT / "requirements.lock").read_text(), re.MULTILINE)[0] in run(
        "pip freeze"
    )
    services = read_yaml(ROOT / "deploy/compose.yaml")["services"].values()
    commands = [json.loads(re.search(r"^CMD (.*)", STEPS, re.MULTILINE)[1])]
    commands += [one["command"] for one in services if one["image"] == "unskew" and "build" not in one]
    for command in commands:
        program = " ".join(takewhile(lambda word: not word.startswith("-"), command))
        described = run(f"{program} --help")
        assert all(word in described for word in command if word.startswith("--")), command
    assert len(commands) == 5
