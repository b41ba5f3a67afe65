# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 19. Clusters, seasons and groups
#
# How precisely do we know what a year of schooling adds to a young man's wage? Our data have 4,360 rows, which sounds ample. But they describe only 545 men, each seen in eight successive years, and eight years of one man are not eight men.
#
# So far we have nearly always taken the rows to be independent draws from one population. Real rows come from the same person, or from successive days, or from a survey that favours some people, or from groups that we want to compare. By the end you will be able to
#
# - say how much information clustered rows hold, and find standard errors that allow for it;
# - choose the smoothing when the noise is correlated;
# - split a time series into a trend and a periodic season;
# - decide whether a regression needs sampling weights;
# - compare two curves by a band for their difference.
#
# You can take this chapter after [chapter 14](14_uncertainty.ipynb). It uses cross-validation from [chapter 9](09_kernel_regression.ipynb), splines from [chapter 10](10_local_polynomials_and_splines.ipynb), and the models of [chapter 11](11_additive_models.ipynb) and [chapter 13](13_semiparametric.ipynb). It builds on the sections of [chapter 15](15_your_own_data.ipynb) on weights and on correlated noise. Allow about two and a half hours, and two more for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import optimize, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(19)

# %%
men = npt.datasets.wagepan()
formula = "lwage ~ educ + exper + I(exper**2) + union + married"
line = smf.ols(formula, men).fit()
print(f"schooling: {line.params.educ:.4f}, standard error {line.bse.educ:.6f}")

# %% jupyter={"source_hidden": true}
# Draw a few men's residuals, and everyone's in two successive years.
table = men.assign(e=line.resid).pivot(index="nr", columns="year", values="e")
left, right = panels(["Six of the men", "All 545 men"], share=False)
left.plot(table.tail(6).T, "o-", markersize=3, linewidth=1)
left.set(xlabel="year", ylabel="residual log wage")
points(table[1986], table[1987], right)
right.set(xlabel="residual in 1986", ylabel="residual in 1987")
plt.show()

# %% [markdown]
# **Figure 19.1.** Residuals from the regression of log wages. A man who earns more than the regression predicts in one year tends to do so in the others.
#
# Talent, health and the local labour market are all missing from the regression, and all of them last. The standard error that we have just printed assumes that they are drawn afresh each year.
#
# ## How much is a cluster worth?
#
# As in [chapter 15](15_your_own_data.ipynb), a cluster is a set of rows that may share noise: the years of one man, the pupils of one school, the households of one village. We assume that different clusters are independent. Data that follow the same units over time, as ours do, are called a **panel**.
#
# The simplest model gives each cluster $g = 1, \dots, G$ a lasting shock $a_g$, and each row a shock $u_i$ of its own:
#
# $$
# Y_i = m(X_i) + \varepsilon_i, \qquad \varepsilon_i = a_g + u_i \quad\text{for } i \text{ in cluster } g. \tag{19.1}
# $$
#
# Let all the shocks be independent with mean 0, and let $\operatorname{Var}a_g = \rho\sigma^2$ and $\operatorname{Var}u_i = (1 - \rho)\sigma^2$. Each row's noise then has variance $\sigma^2$, and two rows of one cluster have correlation $\rho$, the **intraclass correlation**.
#
# Most of our estimates are weighted sums $\sum_i W_iY_i$, whose weights depend only on the regressors. That is true of a mean, a least-squares coefficient, and a kernel or spline estimate at one point with given smoothing. One calculation serves them all.
#
# > **Proposition 19.1 (Variance with clusters).** Under (19.1), with the regressors held fixed, $\sum_i W_iY_i$ has the same mean as it would with independent rows, and its variance is
# >
# > $$
# > (1 - \rho)\sigma^2\sum_i W_i^2 + \rho\sigma^2\sum_g\Bigl(\sum_{i \in g}W_i\Bigr)^2. \tag{19.2}
# > $$
#
# *Proof.* The noise has mean 0, so the mean is $\sum_i W_im(X_i)$ whatever $\rho$ is. The rest of the sum is $\sum_i W_iu_i + \sum_g a_g\sum_{i \in g}W_i$. Its terms are independent, so their variances add. ∎
#
# Clusters leave the bias alone, then, and change only the variance. The factor by which they multiply it is the **design effect**. For the mean of $G$ clusters of $k$ rows, every $W_i$ is $1/n$ with $n = Gk$, and (19.2) is $\sigma^2/n$ times
#
# $$
# D = 1 + (k - 1)\rho. \tag{19.3}
# $$
#
# The mean is as precise as that of $n/D$ independent rows, so $n/D$ is its **effective sample size**. We can estimate $\rho$ by averaging the products of a man's residuals in different years. They are in `table`, which has a row for each man and a column for each year.

# %%
products = (table.T @ table / len(table)).to_numpy()  # A row for each year.
rho = products[~np.eye(8, dtype=bool)].mean() / np.diag(products).mean()
D = 1 + 7 * rho
print(f"ρ = {rho:.2f}, design effect {D:.1f}, effective sample size {4360 / D:.0f}")

