"""The `unskew` command. Each subcommand imports its libraries itself, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from unskew import __version__
from unskew.cli import (
    audit,
    data,
    doctor,
    export,
    gate,
    models,
    pairs,
    pipeline,
    releases,
    report,
    serve,
    shortcuts,
    twins,
)
from unskew.errors import InputError, StageError, outage
from unskew.pipeline.environment import configure

app = typer.Typer(
    help="Make an LLM product fairer and harder to game, and ship a model only when the evidence holds.",
    epilog="Exit codes: 0 done or passed, 1 crashed, 2 bad input, 3 gate failed, 4 gate inconclusive.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    pipeline.init,
    pipeline.upgrade,
    doctor.doctor,
    pipeline.run,
    pipeline.sweep,
    data.validate,
    data.score,
    twins.probe,
    audit.audit,
    pairs.pairs,
    shortcuts.shortcuts,
    gate.gate,
    report.report,
    releases.deploy,
    releases.history,
    releases.approve,
    releases.rollback,
    releases.reaudit,
    models.edit,
    models.restore,
    models.reward,
    export.export,
    serve.serve,
    pipeline.ui,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"unskew {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    configure()
    try:
        app()
    except StageError as error:
        if not error.explained:
            print(f"error: the {error.stage} stage {error.ending}", file=sys.stderr)
        sys.exit(2 if error.bad_input else 1)
    except Exception as error:
        if not (cause := outage(error)) and not isinstance(error, InputError):
            raise
        print(f"error: {cause or error}", file=sys.stderr)
        sys.exit(1 if cause else 2)
