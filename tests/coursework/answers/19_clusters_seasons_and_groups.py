# Other answers to the sheet. A wrong one is followed by words that its check must say.


# %% 1 wrong: only for equal weights
def design_effect(W, cluster, rho):
    return 1 + (len(W) / len(set(cluster)) - 1) * rho


# %% 1 right
def design_effect(W, cluster, rho):
    totals = np.bincount(cluster, W)
    return ((1 - rho) * W @ W + rho * totals @ totals) / (W @ W)


# %% 2 wrong: not single rows
def jackknife(X, Y, cluster, solution=jackknife):
    return solution(X, Y, np.arange(len(X)))


# %% 2 right
def jackknife(X, Y, cluster):
    def slope(kept):
        return np.cov(X[kept], Y[kept])[0, 1] / np.var(X[kept], ddof=1)

    squares = [(slope(cluster != g) - slope(slice(None))) ** 2 for g in set(cluster)]
    return ((len(squares) - 1) * np.mean(squares)) ** 0.5


# %% 3 wrong: short way round
def circular(x, X, Y, h, period):
    return npt.nadaraya_watson(X, Y, h)(x)


# %% 3 right
def circular(x, X, Y, h, period):
    distances = [(X - t + period / 2) % period - period / 2 for t in x]
    return [np.average(Y, weights=np.exp(-(d**2) / (2 * h**2))) for d in distances]


# %% 4a wrong: left out too
def gap_cv(Y, h, gap, solution=gap_cv):
    return solution(Y, h, gap - 1)


# %% 4a right
def gap_cv(Y, h, gap):
    from scipy.linalg import toeplitz

    K = np.exp(-0.5 * (np.arange(len(Y)) / h) ** 2)
    K[: gap + 1] = 0
    return np.mean((Y - Y @ toeplitz(K) / toeplitz(K).sum(axis=0)) ** 2)


# %% 5a wrong: takes the groups to be independent
def compare(x, X, Y, member, cluster, h, solution=compare):
    return solution(x, X, Y, member, 2 * cluster + member, h)


# %% 5a right
def compare(x, X, Y, member, cluster, h):
    gap, U = 0, np.zeros(cluster.max() + 1)
    for sign, rows in [(1, member), (-1, ~member)]:
        W = np.exp(-0.5 * ((X[rows] - x) / h) ** 2)
        W /= W.sum()
        gap += sign * W @ Y[rows]
        np.add.at(U, cluster[rows], sign * W * (Y[rows] - W @ Y[rows]))
    return [gap, np.linalg.norm(U)]


# %% 6 wrong: sum of two standard errors
true_statements = "a, b, c, d, e"

# %% 6 wrong: so is something else
true_statements = "b, d"

# %% 6 right
true_statements = ["E", "D", "B", "A"]
