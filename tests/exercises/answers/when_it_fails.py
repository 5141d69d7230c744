RIGHT = {
    "limit-the-moves": [
        """
        z = theta / V**0.5 - rng.standard_normal(200_000)
        estimate = np.where(abs(B * z) < D, (1 - B) * z, z - D * np.sign(z))
        return np.mean((estimate - theta / V**0.5) ** 2)
        """
    ],
    "unmask-the-outlier": [
        """
        from statistics import mean, stdev
        *rest, far = sorted(y, key=lambda value: abs(value - mean(y)))
        return [abs(far - mean(crowd)) / stdev(crowd) for crowd in (y, rest)]
        """
    ],
    "two-crowds-bug": [
        """
        fits = [iter(shrink(y[second == c], se=V[second == c] ** 0.5).estimate) for c in (0, 1)]
        return [next(fits[int(crowd)]) for crowd in second]
        """
    ],
    "trend-with-size": [
        """
        line, cov = np.polyfit(np.log2(n), y, 1, w=(sigma2 / n + A) ** -0.5, cov="unscaled")
        return line[0], np.sqrt(cov[0, 0])
        """
    ],
    "stretch-the-estimates": [
        """
        c = (1 - V / (V + A)) ** 0.5
        return c, 2 * A * (1 - c)
        """
    ],
    "count-the-stars": [
        """
        from math import erfc
        return sum(map(erfc, (estimate - cut) / sd / 2**0.5)) / 2
        """
    ],
}
WRONG = {
    "limit-the-moves": [
        ("y - np.clip(B * y,", "np.clip(B * y,", "the move for the estimate"),
        ("y - np.clip", "y + np.clip", ""),
        ("estimate - theta", "estimate - y", ""),
        ("np.mean((estimate - theta) ** 2)", "np.var(estimate)", ""),
        ("-reach, reach", "0, reach", ""),
    ],
    "unmask-the-outlier": [
        ("abs(y - y.mean())", "abs(y)", "furthest from zero"),
        ("abs(y - y.mean())", "abs(y + y.mean())", ""),
        ("abs(y - y.mean())", "abs(y - np.median(y))", ""),
        ("np.delete(y, i)", "y[:-1]", ""),
        (".std(", ".var(", ""),
    ],
    "two-crowds-bug": [
        ("y[crowd], V[crowd]).estimate", "y, V, target=y[crowd].mean()).estimate[crowd]", ""),
        ("V[crowd])", "V[crowd], target=y[crowd].mean())", ""),
        ("V[crowd])", "se=V[crowd])", ""),
        ("V[crowd])", "V[crowd].mean())", ""),
    ],
    "trend-with-size": [
        ("1 / (sigma2 / n + A)", "sigma2 / n + A", ""),
        ("np.log2(n)", "n", ""),
        ("np.sum(w * x * y) / total", "np.polyfit(x, y, 1)[0]", ""),
        ("total**-0.5", "1 / total", "square"),
    ],
    "stretch-the-estimates": [
        ("c**2 * V + (1 - c) ** 2 * A", "A * V / (V + A)", "variance alone"),
        ("(1 - c) ** 2", "(1 - c**2)", ""),
        ("c**2 * V + (1 - c) ** 2 * A", "c**2 * A + (1 - c) ** 2 * V", ""),
        ("A / (V + A)", "A / V", ""),
    ],
    "count-the-stars": [
        ("(m, s).", "(m, s**0.5).", ""),
        ("(m, s).", "(m, sd.mean()).", ""),
        ("NormalDist(m, s).cdf(cut)", "NormalDist(cut, s).cdf(m)", "wrong tail"),
        ("NormalDist(m, s).cdf(cut)", "NormalDist(m, s).cdf(cut) > 0.5", "counting estimates"),
    ],
}
NUMBERS = {
    "where-harm-begins": [
        ((256 * 0.4) ** 0.5, ""),
        ((20 - 0.6 * 20) / 0.4, ""),
        (0.6 * 20 / 0.4, ""),
        ((400 * 0.4) ** 0.5 / 0.4, ""),
        (16 / 0.6, ""),
    ],
    "games-worth-of-evidence": [
        (20 - 4, ""),
        (140 / (7**0.5 + 2) ** 2, ""),
        (144 / 11, "near miss"),
        (13, "near miss"),
    ],
}
