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
# # 13. Semiparametric regression
#
# How much more of its budget does a couple spend on food if it has children? In [chapter 10](10_local_polynomials_and_splines.ipynb) we drew one Engel curve through 1,655 British households, with children and without. This time the answer is a single number, and the curve stands in its way.
#
# By the end you will be able to
#
# - estimate a coefficient beside an unknown curve, by double residuals or by differencing;
# - explain why it converges as fast as if the curve were known, and when that takes cross-fitting;
# - give it a robust standard error, and compare two estimates from the same rows;
# - fit a single-index model, and say which of its features the data determine.
#
# You need the smoother matrix from [chapter 9](09_kernel_regression.ipynb), the local line from chapter 10, backfitting from [chapter 11](11_additive_models.ipynb) and, for the last section, [chapter 12](12_projection_pursuit.ipynb). The proof uses the central limit theorem, with Chebyshev's and the Cauchy–Schwarz inequalities. Allow about two and a half hours, and two more for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import interpolate, spatial, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(13)

# %%
engel = npt.datasets.engel95()
families = {"children": engel[engel.nkids == 1], "none": engel[engel.nkids == 0]}

raw_gap = families["children"].food.mean() - families["none"].food.mean()
print(f"difference between the mean shares: {raw_gap:.3f}")

# %% jupyter={"source_hidden": true}
# Draw each group's Engel curve, and its density of spending.
SPENDING, FOOD = "log total spending", "food's share of the budget"
left, right = panels(["Engel curves", "Where the households are"], share="x")
for (name, group), colour in zip(families.items(), ["C0", "C1"]):
    points(group.logexp, group.food, left, color=colour, alpha=0.2, markersize=2.5)
    npt.smoothing_spline(group.logexp, group.food).plot(left, color=colour, label=name)
    npt.kde(group.logexp).plot(right, color=colour, label=name)
left.set(xlabel=SPENDING, ylabel=FOOD, xlim=(4.4, 6.8), ylim=(0, 0.5))
right.set(xlabel=SPENDING)
left.legend()
right.legend()
plt.show()

assert stats.ttest_ind(*(g.logexp for g in families.values()), equal_var=False)[0] > 3


# %% [markdown]
# **Figure 13.1.** At the same total spending, couples with children (blue) give more of their budget to food than couples without (orange). They also tend to spend a little more in all.
#
# The curves are roughly parallel, so one number can sum up the gap, but it is not the difference between the groups' means. The higher spending of couples with children moves them down the curve, which hides part of the gap. We must hold spending fixed. Linear regression would do that if we knew the curve's form, and smoothing would do it at the slow rates of the earlier chapters.
#
# A **semiparametric model** lies between the two. It has a few parameters, which we care about, and an unknown function, of which we assume only that it is smooth.
#
# ## The partially linear model
#
# Let $Z$ be the regressor whose effect we want, here 1 for children and 0 for none, and $X$ the one that we must hold fixed. The **partially linear model** is
#
# $$
# Y = \beta Z + f(X) + \varepsilon, \qquad \operatorname{E}[\varepsilon \mid X, Z] = 0. \tag{13.1}
# $$
#
# The function $f$ is unknown and includes the constant; as in chapter 11, it is not a density. This is an additive model with one linear term, in which we no longer want the curve. Here $f$ is a **nuisance parameter**: an unknown that we estimate only because it affects the one we want. We call $X$ the **control**.
#
# The control matters because $Z$ depends on $X$ too. Write
#
# $$
# Z = a(X) + V, \qquad a(x) = \operatorname{E}[Z \mid X = x], \tag{13.2}
# $$
#
# so that $V$ is the part of $Z$ that $X$ cannot predict. To test our methods we build a world where we know the answer, $\beta = 1$. In it $X$ is uniform, $a$ and $f$ are both humps, and $V$ and $\varepsilon$ are normal with standard deviations $\sigma_V = \sigma = 0.5$.


# %%
def a(x):
    return 2 * np.sin(np.pi * x)


def f(x):
    return x - np.cos(2 * np.pi * x)


def world(n, rng):
    X = rng.uniform(size=n)
    Z = a(X) + 0.5 * rng.normal(size=n)
    return X, Z, Z + f(X) + 0.5 * rng.normal(size=n)


# %%
X, Z, Y = world(300, rng)
simulated = pd.DataFrame({"X": X, "Z": Z, "Y": Y})
line = smf.ols("Y ~ Z + X", simulated).fit()
print("least squares, 95% interval: {:.2f} to {:.2f}".format(*line.conf_int().loc["Z"]))


# %% [markdown]
# The interval is far from 1. A straight line in $X$ cannot remove the hump in $f$, so least squares attributes it to $Z$, which has a hump of its own. This is **omitted-variable bias**, and more data would only narrow the interval around the wrong value.
#
# ## Robinson's double residuals
#
# Take the mean of (13.1) given $X$ alone. The noise drops out, $Z$ becomes $a(X)$, and $f(X)$ stays as it is:
#
# $$
# \operatorname{E}[Y \mid X] = \beta\,a(X) + f(X).
# $$
#
# Subtract this from (13.1), and the unknown function cancels:
#
# $$
# Y - \operatorname{E}[Y \mid X] = \beta\,\bigl\{Z - \operatorname{E}[Z \mid X]\bigr\} + \varepsilon. \tag{13.3}
# $$
#
# This is a line through the origin. It contains two conditional means that we do not know, but each is a regression on one variable, which we can estimate by smoothing. So smooth $Y$ on $X$, smooth $Z$ on $X$, and regress the first residuals on the second. If $S$ is the smoother matrix, and a tilde marks what it leaves, as in $\tilde Z = Z - SZ$, then **Robinson's estimator**, or the double-residual estimator, is
#
# $$
# \hat\beta = \frac{\sum_i \tilde Z_i\tilde Y_i}{\sum_i \tilde Z_i^2}. \tag{13.4}
# $$
#
# With $\hat\beta$ in hand, smoothing $Y - \hat\beta Z$ on $X$ gives $\hat f$. We use chapter 10's local line.


# %%
def robinson(X, Z, Y, h):
    """The estimate of beta, and the residuals of Z and of Y."""
    Z_tilde = npt.local_polynomial(X, Z, h).residuals
    Y_tilde = npt.local_polynomial(X, Y, h).residuals
    return Z_tilde @ Y_tilde / (Z_tilde @ Z_tilde), Z_tilde, Y_tilde


beta, Z_tilde, Y_tilde = robinson(X, Z, Y, 0.07)
model = npt.partially_linear("Y ~ Z + s(X)", simulated, bandwidth=0.07)
print(f"ours {beta:.4f}, npteach {model.params['Z']:.4f}")

# %% jupyter={"source_hidden": true}
# Draw the steps; check the package, and the Frisch–Waugh–Lovell theorem.
assert np.isclose(beta, model.params["Z"])
assert np.isclose(robinson(X, Z, Y, h=1000)[0], line.params["Z"])

slope = np.polyfit(Z, Y, 1)[0]
titles = [f"Before: slope {slope:.2f}", "Remove X from Z", "Remove X from Y"]
before, of_z, of_y, after = panels([*titles, f"After: slope {beta:.2f}"], share=False)
for ax, name in [(of_z, "Z"), (of_y, "Y")]:
    curve = npt.local_polynomial(simulated.X, simulated[name], 0.07)
    curve.plot(points(simulated.X, simulated[name], ax))
for ax, u, v, b in [(before, Z, Y, slope), (after, Z_tilde, Y_tilde, beta)]:
    points(u, v, ax).axline((u.mean(), v.mean()), slope=b)
    ax.axline((u.mean(), v.mean()), slope=1, **TRUTH)
