RIGHT = {
    "pool-the-rows": [
        """
        parts = [z[group == g] for g in range(group.max() + 1)]
        sigma2 = sum(len(p) * p.var() for p in parts) / sum(len(p) - 1 for p in parts)
        return [sigma2 / len(p) for p in parts]""",
    ],
    "v-from-any-limits": [
        """
        z = -NormalDist().inv_cdf((1 - level) / 2)
        return [(b - (a + b) / 2) ** 2 / z**2 for a, b in zip(low, high)]""",
    ],
    "lopsided-bug": ["return np.square((np.log(high) - np.log(low)) / 3.92)"],
    "v-from-successes": [
        """
        trials = np.repeat([1, 0], [sum(x), sum(n - x)])
        return [trials.var() / size for size in n]""",
    ],
    "v-from-exposure": [
        """
        expected = days * np.average(x / days, weights=days)
        return expected * (1000 / days) ** 2""",
    ],
    "v-from-two-halves": ["return np.var([a, b], axis=0, ddof=1).mean() / 2"],
}
WRONG = {
    "pool-the-rows": [
        ("squares / (len(z) - len(n))", "np.var(y, ddof=1)", ""),
        ("sigma2 / n", "np.bincount(group, (z - y[group]) ** 2) / n**2", ""),
        ("sigma2 / n", "np.mean([z[group == g].var() for g in range(len(n))]) / n", ""),
        ("sigma2 / n", "np.sqrt(sigma2 / n)", "square root"),
    ],
    "v-from-any-limits": [
        ("(1 + level) / 2", "level / 2", ""),
        ("(1 + level) / 2", "1 - level", "one tail"),
        ("(high - low)", "(high + low)", ""),
        ("(2 * z)", "2", ""),
    ],
    "lopsided-bug": [
        ("np.log(high / low)", "np.log(high) / np.log(low)", ""),
        ("np.log(high / low)", "(high - low) / np.sqrt(high * low)", ""),
        ("(2 * 1.96)", "1.96", "constant factor"),
        (" ** 2", "", "square root"),
    ],
    "v-from-successes": [
        ("p) / n", "p) / (n - 1)", ""),
        ("p) / n", "p) / np.sqrt(n)", ""),
        ("p) / n", "p)", ""),
        ("p * (1 - p) / n", "np.sqrt(p * (1 - p) / n)", "square root"),
    ],
    "v-from-exposure": [
        ("rate / t", "rate / t**2", ""),
        ("rate / t", "x.mean() / t**2", ""),
        ("rate / t", "1000 * x.sum() / days.sum() / days", "units changed once"),
        ("days / 1000", "days // 1000", ""),
    ],
    "v-from-two-halves": [
        ("np.mean((a - b) ** 2)", "np.mean(a - b) ** 2", ""),
        ("np.mean((a - b) ** 2) / 4", "np.var((a + b) / 2, ddof=1)", ""),
        ("(a - b) ** 2", "np.abs(a - b)", ""),
        ("/ 4", "/ 8", "constant factor"),
    ],
}
NUMBERS = {
    "v-for-an-experiment": [
        ((49 * 400 + 99 * 100) / 148 * (1 / 50 + 1 / 100), "arms mixed"),
        (14.7, "standard errors added"),
        (20 / 50**0.5 + 10 / 100**0.5, ""),
        ((400 + 100) / 150, ""),
        ((400 / 50 + 100 / 100) / 2, ""),
        (400 / 49 + 100 / 99, "near miss"),
    ],
}
