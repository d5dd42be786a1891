"""The manual covers the product, and its links hold."""

import re

from tiny import ROOT

from unskew.cli.main import app
from unskew.settings import flatten, read_yaml


def test_the_reference_names_every_parameter_and_command():
    page = (ROOT / "docs" / "params.md").read_text()
    sections = {part.split("`")[1]: part for part in page.split("\n## ")[1:]}
    for key in flatten(read_yaml(ROOT / "params.yaml")):
        section, _, rest = key.partition(".")
        assert f"`{rest.partition('.')[0] or section}" in (sections[section] if rest else page), key
    commands = (ROOT / "docs" / "commands.md").read_text()
    assert all(f"| `unskew {command.callback.__name__}" in commands for command in app.registered_commands)


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
                page.name,
                anchor,
            )