before.set(xlabel="Z", ylabel="Y")
after.set(xlabel="residual of Z", ylabel="residual of Y")
plt.show()

# %% [markdown]
# **Figure 13.2.** Robinson's estimator in steps. The slope of $Y$ on $Z$ is far steeper than the dashed truth. Once both have been smoothed on $X$, the slope between their residuals is close to it.
#
# The first slope is too steep because middling $X$ raises both $Z$ and $Y$. The last panel asks a fairer question: when $Z$ is high *for its* $X$, by how much is $Y$ high for its $X$?
#
# If the smoother is the least-squares line, (13.4) is exactly the coefficient of $Z$ in multiple regression, a fact known as the **Frisch–Waugh–Lovell theorem** (Problem 13.3). An enormous bandwidth takes us back there.
#
# With several linear regressors, smooth each on $X$ and run a multiple regression on the residuals.
#
# ## Why the curve does so little harm
#
# Our estimate is built from two smoothers, each biased and slow to converge. Why should it be any better than they are? Suppose for now that $V$ and $\varepsilon$ are independent of each other and of $X$. Taking residuals is a linear operation, so we can apply it to (13.1) and (13.2) term by term:
#
# $$
# \tilde Y = \beta\tilde Z + \tilde f + \tilde\varepsilon, \qquad \tilde Z = \tilde a + \tilde V.
# $$
#
# Here $\tilde f$ is what the smoother misses of the noiseless curve, which is minus its bias. By (10.5), a local line has $\tilde f_i \approx -\frac12h^2\kappa_2f''(X_i)$, and likewise for $\tilde a$. Put the first equation into (13.4), so that $\beta$ comes out in front, and use the second in the numerator:
#
# $$
# \hat\beta - \beta = \frac{n^{-1}\sum_i(\tilde V_i + \tilde a_i)(\tilde\varepsilon_i + \tilde f_i)}{n^{-1}\sum_i\tilde Z_i^2}. \tag{13.5}
# $$
#
# The next step is heuristic. As $h \to 0$ and $nh \to \infty$, the biases vanish and each local average of noise tends to 0, so the denominator tends to $\sigma_V^2$. In the numerator we replace $\tilde V = V - SV$ by $V$, and $\tilde\varepsilon$ by $\varepsilon$. This drops every term in the smoothed noise, $SV$ and $S\varepsilon$; the next section asks when that is safe. Three kinds of term remain.
#
# | Term | Size | Why |
# |---|---|---|
# | noise × noise, $n^{-1}\sum_i V_i\varepsilon_i$ | $\sigma_V\sigma/\sqrt n$ | It is a mean of $n$ independent terms with mean 0. |
# | noise × bias, $n^{-1}\sum_i (V_i\tilde f_i + \varepsilon_i\tilde a_i)$ | $h^2/\sqrt n$ | So is this, and each term is of order $h^2$. |
# | bias × bias, $n^{-1}\sum_i \tilde a_i\tilde f_i$ | $h^4$ | Nothing averages out, but it is a *product* of two small things. |
#
# The second is always small beside the first. The third is the only systematic error, and dividing it by $\sigma_V^2$ gives
#
# $$
# \operatorname{bias}\hat\beta \approx \frac{h^4\kappa_2^2}{4\sigma_V^2}\operatorname{E}\bigl[a''(X)f''(X)\bigr]. \tag{13.6}
# $$
#
# A bandwidth that suits the curves is of order $n^{-1/5}$, which makes this of order $n^{-4/5}$, and so negligible in the end beside $1/\sqrt n$. Only the first term is left, and the central limit theorem applies to it. We quote the rigorous result.
#
# > **Theorem 13.1 (Root-$n$ normality).** Let the rows be independent draws from (13.1) and (13.2). Let $X$, $V$ and $\varepsilon$ be independent, with finite fourth moments and $\sigma_V > 0$. Let $X$ have a continuous, positive density on a closed, bounded interval, where $a''$ and $f''$ are continuous. If $S$ is a local line, with a kernel as in Theorem 10.2, $nh^2 \to \infty$ and $nh^8 \to 0$, then in distribution
# >
# > $$
# > \sqrt n\,(\hat\beta - \beta) \to N\!\left(0, \frac{\sigma^2}{\sigma_V^2}\right). \tag{13.7}
# > $$
#
# An estimator whose error is of order $1/\sqrt n$, as in a parametric model, is **root-$n$ consistent**. The bandwidth has disappeared from the limit, which is exactly what (13.3) would give if somebody told us both conditional means. We owe this to the biases entering only as a product, a property of (13.3) called **Neyman orthogonality**.
#
# Are both residuals needed? Backfitting with the same smoother would settle where $\hat f = S(Y - \hat\beta Z)$ and the residuals $\tilde Y - \hat\beta\tilde Z$ are orthogonal to $Z$, that is, at $\hat\beta = \sum_i Z_i\tilde Y_i/\sum_i Z_i\tilde Z_i$. This looks much like (13.4), but its bias multiplies $\tilde f$ by $a$ and not by $\tilde a$, so for a local line it is of order $h^2$.
#
# The slider applies both to 500 samples that share our 300 values of $X$. Will a bandwidth that is far too small for $\hat f$ spoil $\hat\beta$? Will one that is too large?

# %% jupyter={"source_hidden": true}
# Compute both estimators on 500 samples, and draw them.
design = np.sort(X)
Zs = a(design) + 0.5 * rng.normal(size=(500, 300))  # A row for each sample.
Ys = Zs + f(design) + 0.5 * rng.normal(size=(500, 300))


def both_estimates(h):
    S = npt.local_polynomial(design, design, h).weights(design)
    Zt, Yt = Zs - Zs @ S.T, Ys - Ys @ S.T
    double = np.sum(Zt * Yt, axis=1) / np.sum(Zt * Zt, axis=1)
    single = np.sum(Zs * Yt, axis=1) / np.sum(Zs * Zt, axis=1)
    return double, single, S @ (Ys[:8].T - double[:8] * Zs[:8].T)


def draw_bandwidth(h=0.08):
    double, single, curves = both_estimates(h)
    left, right = panels(
        [f"Eight estimates of f, h = {h:.3f}", "500 estimates of β"], share=False
    )
    left.plot(design, curves, color="C0", linewidth=0.6)
    left.plot(design, f(design), **TRUTH)
    left.set(xlabel="x", ylabel="f(x)", ylim=(-2, 2.5))
    edges = np.linspace(0.7, 2, 53)
    for estimates, name in [(double, "double residuals"), (single, "backfitting")]:
        right.stairs(*np.histogram(estimates, edges), linewidth=1.5, label=name)
    right.axvline(1, **TRUTH)
    right.set(xlabel="estimate of β", ylabel="samples", ylim=(0, 170))
    right.legend()


explore(draw_bandwidth, h=np.geomspace(0.005, 0.32, 13))

# %% [markdown]
# **Figure 13.3.** Estimates of the curve and of the coefficient at one bandwidth. At $h = 0.08$ the double residuals are still centred near the true $\beta = 1$, whereas backfitting overshoots.
#
# <details><summary>Answer</summary>
#
# Too small does almost no harm. At $h = 0.005$ the curves are ragged, yet $\hat\beta$ is centred on 1 and only a little more variable, because the wiggles average out over the sample. Too large does harm, because bias does not average out. Backfitting has drifted by $h = 0.04$, and at 0.08 it nearly always overshoots, while the double residuals have barely moved. Beyond about 0.1 they go too, towards the answer of linear regression. *When you want the coefficient, err on the side of undersmoothing.*
#
# </details>
#
# We can test (13.6) on the same samples. In our world $a'' = -2\pi^2\sin\pi x$ and $f'' = 4\pi^2\cos 2\pi x$, and the Gaussian kernel has $\kappa_2 = 1$.

