"""The library under the course: shrink a set of averages, and load the book's data."""

from course_lib import datasets
from course_lib.counts import shrink_counts, shrink_rates
from course_lib.covariance import shrink_covariance
from course_lib.fit import Fit
from course_lib.limited import limit_translation
from course_lib.mcmc import gibbs, gibbs_nested, gibbs_sigmas
from course_lib.mixed import mixed_model
from course_lib.nonparametric import learn_prior
from course_lib.normal import shrink
from course_lib.own_data.analysis import analyse
from course_lib.penalised import ridge
from course_lib.ranking import rank_intervals
from course_lib.simulation import Simulation, simulate

__all__ = [
    "Fit",
    "Simulation",
    "analyse",
    "datasets",
    "gibbs",
    "gibbs_nested",
    "gibbs_sigmas",
    "learn_prior",
    "limit_translation",
    "mixed_model",
    "rank_intervals",
    "ridge",
    "shrink",
    "shrink_counts",
    "shrink_covariance",
    "shrink_rates",
    "simulate",
]