# %% [markdown]
# Eight years of one man are worth fewer than two men. Following him for ever would make him worth only $1/\rho$, a little over two, since no number of years averages away his $a_g$.
#
# The design effect belongs to an estimate as much as to the data. By (19.2), what matters is whether the weights within a cluster pile up or cancel. Schooling is the same in all of a man's years, so his weights pile up as they do in a mean. An estimate that compares his later years with his earlier ones has weights that cancel, and clustering makes it *more* precise. A curve in experience lies between the two, because a narrow window holds only a few of any man's years.
#
# ## The cluster sandwich
#
# We would rather not trust (19.1). Wages one year apart are in fact more alike than wages seven years apart, and some men's are more variable than others'. Fortunately, independence between clusters is all that we need. The error of our estimate is a sum of $G$ independent terms $\sum_{i \in g}W_i\varepsilon_i$, each with mean 0, so its variance is the sum of their expected squares. Put the residuals $e_i$ in place of the noise:
#
# $$
# \text{se}^2 = \sum_{g=1}^G U_g^2, \qquad U_g = \sum_{i \in g}W_ie_i. \tag{19.4}
# $$
#
# This is the **cluster-robust standard error**, or cluster sandwich. With one row to a cluster it is the ordinary sandwich, $\sum_i W_i^2e_i^2$. The only change is that we add within clusters *before* squaring, which keeps the cross products. Residuals are a little smaller than the noise, so it is usual to multiply by $\frac{G}{G - 1}\cdot\frac{n - 1}{n - p}$, where $p$ counts the coefficients. That version is called CR1.

# %%
W = np.linalg.pinv(line.model.exog)[1]  # The weights of schooling's coefficient.
U = (W * line.resid).groupby(men.nr).sum()
G, n, p = len(U), len(men), len(line.params)
se = np.sqrt(G / (G - 1) * (n - 1) / (n - p) * np.sum(U**2))

clustered = npt.additive(formula, men, cluster="nr")
print(f"ours {se:.6f}, npteach {clustered.bse.educ:.6f}")

# %% [markdown]
# The standard error has nearly doubled, much as $\sqrt D$ suggests. A second route is the **cluster bootstrap**, which draws $G$ whole men with replacement, so that each keeps his eight years together. Any model that was fitted with `cluster` is resampled in that way. While we are here, we can let experience have a smooth curve.

# %%
model = npt.additive("lwage ~ educ + s(exper) + union + married", men, cluster="nr")
draws = npt.bootstrap(model, lambda fit: fit.params.educ, repeats=150, rng=rng)
print(f"schooling: {model.params.educ:.3f}")
print(f"sandwich {model.bse.educ:.4f}, bootstrap {draws.standard_error:.4f}")

# %% jupyter={"source_hidden": true}
# Check against statsmodels, and that the ordinary sandwich is no cure.
reference = line.model.fit(cov_type="cluster", cov_kwds={"groups": men.nr})
assert np.allclose([se, clustered.bse.educ], reference.bse.educ)
assert np.isclose(draws.standard_error, model.bse.educ, rtol=0.2)
assert line.HC3_se.educ < 0.55 * se and 2 < 1 / rho < 2.3 and 8 / D < 2
assert np.diag(products, 1).mean() > 1.5 * products[0, 7]

# %% [markdown]
# A year of schooling goes with a wage that is higher by 0.10 in logs, give or take 0.02 at 95% confidence. (To allow for smoothing bias, the model takes the sandwich of a rougher fit, and adds the squared difference between the two estimates, as in chapter 11.)
#
# ### Too few clusters
#
# The sandwich estimates a variance from $G$ numbers, so it needs many *clusters*, however many rows there are. Since it is noisy, it is usual to compare an estimate's $t$ ratio with Student's $t$ on $G - 1$ degrees of freedom. But clusters seldom count equally. If their rows shared all their noise, cluster $g$'s part of the variance would be at most $\sigma^2\gamma_g$, where $\gamma_g = \big(\sum_{i \in g} |W_i|\big)^2$. The **effective number of clusters** is $G^* = (\sum_g \gamma_g)^2 / \sum_g \gamma_g^2$, which is $G$ when the parts are equal, and near 1 when one of them dominates. So we may also try $G^* - 1$ degrees of freedom, but at least one. To compare the two, we simulate a regressor that is constant within clusters of eight rows, with $\rho = 0.5$, and count how often a 95% interval covers the slope.

# %% jupyter={"source_hidden": true}
# Simulate the coverage of four intervals, on 2,000 samples for each G.
coverage = {}
for size in [5, 10, 50]:
    x = stats.zscore(rng.normal(size=(2000, size, 1)), axis=1)
    y = rng.normal(size=x.shape) + rng.normal(size=(2000, size, 8))
    slope = np.mean(x * y, axis=(1, 2))  # The true slope is 0.
    e = y - y.mean(axis=(1, 2), keepdims=True) - slope[:, None, None] * x
    terms, t = x * e / (8 * size), stats.t.ppf(0.975, size - 1)
    variance = np.sum(terms.sum(axis=2) ** 2, axis=1)
    factor = size / (size - 1) * (8 * size - 1) / (8 * size - 2)
    effective = np.sum(x**2, axis=(1, 2)) ** 2 / np.sum(x**4, axis=(1, 2))
    t_star = stats.t.ppf(0.975, np.maximum(effective - 1, 1))
    margins = {
        "ignoring clusters": 1.96 * np.sqrt(np.sum(terms**2, axis=(1, 2))),
        "(19.4) and 1.96": 1.96 * np.sqrt(variance),
        "CR1, G − 1 df": t * np.sqrt(factor * variance),
        "CR1, G* − 1 df": t_star * np.sqrt(factor * variance),
    }
    coverage[f"G = {size}"] = {k: np.mean(abs(slope) < v) for k, v in margins.items()}
coverage = pd.DataFrame(coverage).T
assert (coverage.iloc[:, 0] < 0.7).all() and coverage.iloc[2, 2] > 0.92
assert coverage.iloc[0, 1] + 0.1 < coverage.iloc[0, 2] < 0.92
assert coverage.iloc[:, 3].between(0.92, 0.98).all()
print(coverage.round(2))