# %% jupyter={"source_hidden": true}
# Compare the simulated bias with (13.6), and check the slider's answer.
curvatures = -8 * np.pi**4 * np.mean(np.sin(np.pi * X) * np.cos(2 * np.pi * X))
for h in [0.05, 0.1, 0.15]:
    bias, theory = both_estimates(h)[0].mean() - 1, h**4 * curvatures / (4 * 0.5**2)
    assert h > 0.1 or abs(bias - theory) < 0.01
    print(f"h = {h:.2f}: simulated bias {bias:.3f}, formula {theory:.3f}")

assert abs(both_estimates(0.005)[0].mean() - 1) < 0.015
assert both_estimates(0.04)[1].mean() > 1.02
assert np.mean(both_estimates(0.08)[1] > 1) > 0.95


# %% [markdown]
# The formula is good until $h$ is too large for Taylor's expansion.
#
# To see the rates, we let $n$ grow with $h = 0.2n^{-1/5}$, and record the RMSE of $\hat\beta$ and of $\hat f$. An error in $\hat\beta$ moves the whole of $\hat f$ up or down, so we judge the curve by its shape alone, taking out its mean error.


# %% jupyter={"source_hidden": true}
# Simulate 1,200 samples at each n, with X evenly spaced, and draw the errors.
def root_mean_squared_errors(n, rng):
    X = (np.arange(n) + 0.5) / n
    S = npt.local_polynomial(X, X, 0.2 * n ** (-1 / 5)).weights(X)
    Z = a(X) + 0.5 * rng.normal(size=(1200, n))
    Y = Z + f(X) + 0.5 * rng.normal(size=(1200, n))
    SZ, SY = Z @ S.T, Y @ S.T
    beta = np.sum((Z - SZ) * (Y - SY), axis=1) / np.sum((Z - SZ) ** 2, axis=1)
    errors = SY - beta[:, None] * SZ - f(X)
    return np.sqrt([np.mean((beta - 1) ** 2), errors.var(axis=1).mean()])


sizes = np.array([100, 250, 700, 2000])
rmse = np.array([root_mean_squared_errors(n, rng) for n in sizes])
slopes = np.polyfit(np.log(sizes), np.log(rmse), 1)[0]
assert abs(slopes[0] + 0.5) < 0.04 and abs(slopes[1] + 0.4) < 0.04

left, right = panels(["The error", "The error × √n"], share="x")
names = [f"{name}: slope {s:.2f}" for name, s in zip(["β", "the curve"], slopes)]
left.loglog(sizes, rmse, "o-", label=names)
right.plot(sizes, np.sqrt(sizes)[:, None] * rmse, "o-")
right.axhline(1, label="formula (13.7)", **TRUTH)
left.set(xlabel="n", ylabel="RMSE")
left.legend()
right.set(xlabel="n", ylabel="√n × RMSE", ylim=(0, 2.2))
right.set_xticks(sizes, sizes)
right.minorticks_off()
right.legend(loc="lower right")
plt.show()


# %% [markdown]
# **Figure 13.4.** The coefficient's error falls like $n^{-1/2}$, and the curve's like $n^{-2/5}$. Multiplied by $\sqrt n$, the first stays near the $\sigma/\sigma_V = 1$ of (13.7), while the second keeps growing.
#
# ## Cross-fitting
#
# We dropped terms such as $n^{-1}\sum_i V_i(S\varepsilon)_i$, which arise because each row's noise helps to build the fit from which its own residual is taken. With one smoother, fixed in advance, little harm follows. Such a term has mean 0, and its standard deviation is at most about $\sqrt{\text{df}/n}$ times that of the leading term, where df is the smoother's degrees of freedom.
#
# But with many controls, people predict $Z$ and $Y$ by separately tuned methods, such as random forests, which may follow their own rows closely. Since $Y$ contains $\beta V$, a close fit to $Y$ removes some of the very signal that we are after. The resulting **overfitting bias** can be of order $\text{df}/n$, and need not be small beside $1/\sqrt n$.
#
# **Cross-fitting** prevents it. Split the rows at random into folds, here two, and take each fold's residuals from fits to the other rows. Then use all the residuals in (13.4). To see the difference, we predict by the mean of the $k$ nearest neighbours, with $k = 20$ for $Z$ and an overfitted $k = 4$ for $Y$.


# %%
def residuals(X, response, k, train, test):
    """What the k nearest training rows leave of each test row's response."""
    nearest = spatial.KDTree(X[train, None]).query(X[test, None], k)[1]
    return response[test] - response[train][nearest].mean(axis=1)


def estimate(X, Z, Y, splits):
    Z_tilde = np.concatenate([residuals(X, Z, 20, *split) for split in splits])
    Y_tilde = np.concatenate([residuals(X, Y, 4, *split) for split in splits])
    return Z_tilde @ Y_tilde / (Z_tilde @ Z_tilde)


# %%
every = np.arange(500)
one, two = np.split(every, 2)  # Simulated rows are in random order already.
plans = {"same rows": [(every, every)], "cross-fitted": [(one, two), (two, one)]}

samples = [world(500, rng) for _ in range(200)]
betas = {name: [estimate(*s, plan) for s in samples] for name, plan in plans.items()}
pd.DataFrame(betas).agg(["mean", "std"]).round(2)

# %% jupyter={"source_hidden": true}
# Check the overfitting bias against Problem 13.7, and its removal.
assert abs(np.mean(betas["same rows"]) - (1 - 1 / 4) / (1 - 1 / 20)) < 0.03
assert abs(np.mean(betas["cross-fitted"]) - 1) < 0.03

# %% [markdown]
# On the same rows, about a fifth of $\beta$ is lost. Cross-fitting restores almost all of it. It also turns our heuristic into a proof, for any method of prediction. Let $\hat a$ and $\hat m$ be the fits to $Z$ and $Y$ from one fold. Write $\tilde a = a - \hat a$ and $\tilde f = f - (\hat m - \beta\hat a)$ for their *whole* errors, noise included, and $r_a$ and $r_f$ for the root mean squares of these, over the training rows and a new $X$.
#
# > **Theorem 13.2 (Cross-fitting).** Let the rows be independent draws from (13.1) and (13.2), with $X$ of any dimension, $\sigma_V > 0$, and $\operatorname{E}[V^2 \mid X]$ and $\operatorname{E}[\varepsilon^2 \mid X, Z]$ bounded by a constant $C$. If $r_a \to 0$, $r_f \to 0$ and $\sqrt n\,r_ar_f \to 0$, then the estimator cross-fitted on two equal folds has, in distribution,
# >
# > $$
# > \sqrt n\,(\hat\beta - \beta) \to N\!\left(0, \frac{\operatorname{E}[V^2\varepsilon^2]}{\sigma_V^4}\right). \tag{13.7a}
# > $$
#
# *Proof.* Now $\tilde Z_i = V_i + \tilde a_i$ and $\tilde Y_i - \beta\tilde Z_i = \varepsilon_i + \tilde f_i$ exactly, so (13.5) holds with $V$ and $\varepsilon$ in place of $\tilde V$ and $\tilde\varepsilon$. Multiply its numerator by $\sqrt n$, and sum over one fold. Given the other fold, $\tilde f$ is a fixed function, so the terms $V_i\tilde f_i$ are independent with mean 0. Hence $n^{-1/2}\sum V_i\tilde f_i$ has variance at most $Cr_f^2$, and tends to 0 in probability by Chebyshev's inequality. So does $n^{-1/2}\sum\varepsilon_i\tilde a_i$. By Cauchy–Schwarz, the mean of $n^{-1/2}\sum|\tilde a_i\tilde f_i|$ is at most $\sqrt n\,r_ar_f$, which also tends to 0. The same goes for the other fold. That leaves $n^{-1/2}\sum_i V_i\varepsilon_i$, whose limit is $N(0, \operatorname{E}[V^2\varepsilon^2])$. The denominator tends to $\sigma_V^2$, by the law of large numbers and $r_a \to 0$. ∎
#
# It is enough that both errors shrink faster than $n^{-1/4}$. Double residuals with cross-fitting are known as **double machine learning**. They cannot rescue poor predictions, since the product $r_ar_f$ remains (Problem 13.7). With only one or two controls, `npt.partially_linear` avoids overfitting bias in the simpler way, by applying the same smoother to $Z$ and $Y$.
#
# ## Yatchew's differences
#
# If too little smoothing is harmless, how little can we get away with? Sort the observations by $X$, and subtract each from the next. Writing $\Delta Y_i = Y_i - Y_{i-1}$, and so on,
#
# $$
# \Delta Y_i = \beta\,\Delta Z_i + \bigl\{f(X_i) - f(X_{i-1})\bigr\} + \Delta\varepsilon_i.
# $$
#
# Neighbouring $X_i$ are about $1/n$ apart, so if $f$ has a bounded slope the term in braces is of order $1/n$, and we can ignore it. What remains is another line through the origin. The **differencing estimator** has no bandwidth at all:
#
# $$
# \hat\beta_{\text{diff}} = \frac{\sum_{i\ge2}\Delta Z_i\,\Delta Y_i}{\sum_{i\ge2}(\Delta Z_i)^2}. \tag{13.8}
# $$


