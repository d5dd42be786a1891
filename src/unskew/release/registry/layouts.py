"""Finds the model in a download from MLflow, as a folder that Unskew, transformers or PEFT can load."""

from pathlib import Path

from unskew.errors import InputError

ADAPTER = "adapter_config.json"
PLACES = (
    "data/*/unskew.json",  # one that Unskew registered
    f"peft/{ADAPTER}",  # MLflow's transformers flavour
    "model/config.json",
    ADAPTER,  # a trainer's folder, logged as a run's artifacts
    "config.json",
)


def model_in(download: Path, uri: str) -> Path:
    """The transformers flavour keeps the tokenizer apart, so this moves it beside the weights."""
    if not (found := next((file for place in PLACES for file in download.glob(place)), None)):
        raise InputError(
            f"{uri} holds no model that Unskew can load. Name one of Unskew's, a transformers folder that "
            "was logged as artifacts, or a model that mlflow.transformers logged with its weights"
        )
    for file in download.glob("components/tokenizer/*"):
        file.replace(found.parent / file.name)
    return found.parent
