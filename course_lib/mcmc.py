"""The samplers of chapter 7 (full-bayes), and the diagnostics that go with them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib._inputs import samplers as checks
from course_lib._inputs.averages import Observed, read_averages, read_summaries
from course_lib._types import Array
from course_lib.fit import Fit
from course_lib.models._numerics import in_blocks
from course_lib.models.mcmc import convergence
from course_lib.models.mcmc.draws import Draws, Run
from course_lib.models.mcmc.extensions import own_sigmas, three_levels
from course_lib.models.mcmc.gibbs import blocked
from course_lib.models.mcmc.variance_prior import VariancePrior

__all__ = ["SampledFit", "VariancePrior", "ess", "gibbs", "gibbs_nested", "gibbs_sigmas", "rhat"]

_FLAT, _FLAT_IN_LOG = VariancePrior(-2), VariancePrior(0)
_VARIANCES = {"A", "A0", "sigma2"}
_ONE_FOR_EACH_SET = {"mu", "A", "mu0", "A0"}


@dataclass(frozen=True, eq=False, repr=False)
class SampledFit(Fit):
    """A :class:`~course_lib.Fit` that summarises draws from the posterior, and keeps them."""

    _draws: Draws
    _chains: int

    def draws(self, name: str) -> Array:
        """The draws of one unknown, such as ``"theta"``, ``"mu"`` or ``"A"``.

        Returns
        -------
        array
            Its axes are chains, draws, any data sets, and last any groups, in the order of ``y``.
        """
        if name not in self._draws.values:
            raise ValueError(f"name is {name!r}. Choose from {', '.join(self._draws.values)}.")
        values, (layout, _, origin, unit, _) = self._draws.values[name].swapaxes(0, 1), self._data
        values = values * unit * unit if name in _VARIANCES else origin + unit * values
        nested_mu = name == "mu" and "A0" in self._draws.values
        last = () if name in _ONE_FOR_EACH_SET and not nested_mu else values.shape[-1:]
        return values.reshape(self._chains, -1, *layout.shape[:-1], *last)


def _fit(method: str, observed: Observed, draws: Draws, run: Run) -> SampledFit:
    return SampledFit(method, observed, [(slice(None), draws)], draws, run.chains)


def gibbs(
    y: ArrayLike,
    variance: ArrayLike | None = None,
    *,
    se: ArrayLike | None = None,
    prior: VariancePrior = _FLAT,
    chains: int = 4,
    draws: int = 1000,
    warmup: int = 20,
    rng: np.random.Generator | int,
) -> SampledFit:
    r"""Sample the posterior of :math:`y_i \sim N(\theta_i, V_i)`, :math:`\theta_i \sim N(\mu, A)`.

    Each sweep is one block: :math:`A` by a Metropolis step with the rest integrated out, then
    :math:`\mu` and :math:`\theta` exactly. Draws are nearly independent, even close to
    :math:`A = 0`. With the default prior, the posterior is the one that ``shrink`` computes.

    Parameters
    ----------
    y, variance, se
        As for :func:`~course_lib.shrink`. Leading axes of ``y`` are separate data sets.
    prior
        The prior on :math:`A`, flat by default. The prior on :math:`\mu` is always flat.
    chains, draws, warmup
        Each chain discards ``warmup`` sweeps and keeps the next ``draws``.
    rng
        A NumPy generator, or a seed for one.

    Returns
    -------
    SampledFit
        A :class:`~course_lib.Fit` that keeps the draws of ``"theta"``, ``"mu"`` and ``"A"``.

    Raises
    ------
    ValueError
        For data that ``shrink`` refuses, or a posterior that is improper or within half a degree
        of freedom of it. It is proper when ``df + k > 1``, and ``squares > 0`` or ``df < 0``.
        A call draws at most 50 million values of :math:`\theta`, in at most 200,000 sweeps.

    References
    ----------
    In the book: :doc:`/chapters/full-bayes`.

    Gelfand and Smith (1990), "Sampling-Based Approaches to Calculating Marginal Densities", *JASA*
    85.

    Gelman (2006), "Prior Distributions for Variance Parameters in Hierarchical Models", *Bayesian
    Analysis* 1(3).

    Examples
    --------
    >>> from course_lib import gibbs, rhat
    >>> fit = gibbs([28, 8, -3, 7, -1, 1, 18, 12], se=[15, 10, 16, 11, 9, 11, 10, 18], rng=1)
    >>> fit.draws("theta").shape
    (4, 1000, 8)
    >>> print(f"{fit.estimate[1]:.0f}, R-hat {rhat(fit.draws('A')):.2f}")
    8, R-hat 1.00
    """
    observed, data = read_averages(y, variance, se)
    run = checks.read_run(chains, draws, warmup, rng, data.y.size)
    on_A = checks.spread_prior("prior", prior, observed.unit, data.k - 1)
    return _fit("gibbs", observed, blocked(data, on_A, run), run)


def gibbs_sigmas(
    y: ArrayLike,
    *,
    sd: ArrayLike,
    n: ArrayLike,
    prior: VariancePrior = _FLAT,
    sigma_prior: VariancePrior = _FLAT_IN_LOG,
    chains: int = 4,
    draws: int = 1000,
    warmup: int = 200,
    rng: np.random.Generator | int,
) -> SampledFit:
    r"""Like :func:`gibbs`, with :math:`V_i = \sigma_i^2/n_i` and each :math:`\sigma_i` unknown.

    Parameters
    ----------
    y, sd, n
        The mean, standard deviation (with divisor :math:`n_i - 1`) and number of each group's
        observations. A single observation needs no ``sd``.
    sigma_prior
        The prior on each :math:`\sigma_i^2`. The default leaves each group to its own data.
        ``VariancePrior(m, m * pooled)`` adds ``m`` imaginary observations at a pooled variance,
        and usually predicts better.

    Returns
    -------
    SampledFit
        As for :func:`gibbs`, with draws of ``"sigma2"`` too.

    Raises
    ------
    ValueError
        As for :func:`gibbs`, or if ``sigma_prior`` leaves some group with no degrees of freedom
        or no spread, which makes the posterior improper.

    References
    ----------
    In the book: :doc:`/chapters/full-bayes`.

    Gelfand and Smith (1990), "Sampling-Based Approaches to Calculating Marginal Densities", *JASA*
    85.

    Everson (2007), "Stein's Paradox Revisited", *CHANCE* 20(3).

    Examples
    --------
    >>> from course_lib import gibbs_sigmas
    >>> fit = gibbs_sigmas([90, 96, 99, 104, 110], sd=[6, 9, 10, 11, 15], n=10, rng=1)
    >>> bool(fit.shrinkage[0] < fit.shrinkage[-1])
    True
    """
    layout, _, s, count = read_summaries(y, sd, n)
    observed, (z, _, _) = read_averages(y, None, checks.rough_se(layout, s, count, sigma_prior))
    observed, unit = observed._replace(layout=layout), observed.unit
    run = checks.read_run(chains, draws, warmup, rng, z.size)
    on_A = checks.spread_prior("prior", prior, unit, z.shape[1] - 1)
    on_sigma = checks.in_units("sigma_prior", sigma_prior, unit)
    count = count.reshape(z.shape)
    squares = (count - 1) * (s.reshape(z.shape) / unit) ** 2
    return _fit("gibbs_sigmas", observed, own_sigmas(z, count, squares, on_A, on_sigma, run), run)


def gibbs_nested(
    y: ArrayLike,
    variance: ArrayLike | None = None,
    *,
    se: ArrayLike | None = None,
    parents: ArrayLike,
    prior: VariancePrior = _FLAT,
    top_prior: VariancePrior = _FLAT,
    chains: int = 4,
    draws: int = 1000,
    warmup: int = 200,
    rng: np.random.Generator | int,
) -> SampledFit:
    r"""Like :func:`gibbs`, with a third level for groups that come in families.

    A group with parent :math:`s` has :math:`\theta_i \sim N(\mu_s, A)`, and
    :math:`\mu_s \sim N(\mu_0, A_0)`.

    Parameters
    ----------
    parents
        A label for each group, such as a team's season or a school's district.
    top_prior
        The prior on :math:`A_0`. The flat default needs 4 parents. That on :math:`\mu_0` is flat.

    Returns
    -------
    SampledFit
        As for :func:`gibbs`, with draws of ``"mu0"`` and ``"A0"`` too. Those of ``"mu"`` have a
        last axis for the parents, in sorted order.

    Raises
    ------
    ValueError
        As for :func:`gibbs`, for either prior. A negative ``df`` in ``top_prior`` uses up that
        many of the groups that ``prior`` counts on.

    References
    ----------
    In the book: :doc:`/chapters/full-bayes`.

    Gelfand and Smith (1990), "Sampling-Based Approaches to Calculating Marginal Densities", *JASA*
    85.

    Gelman (2006), "Prior Distributions for Variance Parameters in Hierarchical Models", *Bayesian
    Analysis* 1(3).

    Examples
    --------
    >>> import numpy as np
    >>> from course_lib import gibbs_nested
    >>> y = np.arange(24.0)
    >>> gibbs_nested(y, 4.0, parents=y // 4, draws=50, rng=1).draws("mu").shape
    (4, 50, 6)
    """
    observed, (z, V, _) = read_averages(y, variance, se)
    run = checks.read_run(chains, draws, warmup, rng, z.size)
    parent = checks.read_parents(observed.layout, parents)
    on_C = checks.spread_prior("top_prior", top_prior, observed.unit, int(parent.max()), "parents")
    on_A = checks.spread_prior("prior", prior, observed.unit, z.shape[1] - 1 + min(on_C.df, 0))
    return _fit("gibbs_nested", observed, three_levels(z, V, parent, on_A, on_C, run), run)


def rhat(draws: ArrayLike) -> Any:
    r"""Rank-normalised split :math:`\hat R`, which should be below 1.01.

    It is the square root of the variance over all chains divided by that within one, for the
    normal scores of half-chains or of their distances from the median, whichever is worse.

    ``draws`` has axes (chains, draws, ...), at least 4 draws and at most 20 million values.
    Missing or constant draws raise ``ValueError``.

    Returns
    -------
    float or array
        One value for each quantity, in the shape of the axes after the second.

    References
    ----------
    In the book: :doc:`/chapters/full-bayes`.

    Vehtari and others (2021), "Rank-Normalization, Folding, and Localization", *Bayesian Analysis*
    16(2).

    Examples
    --------
    >>> import numpy as np
    >>> from course_lib import rhat
    >>> noise = np.random.default_rng(1).normal(size=(2, 1000))
    >>> print(f"{rhat(noise):.1f} {rhat(noise + [[0], [2]]):.1f}")
    1.0 1.5
    """
    return _diagnose(convergence.split_rhat, draws)


def ess(draws: ArrayLike) -> Any:
    r"""The bulk effective sample size, :math:`N / (1 + 2\sum_t \rho_t)`.

    It says how many independent draws these :math:`N` are worth, from the autocorrelations
    :math:`\rho_t` of their normal scores. ``draws`` is as for :func:`rhat`.

    Returns
    -------
    float or array
        One value for each quantity, as for :func:`rhat`.

    References
    ----------
    In the book: :doc:`/chapters/full-bayes`.

    Vehtari and others (2021), "Rank-Normalization, Folding, and Localization", *Bayesian Analysis*
    16(2).

    Examples
    --------
    >>> import numpy as np
    >>> from course_lib import ess
    >>> noise = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(ess(noise.repeat(5, axis=1)) / 1000)
    4
    """
    return _diagnose(convergence.bulk_ess, draws)


def _diagnose(statistic: Callable[[Array], Array], draws: ArrayLike) -> Any:
    x, shape = checks.read_draws(draws)
    (result,) = in_blocks(lambda some: [statistic(x[some])], len(x), x[0].size)
    return result.reshape(shape) if shape else float(result[0])