# %%
def differencing(X, Z, Y):
    order = np.argsort(X, kind="stable")
    dZ, dY = np.diff(Z[order]), np.diff(Y[order])
    return dZ @ dY / (dZ @ dZ)


differenced = npt.partially_linear("Y ~ Z + s(X)", simulated, method="differencing")
print(f"ours {differencing(X, Z, Y):.4f}, npteach {differenced.params['Z']:.4f}")

# %% [markdown]
# The simplicity has a cost in variance.
#
# > **Proposition 13.3 (Differencing).** With the data as in Theorem 13.1, $\sqrt n\,(\hat\beta_{\text{diff}} - \beta)$ tends in distribution to $N(0, \frac32\sigma^2/\sigma_V^2)$.
#
# We quote the normality, and derive the variance to first order. Differencing removes $a$ as it removes $f$, so $\Delta Z_i \approx \Delta V_i$, and the error in (13.8) is $\sum_i\Delta V_i\Delta\varepsilon_i/\sum_i(\Delta V_i)^2$. Each $\Delta V_i$ has variance $2\sigma_V^2$, so the denominator is about $2n\sigma_V^2$. In the numerator, $\varepsilon_i$ appears in two differences, with the total multiplier $\Delta V_i - \Delta V_{i+1} = 2V_i - V_{i-1} - V_{i+1}$. So, ignoring the two ends,
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat\beta_{\text{diff}}
# &\approx \frac{\sum_i\sigma^2\operatorname{E}(2V_i - V_{i-1} - V_{i+1})^2}{(2n\sigma_V^2)^2} && \text{the } \varepsilon_i \text{ are independent} \\
# &= \frac{n\sigma^2(4 + 1 + 1)\sigma_V^2}{4n^2\sigma_V^4} && \text{so are the } V_i \\
# &= \frac32\cdot\frac{\sigma^2}{n\sigma_V^2}.
# \end{aligned} \tag{13.9}
# $$

# %%
estimates = npt.monte_carlo(lambda rng: differencing(*world(1000, rng)), 3000, rng)
print(f"mean {estimates.mean():.3f}, n × variance {1000 * estimates.var():.2f}")

# %% jupyter={"source_hidden": true}
# Check (13.9), and our estimator against the package's.
assert abs(estimates.mean() - 1) < 0.005 and abs(1000 * estimates.var() - 1.5) < 0.15
assert np.isclose(differencing(X, Z, Y), differenced.params["Z"])

# %% [markdown]
# The rate is still $\sqrt n$, with one and a half times Robinson's variance, as if we had thrown away a third of the data. One neighbour is a noisy guide to $f(X_i)$, but an almost unbiased one. That makes differencing a good check: the two estimates should differ by about 0.7 of Robinson's standard error (Problem 13.6), and a gap of over twice that suggests oversmoothing.
#
# ### Ties
#
# "Sort by $X$" has a catch. In `wage1` we want the return to a year of schooling, holding experience fixed. The 526 workers have only 51 values of experience among them, and within a tie the neighbours are whoever happens to be adjacent in the file. Let us shuffle the file.

# %%
workers = npt.datasets.wage1()
rows = workers[["exper", "educ", "lwage"]].to_numpy()
shuffled = [differencing(*rng.permutation(rows).T) for _ in range(1000)]
by_wage = differencing(*rows[np.argsort(rows[:, 2], kind="stable")].T)

# %% jupyter={"source_hidden": true}
# Draw the estimates from the shuffled files.
schooling = "lwage ~ educ + s(exper)"
pooled = npt.partially_linear(schooling, workers, method="differencing")
assert by_wage < pooled.params["educ"] / 2

ax = npt.histogram(shuffled, bin_width=0.002, origin=0).plot(color="0.75")
ax.axvline(pooled.params["educ"], color="C0", label="npteach, in any order")
ax.axvline(by_wage, color="C1", label="file sorted by wage")
ax.set(xlabel="estimated return to a year of schooling", ylabel="density")
ax.legend(loc="upper left", bbox_to_anchor=(0.08, 1))
plt.show()

print(f"shuffled: from {min(shuffled):.3f} to {max(shuffled):.3f}")
print(f"sorted by wage: {by_wage:.3f}")

# %% [markdown]
# **Figure 13.5.** With tied values of experience, a thousand orderings of the same rows give a thousand differencing estimates (grey). Sorting by wage gives one far outside their range.
#
# Had somebody sorted the file by wage, neighbours would have nearly equal wages whatever their schooling, and more than half of the return would vanish. The cure is to use the ties. Workers with the same $X$ have exactly the same $f(X)$, so subtracting their group's mean removes it without error, and in any order.

# %%
pair = workers[["educ", "lwage"]]
within = pair - pair.groupby(workers.exper).transform("mean")
by_groups = within.educ @ within.lwage / (within.educ @ within.educ)
print(f"within groups {by_groups:.4f}, npteach {pooled.params['educ']:.4f}")

# %% jupyter={"source_hidden": true}
# Check that the package ignores the order, and ours against dummy variables.
reordered = npt.partially_linear(
    schooling, workers.sort_values("lwage"), "differencing"
)
assert np.isclose(reordered.params["educ"], pooled.params["educ"])
assert np.isclose(
    by_groups, smf.ols("lwage ~ educ + C(exper)", workers).fit().params.educ
)

# %% [markdown]
# Ours is the **within estimator**. The package's version, the blue line in the figure, also compares a worker who is tied with nobody with the groups on either side. A group's mean is less noisy than one neighbour, so with many ties most of the factor 1.5 goes away too.
#
# ## Standard errors
#
# Formula (13.7) assumed homoskedasticity, but food shares vary more among the poor than among the rich. Go back to the term that mattered in (13.5), $\hat\beta - \beta \approx \sum_i\tilde Z_i\varepsilon_i/\sum_i\tilde Z_i^2$. Given the regressors, this is a weighted sum of independent noise terms. If $\varepsilon_i$ has its own variance $\sigma_i^2$, then
#
# $$
# \operatorname{Var}\hat\beta \approx \frac{\sum_i\tilde Z_i^2\sigma_i^2}{\bigl(\sum_i\tilde Z_i^2\bigr)^2}. \tag{13.10}
# $$
#
# The **classical standard error** puts one common estimate in place of every $\sigma_i^2$. The **robust standard error** puts in the squared residual $e_i^2$, where $e_i = \tilde Y_i - \hat\beta\tilde Z_i$. This is the sandwich of (11.5a) for one coefficient, and the sample version of (13.7a). It is the root sum of squares of the rows' **contributions** to the error, $\tilde Z_ie_i/\sum_j\tilde Z_j^2$.


