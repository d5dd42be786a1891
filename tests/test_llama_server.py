"""The editor's stages against a real llama-server, with nothing changed but `params.yaml`."""

import pytest
from servers import llama_program, llama_server
from tiny import params, tiny_imitation
from to_gguf import convert
from workspaces import Project

from unskew.llm.base import Question, Request
from unskew.llm.endpoint import EndpointLLM

KEY = "sk-marker-7391"
DIGIT = {"request": {"grammar": "root ::= [1-3]"}}  # so small a model seldom answers by number unless made to


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    with llama_server(llama_program(), convert(folder / "model.gguf"), folder / "log") as url:
        yield {"url": url, "model": "smollm2", "concurrency": 2}


def test_replies_and_log_probabilities_are_read(settings, monkeypatch):
    monkeypatch.setattr("unskew.llm.endpoint.TOP_LOGPROBS", 100)  # its top five hold one digit at most
    llm = EndpointLLM(params({"llm": settings}).llm)
    assert "Paris" in llm.generate([Request("What is the capital of France?", 16)])[0]
    question = Question("Ann has a dog.", "Who has a dog?", ("Ann", "Bob", "Unknown"))
    [odds] = EndpointLLM(params({"llm": settings | DIGIT}).llm).answer([question])
    assert sum(odds) == pytest.approx(1)
    assert 1 / 3 < max(odds) < 1


def test_imitate_cmor_and_evaluate_run_and_the_key_is_stored_nowhere(settings, tiny, tmp_path):
    changes = {
        "llm": settings | DIGIT,
        "data.preferences": [],
        "prepare": {"blocks_per_group": 1, "test_share": 0.02, "dev_share": 0.02},
        "imitate": tiny_imitation(tiny),
        "cmor": {"updates": 1, "rollouts": 2, "dev_blocks": 1, "checkpoints": 1},
    }
    project = Project.create(tmp_path, changes)
    project.environment["OPENAI_API_KEY"] = KEY
    done = project.run("dvc", "repro", "evaluate_editor")

    [(_, children)] = project.pipeline_runs()
    assert all(children[stage].data.metrics["llm_calls"] > 0 for stage in ("cmor", "evaluate_editor"))
    scores = project.read("reports/editor/metrics.json")
    assert all(scores[system]["invalid_rate"]["value"] == 0 for system in ("baseline", "edited"))
    assert KEY not in done.stdout + done.stderr
    assert [
        file for file in tmp_path.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()
    ] == []
