RIGHT = {
    "pool-from-a-report": ["return np.mean(np.repeat(sd**2, games - 1))"],
    "draw-panel-four": [
        """
        precision = n / sigma2 + 1 / A
        return (n * y / sigma2 + mu / A) / precision, precision**-0.5
        """
    ],
    "luck-of-the-leaders": [
        """
        luck, talent = rng.standard_normal((200_000, 2)).T * np.sqrt([[V], [A]])
        teams = np.array([talent + luck, talent])
        return teams[:, teams[0] > cutoff].mean(axis=1)
        """
    ],
    "average-the-b-hats": [
        """
        y = rng.normal(rng.normal(0, A**0.5, (k, 50_000)), V**0.5)
        return c * V * np.mean(1 / (k * y.var(axis=0)))
        """
    ],
    "negative-variance-bug": ["return max(0, len(y) * np.var(y) / (len(y) - 3) - V)"],
    "simulate-the-sceptic": [
        """
        leagues = rng.normal(y.mean(), V**0.5, (len(y), 50_000))
        return 1 - np.mean(leagues.std(axis=0) < y.std())
        """
    ],
    "share-of-hindsight": [
        """
        raw = np.mean((y - later) ** 2)
        stein = np.mean((shrink(y, V, method="stein").estimate - later) ** 2)
        return (stein - raw) / (later.var() * (1 - np.corrcoef(y, later)[0, 1] ** 2) - raw)
        """
    ],
    "tune-v-honestly": [
        """
        def sse(s, f):
            B = min(1, (len(s.early) - 3) * f * s.V / (len(s.early) * s.early.var()))
            return np.sum((s.early - B * (s.early - s.early.mean()) - s.later) ** 2)

        best = min(factors, key=lambda f: sum(sse(s, f) for s in past))
        usual = sum(s.sse(s.stein.estimate) for s in future)
        return best, sum(sse(s, best) for s in future) / usual
        """
    ],
}
WRONG = {
    "pool-from-a-report": [
        ("sd**2", "sd**2 / games", ""),
        ("/ np.sum(weight)", "/ len(games)", ""),
        ("weight * sd**2", "games * sd**2", ""),
        (
            "np.sum(weight * sd**2) / np.sum(weight)",
            "np.average(sd**2, weights=weight) ** 0.5",
            "square root",
        ),
    ],
    "draw-panel-four": [
        ("sigma2 / n", "sigma2**2 / n", ""),
        ("np.sqrt((1 - B) * V)", "(1 - B) * np.sqrt(V)", ""),
        ("np.sqrt((1 - B) * V)", "np.sqrt(V + A)", ""),
        ("B * mu + ", "", ""),
    ],
    "luck-of-the-leaders": [
        ("rng.normal(theta, np.sqrt(V))", "theta", "selecting on the truth"),
        ("y > cutoff", "abs(y) > cutoff", ""),
        ("theta[kept]", "theta", "averages unrelated to the truth"),
        ("theta[kept]", "theta[theta > cutoff]", ""),
        (
            "y[kept].mean(), theta[kept].mean()",
            "theta[kept].mean(), y[kept].mean()",
            "swapped results",
        ),
    ],
    "average-the-b-hats": [
        ("c * V", "(k - 3) * V", ""),
        ("c * V", "c * (V + A)", "talent left out"),
        ("np.mean(", "np.median(", ""),
        ("np.sum((y - centre) ** 2, axis=1)", "y.var(axis=1)", ""),
        ("np.sum((y - centre) ** 2, axis=1)", "k * y.var(axis=1, ddof=1)", ""),
    ],
    "negative-variance-bug": [
        ("min(1,", "min(0.99,", ""),
        ("V * (1 - B) / B", "max(1, V * (1 - B) / B)", ""),
        ("V * (1 - B) / B", "V * (1 - B)", ""),
        ("min(1, (k - 3) * V / S)", "max(0, (k - 3) * V / S)", "no cap on B"),
    ],
    "simulate-the-sceptic": [
        ("np.sqrt(V)", "y.std()", ""),
        ("np.sqrt(V)", "1", ""),
        ("len(y)", "30", ""),
        (">= S", ">= S / V", "variance for standard deviation"),
        ("(y - y.mean())", "y", ""),
    ],
    "share-of-hindsight": [
        ("(line - later) ** 2", "line - later", "share of the whole error"),
        ('"stein"', '"moments"', ""),
        ("(raw - stein) / (raw - best)", "stein / best", ""),
        ("(raw - stein)", "(stein - best)", "complement"),
        ("1), y)", "1), later)", ""),
    ],
    "tune-v-honestly": [
        ("argmin", "argmax", ""),
        ("total(past, f)", "total(past + future, f)", ""),
        ("total(future, 1)", "total(past, 1)", ""),
        (
            "total(future, chosen) / total(future, 1)",
            "total(future, 1) / total(future, chosen)",
            "reciprocal",
        ),
    ],
}
NUMBERS = {
    "which-variance-is-v": [
        (144 / 15, ""),
        (5 / 4, ""),
        (144 / 16**2, ""),
        (144 / 25, ""),
    ],
    "games-until-trusted": [
        (9 / 0.2, "V/A for B"),
        (2, "B for 1 − B"),
        (144 / (4 * 0.2 / 0.8), ""),
        (12 / 4, ""),
        (9 / 0.8, ""),
    ],
}
