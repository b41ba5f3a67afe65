# Other answers to the sheet. A wrong one is followed by words that its check must say.


# %% 1 wrong: one polynomial
def regression_spline(x, X, Y, knots, p):
    def basis(u):
        return np.c_[np.vander(u, p + 1), (u[:, None] - knots) ** p]

    return basis(x) @ np.linalg.lstsq(basis(X), Y)[0]


# %% 1 right
def regression_spline(x, X, Y, knots, p):
    def basis(u):
        return np.c_[np.vander(u, p + 1), (u[:, None] - knots).clip(0) ** p]

    B = basis(X)
    return basis(x) @ np.linalg.solve(B.T @ B, B.T @ Y)


# %% 2 wrong: Interleave
def inverse_haar(coarse, details):
    for d in details:
        coarse = np.r_[coarse + d, coarse - d] / np.sqrt(2)
    return coarse


# %% 2 wrong: not by 2
def inverse_haar(coarse, details):
    for d in details:
        coarse = np.c_[coarse + d, coarse - d].ravel() / 2
    return coarse


# %% 2 wrong: divides by √2.
def inverse_haar(coarse, details):
    for d in details:
        coarse = np.c_[coarse + d, coarse - d].ravel()
    return coarse


# %% 2 right
def inverse_haar(coarse, details):
    if not details:
        return coarse
    pairs = zip(coarse, details[0])
    finer = [(c + sign * d) / 2**0.5 for c, d in pairs for sign in (1, -1)]
    return inverse_haar(finer, details[1:])


# %% 3 wrong: absolute values
def universal(finest, n):
    return np.median(finest) / 0.6745 * np.sqrt(2 * np.log(n))


# %% 3 wrong: counts the observations
def universal(finest, n, solution=universal):
    return solution(finest, len(finest))


# %% 3 right
def universal(finest, n):
    return pd.Series(finest).abs().median() / stats.norm.ppf(0.75) * np.log(n**2) ** 0.5


# %% 4b wrong: not σ
def sure(z, t, sigma):
    return np.sum(sigma - 2 * sigma * (abs(z) <= t) + np.minimum(z**2, t**2))


# %% 4b wrong: absolute value
def sure(z, t, sigma):
    return np.sum(sigma**2 - 2 * sigma**2 * (z <= t) + np.minimum(z**2, t**2))


# %% 4b right
def sure(z, t, sigma):
    return sum(v**2 - sigma**2 if abs(v) <= t else t**2 + sigma**2 for v in z)


# %% 5 wrong: Rotate each estimate back
def cycle_spin(Y, estimator, shifts):
    return np.mean([estimator(np.roll(Y, s)) for s in range(shifts)], axis=0)


# %% 5 right
def cycle_spin(Y, estimator, shifts):
    total = np.zeros(len(Y))
    for s in range(shifts):
        order = (np.arange(len(Y)) - s) % len(Y)
        total[order] += estimator(Y[order])
    return total / shifts


# %% 6a wrong: Do not take its root
hard_risk = hard_risk**0.5

# %% 6a wrong: too large
spun_risk = hard_risk

# %% 6a right
soft_risk, spun_risk = round(soft_risk, 3), [spun_risk]

# %% 7 wrong: survive a rotation
true_statements = "a, b"

# %% 7 wrong: become neighbours
true_statements = "b, d"

# %% 7 right
true_statements = ["B"]
