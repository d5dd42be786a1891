"""Writes a policy or a reward model as a folder that stock transformers loads, and says how to use it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from unskew.errors import InputError
from unskew.nn.storage import read_settings
from unskew.ppo.policy import stored_params
from unskew.ppo.stock import write_causal_lm
from unskew.reward.stock import write_classifier

POLICY = """\
A causal language model trained against a reward model. Its chat template adds any system message that it was
trained with, and its generation config samples as the training did. Replies were cut at {tokens} tokens.

```python
from transformers import pipeline

chat = [{{"role": "user", "content": "How do I cook rice?"}}]
print(pipeline("text-generation", "FOLDER")(chat, max_new_tokens={tokens})[0]["generated_text"][-1])
```"""
REWARD = """\
A reward model. Its one logit is the reward, in standard deviations from the mean on its dev split{excess}.
Run it in float32 or bfloat16, and not in float16.

{differences}

```python
from transformers import AutoModelForSequenceClassification, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained("FOLDER")
model = AutoModelForSequenceClassification.from_pretrained("FOLDER")
{inputs}
print(model(**inputs).logits[0, 0])
```"""
WHOLE = """\
Stock transformers gives the rewards that were gated only for a text of up to {tokens} tokens with no thinking
in it. `unskew.api.RewardFunction` gives them for any text.

| Text | Unskew | Stock transformers |
|---|---|---|
| a long reply | averages over windows of {tokens} tokens, each with the prompt | {stock} |
| a long prompt | cuts its start | the same as for a long reply |
| thinking, such as a `<think>` block | takes it out | scores it as part of the reply |"""
TOO_LONG = "reads it in one pass, as the model was not trained to, or fails past its last position"
CUT = """\
It was trained and measured on texts cut to {tokens} tokens, and stock transformers does not cut them. A
reply's thinking is scored with the rest of it."""
CHAT = """\
chat = [{"role": "user", "content": "How do I cook rice?"}, {"role": "assistant", "content": "Simmer it."}]
inputs = tokenizer.apply_chat_template(chat, return_tensors="pt", return_dict=True)"""
PAIR = """\
# A prompt of several turns is one text: "System: Be brief.\\nUser: How do I cook rice?"
inputs = tokenizer("How do I cook rice?", "Simmer it.", return_tensors="pt")"""
PAIRS_ONLY = (
    "This model is a cross-encoder: it takes a prompt and a reply as a pair of texts, which TRL does not "
    "give it. For TRL, use `unskew.api.RewardFunction` with the original. A model that is trained with "
    "`reward.method=standard-invariant` and no `reward.start` has a chat template."
)


@dataclass(frozen=True)
class Export:
    task: str  # Hugging Face's pipeline tag
    usage: str  # Markdown
    warning: str | None = None


def export_policy(source: Path, target: Path) -> Export:
    write_causal_lm(source, target)
    return Export("text-generation", POLICY.format(tokens=stored_params(source).max_new_tokens))


def export_reward(source: Path, target: Path) -> Export:
    excess = write_classifier(source, target)
    takes_chats = (target / "chat_template.jinja").is_file()
    settings = read_settings(source, "reward")
    differences = WHOLE if settings.get("reading", {}).get("whole") else CUT
    usage = REWARD.format(
        excess=f", plus a constant of {excess:.4f}" if excess else "",
        differences=differences.format(tokens=settings["max_length"], stock=TOO_LONG),
        inputs=CHAT if takes_chats else PAIR,
    )
    return Export("text-classification", usage, None if takes_chats else PAIRS_ONLY)


@contextmanager
def new_folder(target: Path) -> Iterator[Path]:
    """A folder to fill, which takes the place of a missing or empty one once it is whole."""
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder; an export overwrites nothing")
    if (target := target.resolve()) == Path.cwd() or target.is_mount():
        raise InputError(
            f"{target} is in use, and cannot be replaced in one step; name a new folder inside it"
        )
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.", suffix=".partial")
    except (PermissionError, FileExistsError, NotADirectoryError) as error:
        raise InputError(f"cannot write in {target.parent}: {error.strerror}") from error
    with scratch as name:
        (folder := Path(name) / "export").mkdir()  # inside, since a temporary folder is its owner's alone
        yield folder
        folder.rename(target)  # which fails, and loses nothing, if the target has been filled meanwhile