# %%
def contributions(beta, Z_tilde, Y_tilde):
    return Z_tilde * (Y_tilde - beta * Z_tilde) / np.sum(Z_tilde**2)


parts = contributions(beta, Z_tilde, Y_tilde)
leverage = model.curve.leverage + Z_tilde**2 / np.sum(Z_tilde**2)
robust, inflated = np.linalg.norm(parts), np.linalg.norm(parts / (1 - leverage))
print(f"robust {robust:.4f}, with leverage {inflated:.4f}, (13.7) {300**-0.5:.4f}")

# %% [markdown]
# That plain version is HC0. Since residuals understate the noise, the package divides each residual by one minus its leverage, which gives chapter 11's HC3.
#
# To see what robustness is worth, we give the noise the standard deviation $0.1 + |V|$, so that it is largest in the rows with most weight, and count how often each 95% interval covers the truth.

# %% jupyter={"source_hidden": true}
# Check both standard errors, then simulate their coverage in 2,000 samples.
assert np.isclose(robust, sm.OLS(Y_tilde, Z_tilde).fit(cov_type="HC0").bse[0])
assert np.isclose(inflated, model.bse["Z"])


def t_statistics(samples, rng):
    S = npt.local_polynomial(design, design, 0.06).weights(design)
    V, noise = rng.normal(size=(2, samples, 300)) * [[[0.5]], [[1]]]
    Z = a(design) + V
    Y = Z + f(design) + (0.1 + np.abs(V)) * noise
    Zt, Yt = (Z - Z @ S.T).T, (Y - Y @ S.T).T
    total = np.sum(Zt**2, axis=0)
    beta = np.sum(Zt * Yt, axis=0) / total
    e, leverage = Yt - beta * Zt, np.diag(S)[:, None] + Zt**2 / total
    classical = np.sqrt(np.sum(e**2, axis=0) / (299 - np.trace(S)) / total)
    robust = np.linalg.norm(Zt * e / (1 - leverage), axis=0) / total
    return (beta - 1) / np.array([classical, robust])


t = t_statistics(2000, rng)
coverage = np.mean(np.abs(t) < 1.96, axis=1)
assert coverage[0] < 0.82 and coverage[1] > 0.92

grid = np.linspace(-6, 6, 241)
titles = [
    f"{name}: covers {c:.0%}" for name, c in zip(["Classical", "Robust"], coverage)
]
for ax, column in zip(panels(titles), t):
    npt.kde(column).plot(ax)
    ax.plot(grid, stats.norm.pdf(grid), **TRUTH)
    ax.set(xlabel="error ÷ standard error", ylabel="density", xlim=(-6, 6))
plt.show()

# %% [markdown]
# **Figure 13.6.** The error in $\hat\beta$ over its standard error, in 2,000 heteroskedastic samples. With the robust standard error (HC3) it follows the dashed standard normal; the classical one is much too small.
#
# `npt.partially_linear` reports only the robust kind. Its intervals use Student's $t$ on about $n^* - 1$ degrees of freedom, where chapter 11's $n^*$ is the effective number of rows on which the coefficient rests. Unless given a `bandwidth`, it takes the residuals with a spline, which errs towards undersmoothing: it is as flexible as either $f$ or $a$ asks for. The `curve df` in its summary is that of $\hat f$ alone.
#
# ## Children, and schooling
#
# Now we can answer the opening question.

# %%
npt.partially_linear("food ~ nkids + s(logexp)", engel).summary()

# %% [markdown]
# At the same total spending, children go with about 5.6 percentage points more of the budget on food, give or take 0.8, which is more than the raw gap. We repeat the fit for other goods, with least squares and differencing for comparison.

# %% jupyter={"source_hidden": true}
# Fit four goods in three ways; tabulate in percentage points, and draw.
goods, table = ["food", "alcohol", "fuel", "leisure"], {}
for ax, good in zip(panels(goods, share="x"), goods):
    fit = npt.partially_linear(f"{good} ~ nkids + s(logexp)", engel)
    check = npt.partially_linear(fit.formula, engel, method="differencing")
    ols = smf.ols(f"{good} ~ nkids + logexp", engel).fit(cov_type="HC3")
    results = {"linear": ols, "Robinson": fit, "differencing": check}
    table[good] = {
        name: f"{100 * r.params['nkids']:+.2f} ({100 * r.bse['nkids']:.2f})"
        for name, r in results.items()
    }
    assert len({np.sign(r.params["nkids"]) for r in results.values()}) == 1
    assert abs(fit.bse["nkids"] / ols.bse["nkids"] - 1) < 0.05
    assert 1.1 < check.bse["nkids"] / fit.bse["nkids"] < 1.3
    middle = np.linspace(*engel.logexp.quantile([0.01, 0.99]), 101)
    for name, kids in [("children", 1), ("none", 0)]:
        ax.plot(
            middle,
            fit.predict({"logexp": middle, "nkids": 0 * middle + kids}),
            label=name,
        )
    ax.set(xlabel=SPENDING, ylabel="share of the budget", ylim=(0, None))
ax.legend()
plt.show()

# %% [markdown]
# **Figure 13.7.** Partially linear fits for four goods. The model makes each pair of curves parallel, with $\hat\beta$ as the vertical gap.

# %%
pd.DataFrame(table).T.rename_axis(columns="percentage points (robust se)")

# %% [markdown]
# Children go with more food and fuel, and less drink and leisure. Robinson's standard errors are about as small as those of least squares, so here not knowing the curve has cost next to nothing. Those of differencing are larger, by roughly the $\sqrt{1.5} = 1.22$ of (13.9).
#
# ### Comparing two estimates
#
# For leisure, a straight line makes the coefficient about 40% larger in size. The change is less than either standard error, but both estimates come from the same households, and share most of their error. For a paired standard error, subtract the two sets of contributions row by row, and take the root sum of squares. Our `robinson` supplies both sets: the line with an enormous bandwidth, and the curve with $h = 0.2$.


# %%
def line_less_curve(good):
    data = engel[["logexp", "nkids", good]].to_numpy().T
    line, curve = robinson(*data, h=1000), robinson(*data, h=0.2)
    gap = line[0] - curve[0]
    se = np.linalg.norm(contributions(*line) - contributions(*curve))
    return {"line less curve": 100 * gap, "paired se": 100 * se, "z": gap / se}


changes = pd.DataFrame(map(line_less_curve, goods), index=goods)
changes.round(2)


# %% jupyter={"source_hidden": true}
# Audit by a paired bootstrap, with polynomials in place of the smoother.
def coefficients(rows):
    """Of children, for each good: with no control, a line and a quintic."""
    D = np.column_stack([rows[:, 0], np.vander(rows[:, 1] - 5.4, 6, increasing=True)])
    return [np.linalg.lstsq(D[:, :p], rows[:, 2:], rcond=None)[0][0] for p in (2, 3, 7)]


