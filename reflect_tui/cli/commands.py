"""The table of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from reflect_tui.cli import agent_tools, decide, digest, history, listings, lookup, rules, setup

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("reflect-tui"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turn the corrections you give your coding agents into rules that hold. `reflect-tui` opens the console."""


_PANELS: dict[str, list[Callable[..., None]]] = {
    "Set up": [setup.install, setup.uninstall, setup.doctor, setup.config],
    "Gather": [history.scan, history.refresh, history.analyze, decide.remember, history.forget],
    "Review": [listings.queue, listings.failures, listings.flags, listings.show, digest.digest],
    "Decide": [decide.approve, decide.reject, decide.snooze, decide.undo],
    "Look up": [lookup.stats, lookup.search, lookup.sql],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(rules.rules_app, name="rules", rich_help_panel="Review")
app.add_typer(rules.guard_app, name="guard", rich_help_panel="Decide")
app.add_typer(setup.worker_app, name="worker", rich_help_panel="Set up")
app.command(hidden=True)(agent_tools.agent_tool)
