RIGHT = {
    "fit-the-targets": ["return np.polyval(np.polyfit(x, y, 1, w=(V + A) ** -0.5), x)"],
    "stein-toward-a-regression": [
        """
        X, gap = X - X.mean(axis=0), y - y.mean()
        residual = gap - X @ np.linalg.solve(X.T @ X, X.T @ gap)
        return y - min(1, (len(y) - X.shape[1] - 3) * V / (residual @ residual)) * residual
        """,
        """
        from course_lib import shrink
        return shrink(y, V, covariates=X, method="stein").estimate
        """,
    ],
    "an-unmeasured-county": [
        """
        line = shrink(y, V, covariates=x, method="moments").prior_mean
        return line[0] + (line[1] - line[0]) / (x[1] - x[0]) * (x_new - x[0])
        """,
        """
        fit = shrink(y, V, covariates=x, method="moments")
        return np.polyval(np.polyfit(x, fit.estimate, 1), x_new)
        """,
    ],
    "upstairs-bug": [
        """
        levels = [reading - share * effect for reading, share in zip(y, upstairs)]
        return shrink(levels, se=V**0.5, method="moments").estimate
        """
    ],
    "what-last-season-is-worth": [
        """
        def sse(target, r):
            B = min(1, (len(x) - r - 2) * V / sum((early - target) ** 2))
            return sum((B * target + (1 - B) * early - later) ** 2)
        return sse(np.polyval(np.polyfit(x, early, 1), x), 2) / sse(early.mean(), 1)
        """
    ],
    "the-luckiest-covariate": [
        """
        best = []
        for _ in range(4000):
            candidates, y = rng.normal(size=(m, k)), rng.normal(size=k)
            best.append(max(np.corrcoef(y, candidates)[0, 1:] ** 2))
        return np.mean(best)
        """
    ],
}
WRONG = {
    "fit-the-targets": [
        ("np.average(x, weights=w)", "x.mean()", ""),
        ("np.average(y, weights=w)", "y.mean()", ""),
        ("1 / (V + A)", "1 / np.sqrt(V + A)", ""),
        ("(V + A)", "V**2", "weights without A + weights squared"),
    ],
    "stein-toward-a-regression": [
        ("k - r - 2", "k - r", ""),
        ("k - r - 2", "k - r - 3", ""),
        ("B * target", "B * y.mean()", ""),
        ("np.sum(", "np.mean(", ""),
    ],
    "an-unmeasured-county": [
        ("y, V, covariates", "y, V.mean(), covariates", "plain mean where weights belong"),
        ("slope, intercept =", "intercept, slope =", ""),
        ("intercept + slope * x_new", "fit.prior_mean[np.argmin(abs(x - x_new))]", ""),
        ('"moments"', '"reml"', ""),
    ],
    "upstairs-bug": [
        ("effect * upstairs", "effect", ""),
        ("effect * upstairs", "effect * (1 - upstairs)", ""),
        ("effect * upstairs", "effect * (upstairs > 0)", ""),
    ],
    "what-last-season-is-worth": [
        ('early, V, method="stein"', "early, V", ""),
        ('x, method="stein"', "x", ""),
        ("covariates=x", "target=x", ""),
        ("return with_x", "return 1 - with_x", "complement"),
    ],
    "the-luckiest-covariate": [
        ("m + 1", "m", ""),
        ("m + 1", "m + 2", ""),
        ("np.mean(np.max(r**2, axis=1))", "np.mean(np.max(abs(r), axis=1)) ** 2", ""),
        ("np.max(r**2, axis=1)", "np.sum(r**2, axis=1)", ""),
    ],
}
NUMBERS = {
    "one-trial-one-line": [
        (0.75 * -0.03 * 40 + 0.25 * -0.4, "the line alone"),
        (0.25 * -0.7 + 0.75 * -0.4, ""),
        (0.75 * (0.2 + 0.03 * 40) + 0.25 * -0.4, ""),
        (0.85, "sign"),
        (-0.9, "near miss"),
    ],
}