households = engel[["nkids", "logexp", *goods]].to_numpy()
raw, straight, curved = coefficients(households)
again = np.array([coefficients(rng.choice(households, len(engel))) for _ in range(400)])
z = (straight - curved) / np.std(again[:, 1] - again[:, 2], axis=0)
assert z[1] > 2.5 and z[3] < -2.5 and changes.z.alcohol > 2.5 and changes.z.leisure < -3
assert abs(curved[0] - 0.056) < 0.001 and 1.3 < straight[3] / curved[3] < 1.5
assert curved[0] - raw[0] > 2.5 * np.std(again[:, 2, 0] - again[:, 0, 0])
assert abs(changes.iloc[0, 0]) + 2 * changes.iloc[0, 1] < 0.25

# The variance of the food share falls with spending.
squared = smf.ols("food ~ nkids + logexp", engel).fit().resid ** 2
assert stats.spearmanr(engel.logexp, squared)[0] < -0.1

# %% [markdown]
# For leisure and alcohol the change is about four paired standard errors, so the straight line does distort the answer. Fuel is borderline. For food the change is tiny and precisely measured, so linear regression would have served, as we could not have known in advance. This does not show that food's curve is straight: by (13.6), a bend in $f$ matters only so far as it matches one in $a$.
#
# ### The return to schooling
#
# Older workers in 1976 had less schooling and more experience, so experience must be held fixed. We allow for sex too, with a second linear term.

# %%
wages = npt.partially_linear("lwage ~ educ + female + s(exper)", workers)

# %% jupyter={"source_hidden": true}
# Tabulate the return under four controls for experience.
controls = {"none": "", "a line": "+ exper", "a quadratic": "+ exper + I(exper**2)"}
fits = {
    name: smf.ols(f"lwage ~ educ + female {terms}", workers).fit(cov_type="HC3")
    for name, terms in controls.items()
}
fits["any smooth curve"] = wages

returns = {name: [fit.params["educ"], fit.bse["educ"]] for name, fit in fits.items()}
pd.DataFrame(returns, ["return", "robust se"]).T.rename_axis("experience").round(4)

# %% jupyter={"source_hidden": true}
# Draw the two nuisance functions.
left, right = panels(
    ["Schooling on experience: a", "Log wage on experience: f"], share="x"
)
npt.smoothing_spline(workers.exper, workers.educ).plot(
    points(workers.exper, workers.educ, left)
)
left.set(xlabel="experience (years)", ylabel="schooling (years)")
wages.plot(right).set(xlabel="experience (years)", ylabel="log wage less linear terms")
plt.show()

# %% [markdown]
# **Figure 13.8.** Mean schooling, and log wage less the linear terms, against experience. Both curves bend downwards.
#
# That is just when (13.6) warns that too stiff a control will push the estimate up. A line in experience gives about 9.1% a year and the curve 8.3%, a difference of more than three paired standard errors. The economist's customary quadratic comes within about 0.1 percentage points of the curve, with a paired standard error of 0.1, so the usual answer does not rest on the usual functional form.


# %% jupyter={"source_hidden": true}
# Audit the comparisons, with least squares on a spline basis as the curve.
def paired(control):
    """The change in the return from a spline in experience, and its paired se."""
    estimates, parts = [], []
    for terms in [control, "bs(exper, df=6)"]:
        fit = smf.ols(f"lwage ~ educ + female + {terms}", workers).fit()
        row = np.linalg.pinv(fit.model.exog)[fit.model.exog_names.index("educ")]
        estimates.append(fit.params["educ"])
        parts.append(row * fit.resid)
    assert abs(estimates[1] - wages.params["educ"]) < 0.001
    return estimates[0] - estimates[1], np.linalg.norm(parts[0] - parts[1])


assert np.divide(*paired("exper")) > 3
assert np.allclose(paired("exper + I(exper**2)"), 0.001, atol=0.0005)
assert np.divide(*paired("bs(exper + educ + 6, df=6)")) < -3  # Age, used below.

# %% [markdown]
# ## Where it fails
#
# **Everything rests on $V$.** If $Z$ is a function of $X$, then $\beta Z$ can be absorbed into $f$, and no amount of data can separate them. Then $\beta$ is not identifiable. Linear regression would still return a number, obtained wholly from its assumption that $f$ is straight.

# %%
try:
    npt.partially_linear("food ~ I(logexp**2) + s(logexp)", engel)
except ValueError as error:
    print(error)

# %% [markdown]
# When $X$ *nearly* determines $Z$, $\sigma_V^2$ is small, and it divides both the bias (13.6) and the variance (13.7). This is chapter 11's concurvity.
#
# **The curse is only postponed.** If $X$ has $d$ coordinates, the product of the biases is of order $n^{-4/(d+4)}$ at the usual bandwidth, which is negligible beside $n^{-1/2}$ only for $d \le 3$. Differencing is no way out: near neighbours are about $n^{-1/d}$ apart, so the product of what it leaves of $a$ and $f$ is of order $n^{-2/d}$, which sets the same limit. Beyond it, we need smoother curves or more structure, such as additivity. Cross-fitting does not lift the limit.
#
# **A flexible control is not an experiment.** We have protected $\beta$ against the wrong *form* for $X$, and not against the wrong $X$. Ability is missing from the wage equation, however we smooth. And the choice of control changes the question. Potential experience is age less schooling less 6, so we could as well hold age fixed.

# %%
aged = workers.assign(age=workers.exper + workers.educ + 6)
same_age = npt.partially_linear("lwage ~ educ + female + s(age)", aged)
print(f"at the same experience {wages.params['educ']:.3f}")
print(f"at the same age        {same_age.params['educ']:.3f}")

# %% [markdown]
# At the same age, a year more at school is a year less at work, and the return is lower. Neither number is wrong, and no smoother can choose between them.
#
# ## The single-index model
#
# The partially linear model puts the curve beside the coefficients. We can also put it around them. Now let $X$ be a column of $d$ regressors, and
#
# $$
# Y = g(\beta^\top X) + \varepsilon, \qquad \operatorname{E}[\varepsilon \mid X] = 0. \tag{13.11}
# $$
#
# This **single-index model** is chapter 12's projection pursuit with one ridge, the model that served the cars best. The unknown $g$ is called the **link**. Many familiar models are (13.11) with a link chosen by habit: the identity in linear regression, the exponential for counts, and the logistic curve or the normal distribution function for a yes-or-no response ([chapter 16](16_binary_and_count_responses.ipynb)).
#
# ### What the data can tell us
#
# For any $c \ne 0$ and any $b$,
#
# $$
# g(\beta^\top x) = g^*(b + c\beta^\top x), \qquad\text{where}\quad g^*(u) = g\bigl((u - b)/c\bigr).
# $$
#
# So $\beta$ can have no constant term, and its length and sign mean nothing. We fix them by a **normalisation**, with $\lVert\beta\rVert = 1$ and the most important entry positive. What survives is the *ratios*. By the chain rule the effect of $x_j$ is $g'(\beta^\top x)\beta_j$, so $\beta_j/\beta_k$ is the number of units of $x_k$ that are worth one unit of $x_j$, wherever we are on the curve.
#
# Even the ratios need three things: the link is smooth and not flat, the regressors are not collinear, and at least one that matters is continuous. Without the last, two binary regressors leave only four means to fit.

# %% jupyter={"source_hidden": true}
# Fit the same four means exactly with three different ratios.
corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
means = np.array([0.1, 0.3, 0.7, 0.9])
ratios = [1.3, 3, 8]
for ax, ratio in zip(panels(f"β₂/β₁ = {ratio}" for ratio in ratios), ratios):
    index = corners @ [1, ratio] / np.hypot(1, ratio)
    u = np.linspace(0, index.max(), 200)
    ax.plot(u, interpolate.PchipInterpolator(index, means)(u))
    points(index, means, ax, markersize=8, alpha=1).set(
        xlabel="index", ylabel="mean of Y"
    )
plt.show()

