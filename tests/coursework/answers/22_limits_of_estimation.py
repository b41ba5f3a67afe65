# Other answers to the sheet. A wrong one is followed by words that its check must say.


# %% 1b wrong: Square the bias
def worst_risk(X, x, h, L, sigma):
    K = np.clip(h - abs(X - x), 0, None)
    W = K / K.sum()
    return L * W @ abs(X - x) + sigma**2 * W @ W


# %% 1b wrong: root of the risk
def worst_risk(X, x, h, L, sigma, solution=worst_risk):
    return np.sqrt(solution(X, x, h, L, sigma))


# %% 1b right
def worst_risk(X, x, h, L, sigma):
    K = npt.KERNELS["triangular"]((X - x) / h)
    bias = np.average(L * abs(X - x), weights=K)
    return bias**2 + sum((sigma * K) ** 2) / sum(K) ** 2


# %% 2 wrong: halfway between
def least_error(m0, m1, sigmas):
    return stats.norm.sf(np.linalg.norm((m1 - m0) / sigmas))


# %% 2 wrong: where D belongs
def least_error(m0, m1, sigmas):
    return stats.norm.sf(np.sum(((m1 - m0) / sigmas) ** 2) / 2)


# %% 2 right
def least_error(m0, m1, sigmas):
    divergence = sum((a - b) ** 2 / (2 * s**2) for a, b, s in zip(m0, m1, sigmas))
    return 1 - stats.norm.cdf(np.sqrt(divergence / 2))


# %% 3 wrong: with zero
def le_cam(X, x, h, L, sigma):
    m1 = L * np.maximum(h - abs(X - x), 0)
    return (L * h) ** 2 / 4 * least_error(0 * m1, m1, sigma)


# %% 3 wrong: half the gap
def le_cam(X, x, h, L, sigma):
    m1 = L * np.maximum(h - abs(X - x), 0)
    return (2 * L * h) ** 2 * least_error(-m1, m1, sigma)


# %% 3 right
def le_cam(X, x, h, L, sigma):
    squares = sum((h - abs(t - x)) ** 2 for t in X if abs(t - x) < h)
    return L**2 * h**2 * stats.norm.cdf(-L * squares**0.5 / sigma)


# %% 4a wrong: n = 200 first
upper = upper[::-1]

# %% 4a wrong: too small
lower = [min(le_cam(X, 0.5, h, 5, 0.5) for h in hs) for X in designs]

# %% 4a right
upper, lower = np.round(upper, 5), tuple(lower)


# %% 5 wrong: That is Lepski's rule
def intersect(estimates, s, threshold):
    for j in range(1, len(s)):
        if any(abs(estimates[j] - estimates[:j]) > threshold * s[:j]):
            return estimates[j - 1]
    return estimates[-1]


# %% 5 right
def intersect(estimates, s, threshold):
    for j in range(1, len(s)):
        if any(abs(estimates[j] - estimates[:j]) > threshold * (s[:j] + s[j])):
            return estimates[j - 1]
    return estimates[-1]


# %% 6a wrong: the chapter's interval
def half_length(b, s, level):
    return b + s * stats.norm.ppf((1 + level) / 2)


# %% 6a wrong: one side only
def half_length(b, s, level):
    return stats.norm(b, s).ppf(level)


# %% 6a right
def half_length(b, s, level):
    return stats.foldnorm.ppf(level, b / s, scale=s)


# %% 6b wrong: narrow bump
true_statements = "a, b, c, d"

# %% 6b wrong: so is something else
true_statements = "a, d"

# %% 6b right
true_statements = ["D", "A", "C"]
