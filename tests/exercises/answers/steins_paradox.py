RIGHT = {
    "score-a-shrinkage": [
        "return sum((a + B * (np.mean(y) - a) - b) ** 2 for a, b in zip(y, later))"
    ],
    "stein-rule": [
        """
        keep = max(0, 1 - (len(y) - 3) * V / (len(y) * np.var(y)))
        return [np.mean(y) + keep * (a - np.mean(y)) for a in y]
        """
    ],
    "fixed-target-bug": [
        """
        gap = y - target
        return y - np.clip((len(y) - 2) * V / (gap @ gap), 0, 1) * gap
        """
    ],
    "simulate-the-risk": [
        """
        from course_lib import shrink
        y = theta + V**0.5 * rng.standard_normal((len(theta), 10_000)).T
        errors = shrink(y, V, method="stein").estimate - theta
        return (errors**2).sum(axis=1).mean() / (len(theta) * V)
        """
    ],
    "count-the-losers": [
        """
        B = min(1, (len(y) - 3) * V / (len(y) * y.var()))
        moved = y - B * (y - y.mean())
        return len([z for a, m, z in zip(y, moved, later) if (m - z) ** 2 > (a - z) ** 2])
        """
    ],
    "one-stranger": [
        """
        table = np.array([extra, *y])
        B = min(1, (len(y) - 2) * V / (len(table) * table.var()))
        return B * abs(extra - table.mean()) / V**0.5
        """
    ],
}
WRONG = {
    "score-a-shrinkage": [
        ("(estimate - later) ** 2", "abs(estimate - later)", ""),
        ("y.mean()", "np.median(y)", ""),
        ("estimate - later", "y - later", ""),
        ("np.sum((estimate - later) ** 2)", "np.linalg.norm(estimate - later)", "square root"),
    ],
    "stein-rule": [
        ("B * y.mean() + (1 - B) * y", "np.full(k, y.mean())", "complete pooling"),
        ("(k - 3) * V / S", "(k - 1) * y.var(ddof=1) / S", "complete pooling"),
        ("(k - 3) * V / S", "V / y.var()", "k for k − 3"),
        ("(k - 3) * V / S", "V / S", ""),
        ("(k - 3) * V / S", "S / ((k - 3) * V)", ""),
        ("(k - 3) * V / S", "V / (V + y.var(ddof=1))", ""),
        ("* V /", "* V**2 /", ""),
        ("B * y.mean() + (1 - B) * y", "y", "no shrinking"),
    ],
    "fixed-target-bug": [
        ("(k - 2)", "k", ""),
        ("B * target + ", "", ""),
        ("(y - target)", "y", ""),
        ("min(1, (k - 2) * V / S)", "(k - 3) * V / S", "k − 3 toward a fixed target + no cap on B"),
    ],
    "simulate-the-risk": [
        ("k - 3", "k - 2", ""),
        ("k - 3", "k - 1", ""),
        ("k - 3", "k - 4", ""),
        ("y.mean(axis=1, keepdims=True)", "0", ""),
        ("y.mean(axis=1, keepdims=True)", "theta.mean()", "one mean for every set"),
        ("B * mean + (1 - B) * y", "(1 - B) * mean + B * y", ""),
        ("B * mean + (1 - B) * y", "y", "one S for every set"),
        ("B * mean + (1 - B) * y", "__import__('course_lib').shrink(y, V).estimate", ""),
    ],
    "count-the-losers": [
        ("(y, V,", "(y, se=V,", ""),
        ("(y, V,", "(y, np.sqrt(V),", ""),
        ("abs(y - later)", "abs(y - estimate)", ""),
    ],
    "one-stranger": [
        ('"stein"', '"moments"', ""),
        ("estimate[-1] - extra", "estimate[-1] - table.mean()", ""),
        ("estimate[-1] - extra", "estimate[0] - y[0]", ""),
        ("np.sqrt(V)", "table.std()", ""),
    ],
}
NUMBERS = {
    "shrink-one-player": [
        (0.7 * 0.25, ""),
        (0.25 - 0.07, ""),
        (0.3, ""),
        (280, "decimal point"),
    ],
    "stein-b-by-hand": [
        (0.5, "near miss"),
        (7 * 9 / 76, ""),
        (9 / 76, ""),
        (4 * 9 / 328, ""),
        (5 * 3 / 76, ""),
        (1, ""),
    ],
}
