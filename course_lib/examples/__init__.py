"""The worked examples that chapters, figures and exercises share. They need NumPy alone."""

from course_lib.examples.seasons import Season, baseball, nba, nba_seasons

__all__ = ["Season", "baseball", "nba", "nba_seasons"]
