"""The ``stein`` command. Each subcommand imports what it needs, so that help comes at once."""

import contextlib
import io
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from course_lib._io.words import counted

if TYPE_CHECKING:
    from course_lib.classroom.roster import Roster

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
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
@click.version_option(package_name="stein-course", prog_name="stein")
def main() -> None:
    """A course on Stein's paradox and shrinkage."""
    # On Windows, output that is sent to a file would otherwise be in a code page with no Greek.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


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
    click.echo(
        f"Added {counted(len(written), 'notebook')} to {folder}. Any that were there are unchanged."
    )
    if not no_launch:
        command = [sys.executable, "-m", "jupyterlab", "contents.ipynb", *options]
        with subprocess.Popen(command, cwd=folder) as server:
            while server.returncode is None:
                # JupyterLab hears Ctrl-C too, and asks before it shuts down.
                with contextlib.suppress(KeyboardInterrupt):
                    server.wait()
        sys.exit(server.returncode)


@main.command("list")
@click.argument("names", metavar="[CHAPTER]...", nargs=-1)
def list_(names: tuple[str, ...]) -> None:
    """Show the chapters and their exercises, with time, points and prerequisites."""
    from course_lib.classroom import assignment, book

    for name, exercises in assignment.choose(names or list(book.chapters())).items():
        chapter = book.chapters()[name]
        minutes, points = sum(e.minutes for e in exercises), sum(e.level for e in exercises)
        click.secho(f"{name}: {chapter.title}", bold=True)
        click.echo(f"  {chapter.minutes} min to read, {minutes} min of exercises, {points} points")
        click.echo(f"  needs: {', '.join(chapter.prerequisites) or 'no other chapter'}")
        for e in exercises:
            kind = type(e).__name__.lower().replace("problem", "assessment")
            click.echo(f"    {e.name:28} {kind:10} {e.minutes:2} min {e.level} pt  {e.title}")
        click.echo()


@main.command()
@click.argument("names", metavar="CHAPTER_OR_EXERCISE...", nargs=-1, required=True)
@click.option("--out", type=FOLDER, required=True, help="A new folder for the assignment.")
@click.option("--title", default="", help="Its name, best spelt as in your gradebook.")
@click.option("--due", metavar="TIME", help='In your own time zone, as in "2027-02-05 17:00".')
@click.option(
    "--points",
    metavar="[EXERCISE=]N",
    multiple=True,
    help="What an exercise is worth, or with no name, the whole assignment.",
)
@click.option("--roster", type=FILE, help="The class list. It can also wait until you grade.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["stein", "nbgrader"]),
    default="stein",
    help="nbgrader writes a source folder for that tool, in place of a handout.",
)
def assign(
    names: tuple[str, ...], out: Path, roster: Path | None, style: str, **terms: Any
) -> None:
    """Write one handout for the class, and a key, for some chapters or single exercises."""
    from course_lib.classroom import assignment, handouts

    made = assignment.create(names, _roster(roster), **terms)
    handouts.write(made, out, for_nbgrader=style == "nbgrader")
    worth = counted(sum(made.worth.values()), "point")
    click.echo(f"Set {counted(len(made.worth), 'exercise')}, worth {worth}.")
    for note in made.roster.notes if made.roster else []:
        click.echo(note)
    if style == "nbgrader":
        click.echo(f"Copy what is in {out / 'source'} to your nbgrader course's source folder.")
    else:
        click.echo(f"Give the whole class {next((out / 'handout').glob('*.ipynb'))}.")
    click.echo(f"Keep {out / 'key'} private, and keep it safe: grading needs it.")


def _roster(path: Path | None) -> "Roster | None":
    from course_lib.classroom.roster import read_roster

    return read_roster(path) if path else None


