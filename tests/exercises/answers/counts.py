RIGHT = {
    "beta-from-moments": [
        """
        a = mean**2 * ((1 - mean) / sd**2 - 1 / mean)
        return a, a * (1 / mean - 1)
        """
    ],
    "chance-of-a-count": [
        """
        from math import exp, lgamma
        b, total = M - M * mu + n - x, M + n
        return exp(lgamma(b + m) - lgamma(b) + lgamma(total) - lgamma(total + m))
        """
    ],
    "arcsine-round-trip": [
        """
        angle = np.arccos(1 - 2 * (4 * x + 1) / (4 * n + 2))
        return (1 - np.cos(shrink(angle, se=n**-0.5).estimate)) / 2
        """
    ],
    "exposure-bug": [
        """
        B = (mu / exposure) / (mu / exposure + A)
        return B * mu + (1 - B) * events / exposure
        """
    ],
    "outside-the-funnel": [
        """
        p = np.average(x / n, weights=n)
        return [(a - b * p) ** 2 >= z**2 * b * p * (1 - p) for a, b in zip(x, n)]
        """
    ],
    "who-tops-the-table": [
        """
        n = n[::-1, None]
        theta = rng.beta(M * mu, M - M * mu, (len(n), 20_000))
        y = rng.binomial(n, theta) / n
        picks = [table.argmax(axis=0) for table in (y, (y - mu) * n / (n + M))]
        return [np.choose(pick, theta).mean() - mu for pick in picks]
        """
    ],
}
WRONG = {
    "beta-from-moments": [
        ("mean * (1 - mean)", "mean", ""),
        ("sd**2 - 1", "(sd**2 + 1)", ""),
        ("M * np.array([mean, 1 - mean])", "mean, M", ""),
    ],
    "chance-of-a-count": [
        (
            "np.prod((b + j) / (a + b + j))",
            "(1 - mu) ** m",
            "rate treated as known + record ignored",
        ),
        ("np.prod((b + j) / (a + b + j))", "(1 - a / (a + b)) ** m", "rate treated as known"),
        ("(a + b + j)", "(a + b)", ""),
        ("(b + j) /", "(a + j) /", ""),
        ("return np", "return 1 - np", "complement"),
    ],
    "arcsine-round-trip": [
        ("4 * n", "4 * n + 2", ""),
        ("1 / (4 * n)", "1 / n", ""),
        ("np.arcsin(np.sqrt(", "np.arcsin((", ""),
        (").estimate", ', method="reml").estimate', ""),
    ],
    "exposure-bug": [
        ("mu / A", "1 / A", ""),
        ("mu / A", "mu / A**2", ""),
        ("M * mu", "M", ""),
        ("exposure + M", "exposure + M * mu", ""),
    ],
    "outside-the-funnel": [
        ("p * (1 - p)", "p", ""),
        ("np.sqrt(V)", "V", ""),
        ("z * np", "1.96 * np", ""),
        ("(1 - p) / n", "(1 - p) / n.mean()", ""),
        ("abs(x / n - p)", "p - x / n", ""),
    ],
    "who-tops-the-table": [
        ("theta[years, raw].mean()", "theta.max(axis=1).mean()", ""),
        ("x + M * mu", "x", ""),
        ("M * mu, M * (1 - mu)", "M * (1 - mu), M * mu", ""),
        ("n, theta)", "n, mu, theta.shape)", ""),
    ],
}
NUMBERS = {
    "add-imaginary-trials": [
        (1 - 30 / 40, "no imaginary successes"),
        ((10 + 0.75) / 40, ""),
        (32.5 / 30, ""),
        (0.81, "near miss"),
        (81.25, "percentage"),
    ],
}
