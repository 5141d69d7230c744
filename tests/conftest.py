import pytest
from click.testing import CliRunner

from course_lib.cli import main


@pytest.fixture
def stein(tmp_path, monkeypatch):
    """Run the command in an empty folder, and return what it said."""
    monkeypatch.chdir(tmp_path)

    def stein(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == fails, result.output
        return result.output

    return stein
