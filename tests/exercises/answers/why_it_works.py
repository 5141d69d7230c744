RIGHT = {
    "best-constant": [
        """
        A = np.mean((theta - target) ** 2)
        B = V / (V + A)
        return [B, sum((1 - B) ** 2 * V + (B * (t - target)) ** 2 for t in theta)]
        """
    ],
    "how-often-too-long": [
        """
        y = np.array([rng.normal(t, V**0.5, 20_000) for t in theta])
        return np.count_nonzero(np.linalg.norm(y, axis=0) > np.linalg.norm(theta)) / 20_000
        """
    ],
    "check-the-lemma": [
        "return theta**4 + 6 * theta**2 * V + 3 * V**2 - theta * (theta**3 + 3 * theta * V)"
    ],
    "sure-with-a-cap": [
        """
        k, S = len(y), y @ y
        B = min(1, (k - 2) * V / S)
        slopes = k if B == 1 else (k - 2) * B
        return k * V + B**2 * S - 2 * V * slopes
        """
    ],
    "james-series": [
        """
        k, j = len(theta), np.arange(300)
        m = theta @ theta / V / 2
        p = np.exp(-m) * np.cumprod(np.append(1, m / j[1:]))
        return k * V - V * np.sum(p * (k - 2) ** 2 / (k - 2 + 2 * j))
        """
    ],
    "worst-case-for-one": [
        """
        first = apart + rng.standard_normal(20_000)
        S = first**2 + rng.chisquare(k - 1, 20_000)
        return np.mean((np.maximum(0, 1 - (k - 2) / S) * first - apart) ** 2)
        """
    ],
}
WRONG = {
    "best-constant": [
        ("len(theta) * V", "(len(theta) - 2) * V", ""),
        ("(1 - B) * noise", "B * noise", ""),
        ("noise / (noise + signal)", "min(1, noise / (signal + 1e-9))", ""),
        ("return B,", "return 1 - B,", "complement"),
    ],
    "how-often-too-long": [
        ("np.sum(y**2, axis=1) > np.sum(theta**2)", "y.sum(axis=1) > theta.sum()", ""),
        ("np.sum(y**2, axis=1) > np.sum(theta**2)", "abs(y).sum(axis=1) > abs(theta).sum()", ""),
        ("np.sum(theta**2)", "np.linalg.norm(theta)", ""),
        ("np.sum(theta**2)", "np.sum(theta) ** 2", ""),
        ("rng.normal(theta,", "rng.normal(0,", ""),
    ],
    "check-the-lemma": [
        ("V * 3", "V", "constant factor"),
        ("theta**2 + V", "theta**2 + V**2", ""),
        ("theta**2 + V", "theta**2 - V", ""),
        ("theta**2 + V", "theta + V", ""),
        ("V * 3 * (theta**2 + V)", "3 * V", "slope taken as constant"),
    ],
    "sure-with-a-cap": [
        ("S > (k - 2) * V", "S > k - 2", ""),
        ("S > (k - 2) * V", "S > (k - 3) * V", ""),
        ("S > (k - 2) * V", "S > (k - 1) * V", ""),
        ("S > (k - 2) * V", "S > k * V", ""),
        ("S - k * V", "S - 2 * k * V", ""),
        ("S - k * V", "S + k * V - 2 * (k - 2) * V", ""),
        ("S - k * V", "k * V", ""),
    ],
    "james-series": [
        ("range(300)", "range(1, 300)", ""),
        ("(j + 1)", "(j + 2)", ""),
        ("(k - 2) ** 2", "(k - 2)", ""),
        ("np.sum(theta**2)", "np.linalg.norm(theta)", ""),
    ],
    "worst-case-for-one": [
        (', method="stein"', "", ""),
        ('"stein"', '"moments"', ""),
        ("fit.estimate[:, 0]", "(1 - (k - 2) / (y**2).sum(axis=1)) * y[:, 0]", ""),
        (
            "fit.estimate[:, 0]",
            "np.maximum(0, 1 - (k - 3) / (y**2).sum(axis=1)) * y[:, 0]",
            "",
        ),
        ("fit.estimate[:, 0]", "fit.estimate[:, 0].mean()", ""),
        ("fit.estimate[:, 0]", "fit.estimate[0]", ""),
    ],
}
NUMBERS = {
    "risk-of-a-constant": [
        (7.4, "near miss"),
        (0.75 * 12 + 0.25 * 10, ""),
        (0.75**2 * 12 + 0.25**2 * 6**2, ""),
        (0.75**2 * 12 + 0.25**2 * 6, ""),
        (0.75**2 * 36 + 0.25**2 * 10, ""),
        (7.375 / 4, ""),
    ],
}
