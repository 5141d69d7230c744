RIGHT = {
    "chance-of-a-small-spread": [
        """
        k, total = len(y), V + grid
        log = -(k - 1) / 2 * np.log(total) - k * y.var() / total / 2 - (nu / 2 + 1) * np.log(grid)
        return np.average(V / total > 0.5, weights=np.exp(log - log.max()))
        """
    ],
    "chance-of-being-best": [
        """
        winners = draws.argmax(axis=-1).ravel()
        return np.bincount(winners, minlength=draws.shape[-1]) / len(winners)
        """
    ],
    "split-the-chains": [
        """
        from statistics import mean, variance
        n = draws.shape[1] // 2
        halves = [*draws[:, :n].tolist(), *draws[:, n:].tolist()]
        return (1 - 1 / n + variance(map(mean, halves)) / mean(map(variance, halves))) ** 0.5
        """
    ],
    "draw-a-sigma": [
        """
        n = len(scores)
        T = (n - 1) * scores.var(ddof=1) + n * (scores.mean() - theta) ** 2
        return np.median(1 / rng.gamma((n + m) / 2, 2 / (m * pooled + T), 50_000))
        """
    ],
    "sampler-bug": [
        """
        k, B = len(y), np.arange(0.0005, 1, 0.001)
        return np.average(B, weights=B ** ((k - 5) / 2) * np.exp(-B * k * y.var() / (2 * V)))
        """
    ],
}
WRONG = {
    "chance-of-a-small-spread": [
        ("-(k - 1) / 2", "-(k - 1) // 2", ""),
        ("-nu / 2 - 1", "-nu / 2", ""),
        ("np.sum((y - y.mean()) ** 2)", "y.var(ddof=1)", ""),
        ("np.sum((y - y.mean()) ** 2)", "y.var()", "variance for S"),
        ("grid < V", "grid < 0.5", ""),
    ],
    "chance-of-being-best": [
        ("best = draws ==", "draws = draws.mean((0, 1), keepdims=True); best = draws ==", ""),
        ("axis=2", "axis=1", ""),
        ("best, axis=(0, 1)", "best[-1], axis=0", ""),
        ("best, axis=(0, 1)", "best, axis=1", ""),
    ],
    "split-the-chains": [
        ("draws.reshape(2 * len(draws), -1)", "np.vstack([draws[:, ::2], draws[:, 1::2]])", ""),
        ("D / W", "W / D", ""),
        ("D / W", "D / W / n", ""),
        (".var(", ".std(", ""),
    ],
    "draw-a-sigma": [
        ("/ chi2", "// chi2", "rounding"),
        ("/ chi2", "/ (len(scores) + m)", ""),
        ("np.sum(", "np.mean(", ""),
        ("m * pooled + T", "T", ""),
        ("len(scores) + m", "len(scores) + m - 2", ""),
    ],
    "sampler-bug": [
        ("(theta - mu)", "(centre - mu)", ""),
        ("(theta - mu)", "(y - theta)", ""),
        ("(theta - mu)", "(y - mean)", ""),
        ("k - 2", "k - 1", "a degree of freedom too many"),
        ("k - 2", "k - 3", ""),
    ],
}
NUMBERS = {
    "one-draw-of-the-spread": [(42 / 6, ""), (48 / 8, ""), (42 / 3, ""), (48, ""), (12**0.5, "")],
    "how-many-more-sweeps": [
        (4000, "draws taken as independent"),
        (80 * 250, "error falling like 1/N"),
        (80 * 16, ""),
        (6400 * 16**0.5, ""),
        (102_400 - 4000, "near miss"),
    ],
}
