RIGHT = {
    "count-the-coverage": [
        """
        low, high = centre - z * variance**0.5, centre + z * variance**0.5
        return sum(a <= x <= b for a, x, b in zip(low, outcome, high)) / len(outcome)
        """,
        "return 1 - np.mean((outcome - centre) ** 2 > z**2 * variance)",
    ],
    "stein-interval": [
        """
        k, V, mean = y.size, sigma2 / n, np.mean(y)
        B = np.clip((k - 3) / (k - 1) * V / np.var(y, ddof=1), 0, 1)
        s2 = V * (1 - B * (k - 1) / k) + 2 / (k - 3) * (B * (y - mean)) ** 2
        return B * mean + (1 - B) * y + np.outer([-1.959964, 1.959964], s2**0.5)
        """
    ],
    "forecast-bug": [
        """
        low, high = shrink(y, sigma2 / n, method="stein").interval(extra_variance=sigma2 / m)
        return (high - low) / 2
        """
    ],
    "simulate-plug-in-coverage": [
        """
        from course_lib import shrink
        noise = V**0.5 * rng.standard_normal((20_000, k))
        theta = A**0.5 * rng.standard_normal((20_000, k))
        fit = shrink(theta + noise, V, method="stein")
        return np.mean((fit.estimate - theta) ** 2 < 1.96**2 * (1 - fit.shrinkage) * V)
        """
    ],
    "coverage-of-one-team": [
        """
        kept = A / (V + A)
        h, y = 1.96 * (kept * V) ** 0.5, NormalDist(theta, V**0.5)
        return y.cdf((theta + h) / kept) - y.cdf((theta - h) / kept)
        """
    ],
    "take-out-the-drift": [
        """
        fit = shrink(y, V, method="stein")
        low, high = fit.interval(extra_variance=V_later)
        level = later - (later.mean() - y.mean())
        return np.mean((low < level) & (level < high))
        """
    ],
    "the-missing-variance": [
        """
        fit = shrink(y, V, method="stein")
        teams = zip(later, fit.estimate, fit.sd, V_later)
        total = sum((x - guess) ** 2 - s * s - v for x, guess, s, v in teams)
        return total / len(y) if total > 0 else 0
        """
    ],
}
WRONG = {
    "count-the-coverage": [
        ("<=", ">", "complement"),
        ("np.mean", "100 * np.mean", "percentage"),
        ("np.sqrt(variance)", "np.sqrt(np.mean(variance))", ""),
        ("z * np.sqrt", "z / 2 * np.sqrt", ""),
    ],
    "stein-interval": [
        ("B**2 / (k - 3)", "B**2 // (k - 3)", ""),
        ("B * V / k", "B * V // k", ""),
        ("v * gap**2", "v * (centre - y.mean()) ** 2", ""),
        (" + B * V / k + v * gap**2", "", "no term for B + no term for the mean"),
    ],
    "forecast-bug": [
        ("sigma2 / m", "sigma2 / (n + m)", ""),
        ("fit.sd**2", "fit.sd", ""),
        (" + sigma2 / m", " * (1 + n / m)", ""),
    ],
    "simulate-plug-in-coverage": [
        ("gap - theta", "gap - y", ""),
        ("y - B * gap", "y", ""),
        ("np.sqrt((1 - B) * V)", "np.sqrt(V)", ""),
        ("np.sqrt((1 - B) * V)", "np.sqrt(B * V)", ""),
    ],
    "coverage-of-one-team": [
        ("np.sqrt((1 - B) * V)", "np.sqrt(V)", ""),
        ("(1 - B) * np.sqrt(V)", "B * np.sqrt(V)", ""),
        ("error.cdf(h) - error.cdf(-h)", "2 * error.cdf(h) - 1", ""),
    ],
    "take-out-the-drift": [
        (', method="stein"', "", ""),
        ('"stein"', '"moments"', ""),
        ("fit.sd**2", "(1 - fit.shrinkage) * V", ""),
        ("np.sqrt(fit.sd**2 + V_later)", "fit.sd + np.sqrt(V_later)", ""),
    ],
    "the-missing-variance": [
        ("np.mean(error**2)", "np.mean(error) ** 2", ""),
        ("fit.sd**2", "V", ""),
        ("max(0, excess)", "abs(excess)", ""),
        ("max(0, excess)", "max(0, excess) ** 0.5", "square root"),
    ],
}
NUMBERS = {
    "next-five-games": [
        (1.96 * 110 / 10, "σ² for σ²/n"),
        (1.96 * (2 * 110 / 10) ** 0.5, "only the future's luck"),
        (1.96 * (22 - 11) ** 0.5, "true mean for future average"),
        (1.96 * (110 / 15) ** 0.5, ""),
        (2 * 1.96 * 33**0.5, ""),
        (11, "near miss"),
    ],
    "three-terms-by-hand": [
        (0.5 * 6, "no term for B"),
        ((8 + 1 + 0.2 * 36) ** 0.5, ""),
        ((8 + 1 + 0.1 * 3**2) ** 0.5, ""),
        ((8 + 2 + 3.6) ** 0.5, ""),
        (3.5, "near miss"),
    ],
}
