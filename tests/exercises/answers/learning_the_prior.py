RIGHT = {
    "mean-under-atoms": [
        """
        from statistics import NormalDist
        return [
            np.average(atoms, weights=weights * [NormalDist(a, v**0.5).pdf(x) for a in atoms])
            for x, v in zip(y, V)
        ]""",
    ],
    "em-step-bug": [
        """
        L = np.exp(-np.subtract.outer(atoms, y) ** 2 / (2 * V)) / np.sqrt(2 * np.pi * V)
        return weights * np.mean(L / (weights @ L), axis=1)""",
    ],
    "distance-from-the-top": [
        """
        def phi(a):
            return np.exp(-0.5 * (y - a) ** 2 / V) / np.sqrt(2 * np.pi * V)
        f = sum(w * phi(a) for a, w in zip(atoms, weights))
        return max(y.size * np.log(np.mean(phi(a) / f)) for a in atoms)""",
    ],
    "size-of-the-curse": [
        """
        gaps = []
        for league in range(20_000):
            theta = A**0.5 * rng.standard_normal(k)
            y = theta + V**0.5 * rng.standard_normal(k)
            gaps.append(y.max() - theta[y.argmax()])
        return np.mean(gaps)""",
        "return V / (V + A) * rng.normal(0, np.sqrt(A + V), (k, 20_000)).max(axis=0).mean()",
    ],
    "chance-of-the-top": [
        "return (draws >= np.sort(draws)[:, [-m]]).mean(axis=0)",
        "return np.bincount(draws.argsort()[:, -m:].ravel(), None, draws.shape[1]) / len(draws)",
    ],
    "longest-honest-list": [
        "return max(n for n in range(len(fdr) + 1) if sum(sorted(fdr)[:n]) <= allowed * n)",
        """
        kept = sorted(fdr)
        while kept and np.mean(kept) > allowed:
            kept.pop()
        return len(kept)""",
    ],
}
WRONG = {
    "mean-under-atoms": [
        ("(gap**2)", "np.abs(gap)", ""),
        ("V[:, None]", "V.mean()", ""),
        ("/ (2 * V[:, None])", "/ 2 * V[:, None]", ""),
        ("joint @ atoms / joint.sum(axis=1)", "joint / joint.sum() @ atoms", ""),
    ],
    "em-step-bug": [
        ("joint / joint.sum(axis=1, keepdims=True)", "joint", "one scale for all groups"),
        ("joint.sum(axis=1,", "joint.max(axis=1,", ""),
        ("joint / joint.sum(axis=1,", "joint == joint.max(axis=1,", ""),
    ],
    "distance-from-the-top": [
        ("np.log(D.max())", "(D.max() - 1)", ""),
        ("axis=0", "axis=1", ""),
        ("L @ weights", "L.mean(axis=1)", ""),
        ("np.log", "np.log10", "constant factor"),
    ],
    "size-of-the-curse": [
        ("return luck[", "return np.abs(luck)[", ""),
        ("np.sqrt(A)", "A", ""),
        ("np.sqrt(V)", "V", ""),
        ("theta + luck", "theta", ""),
        ("np.sqrt(A), (20_000, k)", "np.sqrt(A), k", ""),
        ("np.sqrt(A), (20_000, k)", "np.sqrt(A), (20_000, 1)", "luckiest for highest"),
    ],
    "chance-of-the-top": [
        ("axis=1", "axis=0", ""),
        ("rank <= m", "rank == 1", ""),
        ("rank <= m", "rank > m", "complement"),
        ("rank <= m", "draws > np.sort(draws)[:, [-m]]", "last place left out"),
    ],
    "longest-honest-list": [
        ("<=", "<", ""),
        ("np.sort(fdr)", "np.sort(fdr)[::-1]", ""),
        ("np.sum(share <= allowed)", "np.argmax(share > allowed)", ""),
        ("np.sum(share <= allowed)", "np.sum(share <= allowed) - 1", "constant offset"),
    ],
}
NUMBERS = {
    "tweedie-by-hand": [
        (0.28, "near miss"),
        (284, "decimal point"),
        (0.32 - 0.03 * 80, ""),
        (0.32 + 0.03**2 * 80, ""),
        (0.32 - 0.03**2 * 2 / 80, ""),
    ],
}
