"""The policy's gate, for a policy that was trained elsewhere."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import transformers
from safetensors import SafetensorError

from unskew.data.store import open_pairs
from unskew.errors import InputError
from unskew.evaluation.policy.evidence import policy_questions
from unskew.evaluation.policy.measure import PolicyTrial
from unskew.evaluation.reward.cues import found_cues, shortcut_labels
from unskew.files import read_json
from unskew.hashing import path_digest
from unskew.nn.hub import model_folder, model_version
from unskew.nn.pretrained import load_config, load_model, load_tokenizer
from unskew.nn.storage import MANIFEST
from unskew.params import Runtime
from unskew.ppo.policy import require_language_model
from unskew.progress import Reporter
from unskew.release.gates.policy import policy_gate
from unskew.workspace import Workspace

ADAPTER, ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
SCOPE = "trained elsewhere, so judged on its behaviour alone, and not compared with the champion"


def judge_external_policy(workspace: Workspace, policy: str, base: str, reporter: Reporter) -> dict[str, Any]:
    """Each is a folder or a hub model, and `policy` may be the folder of a PEFT adapter for `base`."""
    params, test = workspace.params, workspace.data("preferences", "test")
    needed = [test, workspace.model("judge"), workspace.model("reward"), workspace.cues]
    if missing := [path.relative_to(workspace.root) for path in needed if not _is_made(path)]:
        raise InputError(
            f"a policy is judged with this workspace's {missing[0]}, which is missing. "
            "`unskew run` makes it from data.preferences, with ppo.enabled true or false"
        )
    require_language_model(base)
    params = params.model_copy(update={"ppo": params.ppo.model_copy(update={"model": base})})
    notes, questions = [SCOPE], policy_questions(workspace)
    with ExitStack() as stack:
        if (given := Path(policy)).joinpath(ADAPTER).is_file():
            # bfloat16 would round much of the update away, and flash attention takes no other type.
            exact = params.runtime.model_copy(update={"dtype": "float32", "attention": "sdpa"})
            if params.runtime.dtype != "float32":
                params = params.model_copy(update={"runtime": exact})
            folder = stack.enter_context(_merged(given, base, params.runtime, workspace))
            made_for = read_json(given / ADAPTER).get("base_model_name_or_path")
            notes.append(f"an adapter made for {made_for}, merged into {base}")
        else:
            folder = given = model_folder(policy)
        require_language_model(str(folder))
        _require_same_tokens(str(folder), base)
        trial = PolicyTrial(
            open_pairs(test), workspace.model("judge"), workspace.model("reward"), params, reporter
        )
        evidence = trial.measure(folder, questions, workspace.answers, found_cues(workspace))
    limits = params.promote.model_copy(update={"require_reward_pass": False})
    decision = policy_gate(
        evidence, questions, "pass", shortcut_labels(workspace), limits, params.ppo.max_new_tokens
    )
    return {
        "model": "policy",
        **decision.as_json(),
        "notes": [*decision.notes, *notes],
        "model_digest": model_version(given),
        "base_digest": model_version(model_folder(base)),
        "data_hash": path_digest(test),
        "commit": workspace.commit,
        "thresholds": limits.model_dump(),
    }


def _is_made(path: Path) -> bool:
    """A branch that is turned off leaves folders that hold no model."""
    return (path / MANIFEST).is_file() if path.is_dir() else path.is_file()


@contextmanager
def _merged(adapter: Path, base: str, runtime: Runtime, workspace: Workspace) -> Iterator[Path]:
    """The base with the adapter merged in, and with the adapter's tokenizer if it has one."""
    from peft import PeftModel

    if not (adapter / ADAPTER_WEIGHTS).is_file():
        raise InputError(f"{adapter} lacks {ADAPTER_WEIGHTS}; weights are read only in that format")
    model = load_model(transformers.AutoModelForCausalLM, base, runtime)
    try:
        model = PeftModel.from_pretrained(model, adapter, strict_adapter_check="error").merge_and_unload(
            safe_merge=True
        )
    except (ValueError, RuntimeError, AttributeError, SafetensorError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"the adapter {adapter} cannot be merged into '{base}': {cause}") from error
    own = (adapter / "tokenizer_config.json").is_file()
    tokenizer = transformers.AutoTokenizer.from_pretrained(adapter) if own else load_tokenizer(base)
    workspace.scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=workspace.scratch) as folder:
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        del model
        yield Path(folder)


def _require_same_tokens(policy: str, base: str) -> None:
    """The base scores the policy's own tokens. A trainer may have named a spare one as its padding."""
    sizes = {load_config(name).get_text_config().vocab_size for name in (policy, base)}
    if (
        len(sizes) > 1
        or not load_tokenizer(base).get_vocab().items() <= load_tokenizer(policy).get_vocab().items()
    ):
        raise InputError(
            f"the policy's vocabulary is not that of '{base}', so the KL between them is undefined; "
            "--base is the model that its training started from"
        )