# %% jupyter={"source_hidden": true}
# Check that a band's design effect is at least (19.4a), and sometimes equal to it.
# Without clusters, tied rows would count as copies, so we break the ties.
untied = men.lwage + 1e-9 * np.arange(len(men))
curves = [
    npt.nadaraya_watson(men.exper, untied, 1, cluster=labels)
    for labels in (None, men.nr)
]
years = np.arange(1.0, 17)
alone, together = (
    npt.confidence_band(curve, points=years, correct_bias=False).standard_error
    for curve in curves
)
e = curves[1].residuals.reshape(545, 8)
shared = (np.sum(e.sum(axis=1) ** 2) / np.sum(e**2) - 1) / 7
W = curves[1].weights(years).reshape(-1, 545, 8)
piling = np.sum(W.sum(axis=2) ** 2, axis=1) / np.sum(W**2, axis=(1, 2))
assert np.isclose(np.min((together / alone) ** 2 / (1 - shared + shared * piling)), 1)

# %% [markdown]
# More data do not rescue the interval that ignores clusters. With $G - 1$ degrees of freedom, CR1 is close to its promise with 50 clusters, but with five or ten it is still too short. With $G^* - 1$ it covers throughout, so `additive` uses that, with a $G^*$ for each coefficient, and takes fewer still if the residuals are skewed. With one row to a cluster, $G^*$ is chapter 11's $n^*$.
#
# `confidence_band` finds a $G^*$ at each $x$, from the weights $W_i(x)$. Where only a handful of clusters have weight, the fit absorbs their noise, or they may be quiet by chance, and (19.4) collapses. The model (19.1) is steadier, because all the residuals help to estimate its one $\rho$. Dividing (19.2) by $\sigma^2\sum_iW_i^2$ gives its design effect, the **Moulton factor**:
#
# $$
# 1 - \rho + \rho\,\frac{\sum_g\bigl(\sum_{i \in g}W_i\bigr)^2}{\sum_iW_i^2}. \tag{19.4a}
# $$
#
# The band multiplies chapter 14's variance for independent rows by a design effect $D$, which is the largest of this factor, the sandwich's and 1. It multiplies the third cumulant, which measures skewness, by $D^2$, as if every row had been copied $D$ times. Even so, treat a band with caution where clusters are few.
#
# Chapter 11's score test of a smooth term also adds within clusters before squaring. Its statistic then cannot exceed $G$, so with few clusters it would seldom or never reach a $\chi^2$ critical value. The package therefore uses that chapter's beta distribution, with $G$ in place of $n$.
#
# ### Fixed effects
#
# A standard error cannot mend a bias. We have assumed that $a_g$ is unrelated to the regressors, yet men who join unions may differ in lasting ways from men who do not. Giving each man his own constant, a **fixed effect**, removes $a_g$ altogether, and compares each man only with himself. Schooling must then leave the formula, as it never varies within a man.

# %%
within = npt.additive("lwage ~ s(exper) + union + married + C(nr)", men, cluster="nr")
for name, fit in [("one constant", model), ("fixed effects", within)]:
    print(f"{name:13}  union {fit.params.union:.3f} (se {fit.bse.union:.3f})")

# %% jupyter={"source_hidden": true}
# Audit by deviations from each man's means, and by a paired standard error.
columns = men[["lwage", "union", "married", "exper"]].assign(square=men.exper**2)
deviations = columns - columns.groupby(men.nr).transform("mean")
demeaned = smf.ols("lwage ~ 0 + union + married + exper + square", deviations).fit()
assert abs(demeaned.params.union - within.params.union) < 0.005
paired = np.linalg.pinv(line.model.exog)[4] * line.resid
paired -= np.linalg.pinv(demeaned.model.exog)[0] * demeaned.resid
paired_se = np.linalg.norm(paired.groupby(men.nr).sum())
assert line.params.union - demeaned.params.union > 3 * paired_se


# %% [markdown]
# The union coefficient halves, which suggests that much of it reflected which men are members. (Misreported membership would lower it too, since the estimate now rests on those who seem to join or leave.) We still cluster the standard errors, because what remains of a man's noise may be correlated from one year to the next.
#
# ## Leaving out clusters
#
# Clusters can spoil the estimate itself, through the choice of smoothing. Leave-one-out cross-validation predicts each row from the others, and those include its own cluster. Write the prediction as $\hat m_{-i}(X_i) = \sum_{j \ne i}W_{ij}Y_j$.
#
# > **Proposition 19.2 (Cross-validation with correlated noise).** Let the noise have mean 0 and variance $\sigma^2$, with any covariances, and hold the regressors and weights fixed. Then
# >
# > $$
# > \begin{aligned}
# > \operatorname{E}\{Y_i - \hat m_{-i}(X_i)\}^2 &= \sigma^2 + \operatorname{MSE}\hat m_{-i}(X_i) \\
# > &\quad - 2\sum_{j \ne i}W_{ij}\operatorname{Cov}(\varepsilon_i, \varepsilon_j).
# > \end{aligned} \tag{19.5}
# > $$
#
# *Proof.* This is (15.4), whose last term is $-2\operatorname{Cov}\{\varepsilon_i, \hat m_{-i}(X_i)\}$. The only random part of $\hat m_{-i}(X_i)$ is $\sum_{j \ne i}W_{ij}\varepsilon_j$. ∎
#
# The last term is a reward for putting weight on rows that share our noise. If those rows have nearby $x$, a tiny bandwidth collects the whole reward. The cure is to give them no weight, by **leave-one-cluster-out cross-validation**. We try it on 40 clusters of eight rows, each with almost a single value of $x$.


