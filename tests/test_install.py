"""The package, installed away from the checkout, carries its data and gives the NBA example."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv"]
EXAMPLE = """
import course_lib
teams = course_lib.datasets.load("nba_2006_07_teams").set_index("name")
n = teams.article_early_games
y = teams.article_early_points / n
V = (teams.article_early_squares - n * y**2).sum() / (n - 1).sum() / 10
print(course_lib.__file__, round(course_lib.shrink(y, V, method="stein").estimate["Miami"], 3))
from course_lib.cli import main
for command in ["lab --no-launch", "assign stein-rule --out hw", "grade hw hw/key --out g.csv"]:
    main(command.split(), standalone_mode=False)
from course_lib.figures.big_picture import early_and_late
early_and_late().widget()
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_package(route, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "_build", "node_modules"))
    if route == "wheel":
        run(*UV, "build", "--quiet", "--wheel", source, "--out-dir", tmp_path)
        what = next(tmp_path.glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Test"]):
            run("git", *step, cwd=source)
        what = f"git+{source.as_uri()}"
    run(
        *UV,
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        site,
        what,
    )
    shutil.rmtree(source)
    out = run(
        sys.executable, "-c", EXAMPLE, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}
    )
    assert (tmp_path / "stein-notebooks" / "intervals.ipynb").exists()
    assert "key,2,2,2,ok" in (tmp_path / "g.csv").read_text()
    assert out.split()[:2] == [str(site / "course_lib" / "__init__.py"), "93.327"]
