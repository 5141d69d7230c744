"""The ``stein`` command. Each subcommand imports what it needs, so that help comes at once."""

import contextlib
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    """Reports bad input and unusable files in a sentence, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
def main() -> None:
    """A course on Stein's paradox and shrinkage."""


@main.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="stein-notebooks")
@click.argument("options", metavar="[-- JUPYTER_OPTIONS]", nargs=-1)
@click.option("--no-launch", is_flag=True, help="Write the notebooks, but do not open them.")
def lab(folder: Path, options: tuple[str, ...], no_launch: bool) -> None:
    """Put the student notebooks in DIR and open JupyterLab.

    DIR is stein-notebooks unless you name another. A notebook that is already there is left
    alone: to start a chapter afresh, rename your copy and run this again.
    """
    from course_lib.classroom.notebooks import copy_to

    written = copy_to(folder)
    click.echo(f"Added {len(written)} notebooks to {folder}. Any that were there are unchanged.")
    if not no_launch:
        command = [sys.executable, "-m", "jupyterlab", "contents.ipynb", *options]
        with subprocess.Popen(command, cwd=folder) as server:
            while server.returncode is None:
                # JupyterLab hears Ctrl-C too, and asks before it shuts down.
                with contextlib.suppress(KeyboardInterrupt):
                    server.wait()
        sys.exit(server.returncode)
