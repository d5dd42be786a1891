import compileall
import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from unskew.files import replacing
from unskew.pipeline.environment import configure

configure()
os.environ.setdefault("OMP_NUM_THREADS", "1")  # tiny models gain nothing from threads
for name in ("MLFLOW_TRACKING_URI", "PREFECT_API_URL", "UNSKEW_WEBHOOK"):
    os.environ.pop(name, None)
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SLOWEST = [
    "test_pipeline.py",
    "test_pretrained.py",
    "test_workers.py",
    "test_reruns.py",
    "test_llama_server.py",
    "test_stopping.py",
    "test_extending.py",
]


def pytest_sessionstart(session):
    """Under PYTHONDONTWRITEBYTECODE, each of several hundred processes would compile Unskew anew."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that the two processes end together."""
    items.sort(key=lambda item: SLOWEST.index(item.path.name) if item.path.name in SLOWEST else len(SLOWEST))


@pytest.fixture(scope="session", autouse=True)
def empty_stores_are_copied(tmp_path_factory):
    """MLflow takes seconds to make an SQLite store, so this process has it make only the first."""
    from unskew.release.registry import local_store

    def prepare(file, make=local_store.prepare):
        if not file.exists():
            make(first)
            with FileLock(f"{file}.lock"):
                if not file.exists():
                    with replacing(file) as partial:
                        shutil.copy(first, partial)
        make(file)

    first = tmp_path_factory.mktemp("store") / "empty.db"
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(local_store, "prepare", prepare)
        yield


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tiny import build_models

    return build_models(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def trained(tiny, tmp_path_factory):
    """A committed workspace after one `unskew run`, which went past a proxy that refuses all. Made once."""
    from servers import Scripted, failure
    from workspaces import Project, tiny_settings

    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "trained"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            folder.mkdir()
            project = Project.create(folder / "workspace", tiny_settings(tiny, folder))
            with Scripted(lambda *_: failure(502)) as proxy:
                address = proxy.url.removesuffix("/v1")
                project.environment |= {
                    "HTTP_PROXY": address,
                    "http_proxy": address,
                    "NO_PROXY": "",
                    "no_proxy": "",
                }
                done = project.run("unskew", "run")
            project.commit()
            (folder / "output.json").write_text(json.dumps({"stdout": done.stdout, "stderr": done.stderr}))
    assert (folder / "output.json").is_file(), "the first run failed, in an earlier test"
    return folder


@pytest.fixture
def project(trained, tmp_path):
    """A copy of it."""
    from workspaces import Project

    return Project(shutil.copytree(trained / "workspace", tmp_path / "my workspace"))


@pytest.fixture(scope="session")
def public_data():
    from tiny import ROOT

    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no copy of the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def cases():
    if not (folder := Path(__file__).parents[2] / "shared" / "cases").is_dir():
        pytest.skip("no ../shared/cases")
    return folder


@pytest.fixture
def unskew(monkeypatch, capsys):
    """Runs the command in this process, and gives its exit code, stdout and stderr."""
    from unskew.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["unskew", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run