# %%
def clustered_sample(rho, rng):
    g = np.repeat(np.arange(40), 8)
    X = rng.uniform(size=40)[g] + 0.002 * rng.normal(size=320)
    a, u = rng.normal(size=40), rng.normal(size=320)
    return X, np.sin(2 * np.pi * X) + 0.5 * (rho**0.5 * a[g] + (1 - rho) ** 0.5 * u), g


def cv(h, X, Y, g):
    """Nadaraya–Watson's mean squared error in predicting from other clusters."""
    K = np.exp(-0.5 * ((X[:, None] - X) / h) ** 2) * (g[:, None] != g)
    return np.mean((Y - K @ Y / K.sum(axis=1)) ** 2)


# %%
X, Y, g = clustered_sample(0.6, rng)
hs = np.geomspace(0.004, 0.25, 25)
by_row = [cv(h, X, Y, np.arange(320)) for h in hs]
by_cluster = [cv(h, X, Y, g) for h in hs]
h_row, h_cluster = hs[np.argmin(by_row)], hs[np.argmin(by_cluster)]
print(f"leaving out rows, h = {h_row:.3f}; leaving out clusters, h = {h_cluster:.3f}")
print(f"npteach: h = {npt.nadaraya_watson(X, Y, cluster=g).bandwidth:.3f}")

# %% jupyter={"source_hidden": true}
# Draw both criteria, and the curves that they choose.
assert h_cluster > 3 * h_row
assert 0.5 < npt.nadaraya_watson(X, Y, cluster=g).bandwidth / h_cluster < 2
grid = np.linspace(X.min(), X.max(), 400)
left, right = panels(["Cross-validation", "The chosen curves"], share=False)
points(X, Y, right).plot(grid, np.sin(2 * np.pi * grid), **TRUTH)
for scores, name, colour in [(by_row, "a row", "C1"), (by_cluster, "a cluster", "C0")]:
    left.semilogx(hs, scores, color=colour, label=f"leave out {name}")
    K = stats.norm.pdf(X, grid[:, None], hs[np.argmin(scores)])
    right.plot(grid, K @ Y / K.sum(axis=1), color=colour)
left.set(xlabel="h", ylabel="mean squared prediction error")
left.legend()
plt.show()

misses = [
    npt.nadaraya_watson(X, Y, h)(X) - np.sin(2 * np.pi * X) for h in (h_row, h_cluster)
]
assert h_row == hs[0] and np.linalg.norm(misses[1]) < np.linalg.norm(misses[0])

# %% [markdown]
# **Figure 19.2.** With clustered noise, leaving out one row (orange) favours a curve that visits every cluster. Leaving out a whole cluster (blue) gives a smoother one, nearer the dashed truth.
#
# The orange criterion is least at the smallest $h$ that we tried, where most of the weight in a row's prediction falls on its own cluster. The package leaves out a tenth of the clusters at a time, to save work, so its $h$ need not be exactly ours.
#
# A spline's REML criterion also assumes independent noise, and credits the curve with any variation that exceeds it. Given `cluster`, the package multiplies $\sigma^2$ by a design effect: the sandwich variance of the fitted values over their variance under independence, each summed over the rows. This is a heuristic, but a testable one. Which of the two splines below will change more as $\rho$ grows?


# %% jupyter={"source_hidden": true}
# Fit a spline with and without the clusters, and check the answer on 15 samples.
def both_splines(rho, rng):
    X, Y, g = clustered_sample(rho, rng)
    return X, Y, [npt.smoothing_spline(X, Y, cluster=labels) for labels in (None, g)]


def draw_correlation(rho=0.8):
    X, Y, fits = both_splines(rho, np.random.default_rng(19))
    t = np.linspace(X.min(), X.max(), 400)
    names = ["Ignoring clusters", "With clusters"]
    titles = [f"{name}: {fit.df:.1f} df" for name, fit in zip(names, fits)]
    for ax, fit, colour in zip(panels(titles), fits, ["C1", "C0"]):
        points(X, Y, ax).plot(t, np.sin(2 * np.pi * t), **TRUTH)
        ax.plot(t, fit(t), color=colour)
        ax.set(ylim=(-2.5, 2.5))


found = []
for _ in range(15):
    x, _, fits = both_splines(0.8, rng)
    found.append([(f.df, np.mean((f(x) - np.sin(2 * np.pi * x)) ** 2)) for f in fits])
ignoring, allowing = np.mean(found, axis=0)
assert (ignoring > 2 * allowing).all() and 4 < allowing[0] < 9
assert np.ptp([f.df for f in both_splines(0, np.random.default_rng(19))[2]]) < 1

explore(draw_correlation, rho=np.arange(10) / 10)

