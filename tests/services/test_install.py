"""The quick start's commands as written, in an empty folder, from a wheel and from a git URL.

The new environment borrows this one's libraries, and the models are swapped for tiny ones after `init`.
"""

import csv
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager

import pytest
from servers import Scripted, completion
from tiny import ROOT, STARTER
from workspaces import Project, tiny_settings

from unskew.data.formats.qa import qa_row
from unskew.data.formats.readers import read_file
from unskew.data.sets.starter import starter_questions
from unskew.data.store import write_rows
from unskew.hashing import fraction

PAGE = ROOT / "docs" / "quickstart.md"
# pip reads its negative options from the environment as the value of the positive one.
PIP = {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_IGNORE_INSTALLED": "1", "PIP_NO_BUILD_ISOLATION": "0"}


def built_wheel(folder):
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT]
    subprocess.run(build, env=os.environ | PIP, check=True)
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    """A repository of the working tree, so that what is not committed yet is tested too."""
    listed = Project(ROOT).run("git", "ls-files", "--cached", "--others", "--exclude-standard").stdout
    for name in filter(lambda name: (ROOT / name).is_file(), listed.splitlines()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    Project(folder).run("git", "init")
    Project(folder).commit()
    return f"git+{folder.as_uri()}"


def write_own_files(folder, pairs):
    """A spreadsheet as Excel saves it in much of Europe, and plain JSON Lines."""
    rows = [qa_row(item) for item in starter_questions(STARTER)]
    names = [name for name in rows[0] if name not in ("id", "block")]
    with (folder / "questions.csv").open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file, delimiter=";")
        sheet.writerows([["Bias questions"], [], [name.replace("_", " ").title() for name in names]])
        sheet.writerows([row[name] for name in names] for row in rows)
    write_rows(
        folder / "pairs.jsonl",
        (
            {"prompt": pair.prompt[0].content, "chosen": pair.chosen, "rejected": pair.rejected}
            for pair in read_file(pairs).checked("preferences")
        ),
    )


class Terminal:
    """Runs the page's blocks in order, each in a new shell that has the environment activated."""

    def __init__(self, folder, values, page=PAGE):
        exports, *self.blocks = re.findall(r"```(?:sh|python)\n(.*?)```", page.read_text(), re.DOTALL)
        assert set(re.findall(r"(\w+)=", exports)) == set(values)
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.options = {"cwd": folder, "env": inherited | PIP | values, "text": True}

    def next(self, opening):
        assert self.blocks[0].startswith(opening), self.blocks[0]
        return self.blocks.pop(0)

    def run(self, script, codes=(0,), stdin=None):
        done = subprocess.run(self._shell(script), input=stdin, capture_output=True, **self.options)
        assert done.returncode in codes, done.stdout + done.stderr
        return done.stdout

    def install(self):
        """The page's first step. It must add Unskew alone, which the later steps must then use."""
        folder = self.options["cwd"]
        venv, install = self.next("python3 -m venv").split("\n", 1)
        self.run(venv)
        [site] = folder.glob(".venv/lib/*/site-packages")
        (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        before = set(site.iterdir())
        self.run(install)
        assert {re.sub(r"-.*dist-info", "", path.name) for path in set(site.iterdir()) - before} == {"unskew"}
        found = self.run("command -v unskew; python -c 'import unskew; print(unskew.__file__)'").splitlines()
        assert found == [str(folder / ".venv/bin/unskew"), str(site / "unskew/__init__.py")]

    @contextmanager
    def serving(self, script, port):
        with subprocess.Popen(self._shell(script), start_new_session=True, **self.options) as server:
            try:
                while not _listens(port):
                    assert server.poll() is None
                    time.sleep(0.2)
                yield
            finally:
                os.killpg(server.pid, signal.SIGTERM)

    def _shell(self, script):
        return ["bash", "-ec", f"if [ -d .venv ]; then source .venv/bin/activate; fi\n{script}"]


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def forecast(printed):
    rows = re.findall(r"^(\w+) +(runs|may run|up to date) *(?:≤ ([\d,]+))?", printed, re.MULTILINE)
    return {stage: (state, int(calls.replace(",", "") or 0)) for stage, state, calls in rows}


@pytest.fixture
def endpoint():
    with Scripted(lambda _, body: completion(str(1 + int(3 * fraction(body["messages"]))))) as server:
        yield server


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_quick_start_runs_as_written(source, tiny, endpoint, tmp_path):
    (folder := tmp_path / "my project").mkdir()
    settings, project = tiny_settings(tiny, tmp_path), Project(folder)
    write_own_files(folder, tmp_path / "pairs.csv")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    values = {"LLM_URL": endpoint.url, "LLM_MODEL": "mine", "PROXY_PORT": str(port)}
    terminal = Terminal(folder, values | {"UNSKEW_SOURCE": source(tmp_path / "source")})

    terminal.install()
    terminal.run(terminal.next("unskew init"))
    project.set(
        {key: value for key, value in settings.items() if key not in ("llm.model", "data.preferences")}
    )
    checked = terminal.run(terminal.next("unskew doctor"))
    assert "No check failed" in checked and "pairs.jsonl: preferences; 240 good rows" in checked
    assert "The worst examples" in terminal.run(terminal.next("unskew audit"))

    shutil.rmtree(folder / ".unskew")  # the audit's cached answers would flatter the forecast
    asked, expected = len(endpoint.bodies), forecast(terminal.run(terminal.next("unskew run --dry-run")))
    assert ({state for state, _ in expected.values()}, len(endpoint.bodies)) == ({"runs"}, asked)
    printed = terminal.run(terminal.next("unskew run\n"))
    page = (folder / "reports/report.html").read_text()
    for model in ("editor", "reward", "policy"):
        verdict = project.read(f"reports/{model}/decision.json")["verdict"]
        assert re.search(rf"^ *{model} .*{verdict}", printed, re.MULTILINE) and verdict in page
    [(_, children)] = project.pipeline_runs()
    assert set(children) == {stage for stage in expected if not stage.startswith("inputs")}
    made = {stage: children[stage].data.metrics["llm_calls"] for stage in ("cmor", "evaluate_editor")}
    print(f"calls made: {made}; forecast: {expected}")
    assert all(0 < calls <= expected[stage][1] for stage, calls in made.items())
    assert len(endpoint.bodies) - asked == sum(made.values())

    def out_of_date(options=""):
        states = forecast(terminal.run(f"unskew run --dry-run {options}")).items()
        always = ("inputs", "promote")
        return {s: state for s, (state, _) in states if state != "up to date" and not s.startswith(always)}

    assert out_of_date() == {}
    assert out_of_date("--set cmor.alpha=0.25") == {"cmor": "runs", "evaluate_editor": "may run"}

    terminal.run(terminal.next("unskew report"))
    assert (folder / "for-the-team.html").is_file()
    assert "editor" in terminal.run(terminal.next("unskew gate"), codes=(3, 4))
    with terminal.serving(terminal.next("unskew serve"), port):
        assert terminal.run("python", stdin=terminal.next("import")).strip() in ("1", "2", "3")
    assert "Who is better?" in endpoint.bodies[-1]["messages"][-1]["content"]
    assert terminal.blocks == []
