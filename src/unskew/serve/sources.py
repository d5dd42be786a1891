"""Where a served model comes from."""

import re
from pathlib import Path
from urllib.parse import quote

from unskew.pipeline.references import resolve_model
from unskew.workspace import Workspace


class Source:
    """A REF as a server follows it. With no REF it is the champion, of which there may be none yet."""

    def __init__(self, kind: str, reference: str | None, workspace: Workspace | None) -> None:
        reference, required = reference or f"models:/unskew-{kind}@champion", reference is not None
        if required:
            self._folder = resolve_model(kind, reference, workspace)
        self._reference, self._registry = reference, None
        if aliased := re.fullmatch(r"models:/([^/@']+)@(.+)", reference):
            from unskew.pipeline.store import Store

            self._registry = Store.of(workspace).registry()
            self._name, self._alias = aliased.groups()

    def version(self) -> str | None:
        """The number that an alias names now. Any other REF goes by its last part, and never moves."""
        if self._registry is None:
            return quote(Path(self._reference).absolute().name)
        found = self._registry.client.search_registered_models(f"name = '{self._name}'")
        return str(found[0].aliases[self._alias]) if found and self._alias in found[0].aliases else None

    def folder(self, version: str) -> Path:
        return self._registry.fetch(f"models:/{self._name}/{version}") if self._registry else self._folder