# %% [markdown]
# **Figure 19.3.** Splines with automatic smoothing, as the intraclass correlation varies. At $\rho = 0.8$, the one that ignores clusters takes their shocks for features of the curve.
#
# <details><summary>Answer</summary>
#
# At $\rho = 0$ they nearly agree, so declaring clusters that turn out not to matter costs little. As $\rho$ grows, the left one gains degrees of freedom and the right one does not. Averaged over repeated samples at $\rho = 0.8$, ignoring the clusters more than doubles the mean squared error.
#
# </details>
#
# ## A curve that comes round again
#
# Did Melbourne grow warmer in the 1980s? We have its maximum temperature on each of 3,650 days. Any trend is small beside the swing from summer to winter, so we must estimate both:
#
# $$
# Y_t = f(t) + s(t) + \varepsilon_t, \qquad s(t + P) = s(t). \tag{19.6}
# $$
#
# The **trend** $f$ changes slowly. The **season** $s$ has mean 0 and repeats with the **period** $P$, here 365 days. An ordinary smoother of temperature on the day of the year would treat 31 December and 1 January as opposite boundaries, although they are neighbours. A **periodic spline** minimises the usual $\sum_i\{Y_i - s(X_i)\}^2 + \lambda\int s''^2$ over one cycle, among curves whose value, slope and curvature join up.
#
# With equally spaced days we can write it in a few lines. A periodic curve is a sum of **harmonics**, sines and cosines that make $j = 0, 1, 2, \dots$ cycles in a period. Differentiating twice multiplies harmonic $j$ by a constant times $j^2$, so its penalty is proportional to $j^4$. The harmonics are orthogonal, so each coefficient can be found separately. If $z_j$ is its least-squares value, we minimise $(z_j - \theta)^2 + \lambda j^4\theta^2$, with the constants absorbed into $\lambda$, and get
#
# $$
# \hat\theta_j = \frac{z_j}{1 + \lambda j^4}. \tag{19.7}
# $$
#
# This is the shrinkage of (10.11) in a basis that we know. The degrees of freedom are the sum of the factors, counting each $j \ge 1$ twice, for its sine and its cosine. The fast Fourier transform finds all the $z_j$ at once. For now we leave out the trend, and let the season keep the constant. Each year serves as a cluster, for a reason that the residuals will show.

# %%
weather = npt.datasets.melbourne()
season = npt.smoothing_spline(
    weather.day, weather.temperature, period=365, cluster=weather.year
)
print(f"{season.df:.1f} df; day 15: {season(15):.1f}, day 196: {season(196):.1f}")

# %%
daily = weather.groupby("day").temperature.mean()
j = abs(np.fft.fftfreq(365, 1 / 365))
lam = optimize.brentq(lambda lam: np.sum(1 / (1 + lam * j**4)) - season.df, 0, 1)
ours = np.fft.ifft(np.fft.fft(daily) / (1 + lam * j**4)).real
print(f"greatest difference from npteach: {abs(ours - season(daily.index)).max():.3f}")

# %% jupyter={"source_hidden": true}
# Draw the season and its residuals' autocorrelations; check the join.
assert np.allclose(ours, season(daily.index), atol=0.01)
assert np.isclose(season(1e-6), season(365 - 1e-6))
assert np.isclose(season.derivative(1e-6), season.derivative(365 - 1e-6))
anomaly = pd.Series(season.residuals)
lags = np.arange(1, 16)
correlations = np.array([anomaly.autocorr(k) for k in lags])
assert round(correlations[0], 2) in (0.44, 0.45) and abs(correlations[2:]).max() < 0.07

left, right = panels(["The season", "What it leaves"], share=False)
points(weather.day, weather.temperature, left, markersize=2, alpha=0.3)
season.plot(npt.confidence_band(season).plot(left))
left.set(xlabel="day of the year", ylabel="maximum temperature (°C)")
right.bar(lags, correlations, width=0.5)
right.set(xlabel="lag (days)", ylabel="autocorrelation", xticks=[1, 5, 10, 15])
plt.show()
print(f"lag-one autocorrelation: {correlations[0]:.2f}")

# %% [markdown]
# **Figure 19.4.** Left: Melbourne's season as a periodic spline, with a pointwise 95% band. The curve ends the year where it began. Right: its residuals are correlated from one day to the next.
#
# ## Correlated noise looks like signal
#
# The **autocorrelation** $\rho_k$ at lag $k$ is the correlation between the noise at times $k$ apart. Hot days come in spells, and here $\rho_1$ is about 0.44. When the regressor is time, the rows that share our noise are exactly our nearest neighbours, which is the worst case of Proposition 19.2.
#
# A single series has no natural clusters, but we can make some. As for chapter 1's batch means, cut it into **blocks** of consecutive days, long enough that most of a block is far from its ends. Different blocks are then nearly independent. We look for a trend in the season's residuals, `anomaly`, first by leaving out days and then by leaving out blocks of 73 days, a fifth of a year.

# %%
weather["time"] = weather.year + (weather.day - 0.5) / 365
weather["block"] = np.arange(3650) // 73
naive = npt.local_polynomial(weather.time, anomaly)
blocked = npt.local_polynomial(weather.time, anomaly, cluster=weather.block)
print(f"h in days: {365 * naive.bandwidth:.1f}, or {365 * blocked.bandwidth:.0f}")

# %% jupyter={"source_hidden": true}
# Draw both trends, over four months and over the decade.
assert 365 * naive.bandwidth < 2 and 365 * blocked.bandwidth > 100
left, right = panels(["The first four months", "The decade"], share=False)
start = weather.time[:120]
points(weather.day[:120], anomaly[:120], left)
left.plot(weather.day[:120], naive(start), color="C1", label="leave out days")
left.plot(weather.day[:120], blocked(start), color="C0", label="leave out blocks")
left.set(xlabel="day of 1981", ylabel="temperature less season (°C)", ylim=(-10, 22))
left.legend(ncols=2)
block_means = weather.assign(anomaly=anomaly).groupby("block").mean()
points(block_means.time, block_means.anomaly, right, alpha=1)
blocked.plot(right, color="C0")
right.set(xlabel="year", ylabel="temperature less season (°C)")
plt.show()

