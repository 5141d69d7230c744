"""What the figures of "What does MCMC add?" draw."""

import numpy as np
import pytest

from course_lib import datasets, shrink
from course_lib.figures import full_bayes as figures
from course_lib.mcmc import VariancePrior, gibbs


def numbers(frame):
    return [float(s.value.replace(",", "").replace("−", "-").rstrip("%")) for s in frame.stats]


def test_the_prior_figure_agrees_with_the_exact_posterior_and_the_sampler():
    schools, figure = datasets.load("eight_schools"), figures.prior_effect()
    exact = shrink(schools.est, se=schools.se)
    assert numbers(figure.draw(df=-2))[0] == round(exact.estimate[0], 1)
    A = gibbs(schools.est, se=schools.se, prior=VariancePrior(-0.5), draws=20_000, rng=1).draws("A")
    curve = figure.draw(df=-0.5).panels[0][1].at
    assert curve["y"][1:] == pytest.approx([np.mean(x * x > A) for x in curve["x"][1:]], abs=0.01)


def test_blocking_escapes_the_funnel():
    figure = figures.funnel(rng=2)
    plain, blocked = (numbers(figure.draw(sampler=s, sweeps=400)) for s in ("plain", "blocked"))
    assert blocked[1] > 5 * plain[1]


def test_the_trial_matches_the_known_risk_of_steins_rule_and_draws_its_errors():
    study = figures.trial(10, size=300, rng=1)
    row = study.loc[10, 10, "Stein"]
    # Without the cap, which hardly acts here, the risk is 1 − B(k − 3)/k.
    assert row.risk == pytest.approx(1 - 0.7 / 11, abs=3 * row.risk_se)
    bars = figures.stein_against_mcmc(study).draw(k=10).panels[0][2].at
    assert [bars["y"][-1], bars["y2"][-1]] == pytest.approx(row.risk + np.r_[-2, 2] * row.risk_se)


def test_many_imaginary_games_bring_back_the_common_sigma():
    figure = figures.own_sigmas(rng=1)
    alone, pooled = (figure.draw(games=m).panels[0][1].at for m in (0, 1000))
    assert np.corrcoef(alone["x"], alone["y"])[0, 1] > 0.8
    assert abs(pooled["y"]).max() < 0.05