# %% [markdown]
# **Figure 13.9.** With two binary regressors the direction is not identifiable. Three very different ratios each fit the four means perfectly, with a smooth, increasing link.
#
# A continuous regressor fills in the curve between the points, and leaves it no such freedom. (For a discrete regressor beside it, the stretches of index that its groups cover should overlap.)
#
# ### Estimating it
#
# For each trial $\beta$, smooth $Y$ on the index, and keep the $\beta$ with the least residual sum of squares. This is **semiparametric least squares**, and chapter 12's Gauss–Newton steps carry it out. Our argument for a standard error is heuristic. Near the truth, (12.4) made the change in $\beta$ a linear regression on $g'(\beta^\top X_i)X_i$. But the link is refitted too, and absorbs whatever is a function of the index. That is a partially linear model, with the index as its control. So Robinson's argument applies, and we take residuals:
#
# $$
# J_i = g'(\beta^\top X_i)\,\bigl\{X_i - \operatorname{E}[X \mid \beta^\top X_i]\bigr\}. \tag{13.12}
# $$
#
# To fix the scale, hold one coefficient at 1 and drop its entry from $J_i$. The other coefficients are then ratios, and they converge at the rate $\sqrt n$. If there is only one, its variance is the sandwich (13.10) with $J_i$ in the place of $\tilde Z_i$; the sheet gives the sandwich for several.
#
# In the partially linear model, children shift the Engel curve *up*. In a single-index model they shift it *sideways*: the food share is $g(x - \delta z)$, where $x$ is log spending and $z$ marks children. A couple with children then behaves like a childless one whose spending is smaller by the factor $e^\delta$. We try a grid of values of $\delta$, giving the link the degrees of freedom that `npt.single_index` chooses.

# %%
shift = npt.single_index("food ~ logexp + nkids", engel)
delta = -shift.params["nkids"] / shift.params["logexp"]


# %%
def link_for(delta):
    index = engel.logexp - delta * engel.nkids
    return npt.smoothing_spline(index, engel.food, df=shift.curve.df)


deltas = np.linspace(0, 1, 51)
rss = [np.sum(link_for(trial).residuals ** 2) for trial in deltas]
print(f"grid {deltas[np.argmin(rss)]:.2f}, npteach {delta:.2f}")

# %% jupyter={"source_hidden": true}
# Draw the search and the link; check against pursuit, and a straight link.
assert abs(delta - deltas[np.argmin(rss)]) < 0.02
pursuit = npt.projection_pursuit(shift.formula, engel, terms=1)
assert np.allclose(pursuit.directions["ridge 1"], shift.params)
linear = smf.ols(shift.formula, engel).fit().params
assert abs(delta + linear.nkids / linear.logexp) < 0.04

left, right = panels(["Choosing the shift", "One curve for both groups"], share=False)
left.plot(deltas, rss, color="C2")
left.axvline(delta, color="0.4", linewidth=1)
left.set(xlabel="δ", ylabel="residual sum of squares")
for (name, group), colour in zip(families.items(), ["C0", "C1"]):
    index = group.logexp - delta * group.nkids
    points(index, group.food, right, color=colour, alpha=0.2, markersize=2.5)
    tenths = pd.qcut(index, 10, labels=False)
    centres = index.groupby(tenths).mean(), group.food.groupby(tenths).mean()
    right.plot(*centres, "o", color=colour, markeredgecolor="k", label=name, zorder=3)
link = link_for(delta)
link.plot(right, color="C2", label="link")
right.set(xlabel="log spending, less δ if there are children", ylabel=FOOD)
right.set(xlim=(4, 6.6), ylim=(0, 0.5))
right.legend()
plt.show()

# %% [markdown]
# **Figure 13.10.** Left: the residual sum of squares has one clear minimum in $\delta$. Right: once households with children are moved left by $\hat\delta$, both groups follow one link. Large dots are the means of each tenth of a group.
#
# `single_index` adds the last table to pursuit's summary.

# %%
shift.summary()

# %% [markdown]
# Only ratios are tested, here $-\delta$. We compute its sandwich from (13.12), with `link`, the spline at $\hat\delta$.

# %%
J = link.derivative(link.x) * link.refit(link.x, engel.nkids).residuals
step = J @ link.residuals / (J @ J)  # One more Gauss–Newton step: almost 0.
sandwich = np.linalg.norm(contributions(step, J, link.residuals))
se = shift.ratios.robust_se["nkids"]
print(f"sandwich {sandwich:.3f}, npteach {se:.3f}: {se / sandwich - 1:.0%} more")

# %% jupyter={"source_hidden": true}
# Check the sandwich against statsmodels, and the addition by refits of our own.
assert np.isclose(sandwich, sm.OLS(link.residuals, J).fit(cov_type="HC0").bse[0])

strays = []
for noise in rng.choice([-1, 1], (11 * 16, len(J))) * link.residuals:
    refit = npt.single_index(shift.formula, engel.assign(food=engel.food + noise))
    predicted = -delta + J @ noise / (J @ J)
    strays.append(refit.params["nkids"] / refit.params["logexp"] - predicted)
# The package averages only 16 squares, and a rare refit lands far away, so we compare
# its addition with the median of 11 such averages.
typical = np.median(np.square(strays).reshape(11, 16).mean(axis=1))
assert 1 / 3 < (se**2 - sandwich**2) / typical < 3

# %% [markdown]
# Why more? The sandwich assumes that noise $\varepsilon$ moves the ratio linearly, by $\sum_i J_i\varepsilon_i/\sum_i J_i^2$, but the search can stray from that prediction. So the package adds the residuals to $Y$ with random signs, refits, and adds the mean squared departure to the variance. With a weak signal, the sandwich alone can be far too small.
#
# With no signal, no direction is better than another. But directions are scaled to length 1, so even an unrelated refit is never far from ours, and the departures alone would understate our ignorance. The package therefore divides each departure by the correlation between the two indices. Here the correlations are almost 1. When they are near 0, the standard errors become huge: the data have not found a direction.
#
# The package's standard error gives an interval for $\delta$, and so for $e^\delta$.

# %%
factor, low, high = np.exp(delta + se * np.array([0, -1.96, 1.96]))
print(f"exp(δ) = {factor:.2f}, 95% interval {low:.2f} to {high:.2f}")


# %% jupyter={"source_hidden": true}
# Compare shifting sideways with shifting up.
def rss_gap(first, second):
    """The first model's RSS less the second's, and its paired standard error."""
    gaps = np.asarray(first.residuals) ** 2 - np.asarray(second.residuals) ** 2
    return gaps.sum(), gaps.std() * np.sqrt(len(gaps))


upward = npt.partially_linear(f"food ~ nkids + s(logexp, df={link.df - 1})", engel)
gap, gap_se = rss_gap(upward, shift)
assert abs(gap) < 2 * gap_se
print(f"RSS with equal df: shifted sideways {shift.rss:.2f}, up {upward.rss:.2f}")
print(f"difference {gap:.2f}, paired standard error {gap_se:.2f}")

# %% [markdown]
# A couple with children must spend about 65% more than a childless one before its food share falls to the same level. If you accept the food share as a measure of how well off a household is, which is a large *if*, that is the cost of children, or an **equivalence scale**. These data cannot say whether the shift is sideways or up. The curve is not far from straight, and for a straight line the two are the same thing.
#
# One index makes every regressor act through the same curve, with effects in fixed ratios. For wages that fails.

# %%
rivals = {
    "linear": npt.additive("lwage ~ educ + exper + tenure", workers),
    "single index": npt.single_index("lwage ~ educ + exper + tenure", workers),
    "partially linear": npt.partially_linear(
        "lwage ~ educ + tenure + s(exper)", workers
    ),
}

