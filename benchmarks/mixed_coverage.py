"""How often ``mixed_model``'s 95% intervals cover. Run ``python -m benchmarks.mixed_coverage``."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from course_lib import mixed_model
from course_lib._types import Array

#: Draws a row for each true value.
Draw = Callable[[np.random.Generator, Array], Array]


def normal(rng: np.random.Generator, theta: Array) -> Array:
    return rng.normal(theta)


def lognormal(rng: np.random.Generator, theta: Array) -> Array:
    return theta + (rng.lognormal(size=len(theta)) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e)


class Case(NamedTuple):
    n: Sequence[int]
    A: float
    draw: Draw = normal
    mean: float = 0.0  #: if positive, the true values are gamma and not normal
    noisy: int = 0  #: this many groups have three times the sd

    def simulate(self, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """The true values, the rows and their groups."""
        k = len(self.n)
        theta = self.mean + rng.normal(0, np.sqrt(self.A), k)
        if self.mean and self.A:
            theta = rng.gamma(self.mean**2 / self.A, self.A / self.mean, k)
        group = np.repeat(np.arange(k), self.n)
        y = self.draw(rng, theta[group])
        return theta, y + 2 * (group < self.noisy) * (y - theta[group]), group


CASES = {
    "4 groups of 2, A = 0": Case([2] * 4, 0),
    "4 groups of 2, A = 1": Case([2] * 4, 1),
    "4 groups of 2, A = 25": Case([2] * 4, 25),
    "4 groups, 1 df, A = 1": Case([2, 1, 1, 1], 1),
    "8 groups of 5, A = 0.2": Case([5] * 8, 0.2),
    "30 groups, 1 df, A = 0": Case([2] + [1] * 29, 0),
    "30 groups, 1 df, A = 1": Case([2] + [1] * 29, 1),
    "30 groups, 3 df, A = 0.1": Case([2] * 3 + [1] * 27, 0.1),
    "30 groups, 3 df, A = 4": Case([2] * 3 + [1] * 27, 4),
    "20 groups of 2, A = 0.25": Case([2] * 20, 0.25),
    "20 groups of 5, A = 0.05": Case([5] * 20, 0.05),
    "20 groups of 5, A = 1": Case([5] * 20, 1),
    "100 groups of 2, A = 0.1": Case([2] * 100, 0.1),
    **{f"4 noisy in 20 of {n}": Case([n] * 20, 1, noisy=4) for n in (3, 5, 10, 30)},
    "10 noisy of 3, 20 of 20": Case([3] * 10 + [20] * 20, 0.3, noisy=10),
    "rounded scores": Case([5] * 20, 0.25, lambda rng, t: rng.binomial(4, t.clip(0, 4) / 4), 2),
    "Poisson, mean 0.5": Case([5] * 40, 0.05, lambda rng, t: rng.poisson(t), 0.5),
    "Poisson, mean 0.1": Case([20] * 40, 0.002, lambda rng, t: rng.poisson(t), 0.1),
    "exponential": Case([8] * 40, 0.1, lambda rng, t: rng.exponential(t), 1),
    "lognormal, A = 0.05": Case([10] * 40, 0.05, lognormal),
    "lognormal, A = 1": Case([10] * 40, 1, lognormal),
}


def study(
    case: Case, method: Literal["bayes", "reml"], sets: int, seed: int = 0
) -> dict[str, float]:
    """Coverage of the groups and of what they share, with the mean width and squared error."""
    rng, found = np.random.default_rng(seed), []
    for _ in range(sets):
        theta, y, group = case.simulate(rng)
        fit = mixed_model(y, group, method=method)
        low, high = fit.interval()
        covered = (low <= theta) & (theta <= high)
        shared, new = fit.population().to_numpy(), fit.new_group()
        another = case.simulate(rng)[0]
        found.append(
            {
                "groups": covered.mean(),
                "noisy": covered[: case.noisy or None].mean(),
                "mean": shared[0, 1] <= case.mean <= shared[0, 2],
                "spread": shared[1, 1] <= np.sqrt(case.A) <= shared[1, 2],
                "new": np.mean((new.low <= another) & (another <= new.high)),
                "width": np.mean(high - low),
                "risk": np.mean((fit.estimate - theta) ** 2),
            }
        )
    return {name: float(np.mean([one[name] for one in found])) for name in found[0]}


def when_reml_finds_no_spread(k: int, spreads: Sequence[float], sets: int) -> list[float]:
    """The share of data sets in which REML's A is 0, and each method's coverage in those."""
    rng, found = np.random.default_rng(0), []
    for A in np.resize(spreads, sets):
        theta, y, group = Case([5] * k, A).simulate(rng)
        table = y.reshape(k, 5)
        if table.mean(1).var(ddof=1) <= table.var(1, ddof=1).mean() / 5:
            fits = mixed_model(y, group), mixed_model(y, group, method="reml")
            ends = [fit.interval() for fit in fits]
            found.append([np.mean((low <= theta) & (theta <= high)) for low, high in ends])
    return [len(found) / sets, *np.mean(found, axis=0)]


def main(sets: int = 150) -> None:
    print(
        f"{'':26}groups  noisy   mean spread    new | REML's groups, noisy | width, risk / REML's"
    )
    for name, case in CASES.items():
        ours, reml = study(case, "bayes", sets), study(case, "reml", sets)
        shares = [*list(ours.values())[:5], reml["groups"], reml["noisy"]]
        ratios = (f"{ours[what] / reml[what]:6.2f}" for what in ("width", "risk"))
        print(f"{name:25}", *(f"{share:6.1%}" for share in shares), *ratios)
    print("Where REML's A is 0, with V = 0.2: share of data sets, our coverage, REML's")
    for k in (4, 8, 20):
        for spreads in ([0.05], [0.2], [0, 0.05, 0.2, 1]):
            shares = when_reml_finds_no_spread(k, spreads, 3 * sets)
            print(f"{k:2} groups, A in {spreads!s:17}", *(f"{share:6.1%}" for share in shares))


if __name__ == "__main__":
    main()
