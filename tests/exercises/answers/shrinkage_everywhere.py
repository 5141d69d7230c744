RIGHT = {
    "add-imaginary-ties": [
        "return np.linalg.pinv(X.T @ X + penalty * np.eye(X.shape[1]), 1e-10) @ X.T @ z",
        """
        for row in np.identity(X.shape[1]):
            X, z = np.vstack([-(penalty**0.5) * row, X]), np.r_[0, z]
        return np.linalg.pinv(X) @ z""",
    ],
    "cross-validate-the-penalty": [
        """
        total = 0
        for fold in range(5):
            held = slice(fold, None, 5)
            fit = ridge(np.delete(z, held), np.delete(X, held, axis=0), penalty=penalty)
            total += sum((z[held] - fit.intercept - X[held] @ fit.coefficients) ** 2)
        return total / len(z)""",
    ],
    "every-county-alike-bug": [
        """
        homes = [z[county == c] for c in np.unique(county)]
        return [(A * h.sum() + sigma2 * mu) / (A * len(h) + sigma2) for h in homes]""",
    ],
    "worth-the-launch": [
        """
        means = [(x / s**2 + mu / A) / (1 / s**2 + 1 / A) for x, s in zip(y, se)]
        return sum(max(0, mean - cost) for mean in means)""",
    ],
    "archive-of-winners": [
        """
        won = y / se >= sorted(y / se)[-m]
        whole, part = shrink(y, se**2, method="reml"), shrink(y[won], se[won] ** 2, method="reml")
        return [whole.estimate @ won, sum(part.estimate)]""",
    ],
    "shrink-the-correlations": [
        """
        R = (1 - B) * np.corrcoef(rows, rowvar=False)
        np.fill_diagonal(R, 1)
        return R * np.outer(rows.std(axis=0), rows.std(axis=0))""",
    ],
}
WRONG = {
    "add-imaginary-ties": [
        ("np.linalg.lstsq(rows, results)[0]", "np.linalg.solve(rows.T @ rows, X.T @ z)", ""),
        ("np.sqrt(penalty) * ", "", ""),
        ("lstsq(rows, results)", "lstsq(X, z)", "no shrinking"),
        ("np.eye(k)", "np.ones((k, k))", ""),
        ("np.zeros(k)", "np.full(k, z.mean())", ""),
    ],
    "cross-validate-the-penalty": [
        ("errors**2", "np.abs(errors)", ""),
        ("np.mean(errors**2)", "np.var(errors)", ""),
        ("np.mean(errors**2)", "np.mean(errors[out] ** 2)", ""),
        ("np.mean(errors**2)", "np.sqrt(np.mean(errors**2))", "square root"),
    ],
    "every-county-alike-bug": [
        ("sigma2 / n", "sigma2 * n", ""),
        ("sigma2 / n", "sigma2**2 / n", ""),
        ("sigma2 / n", "sigma2 / n**2", ""),
        ("B * mu", "B * y.mean()", ""),
    ],
    "worth-the-launch": [
        ("+ A)", "+ A**2)", ""),
        ("B * mu", "B * y.mean()", ""),
        ("net > 0", "net > cost", ""),
        (" - cost", "", "cost left out of the total + cost left out of the choice"),
        ("np.sum(net[net > 0])", "np.sum(net[net > 0] + cost) - cost", ""),
    ],
    "archive-of-winners": [
        ('"reml"', '"moments"', ""),
        ('se[top], method="reml"', "se[top]", ""),
        ("y / se", "y / se**2", ""),
        ("part.estimate.sum()", "y[top].sum()", ""),
        (".sum()", ".mean()", ""),
    ],
    "shrink-the-correlations": [
        (", ddof=0", "", "n − 1 for n"),
        ("rows.T", "rows", ""),
        ("np.cov(rows.T, ddof=0)", "rows.T @ rows / len(rows)", ""),
        ("B * target", "target", ""),
        ("np.diag(np.diag(C))", "np.diag(C)", ""),
    ],
}
NUMBERS = {
    "penalty-in-games": [
        (60, "percentage"),
        (0.55, "standard errors in B"),
        ((12 / 6) / (12 / 6 + 4), "standard error for variance"),
        (12 / (12 + 4), ""),
        (24 / (24 + 4), ""),
        (9 / 6, ""),
    ],
}