# %% jupyter={"source_hidden": true}
# Print the fits; audit by the slopes early and late in a career.
for name, fit in rivals.items():
    print(f"{name:17} df {526 - fit.df_resid:.1f}, RSS {fit.rss:.1f}")
gap, gap_se = rss_gap(rivals["single index"], rivals["partially linear"])
print(f"the last two differ by {gap:.1f}, paired standard error {gap_se:.1f}")

early, late = (
    smf.ols("lwage ~ educ + exper + tenure", rows).fit(cov_type="HC3")
    for rows in [workers[workers.exper <= 15], workers[workers.exper > 15]]
)
assert gap > 0 and min(early.tvalues.educ, late.tvalues.educ) > 4
assert late.conf_int().loc["exper", 1] < early.conf_int().loc["exper", 0] / 4

for name, fit in [("up to 15 years", early), ("over 15 years", late)]:
    slopes = [f"{x} {fit.params[x]:+.3f} ({fit.bse[x]:.3f})" for x in ["educ", "exper"]]
    print(f"experience {name}, slopes (robust se):", ", ".join(slopes))

# %% [markdown]
# For about the same degrees of freedom, the partially linear model fits better. Separate linear regressions show why. Schooling goes with higher pay at every stage of a career, whereas after 15 years the slope of experience is at most a small fraction of what it was. No single index allows the ratio of two effects to change.
#
# ## What to remember
#
# - In $Y = \beta Z + f(X) + \varepsilon$, smooth both $Y$ and $Z$ on $X$, and regress residuals on residuals. All the information about $\beta$ is in the part of $Z$ that $X$ cannot predict.
# - The smoothers' biases enter as a product, so $\hat\beta$ converges at the rate $\sqrt n$ although $\hat f$ does not. Undersmoothing is the safer mistake.
# - If $Z$ and $Y$ are predicted by different or closely fitting methods, cross-fit: take each row's residuals from fits that did not see it.
# - Differencing needs no bandwidth, and has 1.5 times the variance. Within ties, use deviations from the group's mean, or the order of the rows will change the answer.
# - Use robust standard errors. They allow for heteroskedasticity, but not for an omitted variable. Compare estimates from the same rows by a paired standard error.
# - A single-index model is projection pursuit with one ridge. Only ratios of its coefficients can be estimated and tested, and it needs a continuous regressor.
#
# On [the exercise sheet](../exercises/13_semiparametric/13_semiparametric.ipynb) you win back what differencing loses, find out what $\hat\beta$ means when the effect is not constant, and fit an index with no search at all. Our coefficients now have intervals, but our curves have only chapter 11's bands, which cover on average. [Chapter 14](14_uncertainty.ipynb) asks for coverage at every point, and there the bias will not be so easy to ignore.
#
# ## Problems
#
# **Problem 13.1.** Six rows have $X = (1, 1, 1, 2, 2, 2)$, $Z = (0, 1, 2, 1, 2, 3)$ and $Y = (1, 2, 6, 5, 9, 7)$. (a) Find the differencing estimate (13.8), and find it again with the last two rows exchanged. (b) Find the within estimate. (c) What happens to each, in the original order, if $f(2)$ rises by 10?
#
# **Problem 13.2.** In the chapter's simulated world, $X$ is uniform on $[0, 1]$, $a(x) = 2\sin\pi x$, $f(x) = x - \cos 2\pi x$, $\beta = 1$ and $\sigma_V = 0.5$. (a) Show that $Z$ is uncorrelated with $X$. (b) Find the limit of the coefficient of $Z$ in the linear regression of $Y$ on $Z$ and $X$, and compare it with the interval that we found.
#
# **Problem 13.3.** Let $S = B(B^\top B)^{-1}B^\top$ be least squares on the columns of $B$, which are functions of $X$. (a) Show that $I - S$ is symmetric and equals its own square, and deduce that Robinson's estimator and backfitting agree. (b) Prove that both equal the coefficient of $Z$ in the regression of $Y$ on $Z$ and $B$. (c) Which $B$ gives the within estimator?
#
# **Problem 13.4.** Let $h = n^{-\gamma}$. (a) For which $\gamma$ is the bias negligible beside $n^{-1/2}$, for double residuals and for backfitting? Does $\gamma = 1/5$ qualify? (b) With $d$ controls and $p$ derivatives, a good smoother has root mean squared error of order $n^{-p/(2p + d)}$. When does Theorem 13.2 apply? (c) If $a$ is known to be linear in $X$, how well must $f$ be estimated?
#
# **Problem 13.5.** Let $V \sim N(0, 0.5^2)$, and let $\varepsilon$ have standard deviation $0.1 + |V|$ given $V$, as in Figure 13.6. (a) Find the ratio of the variance in (13.7a) to the classical $\operatorname{E}\varepsilon^2/\sigma_V^2$. (b) Find the limiting coverage of the classical 95% interval. (c) Show that in general the classical variance is too small exactly when $V^2$ and $\varepsilon^2$ are positively correlated. *Hint:* $\operatorname{E}|V| = \sigma_V\sqrt{2/\pi}$ and $\operatorname{E}|V|^3 = 2\sigma_V^2\operatorname{E}|V|$.
#
# **Problem 13.6.** Under the assumptions of Theorem 13.1, write the errors of Robinson's and the differencing estimator, to first order, as weighted sums of the $\varepsilon_i$. (a) Find their covariance and correlation. (b) Find the variance of their difference. (c) Robinson's estimate is 1.00 with standard error 0.05, and differencing gives 0.89. Test the difference, first as if the two were independent and then correctly.
#
# **Problem 13.7.** Let $a$ and $f$ be constant, and $X$, $V$ and $\varepsilon$ independent. Predict $Z$ by the mean of its $k_Z$ nearest neighbours in $X$, and $Y$ by that of its $k_Y$ nearest, both fixed and at least 2. Take the limit of (13.4) to be $\operatorname{E}[\tilde Z_i\tilde Y_i]/\operatorname{E}\tilde Z_i^2$. (a) Find it when each row counts as its own nearest neighbour. (b) Find it under cross-fitting. (c) Evaluate both for $(k_Z, k_Y) = (20, 4)$, $(4, 4)$ and $(4, 20)$. Why does the last case not contradict Theorem 13.2? *Hint:* the smaller set of neighbours lies inside the larger.
#
# **Problem 13.8.** The food share has mean $g(x - \delta z)$, with $z$ equal to 0 or 1 and $x$ ranging over the whole line in both groups. (a) If $g(u) = c - bu$, show that this is a partially linear model. Find the equivalence scale when $b = 0.109$ and the coefficient of $z$ in that model is $\beta = 0.056$. (b) Show that $\delta$ is identifiable if $g$ is strictly monotone, and give a smooth, non-constant $g$ for which it is not. (c) Let $\delta \ne 0$. Show that the model is also partially linear if and only if $g$ is a straight line plus a function of period $\delta$.
#
# ## Further reading
#
# Engle, Granger, Rice and Weiss (1986) used the partially linear model to relate electricity sales to the weather. The double-residual estimator is due to Robinson (1988) and Speckman (1988), who prove versions of Theorem 13.1. Differencing is from Yatchew (1997), and Yatchew (2003) builds a textbook on it. Chernozhukov and others (2018) give the general theory of Neyman orthogonality and cross-fitting, of which Theorem 13.2 is the simplest case.
#
# Robust standard errors entered econometrics with White (1980), and MacKinnon and White (1985) study the corrections for leverage. Ichimura (1993) gives the theory of semiparametric least squares. Li and Racine (2007) treat both of this chapter's models. The households come from Blundell, Chen and Kristensen (2007), who let children shift Engel curves both sideways and up. Full references are in the [bibliography](../docs/bibliography.md).
