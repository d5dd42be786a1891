"""What `mlflow.pyfunc.load_model` calls. A registered model is weights and settings; this is its code.

The module's name is stored in every registered version, so it must stay importable.
"""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from unskew.data.store import read_json
from unskew.data.tables import Table
from unskew.nn.storage import MANIFEST
from unskew.params import Runtime
from unskew.release.inference import load_transform


class _Model:
    def __init__(self, folder: Path) -> None:
        self._kind = read_json(folder / MANIFEST)["kind"]
        self._transform = load_transform(self._kind, folder, Runtime())

    def predict(self, model_input: Any, params: dict[str, Any] | None = None) -> Any:
        """Rows in, the same rows out with the result: a data frame for a data frame, or else a list."""
        if isinstance(model_input, pd.DataFrame):
            rows = json.loads(model_input.to_json(orient="records"))
            return pd.DataFrame(self.predict(rows), index=model_input.index)
        table = Table("input")
        for number, row in enumerate(
            [model_input] if isinstance(model_input, str | dict) else model_input, 1
        ):
            table.add(number, {"prompt": row} if isinstance(row, str) else row)
        return self._transform(table)


def _load_pyfunc(path: str) -> _Model:
    return _Model(Path(path))
