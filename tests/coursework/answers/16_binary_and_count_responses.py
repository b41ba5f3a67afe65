# Other answers to the sheet. A wrong one is followed by words that its check must say.


# %% 1 wrong: Keep the second term
def deviance(Y, mu):
    return 2 * special.xlogy(Y, Y / mu).sum()


# %% 1 wrong: zero count still adds
def deviance(Y, mu, solution=deviance):
    return solution(Y[Y > 0], mu[Y > 0])


# %% 1 right
def deviance(Y, mu):
    return 2 * sum(stats.poisson.logpmf(Y, Y) - stats.poisson.logpmf(Y, mu))


# %% 2 wrong: rate times the exposure
def fit_rates(B, Y, exposure, P, solution=fit_rates):
    return solution(B, Y, np.ones(len(Y)), P)


# %% 2 wrong: no penalty
def fit_rates(B, Y, exposure, P, solution=fit_rates):
    return solution(B, Y, exposure, 0 * P)


# %% 2 right
def fit_rates(B, Y, exposure, P):
    theta = np.zeros(len(P))
    for _ in range(50):
        mu = np.exp(B @ theta + np.log(exposure))
        theta += np.linalg.inv(B.T @ np.diag(mu) @ B + P) @ (B.T @ (Y - mu) - P @ theta)
    return theta


# %% 3 wrong: log of the rate
def local_rate(x, X, Y, exposure, h, solution=local_rate):
    return np.log(solution(x, X, Y, exposure, h))


# %% 3 wrong: local constant
def local_rate(x, X, Y, exposure, h):
    K = stats.norm.pdf(X, x, h)
    return K @ Y / (K @ exposure)


# %% 3 right
def local_rate(x, X, Y, exposure, h):
    v = (X - x) / h
    K = np.exp(-(v**2) / 2)
    return np.exp(fit_rates(np.vander(v, 2), K * Y, K * exposure, np.zeros((2, 2)))[1])


# %% 4a wrong: Widen it
def coverage(samples, mean, quasi, solution=coverage):
    return solution(samples, mean, False)


# %% 4a right
def coverage(samples, mean, quasi):
    hits = 0
    for Y in samples:
        se = stats.sem(Y) / Y.mean() if quasi else Y.sum() ** -0.5
        hits += Y.mean() * np.exp(-1.96 * se) < mean < Y.mean() * np.exp(1.96 * se)
    return hits / len(samples)


# %% 5a wrong: Poisson variance
def calibration_z(p, Y, group):
    return np.bincount(group, Y - p) / np.sqrt(np.bincount(group, p))


# %% 5a right
def calibration_z(p, Y, group):
    masks = [group == k for k in range(max(group) + 1)]
    return [sum(Y[i] - p[i]) / (p[i] @ (1 - p[i])) ** 0.5 for i in masks]


# %% 5b wrong: average row
def average_change(predict, data, column, step, solution=average_change):
    return solution(predict, data.mean().to_frame().T, column, step)


# %% 5b wrong: in place
def average_change(predict, data, column, step):
    moved = data
    moved[column] += step
    return np.mean(predict(moved) - predict(data))


# %% 5b right
def average_change(predict, data, column, step):
    moved = data.copy()
    moved[column] += step
    return predict(moved).mean() - predict(data).mean()


# %% 5c wrong: differ only in income
true_statements = "b, c, d, e"

# %% 5c wrong: so is something else
true_statements = "b, d"

# %% 5c right
true_statements = ["D", "B", "C"]