# %% [markdown]
# **Figure 19.5.** Leaving out single days gives a "trend" that follows every hot spell (orange). Leaving out blocks gives one that moves over years (blue). The dots on the right are the 50 blocks' means.
#
# Cross-validation has answered the question that we put to it: the best guess of a missing day does come from the days on either side. No method can tell from one series whether a smooth wiggle is signal or correlated noise. We decide, when we choose the blocks, that whatever passes within a few weeks is weather.
#
# Blocks serve for standard errors too. Suppose that the noise is **stationary**, so that its variance and autocorrelations do not change with time, and that $\sum_k|\rho_k|$ is finite. Among $n$ days there are $n - k$ pairs at lag $k$, so the variance of their mean is $\sigma^2/n$ times
#
# $$
# 1 + 2\sum_{k=1}^{n-1}\Bigl(1 - \frac kn\Bigr)\rho_k \;\to\; 1 + 2\sum_{k=1}^\infty\rho_k. \tag{19.8}
# $$
#
# This is the design effect of a time series, and $\sigma^2$ times its limit is the **long-run variance**. The sandwich with blocks of length $L$ in effect uses the left side with $L$ in place of $n$. Short blocks therefore miss some of the correlation, while long ones leave few clusters, so try several lengths. The sandwich itself does not need stationarity, which is as well, since Melbourne's summers are more variable than its winters. We fit (19.6) with a straight trend.

