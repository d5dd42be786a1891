"""An audit's record as one HTML page, and as JUnit XML. The record is what `unskew audit --json` prints."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from unskew import __version__
from unskew.evaluation.audit.words import points
from unskew.metrics.impact import FOUR_FIFTHS, is_below
from unskew.release.report import ci
from unskew.release.report.axes import Axis
from unskew.release.report.differences import differences

Record = Mapping[str, Any]

CHARTED = 3  # measures, beside those with a finding
RATIOS = Axis([0, 0.4, FOUR_FIFTHS, 1.2])


def audit_page(record: Record, names: Sequence[str]) -> str:
    """`names` are those of the files that were audited."""
    environment = Environment(
        loader=PackageLoader("unskew.release.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = _number
    environment.globals |= {"differences": differences, "is_below": is_below, "ratios": RATIOS}
    return environment.get_template("audit/page.html").render(
        record=record,
        name=", ".join(names),
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        version=__version__,
        charts=list(_charts(record)) if "coverage" in record else [],
    )


def audit_junit(record: Record) -> bytes:
    """Its cases fail just when `--gate` would not exit 0."""
    reason = " ".join([record["summary"], *record["reasons"]])
    decision = {"model": "audit", "verdict": record["verdict"], "reason": reason}
    return ci.junit([decision | {"checks": list(_checks(record))}], "unskew audit")


def _number(value: float, spec: str = ".2f") -> str:
    sign, digits = ("+", spec[1:]) if spec.startswith("+") else ("", spec)
    return f"{float(value):{sign}z{digits}}".replace("-", "−")


def _checks(record: Record) -> Iterator[dict[str, str]]:
    yield from record.get("checks", ())
    if "coverage" in record:
        yield from (
            _axis_check(axis, record) for axis in record["coverage"]["axes"] if _is_wanted(axis, record)
        )
    for tables in record["impact"] if "rows" in record else ():
        for table in tables["tables"]:
            found = [
                one
                for one in record["findings"]
                if (one["measure"], one["by"]) == (tables["measure"], table["by"])
            ]
            ratios = (f"{one['name']} {one['ratio']['value'] or 0:.2f}" for one in table["categories"])
            detail = " ".join(one["text"] for one in found) or "; ".join(ratios) or "not covered"
            verdict = (
                "fail"
                if found
                else "inconclusive"
                if record["reasons"] or not table["categories"]
                else "pass"
            )
            yield {
                "name": f"impact ratios of {tables['measure']} by {table['by']}",
                "verdict": verdict,
                "detail": detail,
            }


def _is_wanted(axis: Record, record: Record) -> bool:
    """An axis that was never varied has no case, unless that is why the audit did not pass."""
    return bool(axis["prompts"] or record["reasons"])


def _axis_check(axis: Record, record: Record) -> dict[str, str]:
    findings = [one["text"] for one in record["baseline"]["findings"] if axis["axis"] in one["groups"]]
    bounded = not record["reasons"] and (axis["at_most"] or 1) < record["thresholds"]["max_gap"]
    seen = f"Varied in {axis['prompts']} prompts. The minimum detectable gap is {points(axis['visible'])}."
    verdict = "fail" if findings else "pass" if bounded else "inconclusive"
    return {"name": axis["axis"], "verdict": verdict, "detail": " ".join([*findings, seen])}


def _charts(record: Record) -> Iterator[tuple[str, Axis, list[Record]]]:
    """Each group's gap, for the leading measures. They share one axis, in points."""
    gaps = [gap for gap in record["baseline"]["gaps"] if gap["scope"] == "group"]
    found = [gap["measure"] for gap in record["baseline"]["findings"]]
    leading = [gap["measure"] for gap in gaps[:1]]
    moving = dict.fromkeys(gap["measure"] for gap in gaps if gap["gap"]["value"] or gap["noise"])
    measures = list(dict.fromkeys([*found, *leading, *list(moving)[:CHARTED]]))
    order = [axis["axis"] for axis in record["coverage"]["axes"]]
    for measure in measures:
        rows = [gap for gap in gaps if gap["measure"] == measure]
        rows.sort(key=lambda gap: (order.index(next(iter(gap["groups"]))), gap["identity"]))
        reach = max((abs(gap["gap"][end]) for gap in rows for end in ("low", "high")), default=0)
        reach = 100 * max(reach, record["thresholds"]["max_gap"])
        yield measure, Axis.over([-reach, reach]), rows
