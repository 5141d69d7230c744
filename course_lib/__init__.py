"""The library under the course: shrink a set of averages, and load the book's data.

To see how it works, open ``normal.py`` and then ``models/formulas.py``.
"""

from typing import TYPE_CHECKING

from course_lib import datasets
from course_lib.counts import CountFit, shrink_counts, shrink_rates
from course_lib.covariance import CovarianceFit, shrink_covariance
from course_lib.fit import Fit, Interval, Prediction
from course_lib.limited import limit_translation
from course_lib.mcmc import SampledFit, VariancePrior, ess, gibbs, gibbs_nested, gibbs_sigmas, rhat
from course_lib.mixed import MixedFit, from_summaries, mixed_model
from course_lib.models.checks import (
    OutlierCheck,
    SizeCheck,
    SpreadCheck,
    check_outliers,
    check_size,
    check_spread,
)
from course_lib.models.risk import stein_risk, unbiased_risk
from course_lib.nonparametric import LearnedFit, learn_prior
from course_lib.normal import shrink
from course_lib.own_data.analysis import analyse
from course_lib.penalised import RidgeFit, ridge
from course_lib.ranking import rank_intervals
from course_lib.simulation import Simulation, simulate

if TYPE_CHECKING:
    from course_lib.own_data.result import Analysis as Analysis
else:

    def __getattr__(name: str) -> type:
        """``Analysis`` needs pandas, which is slow to import, and absent in the page."""
        if name != "Analysis":
            raise AttributeError(f"module 'course_lib' has no attribute {name!r}")
        from course_lib.own_data.result import Analysis

        return Analysis


__all__ = [
    "CountFit",
    "CovarianceFit",
    "Fit",
    "Interval",
    "LearnedFit",
    "MixedFit",
    "OutlierCheck",
    "Prediction",
    "RidgeFit",
    "SampledFit",
    "Simulation",
    "SizeCheck",
    "SpreadCheck",
    "VariancePrior",
    "analyse",
    "check_outliers",
    "check_size",
    "check_spread",
    "datasets",
    "ess",
    "from_summaries",
    "gibbs",
    "gibbs_nested",
    "gibbs_sigmas",
    "learn_prior",
    "limit_translation",
    "mixed_model",
    "rank_intervals",
    "rhat",
    "ridge",
    "shrink",
    "shrink_counts",
    "shrink_covariance",
    "shrink_rates",
    "simulate",
    "stein_risk",
    "unbiased_risk",
]
