"""Race ``moments`` against statsmodels, and ``reml`` against PyMARE.

Our time runs from the call to the shrunk estimates. A peer's runs only to its estimate of A.
"""

import numpy as np
from pymare.estimators import VarianceBasedLikelihoodEstimator
from statsmodels.stats.meta_analysis import combine_effects

from benchmarks.timing import agree, data, race
from course_lib import shrink
from course_lib._types import Array
from course_lib.models.recipes import weighted_mean
from course_lib.normal import Method


def row(method: Method, k: int, sets: tuple[int, ...], ratio: float) -> str:
    y, V = data(k, sets=sets, ratio=ratio)
    columns = np.ascontiguousarray(y.reshape(-1, k).T)
    variances, X = np.broadcast_to(V[:, None], columns.shape).copy(), np.ones((k, 1))

    def peer() -> Array:
        if method == "moments":
            return np.asarray(combine_effects(y, V, method_re="iterated").tau2)
        fit = VarianceBasedLikelihoodEstimator(method="reml").fit(columns, variances, X)
        return fit.params_["tau2"].reshape(sets)

    A, fit = peer()[..., None], shrink(y, V, method=method)
    # statsmodels gives up, and returns 0, if rounding carries its iteration past the root.
    failed = method == "moments" and A.item() == 0 and fit.prior_variance > 0
    if not failed:
        agree(fit.estimate, y - V / (V + A) * (y - weighted_mean(y, V, A)), fit.sd, 0.001)
    ours, theirs = race(lambda: shrink(y, V, method=method).estimate, peer)
    size = f"{np.prod(sets, dtype=int):,} × {k:,}"
    return (
        f"{method:8} {size:>14} {ratio:7} {ours:9.3f} {theirs:9.3f} {theirs / ours:6.1f}x"
        + "  (the peer wrongly returned A = 0)" * failed
    )


if __name__ == "__main__":
    print("method      sets × groups V ratio   ours ms   peer ms")
    for method in ("moments", "reml"):
        for ratio in (4, 100):
            sizes: list[tuple[int, tuple[int, ...]]] = [(k, ()) for k in (30, 1000, 10**5, 10**6)]
            for k, sets in sizes + [(30, (10_000,))] * (method == "reml"):
                print(row(method, k, sets, ratio), flush=True)