_gradebook = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The gradebook, as CSV. Reports go in a folder beside it.",
)


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path), nargs=-1)
@_gradebook
@click.option("--roster", type=FILE, help="The class list, or a newer export of it.")
@click.option("--column", metavar="NAME", help="The Canvas column to fill, if it is not the title.")
@click.option(
    "--seconds",
    type=click.IntRange(1),
    default=60,
    show_default=True,
    help="The CPU time that one answer may take.",
)
@click.option(
    "--memory",
    type=click.IntRange(512),
    default=2048,
    show_default=True,
    help="The memory limit for one notebook, in MB.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    default=min(os.cpu_count() or 1, 8),
    help="How many notebooks to run at once.",
)
def grade(
    folder: Path,
    submissions: tuple[Path, ...],
    out: Path,
    roster: Path | None,
    column: str | None,
    seconds: int,
    memory: int,
    jobs: int,
) -> None:
    """Grade SUBMISSIONS, which are folders, zips or notebooks, against the assignment in DIR.

    They are added to any that were graded to the same --out before. Leave them out to bring in
    your marks and adjustments. This runs students' code on your computer, with your permissions.
    """
    from course_lib.classroom import assignment, grading, received
    from course_lib.classroom.reports import Reports
    from course_lib.classroom.running import Limits

    made = assignment.load(folder)
    reports = Reports(made, out)
    reports.prepare(_roster(roster), column)
    files = received.gather(reports.saved / "received", submissions, made.code)
    limits = Limits(seconds, memory)
    scores, advice = reports.write(
        grading.grade(made, reports.roster, files, reports.saved, limits, jobs)
    )
    click.echo(f"Wrote {counted(len(scores), 'row')} to {out}.")
    if absent := sum(score.concerns == [grading.ABSENT] for score in scores):
        click.echo(f"{counted(absent, 'student')} handed in nothing.")
    if doubtful := [score for score in scores if score.concerns not in ([], [grading.ABSENT])]:
        click.echo(f"Look at {counted(len(doubtful), 'row')} before you upload:")
    for score in doubtful[:10]:
        line = f"  {score.label}: {'; '.join(score.concerns)}"
        click.echo("".join(c if c.isprintable() else "?" for c in line))
    click.echo(f"The whole class is in {reports.folder / 'summary.html'}.")
    if unmarked := sum(line.points is None for score in scores for line in score.lines):
        click.echo(
            f"The scores still lack {counted(unmarked, 'written answer')}. Mark with "
            f"`stein mark {folder} --out {out}`, or in {reports.sheet}, and grade again."
        )
    else:
        click.echo(f"The file to upload is {reports.folder / 'import.csv'}. {advice}")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@_gradebook
@click.option("--no-launch", is_flag=True, help="Print the page's address, but do not open it.")
def mark(folder: Path, out: Path, no_launch: bool) -> None:
    """Mark the written answers of the assignment in DIR, on a page in your browser."""
    from course_lib.classroom import assignment, marking_page
    from course_lib.classroom.reports import Reports

    made = assignment.load(folder)
    reports = Reports(made, out)
    marking_page.serve(made, reports.sheet, reports.roster, launch=not no_launch)
    click.echo(f"To bring your marks into the scores, run `stein grade {folder} --out {out}`.")


@main.command()
@click.argument("files", metavar="GRADES.csv...", type=FILE, nargs=-1, required=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True)
def gradebook(files: tuple[Path, ...], out: Path) -> None:
    """Join assignments' gradebooks: a row for each student, and a column for each assignment."""
    from course_lib._io import tables
    from course_lib.classroom import term

    if out.exists() and any(map(out.samefile, files)):
        raise ValueError("An input is never overwritten. Give --out another name.")
    table = term.join(files)
    tables.write_csv(out, table)
    students, assignments = counted(len(table) - 1, "student"), counted(len(files), "assignment")
    click.echo(f"Wrote {students} and {assignments} to {out}.")


