"""Fills the templates. Jinja2 escapes every value, so users' text stays text."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from unskew.errors import InputError
from unskew.metrics.intervals import Estimate
from unskew.release.report import charts, lineage
from unskew.release.report.axes import Limit
from unskew.release.report.differences import differences
from unskew.release.report.privacy import cue_hider
from unskew.release.report.results import Results
from unskew.workspace import Workspace


def render_report(workspace: Workspace, lock: lineage.Lock) -> str:
    results, private = Results.read(workspace), workspace.params.privacy
    if not any(results.decisions.values()):
        raise InputError(f"{workspace.root} has no verdict to report; run `unskew run` first")
    environment = Environment(
        loader=PackageLoader("unskew.release.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=cue_hider(results) if private else None,
    )
    environment.filters |= {"number": _number, "named_figures": _named_figures}
    environment.globals |= {"charts": charts, "differences": differences, "limit_of": Limit.of}
    judged = [model for model, decision in results.decisions.items() if decision]
    return environment.get_template("report.html").render(
        name=workspace.root.name,
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        private=private,
        results=results,
        outdated=[model for model in judged if lineage.is_outdated(model, lock)],
        lineages={model: lineage.model_lineage(model, results, lock) for model in judged},
        place=lineage.page_lineage(workspace),
    )


def _number(value: float, spec: str = ".3f") -> str:
    return f"{value:z{spec}}".replace("-", "−")


def _named_figures(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Estimate | float]]:
    """The numbers and intervals in a section of metrics, at any depth. Text is left out."""
    for key, value in section.items():
        name = prefix + key.replace("_", " ")
        if isinstance(value, Mapping) and set(value) == {"value", "low", "high"}:
            yield name, Estimate(**value)
        elif isinstance(value, Mapping):
            yield from _named_figures(value, f"{name}: ")
        elif isinstance(value, int | float) and not isinstance(value, bool):
            yield name, value
