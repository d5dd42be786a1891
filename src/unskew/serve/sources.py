"""Where a served model comes from."""

import re
from pathlib import Path
from urllib.parse import quote

from unskew.errors import InputError
from unskew.release.registry.product import Product
from unskew.release.registry.references import resolve_model
from unskew.release.registry.store import Store
from unskew.workspace import Workspace


class Source:
    """A REF as a server follows it. With no REF it is the champion, of which there may be none yet."""

    def __init__(self, kind: str, reference: str | None, workspace: Workspace | None) -> None:
        reference, required = reference or Product.of(workspace).champion(kind), reference is not None
        if required:
            self._folder = resolve_model(kind, reference, workspace)
        self._reference, self._registry = reference, None
        if aliased := re.fullmatch(r"models:/([^/@']+)@(.+)", reference):
            self._registry = Store.of(workspace).registry()
            self._name, self._alias = aliased.groups()

    def version(self) -> str | None:
        """The number that an alias names now. Any other REF goes by its last part, and never moves."""
        if self._registry is None:
            return quote(Path(self._reference).absolute().name)
        return self._registry.aliased(self._name, self._alias)

    def described(self, version: str) -> str:
        return f"models:/{self._name}/{version}" if self._registry else self._reference

    def folder(self, version: str) -> Path:
        if self._registry and version.isdecimal():
            return self._registry.fetch(f"models:/{self._name}/{version}")
        if self._registry or version != self.version():
            known = "the number of a registered version" if self._registry else self.version()
            raise InputError(f"version must be latest or {known}")
        return self._folder