def _columns(command: Callable[..., None]) -> Callable[..., None]:
    """The options that each name one column of numbers."""
    for name, meaning in reversed(
        {
            "value": "Each group's estimate, or each row's measurement.",
            "se": "The estimate's standard error.",
            "variance": "Its sampling variance.",
            "low": "Its lower confidence limit.",
            "high": "Its upper confidence limit.",
            "sd": "The sd of the observations behind a mean.",
            "n": "How many of them there are.",
            "successes": "A count of successes.",
            "trials": "What they are out of.",
            "events": "A count of events.",
            "exposure": "The time, distance or population behind them.",
        }.items()
    ):
        command = click.option(f"--{name}", metavar="COL", help=meaning)(command)
    return command


@main.command()
@click.argument("file", type=FILE)
@_columns
@click.option("--group", metavar="COL", multiple=True, help="Combine the rows that share this.")
@click.option("--label", metavar="COL", multiple=True, help="Names the rows; by default, column 1.")
@click.option("--covariate", "covariates", metavar="COL", multiple=True, help="Numbers or text.")
@click.option(
    "--category",
    "categories",
    metavar="COL",
    multiple=True,
    help="A covariate whose numbers are codes.",
)
@click.option(
    "--row-covariate",
    "row_covariates",
    metavar="COL",
    multiple=True,
    help="A covariate that must adjust the rows.",
)
@click.option(
    "--group-covariate",
    "group_covariates",
    metavar="COL",
    multiple=True,
    help="A covariate that must set the targets.",
)
@click.option("--where", metavar="COL=VALUE", multiple=True, help="Use only these rows.")
@click.option(
    "--confidence", default=0.95, show_default=True, help="The level of --low and --high."
)
@click.option(
    "--level", default=0.95, show_default=True, help="The level of the results' intervals."
)
@click.option(
    "--per", default=1.0, help="Show rates for this many trials or units, such as 100000."
)
@click.option(
    "--scale",
    type=click.Choice(["linear", "log", "root", "arcsine"]),
    help="The scale on which to shrink values.",
)
@click.option("--decimal", type=click.Choice([".", ","]), help="The file's decimal mark.")
@click.option("--percent", type=click.Choice(["points", "fraction"]), help="Is 12% 12, or 0.12?")
@click.option("--sheet", help="Which sheet of a workbook to read.")
@click.option("--encoding", help="The file's encoding, such as cp1250, if it is not UTF-8.")
@click.option("--missing", metavar="CODE", multiple=True, help="A cell that means no value.")
@click.option("--out", metavar="CSV", help="Write the whole table here, or print it with -.")
@click.option("--report", metavar="HTML", help="Write a page with pictures and checks.")
def shrink(
    file: Path, where: tuple[str, ...], out: str | None, report: str | None, **options: Any
) -> None:
    """Shrink the groups in FILE, a CSV, TSV or xlsx table. Name its columns in one of these ways:

    \b
      --value COL --se COL       (or --variance COL, or --low COL --high COL)
      --value COL --sd COL --n COL
      --successes COL --trials COL
      --events COL --exposure COL
      --value COL --group COL    (a row for each observation; or --events COL --group COL)
    """
    from course_lib import analyse

    conditions = dict(condition.partition("=")[::2] for condition in where)
    if len(conditions) < len(where) or not all("=" in condition for condition in where):
        raise ValueError("Write --where as COLUMN=VALUE, once for a column.")
    outputs = [Path(name).resolve() for name in (out, report) if name and name != "-"]
    if len({file.resolve(), *outputs}) <= len(outputs):
        raise ValueError("The input is never overwritten. Give it and each output different names.")
    result = analyse(file, where=conditions, **options)
    if report:
        result.report(report)
    if out == "-":
        click.echo(result.to_csv().encode(), nl=False)
    elif out:
        result.to_csv(out)
    if out:
        click.echo("\n".join([result.summary, *result.remarks]), err=True)
    else:
        click.echo(repr(result))
