_DRAWS = """theta = rng.normal(0, np.sqrt(A), (5000, len(V)))
    y = rng.normal(theta, np.sqrt(V))
    fit = shrink(y, V, method="moments")"""
_NOISE_FIRST = """noise = rng.normal(0, np.sqrt(V), (5000, len(V)))
    theta = rng.normal(0, np.sqrt(A), noise.shape)
    fit = shrink(theta + noise, V)"""
_GROUP_BY_GROUP = """theta = np.array([rng.normal(0, np.sqrt(A), 5000) for _ in V]).T
    fit = shrink(rng.normal(theta, np.sqrt(V)), V)"""

RIGHT = {
    "a-shrinkage-each": [
        """
        w = n / (sigma2 + n * A)
        mu = w @ y / sum(w)
        return [mu + A * weight * (average - mu) for weight, average in zip(w, y)]
        """
    ],
    "trap-the-root": [
        """
        def excess(A):
            w = 1 / (V + A)
            return w @ y**2 - (w @ y) ** 2 / sum(w) - (len(y) - 1)
        if excess(0) <= 0:
            return 0
        A = step = np.var(y, ddof=1) / 2
        while step > 1e-9:
            step /= 2
            A += step * np.sign(excess(A))
        return A
        """
    ],
    "zero-variance-bug": [
        """
        y = successes / n
        V = np.var(np.arange(sum(n)) < sum(successes)) / n
        B = V / (V + A)
        return B * sum(y / (V + A)) / sum(1 / (V + A)) + (1 - B) * y
        """
    ],
    "count-the-crossings": [
        """
        new = shrink(y, V, method="moments").estimate
        pairs = [(i, j) for i in range(len(y)) for j in range(i)]
        return sum((y[i] - y[j]) * (new[i] - new[j]) < 0 for i, j in pairs)
        """
    ],
    "how-often-zero": [
        """
        from course_lib import shrink
        theta = rng.normal(0, A**0.5, (20_000, len(V)))
        fit = shrink(rng.normal(theta, V**0.5), V, method="moments")
        return np.mean(fit.prior_variance == 0)
        """
    ],
    "compare-two-spreads": [
        """
        w, u = 1 / (V + A), 1 / V
        Q = [p @ (y - p @ y / sum(p)) ** 2 for p in (w, u)]
        return np.sqrt(np.prod(w / u) * sum(u) / sum(w)) * np.exp((Q[1] - Q[0]) / 2)
        """
    ],
    "average-the-uncertainty": [
        """
        w = 1 / (V + grid[:, None])
        W, B = w.sum(1, keepdims=True), V * w
        gap = y - (w @ y)[:, None] / W
        L = np.exp((np.log(w) - w * gap**2).sum(1) / 2) / np.sqrt(W[:, 0])
        p, mean = L / L.sum(), y - B * gap
        return np.sqrt(p @ ((1 - B) * V + B**2 / W + mean**2) - (p @ mean) ** 2)
        """
    ],
    "who-is-undercovered": [
        """
        noise = V**0.5 * rng.standard_normal((5000, V.size))
        theta = A**0.5 * rng.standard_normal((5000, V.size))
        low, high = shrink(theta + noise, V, method="moments").interval()
        return np.sum((low < theta) & (theta < high), axis=0) / 5000
        """
    ],
}
WRONG = {
    "a-shrinkage-each": [
        ("weights=w", "weights=n", "weights without A"),
        ("sigma2 / n", "sigma2 / n**2", ""),
        ("B = V / (V + A)", "B = V.mean() / (V.mean() + A)", ""),
        ("B * mu + ", "", ""),
    ],
    "trap-the-root": [
        ("y.var(ddof=1)", "y.var()", ""),
        ("y.var(ddof=1)", "V.var(ddof=1)", ""),
        ("range(60)", "range(8)", ""),
        ("len(y) - 1", "len(y) - 2", ""),
    ],
    "zero-variance-bug": [
        ("p * (1 - p) / n", "np.maximum(y * (1 - y) / n, 1e-6)", ""),
        ("p * (1 - p) / n", "np.where(y == 0, p * (1 - p), y * (1 - y)) / n", ""),
        ("p * (1 - p) / n", "0.25 / n", ""),
    ],
    "count-the-crossings": [
        ("< after", "<= after", ""),
        ("> y", "< y", "pairs that keep their order"),
        ("& (after[:, None] < after)", "!= (after[:, None] > after)", ""),
    ],
    "how-often-zero": [
        ("np.sqrt(V + A)", "np.sqrt(A)", ""),
        ("weights=1 / V", "weights=1 / (V + A)", ""),
        ("k - 1", "k - 3", ""),
        ("(y - mu[:, None])", "y", ""),
    ],
    "compare-two-spreads": [
        (
            "logs[0] - logs[1]",
            "np.log(np.exp(logs[0]) / np.exp(logs[1]))",
            "product rounds to zero",
        ),
        ("logs[0] - logs[1]", "logs[0] / logs[1]", ""),
        ("np.log(w.sum())", "np.log(w).sum()", ""),
        ("- Q) / 2", ") / 2 - Q", ""),
    ],
    "average-the-uncertainty": [
        ("centre) ** 2", "centre)", "no variance of the means"),
        ("np.average(means, axis=0, weights=L)", "np.mean(means, axis=0)", ""),
        ("B**2 / w.sum()", "B * V / len(y)", ""),
        ("np.exp(-Q / 2)", "np.exp(-Q)", ""),
    ],
    "who-is-undercovered": [
        (_DRAWS, _NOISE_FIRST, "default method"),
        (_DRAWS, _GROUP_BY_GROUP, "default method"),
        ("np.sqrt(A)", "A", ""),
        ('"moments"', '"reml"', ""),
        ("fit.estimate - theta", "y - theta", ""),
        ("1.96 * fit.sd", "1.96 * np.sqrt(V)", ""),
    ],
}
NUMBERS = {
    "four-game-team": [
        (110 - 10 * 7.5 / 17.5, ""),
        (110 - 10 * 10 / 30, ""),
        (100 + 10 * 120 / 130, ""),
        (0.25 * 110, ""),
        (103, "near miss"),
    ],
}
