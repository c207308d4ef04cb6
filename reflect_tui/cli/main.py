"""The `reflect` command, and the one place where errors become sentences."""

import io
import os
import sys
from collections.abc import Callable

from reflect_tui.errors import ReflectError


def main() -> None:
    if sys.argv[1:] == ["queue", "--count"]:  # a status line runs this all the time, and Typer is slow to import
        run_guarded(_print_count)
    else:
        from reflect_tui.cli.commands import app

        run_guarded(lambda: app(prog_name="reflect"))


def _print_count() -> None:
    from reflect_tui.capture.project import project_root
    from reflect_tui.review.queue import Queue

    print(Queue(project_root(os.getcwd())).pending)


def run_guarded(command: Callable[[], object]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command()
    except BrokenPipeError:
        os._exit(0)
    except (ReflectError, OSError) as error:
        from reflect_tui.capture.log import describe
        from reflect_tui.display import printable

        sys.exit(printable(f"reflect: {describe(error)}"))
