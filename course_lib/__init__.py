"""The library under the course: shrink a set of averages, and load the book's data."""

from course_lib import datasets
from course_lib.fit import Fit, shrink
from course_lib.models.simulation import Simulation, simulate

__all__ = ["Fit", "Simulation", "datasets", "shrink", "simulate"]
