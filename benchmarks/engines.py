"""Tries other ways to run the scoring model, and writes `results/engines.json`.

Each engine but bf16 takes over flan-t5-base's encoder, which is most of the work. An engine is compared with
Unskew's default on speed and on its answers. Compiling and one warm-up pass are timed apart.
Needs `pip install onnx onnxscript onnxruntime openvino`.
"""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import torch
from harness import HERE, Json, Stopwatch, machine, params_with, update_results
from jobs import Jobs
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutputWithPastAndCrossAttentions as Encoded

from unskew.llm.base import Question
from unskew.llm.local import LocalLLM
from unskew.nn.linear import unpack
from unskew.pipeline.environment import configure

Encoder = Callable[[Tensor, Tensor], Any]


class Plain(torch.nn.Module):
    """The encoder with tensors in and out, as the exporters need it."""

    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return type(self.encoder).forward(self.encoder, input_ids=ids, attention_mask=mask)[0]


def exported(encoder: Plain, scratch: Path) -> str:
    if not (path := scratch / "encoder.onnx").exists():
        ids = torch.ones(3, 17, dtype=torch.long)
        shape = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        unpack(encoder)
        with torch.backends.mkldnn.flags(enabled=False):
            torch.onnx.export(encoder, (ids, ids.bool()), path, dynamic_shapes=(shape, shape), verbose=False)
    return str(path)


def compiled(encoder: Plain, scratch: Path) -> Encoder:
    unpack(encoder)
    return torch.compile(encoder, dynamic=True)


def onnx_runtime(encoder: Plain, scratch: Path) -> Encoder:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the decoder needs the cores
    session = onnxruntime.InferenceSession(exported(encoder, scratch), options)
    return lambda ids, mask: session.run(None, {"ids": ids.numpy(), "mask": mask.numpy()})[0]


def open_vino(encoder: Plain, scratch: Path) -> Encoder:
    import openvino

    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": torch.get_num_threads()}
    model = openvino.Core().compile_model(exported(encoder, scratch), "CPU", settings)
    return lambda ids, mask: model([ids.numpy(), mask.numpy()])[0]


ENGINES = {"torch.compile": compiled, "ONNX Runtime": onnx_runtime, "OpenVINO": open_vino}


def measure(name: str, job: Json, scratch: Path, runs: int) -> tuple[Json, Tensor]:
    params = params_with(job, {"runtime.dtype": "bfloat16" if name == "bf16" else "float32"})
    llm = LocalLLM(params.llm, params.runtime)
    questions = [Question(i["context"], i["question"], tuple(i["options"])) for i in job["items"]]
    encoder = llm._model.encoder
    with Stopwatch() as setting_up:
        if name in ENGINES:
            engine = ENGINES[name](Plain(encoder).eval(), scratch)
            encoder.forward = lambda input_ids, attention_mask, **_: Encoded(
                last_hidden_state=torch.as_tensor(engine(input_ids, attention_mask))
            )
        scores = torch.tensor(llm.scores(questions))
    rates = []
    for _ in range(runs):
        with Stopwatch() as scoring:
            llm.scores(questions)
        rates.append(len(questions) / scoring.seconds)
    return {"items_per_second": median(rates), "first_pass_seconds": setting_up.seconds}, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", help="a folder of the public sets, read in place of downloading")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    configure()
    with TemporaryDirectory() as scratch:
        job = Jobs(given.mirror, "cpu", os.cpu_count() or 1, Path(scratch)).scoring()
        scores = {}
        for name in ("default", "bf16", *ENGINES):
            entry, scores[name] = measure(name, job, Path(scratch), given.runs)
            entry["largest_score_difference"] = (scores[name] - scores["default"]).abs().max().item()
            entry["answers_changed"] = int((scores[name].argmax(1) != scores["default"].argmax(1)).sum())
            print(name, entry, flush=True)
            context = {"items": len(job["items"]), "runs": given.runs, "machine": machine()}
            update_results(HERE / "results" / "engines.json", context | {name: entry})


if __name__ == "__main__":
    main()
