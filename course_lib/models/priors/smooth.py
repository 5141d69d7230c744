"""The default prior of chapter 10 (learning-the-prior): any shape, as smooth as the data allow.

    y_i | θ_i ~ N(θ_i, V_i)        θ_i ~ Σ_j g_j N(m_j, A_j)

The curves N(m_j, A_j) are laid out first, from narrow to wide, and EM then finds their weights.
Plain EM would climb equation 10.3 (mixture-likelihood) to the NPMLE, whose spikes are mostly
luck. Four things hold it back.

1. No curve is narrower than the least spread that these data could tell from none.
2. One imaginary group is added, and given mostly to the widest curves.
3. A curve that rests on only a few groups is marked down, and one that rests on one is dropped.
4. Wide curves are slightly favoured, which decides matters only where the data cannot.

This is a recipe and not a theorem. Its constants were chosen by simulation, so that intervals
cover; ``benchmarks/learned_prior.py`` measures that.
"""

import numpy as np

from course_lib._types import Array
from course_lib.models import formulas
from course_lib.models.normal.model import Averages
from course_lib.models.normal.moments import solve_Q
from course_lib.models.priors.mixture import Mixture, likelihoods

#: The quantiles of the data at which curves are centred. They crowd toward the two ends.
LEVELS = (1 - np.cos(np.linspace(0, np.pi, 17))) / 2


def curves(data: Averages) -> Mixture:
    """Curves for one data set, with sds that double, weighted as the imaginary group is."""
    y, V = _rescale_noisy(data), data.V[0]
    # An estimate of A near 0 has variance 2 / Σ V⁻².
    narrowest = 1.5 * np.sum(V**-2.0) ** -0.25
    widest = np.sqrt(np.ptp(y) ** 2 + 4 / np.mean(1 / V))
    doublings = np.log2(widest / narrowest)
    sds = narrowest * 2 ** np.arange(np.ceil(doublings))
    # The last sd fades in as the data spread out, so that nothing jumps.
    fade = np.minimum(doublings - np.arange(len(sds)), 1)
    weights = np.outer(fade * sds**2, np.gradient(LEVELS)).ravel()
    centres, variances = np.meshgrid(np.quantile(y, LEVELS), sds**2)
    return Mixture(centres.ravel(), variances.ravel(), weights / weights.sum())


def _rescale_noisy(data: Averages) -> Array:
    """The averages, with any that is over three times as noisy as is usual drawn in to match."""
    y, w = data.y[0], formulas.weights(data.V[0], solve_Q(data, data.k - 1).item())
    mu = formulas.common_mean(y, w)
    return mu + (y - mu) * np.minimum(3 * np.sqrt(w / w.mean()), 1)


def learn(y: Array, V: Array, start: Mixture) -> Mixture:
    """Reweight the curves by EM, for a number of steps that depends on k alone."""
    k, L = len(y), likelihoods(y, V, start)
    L_squared = L * L
    width_bonus = (np.mean(V**-2.0) ** -0.5 + start.variances) ** (1 / (3 * np.sqrt(k)))
    weights = extrapolated = start.weights
    for step in range(10 + int(3 * np.cbrt(k))):
        # Plain EM: a curve's count is the sum of the groups' chances of having come from it.
        inverse = 1 / (extrapolated @ L)
        total = L @ inverse
        counts = extrapolated * total
        # The effective number of groups behind a curve: (Σ chance)² / Σ chance².
        support = total**2 / (L_squared @ inverse**2)
        counts *= width_bonus * (1 - 1 / support) ** 6
        counts = k * counts / counts.sum() + start.weights
        before, weights = weights, counts / (k + 1)
        # Nesterov's momentum, on the log scale, since EM alone crawls.
        extrapolated = weights * (weights / before) ** (step / (step + 3))
        extrapolated /= extrapolated.sum()
    return start._replace(weights=weights)