# %%
trend = "temperature ~ time + s(day, period=365)"
for L in [1, 5, 73, 365]:
    fit = npt.additive(trend, weather, cluster=np.arange(3650) // L)
    slope, slope_se = 10 * fit.params.time, 10 * fit.bse.time
    print(f"blocks of {L:3} days: {slope:.2f} °C a decade, se {slope_se:.2f}")

# %% jupyter={"source_hidden": true}
# Audit by a line through the ten annual means.
annual = weather.groupby("year").temperature.mean()
audit = stats.linregress(annual.index / 10, annual)
assert abs(audit.slope - slope) < 0.1 and 0.7 < slope_se / audit.stderr < 1.3
low, high = 10 * fit.conf_int().loc["time"]
assert low < -1 and high > 1
print(f"the ten annual means: {audit.slope:.2f} °C a decade, se {audit.stderr:.2f}")
print(f"95% interval with blocks of a year: {low:.1f} to {high:.1f}")

# %% [markdown]
# The standard error doubles, and is still growing when the blocks reach a year, although with only ten of them it is itself uncertain. The autocorrelations beyond a few days are tiny, but there are many of them in (19.8): whole years run warm or cool. These ten years are consistent with a degree of warming, or of cooling. They do not show that the climate stood still, only that a decade at one place is too little to tell.
#
# ## Sampling weights
#
# If row $i$ had probability $\pi_i$ of being sampled, its sampling weight is $w_i = 1/\pi_i$, by which (15.2) weighted a density. In a regression, each squared residual is multiplied by $w_i$, so Nadaraya–Watson becomes
#
# $$
# \hat m(x) = \frac{\sum_i w_iK_h(X_i - x)\,Y_i}{\sum_i w_iK_h(X_i - x)}. \tag{19.9}
# $$
#
# Each member of the population enters these sums with probability $\pi_i$ and then counts $1/\pi_i$ times, so both estimate the population's own sums. If selection depends only on $x$, the weights are nearly constant within a window and cancel: a nonparametric regression does not need them (compare Proposition 15.1). They matter when selection is related to $Y$ *at a given* $x$.
#
# To see this we treat 61,395 American workers as a population, whose curve of log earnings by age we therefore know. Our survey takes graduates, with 16 or more years of education, five times as often as the rest.

# %%
workers = npt.datasets.earnings()
workers["log_earnings"] = np.log(workers.earnings)
workers["w"] = np.where(workers.education >= 16, 4, 20)
survey = workers[rng.random(len(workers)) < 1 / workers.w]

K = survey.w * stats.norm.pdf(survey.age, 45, 2)
weighted = npt.nadaraya_watson(survey.age, survey.log_earnings, 2, weights=survey.w)
print(
    f"at 45: ours {K @ survey.log_earnings / K.sum():.4f}, npteach {weighted(45):.4f}"
)

# %% jupyter={"source_hidden": true}
# Draw splines from the survey, with and without weights, and the population's.
assert np.isclose(K @ survey.log_earnings / K.sum(), weighted(45))
ages = np.arange(21, 65)
population = npt.smoothing_spline(workers.age, workers.log_earnings)(ages)
_, ax = plt.subplots()
ax.plot(ages, population, **TRUTH | {"label": "population"})
errors = {}
for name, w, colour in [("unweighted", None, "C1"), ("weighted", survey.w, "C0")]:
    curve = npt.smoothing_spline(survey.age, survey.log_earnings, weights=w)
    npt.confidence_band(curve, points=ages).plot(ax, color=colour)
    ax.plot(ages, curve(ages), color=colour, label=name)
    errors[name] = np.mean(curve(ages) - population)
ax.set(xlabel="age", ylabel="mean log earnings")
ax.legend()
plt.show()
assert 0.12 < errors["unweighted"] < 0.2 and abs(errors["weighted"]) < 0.03

# %% [markdown]
# **Figure 19.6.** A survey that favours graduates overstates mean log earnings by about 0.16, and its band gives no warning. Sampling weights remove the bias. The bands are pointwise, and dotted lines mark their centres.
#
# Unequal weights usually cost precision, since a few rows do much of the work. The estimate is still a weighted sum, so the sandwich allows for that by itself. Heavily weighted rows may be noisier than the rest, so when a band estimates the noise from nearby residuals, it counts each by $w_i^2$, as the sandwich does. Do not pass sampling weights to a routine that reads them as counts of identical rows, or as inverse variances: its estimate will be right and its standard error wrong.
#
# ## Do two groups share a curve?
#
# Return to all the workers. Do men and women have the same earnings at each age? Fit a curve to each group, and consider $\hat\Delta(x) = \hat m_1(x) - \hat m_2(x)$. The groups are separate people, so we take the two estimates to be independent, and their variances add:
#
# $$
# \text{se}_\Delta(x) = \sqrt{\text{se}_1(x)^2 + \text{se}_2(x)^2}. \tag{19.10}
# $$
#
# The rest is chapter 14. Each curve is first corrected for bias, since two curves of different shapes, smoothed by different amounts, have biases that do not cancel. And because our question is about the whole curve, at all `ages` from 21 to 64, the band must be simultaneous. If zero leaves a simultaneous 95% band anywhere, we reject equality at the 5% level.


# %%
def by_gender(rows):
    groups = [rows[rows.gender == gender] for gender in ["male", "female"]]
    return [npt.smoothing_spline(group.age, group.log_earnings) for group in groups]


male, female = by_gender(workers)
gap = npt.confidence_band(male, minus=female, points=ages, simultaneous=True)
print(f"greatest lower limit {gap.lower.max():.2f}, least upper {gap.upper.min():.2f}")

# %% jupyter={"source_hidden": true}
# Draw the curves and their gap; check (19.10), and audit by plain means.
one, two = (npt.confidence_band(curve, points=ages) for curve in (male, female))
assert np.allclose(gap.centre, one.centre - two.centre)
assert np.allclose(gap.standard_error, np.hypot(one.standard_error, two.standard_error))
assert (gap.lower[ages >= 26] > 0).all() and gap.lower.max() > gap.upper.min() + 0.1
ends = workers.query("21 <= age <= 25 or 40 <= age <= 59")
audit = smf.ols("log_earnings ~ I(age > 30) * gender", ends).fit(cov_type="HC1")
assert audit.tvalues.iloc[-1] > 5 and abs(audit.params.iloc[2] - 0.06) < 0.02
assert abs(audit.params.iloc[2:].sum() - 0.25) < 0.02

means = workers.pivot_table("log_earnings", "age", "gender")
left, right = panels(["Two curves", "Men less women"], share="x")
for curve, gender, colour in [(male, "male", "C0"), (female, "female", "C1")]:
    points(ages, means[gender], left, color=colour)
    left.plot(ages, curve(ages), color=colour, label=gender)
left.set(xlabel="age", ylabel="mean log earnings")
left.legend()
points(ages, means.male - means.female, gap.plot(right, color="C2"))
right.axhline(0, color="0.4", linewidth=1)
right.set(xlabel="age", ylabel="difference in mean log earnings")
plt.show()

# %% [markdown]
# **Figure 19.7.** Log hourly earnings of men and women, and a simultaneous 95% band for their difference. Dots are plain means at each age, and the dotted line is the band's centre. The gap is small in the mid-twenties, and about 0.25 from 40 on. The band flares at the ends, where its centre is left free to bend.
#
# The band lies above zero at every age from 26. It says more than that: its greatest lower limit exceeds its least upper one, so no horizontal line fits inside. The curves are not even parallel, and a single coefficient for gender would misdescribe them. Remember that these are different people at each age. The widening may reflect what happens over a career, or differences between generations.
#
# In a model, `s(age, by=gender)` gives each group its own curve and constant, while other terms are shared. That lets us hold education fixed.

# %%
groups = npt.additive("log_earnings ~ s(age, by=gender) + education", workers)
at = {"age": np.array([25, 35, 45, 55]), "education": 13}
his, hers = (groups.predict(at | {"gender": gender}) for gender in ["male", "female"])
print("gap at 25, 35, 45 and 55:", (his - hers).round(2))

# %% jupyter={"source_hidden": true}
# Audit by a regression at each of those ages.
for age, difference in zip(at["age"], his - hers):
    near = workers[abs(workers.age - age) <= 1]
    audit = smf.ols("log_earnings ~ gender + education", near).fit()
    assert abs(audit.params.iloc[1] - difference) < 0.03
schooling = workers[workers.age <= 30].groupby("gender").education.mean()
assert schooling.female > schooling.male + 0.5

# %% [markdown]
# Education does not account for the gap. Among the young it hid part of it, as young women have had more schooling than young men.
#
# ### Overlapping bands prove nothing
#
# It is tempting to draw a band round each curve and see whether they overlap. But with critical value $c$, two intervals are apart only when $|\hat\Delta|$ exceeds $c\,(\text{se}_1 + \text{se}_2)$, whereas (19.10) asks for $c\sqrt{\text{se}_1^2 + \text{se}_2^2}$. With equal standard errors the first hurdle is $\sqrt2$ times too high. At a single point it turns a 5% test into a 0.6% test. We try both on a sample of a more usual size, 1,500 workers.

# %%
first, second = by_gender(workers.sample(1500, random_state=rng))
options = {"points": ages, "simultaneous": True}
one, two = (npt.confidence_band(curve, **options) for curve in (first, second))
difference = npt.confidence_band(first, minus=second, **options)
print(f"of 44 ages, the two bands are apart at {np.sum(one.lower > two.upper)}")
print(f"the band for the difference is above 0 at {np.sum(difference.lower > 0)}")

# %% jupyter={"source_hidden": true}
# Check the comparison, and the level of the test by overlap.
assert np.sum(difference.lower > 0) > np.sum(one.lower > two.upper)
assert round(2 * stats.norm.sf(1.96 * np.sqrt(2)), 3) == 0.006

# %% [markdown]
# The separate bands overlap at several ages where the same data establish a gap. Nor does a band that includes zero show that two curves agree, unless it is narrow enough to exclude every difference that would matter.
#
# Formula (19.10) needs independent samples. If the same men appear in both groups, as they do when we compare union with non-union years, the estimates are correlated. Then take the difference within each cluster before squaring in (19.4), or bootstrap the difference by clusters.
#
# ## What to remember
#
# - Correlated noise adds no bias at given smoothing, but changes the variance. For a mean of clusters of $k$ rows, the design effect is $1 + (k - 1)\rho$.
# - The cluster sandwich adds within clusters and then squares. The cluster bootstrap draws whole clusters. Both need many clusters, however many rows there are.
# - Cross-validation undersmooths when neighbours share noise. Leave out whole clusters, or blocks of a time series.
# - A periodic spline joins up at the ends of its cycle. What counts as trend, and what as correlated noise, is your decision.
# - A regression curve needs sampling weights when selection is related to $Y$ at a given $x$.
# - To compare two curves, draw a simultaneous band for their difference. Overlapping bands do not show that they agree.
#
# On [the exercise sheet](../exercises/19_clusters_seasons_and_groups/19_clusters_seasons_and_groups.ipynb) you build a cluster jackknife, smooth round a circle, cross-validate with a gap, and compare two groups that share their men. [Chapter 20](20_regression_discontinuity.ipynb) compares two curves at the one point where their ranges meet, and there a gap can be given a causal meaning.
#
# ## Problems
#
# **Problem 19.1.** A survey tests 25 pupils in each of 40 schools, and $\rho = 0.2$. (a) Find the design effect and the effective sample size of the mean. (b) Find the coverage of a 95% interval that ignores the schools. (c) Is it better to double the pupils in each school, or the schools? (d) A school costs 100 to visit and a pupil 1 to test. How many pupils to a school give the least variance for a fixed budget?
#
# **Problem 19.2.** Three clusters have the responses $(1, 3)$, $(4, 6)$ and $(7, 9)$. (a) Find the sandwich variance of the mean, with no correction, first ignoring the clusters and then by (19.4). (b) Show that for the mean of equal clusters, CR1 is $s^2/G$, where $s^2$ is the sample variance of the clusters' means. (c) What does (19.4) give for a mean if all the rows form one cluster?
#
# **Problem 19.3.** Under (19.1) with clusters of $k$ rows, let $m$ be linear, and centre $X$. (a) Show that the least-squares slope has the design effect $1 + (k - 1)\rho_X\rho$, where $\rho_X = \sum_g\sum_{i \ne j \in g}X_iX_j/\{(k - 1)\sum_iX_i^2\}$ and the inner sum counts each pair in both orders. (b) Evaluate it when $X$ is constant within clusters, and when $X$ has mean 0 in every cluster.
#
# **Problem 19.4.** Let $m$ be constant, and let the noise have $\rho_k = \phi^k$ with $0 \le \phi < 1$. (a) Find the limit in (19.8), and its value at $\phi = 0.44$. (b) To leave out a block, predict $Y_t$ by the mean of $Y_{t-k}$ and $Y_{t+k}$. Use (19.5) to find the expected squared error. (c) At $\phi = 0.44$, for which $k$ does cross-validation prefer this to the true curve? How large must $k$ be to bring the last term of (19.5) below $0.01\sigma^2$ in size?
#
# **Problem 19.5.** (a) Approximate the sum of the factors in (19.7) by an integral, to show that $\text{df} \approx \pi\lambda^{-1/4}/\sqrt2$. (b) With 10 df, what share of the annual harmonic is kept, and of one that makes 12 cycles a year? (c) Which curves does the periodic penalty leave free, and how does that differ from an ordinary spline? *Hint:* $\int_{-\infty}^\infty(1 + v^4)^{-1}dv = \pi/\sqrt2$.
#
# **Problem 19.6.** A row is sampled with probability $\pi(X, Y) > 0$. (a) Find the sample's regression curve, and show that it is $m$ if $\pi$ depends on $X$ alone. (b) Show that the weights $1/\pi$ restore $m$. (c) Find the bias of the unweighted curve when $Y$ given $X$ is $N(m(X), \sigma^2)$ and $\pi$ is proportional to $e^{bY}$, ignoring that $\pi$ cannot exceed 1.
#
# **Problem 19.7.** Two unbiased normal estimates have known standard errors in the ratio $r$. We call their targets different if their 95% intervals do not overlap. (a) Find the level of this test for independent estimates, and its values at $r = 1$ and as $r \to \infty$. (b) At $r = 1$, what confidence level for the intervals would make it a 5% test? (c) At $r = 1$, find its power against a difference that the right test detects with probability 0.8. (d) Does a positive correlation between the estimates make matters better or worse?
#
# ## Further reading
#
# Kish (1965) is the classic account of design effects. The cluster sandwich is usually credited to Liang and Zeger (1986), and Cameron and Miller (2015) is a guide to its use, including what to do with few clusters. Carter, Schnepel and Steigerwald (2017) introduce their effective number. Opsomer, Wang and Yang (2001) review smoothing with correlated noise. Künsch (1989) gives the theory of resampling blocks. Wood (2017) covers periodic splines and curves by group.
#
# Solon, Haider and Wooldridge (2015) discuss when to weight a regression, and Schenker and Gentleman (2001) the fallacy of overlapping intervals. The panel of young men is from Vella and Verbeek (1998). Full references are in the [bibliography](../docs/bibliography.md).
