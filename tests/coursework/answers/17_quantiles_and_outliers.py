# Other answers to the sheet. A wrong one is followed by words that its check must say.


# %% 1 wrong: The residual is
def mean_loss(Y, q, tau):
    return np.mean((q - Y) * (tau - (q < Y)))


# %% 1 wrong: never negative
def mean_loss(Y, q, tau):
    return np.mean((Y - q) * np.where(q < Y, tau, 1 - tau))


# %% 1 right
def mean_loss(Y, q, tau):
    return np.abs(Y - q).mean() / 2 + (tau - 0.5) * (Y - q).mean()


# %% 2 wrong: ignores the weights
def local_quantile(x, X, Y, tau, h):
    return np.quantile(Y, tau, method="inverted_cdf")


# %% 2 wrong: one too early
def local_quantile(x, X, Y, tau, h):
    K = stats.norm.pdf(X, x, h)[np.argsort(Y)]
    return np.sort(Y)[np.cumsum(K) < tau * K.sum()][-1]


# %% 2 right
def local_quantile(x, X, Y, tau, h):
    weights = pd.Series(stats.norm.pdf(X, x, h)).groupby(Y).sum()
    return (weights.cumsum() >= tau * weights.sum()).idxmax()


# %% 3a wrong: counts from 0
def margin(scores, alpha):
    return np.sort(scores)[int(np.ceil((1 - alpha) * (len(scores) + 1)))]


# %% 3a wrong: without interpolating
def margin(scores, alpha):
    return np.quantile(scores, 1 - alpha)


# %% 3a right
def margin(scores, alpha):
    return np.quantile([*scores, np.inf], 1 - alpha, method="inverted_cdf")


# %% 3b wrong: should widen
def interval(x, low, high, X, Y, alpha):
    r = margin(np.maximum(low(X) - Y, Y - high(X)), alpha)
    return low(x) + r, high(x) - r


# %% 3b wrong: must move in
def interval(x, low, high, X, Y, alpha):
    r = margin(np.maximum(low(X) - Y, Y - high(X)).clip(0), alpha)
    return low(x) - r, high(x) + r


# %% 3b right
def interval(x, low, high, X, Y, alpha):
    scores = np.abs(Y - (low(X) + high(X)) / 2) - (high(X) - low(X)) / 2
    return np.array([low(x), high(x)]) + margin(scores, alpha) * np.array([-1, 1])


# %% 4a wrong: on top
dirty_ratio = 1 / dirty_ratio

# %% 4a wrong: not their roots
clean_ratio = clean_ratio**0.5

# %% 4a right
dirty_ratio = np.median(dirty, axis=1).var() / dirty.mean(axis=1).var()

# %% 5a wrong: by the 10th
ratios = 1 / np.array(ratios)

# %% 5a right
ratios = pd.Series(ratios, index=[25, 40, 55]).round(2)

# %% 6 wrong: coverage by age
true_statements = "a, e"

# %% 6 wrong: quality of the curve
true_statements = "b, e"

# %% 6 right
true_statements = ["E"]
