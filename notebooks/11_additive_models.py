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
# # 11. Additive models
#
# What makes a car thirsty? `mtcars` records the fuel economy of 32 cars of 1973–74 in miles per gallon (`mpg`), with their power (`hp`), weight (`wt`), number of cylinders (`cyl`) and time over a quarter of a mile (`qsec`). A smoothing spline can show us these one at a time, but we want the effect of each when the others are held fixed.
#
# By the end you will be able to
#
# - fit a curve for each regressor, all at once, by backfitting;
# - derive the curves' standard errors from a prior, and read both the robust and the classical tests;
# - say which new cases the model can predict;
# - recognise an interaction and concurvity, the two ways in which it misleads.
#
# You need the smoother matrix and leverage from [chapter 9](09_kernel_regression.ipynb), the smoothing spline and its prior from [chapter 10](10_local_polynomials_and_splines.ipynb), and multiple regression with its $t$ and $F$ tests. Allow about two and a half hours, and two more for the problems.

# %%
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.gam.api import BSplines, GLMGam

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(11)
cars = npt.datasets.mtcars()

# %% jupyter={"source_hidden": true}
# Smooth mpg against one regressor at a time.
LABELS = {
    "qsec": "quarter-mile time (s)",
    "hp": "power (hp)",
    "wt": "weight (1000 lb)",
    "cyl": "cylinders",
}
for ax, name in zip(panels(3, share="y"), LABELS):
    npt.smoothing_spline(cars[name], cars.mpg, df=5).plot(ax)
    points(cars[name], cars.mpg, ax).set(xlabel=LABELS[name], ylabel="miles per gallon")
plt.show()


# %% [markdown]
# **Figure 11.1.** Fuel economy against three regressors, each smoothed alone. Quick cars, powerful cars and heavy cars all use more fuel.
#
# But the powerful cars *are* the quick ones, and most are heavy too, so these may be three pictures of one fact. What does power cost among cars of the same weight and speed? Multiple regression answers such questions, if we will settle for straight lines. We would like to keep the curves.
#
# ## Why not smooth in every direction?
#
# The obvious plan is to estimate $m(x) = \operatorname{E}[Y \mid X = x]$ for a vector $x = (x_1, \dots, x_d)$ by fitting a plane to the observations near $x$. [Chapter 7](07_multivariate.ipynb) warned that in several dimensions no observation is near. The **additive model** avoids the need for neighbours by assuming that the regressors' effects add up:
#
# $$
# \begin{gathered}
# Y = \alpha + f_1(X_1) + \dots + f_d(X_d) + \varepsilon, \\
# \operatorname{E}[\varepsilon \mid X] = 0.
# \end{gathered} \tag{11.1}
# $$
#
# Each **component** $f_j$ is an unknown smooth function of one variable (in this chapter $f$ is not a density). Adding 5 to $f_1$ and taking 5 from $f_2$ changes no prediction, so we fix the levels by **centring**: $\operatorname{E} f_j(X_j) = 0$ for every $j$. Then $\alpha = \operatorname{E} Y$, and $f_j(x_j)$ is how far the value $x_j$ moves the response from its average. Linear regression is the special case $f_j(x_j) = \beta_j(x_j - \operatorname{E} X_j)$.
#
# Every observation now informs us about $f_1$ near its own $X_1$, wherever its other coordinates lie. We quote what that is worth from Stone (1985).
#
# > **Theorem 11.1 (Rate of an additive fit).** Let the observations be independent draws from (11.1), with noise of bounded variance. Let $X$ have a density bounded away from 0 and infinity on $[0, 1]^d$, and each $f_j$ a bounded second derivative. Then spline estimates of the components can attain an integrated squared error of order $n^{-4/5}$, for any fixed $d$.
#
# Without additivity the order is $n^{-4/(d+4)}$, as for a density in (7.8), and Problem 22.5 shows that no method improves on that. To see the difference, draw $n = 300$ points from the unit cube, with noise of standard deviation $\sigma = 0.5$ and $m(x) = \sqrt{2/d}\,\sum_j \sin 2\pi x_j$, which has variance 1 whatever $d$ is.


# %% jupyter={"source_hidden": true}
# Score three methods against the truth, at 200 fresh points.
def curse(d):
    X = pd.DataFrame(rng.uniform(size=(500, d))).add_prefix("x")
    m = np.sqrt(2 / d) * np.sin(2 * np.pi * X.to_numpy()).sum(axis=1)
    old, new, y = X[:300], X[300:], m[:300] + rng.normal(0, 0.5, 300)

    def error(prediction):
        return np.mean((np.ravel(prediction) - m[300:]) ** 2)

    bandwidths = d * np.array([0.03, 0.04, 0.05, 0.08, 0.2])
    local = min(error(npt.local_polynomial(old, y, h)(new)) for h in bandwidths)
    data = old.assign(y=y)
    lines = npt.additive("y ~ " + " + ".join(X.columns), data)
    curves = npt.additive("y ~ " + " + ".join(f"s({x})" for x in X.columns), data)
    return error(curves.predict(new)), local, error(lines.predict(new))


dimensions = [1, 2, 4, 8]
mse = np.array([np.mean([curse(d) for _ in range(4)], 0) for d in dimensions])
assert mse[-1, 1] > 0.85 * mse[-1, 2] > 4 * mse[-1, 0]

ax = plt.gca()
ax.plot(dimensions, mse, "o-", label=["additive", "local linear", "linear regression"])
ax.set(xlabel="number of regressors, d", ylabel="mean squared error")
ax.legend(loc="center right")
plt.show()


# %% [markdown]
# **Figure 11.2.** Error at fresh points when the truth is additive, averaged over four samples of 300. The additive fit's error grows gently with the number of regressors, while the local linear fit loses its advantage over linear regression.
#
# We even let the local linear fit cheat, by picking whichever of five bandwidths came closest to the truth. With eight regressors, a window wide enough to hold some data is too wide to see a bend.
#
# ## Backfitting
#
# Suppose that we knew every component but $f_j$. Move the known ones to the left of (11.1):
#
# $$
# Y - \alpha - \sum_{k \ne j} f_k(X_k) = f_j(X_j) + \varepsilon. \tag{11.2}
# $$
#
# The left side is the **partial residual** for $X_j$, and its mean given $X_j$ is $f_j(X_j)$. That is a regression on one variable, which we know how to estimate. We do not know the other components, of course. So we guess that they are zero, estimate the first, use it to estimate the second, and keep going round.
#
# In formulas with matrices, $Y$ is the vector of responses and $\mathbf 1$ a vector of ones. We estimate $\alpha$ by $\bar Y$. Let $\hat f_j$ hold a component's $n$ fitted values, and let $S_j$ be the matrix that smooths against $X_j$. **Backfitting** repeats
#
# $$
# \hat f_j \leftarrow S_j\Big(Y - \bar Y\mathbf 1 - \sum_{k \ne j}\hat f_k\Big), \quad j = 1, \dots, d, \tag{11.3}
# $$
#
# centring each new $\hat f_j$, until nothing changes. One pass through the components is a **sweep**.


# %%
def backfit(y, smoothers, sweeps):
    """Yield the components, a column each, after every sweep."""
    f = np.zeros((len(y), len(smoothers)))
    for _ in range(sweeps):
        for j, S in enumerate(smoothers):
            partial = y - y.mean() - (f.sum(axis=1) - f[:, j])
            f[:, j] = S @ partial - np.mean(S @ partial)
        yield f.copy()


# %% [markdown]
# The loop accepts any kind of smoother, and 32 cars cannot support a curve for everything. We give `qsec` and `hp` splines. `wt` gets a **linear term**, whose smoother is the least-squares line: a spline with trace 2. `cyl` gets a **factor term**, with one value for each of 4, 6 and 8, whose smoother takes the mean of each group.

# %%
smoothers = [
    npt.smoothing_spline(cars[name], cars.mpg, df=trace).weights(cars[name])
    for name, trace in {"qsec": 5, "hp": 5, "wt": 2}.items()
]
same = cars.cyl.to_numpy() == cars.cyl.to_numpy()[:, None]
smoothers.append(same / same.sum(axis=1, keepdims=True))
history = np.array(list(backfit(cars.mpg.to_numpy(), smoothers, sweeps=300)))


# %% [markdown]
# `qsec` is fitted first, when the other components are still zero. Before you move the slider, predict: will its curve last? Which regressor will end with the largest effect?


# %% jupyter={"source_hidden": true}
# Draw the components after a given sweep.
def draw_sweep(sweep=1):
    f = history[sweep - 1]
    residuals = cars.mpg - cars.mpg.mean() - f.sum(axis=1)
    for j, (ax, name) in enumerate(zip(panels(4, share="y"), LABELS)):
        x, first = np.unique(cars[name], return_index=True)
        points(cars[name], f[:, j] + residuals, ax)
        marker = "o" if name == "cyl" else ""
        ax.plot(x, f[first, j], marker=marker, label=f"sweep {sweep}")
        ax.plot(x, history[-1, first, j], ":", marker=marker, label="the limit")
        ax.set(xlabel=LABELS[name], ylabel="effect (mpg)", ylim=(-13, 13))
    ax.set_xticks([4, 6, 8])
    ax.legend(loc="upper center", ncols=2)
    plt.suptitle(f"after sweep {sweep}: RSS = {np.sum(residuals**2):.1f}")


explore(draw_sweep, sweep=[1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 50, 80, 200])

# %% [markdown]
# **Figure 11.3.** The four components after a sweep of backfitting (blue), among their partial residuals, and where they come to rest (dotted). The first sweep credits `qsec` with much of what ends up in `wt`.
#
# <details><summary>Answer</summary>
#
# After one sweep `qsec` has the whole curve of Figure 11.1, and by sweep 5 nearly all of that has gone, though the dip for the quickest cars slowly returns. `hp` changes more slowly, and the effect of `cyl` changes sign. In the end `wt` has much the largest effect. Stopping early, once the RSS has made most of its fall, would have told a different story.
#
# </details>
#
# Where is this heading? A spline minimises a sum of squares plus $\lambda$ times its roughness, as in (10.9). Write $X_{ij}$ for observation $i$ of regressor $j$, give linear and factor terms no penalty, and consider the **penalised least squares** criterion
#
# $$
# \sum_{i=1}^n \Big(Y_i - \bar Y - \sum_j f_j(X_{ij})\Big)^2 + \sum_j \lambda_j \int f_j''^2. \tag{11.4}
# $$
#
# > **Proposition 11.2 (Backfitting converges).** Let each $S_j$ be a smoothing spline with fixed $\lambda_j > 0$, a line or a factor's means. Suppose that the linear regression on the same regressors and factors has a unique solution. Then (11.4) has one minimiser among centred components, and backfitting converges to it geometrically.
#
# *Proof.* The criterion is a quadratic in the components' coefficients. Its second-order part is the sum of squares of $\sum_j f_j$, plus the penalties. If that is zero, every curve is a line and the components add to zero, which by our assumption makes each of them zero. So the criterion is strictly convex. Step (11.3) minimises it over $f_j$ with the others held still. A sweep therefore lowers it, unless every partial derivative is already zero, which happens only at the minimiser. The error after a sweep is linear in the error before, so the share of the excess over the minimum that survives depends only on the error's direction. That share is continuous and below 1 on the sphere of directions, so its maximum is below 1 too. ∎
#
# `npt.additive` solves for the minimiser directly. In its formula `s` asks for a smooth component, a bare name for a line, and `C` for a factor. There `df` leaves out the constant, which all components share, so `s(hp, df=4)` is our spline of trace 5.

# %%
formula = "mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)"
model = npt.additive(formula, cars)

# %% jupyter={"source_hidden": true}
# Measure each sweep's distance from the package's solution.
gaps = history - model.components.to_numpy()
assert np.abs(gaps[-1]).max() < 1e-6

ax, sweeps = plt.gca(), np.arange(1, 101)
ax.semilogy(sweeps, np.abs(gaps[:100]).max(axis=(1, 2)), label="in a component")
ax.semilogy(sweeps, np.abs(gaps[:100].sum(axis=2)).max(axis=1), label="in their sum")
ax.set(xlabel="sweep", ylabel="largest gap from the solution (mpg)")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 11.4.** Backfitting approaches the direct solution geometrically, which is a straight line on this logarithmic axis. After the first few sweeps, the sum of the components is nearer its limit than the components are.
#
# Backfitting crawls when one component can be exchanged for others with little change in the fit, a symptom that we shall meet again.
#
# ## Reading the fit
#
# Because effects add, one panel describes its regressor at any values of the others. `model.plot()` draws them all.

# %% jupyter={"source_hidden": true}
# Draw the components, with labelled axes.
for ax, term in zip(panels(4, share="y", height=2.6), LABELS):
    model.plot(ax, term=term).set(xlabel=LABELS[term], ylabel="effect (mpg)")
plt.show()

# %% [markdown]
# **Figure 11.5.** The cars' components on one scale, with pointwise 95% bands, their partial residuals, and a rug of the observed values. Weight's band closes at the mean weight only because a centred line must be zero there.
#
# As a second opinion we also fit a linear regression on `qsec`, `wt`, `C(cyl)` and the logarithm of `hp`.

# %% jupyter={"source_hidden": true}
# Compare the additive model with that regression.
rival = smf.ols("mpg ~ qsec + np.log(hp) + wt + C(cyl)", cars).fit(cov_type="HC3")
steps = {"wt": [3, 4], "hp": [52, 130], "cyl": [4, 8], "qsec": [14.5, 18]}
opinions = {}
for name, span in steps.items():
    pair = cars.iloc[[0, 0]].assign(**{name: span})
    change = [np.diff(fit.predict(pair))[0] for fit in (model, rival)]
    opinions[f"{name} from {span[0]} to {span[1]}"] = change
opinions = pd.DataFrame(opinions, ["additive (mpg)", "regression (mpg)"]).T
assert rival.pvalues[["wt", "np.log(hp)"]].max() < 0.05
assert np.allclose(opinions.iloc[1], -5, atol=0.2)
opinions.round(1)

# %% [markdown]
# - **Weight** matters most. Each 1000 lb costs about 4 mpg, with a standard error of 1.3; the regression makes it 3.
# - **Power** costs about 5 mpg between 52 and 130 hp, by either method. Beyond that the band allows a rise or a further fall, and the last 70 hp rest on one car.
# - **Cylinders** may cost 2 or 3 mpg from four to eight, but the standard error is as large as that.
# - **Quarter-mile time** is unsettled. The spline has the few quickest cars using more fuel, where the regression finds no slope.
#
# In Figure 11.1 power seemed to cost some 15 mpg. The fit attributes most of that to the things that come with power. These are comparisons between cars, and need not be what would happen if we rebuilt one.
#
# ## Where the bands come from
#
# ### One coefficient
#
# A spline is biased, so a band built from its variance alone is too narrow. By (10.11), it shrinks each coefficient $z = \theta + \varepsilon$ to $\hat\theta = cz$, with $c = 1/(1 + \lambda\rho)$. The error, $c\,\varepsilon - (1 - c)\,\theta$, is noise plus bias. The noise has variance $c^2\sigma^2$. The bias depends on the unknown $\theta$, but the prior behind REML, $\theta \sim N\{0, \sigma^2/(\lambda\rho)\}$, says how large it typically is. Since $\lambda\rho = (1 - c)/c$, the squared bias averages $c(1 - c)\sigma^2$, and
#
# $$
# \operatorname{E}(\hat\theta - \theta)^2 = c^2\sigma^2 + c(1 - c)\sigma^2 = c\,\sigma^2.
# $$
#
# This is the posterior variance of Proposition 10.4. So the standard error should be $\sqrt c\,\sigma$, and not $c\sigma$. Try both with $\sigma = 1$ and $\lambda\rho = 3$.

# %%
c = 1 / (1 + 3)
theta = rng.normal(0, np.sqrt(1 / 3), 100_000)
z = theta + rng.normal(0, 1, 100_000)
for name, se in {"noise alone": c, "noise and bias": np.sqrt(c)}.items():
    print(f"{name:14}: ±2 se covers {np.mean(abs(c * z - theta) < 2 * se):.0%}")

# %% [markdown]
# ### All the coefficients
#
# Chapter 10 wrote one spline's fitted values as $Ba$ and its roughness as $a^\top\Omega a$. Set every term's columns side by side in one $B$, centre them, and drop those that centring makes redundant. Stack the coefficients in $a$. Let $\Omega_\lambda$ have the blocks $\lambda_j\Omega_j$ down its diagonal, with zeros for unpenalised terms. Then (11.4) is $\lVert Y - \bar Y\mathbf 1 - Ba\rVert^2 + a^\top\Omega_\lambda a$, whose minimiser is $\hat a = A^{-1}B^\top Y$, with $A = B^\top B + \Omega_\lambda$.
#
# In the one-coefficient prior, $\lambda\rho\theta$ had variance $\sigma^2\lambda\rho$. Its matrix form is that $\Omega_\lambda a$ has covariance $\sigma^2\Omega_\lambda$, which says nothing about the lines.
#
# > **Proposition 11.3 (Bayesian covariance).** Fix the design and the $\lambda_j$. Let $Y = \alpha\mathbf 1 + Ba + \varepsilon$, where $\varepsilon$ has mean 0 and covariance $\Sigma$, and $\Omega_\lambda a$ is independent of it, with mean 0 and covariance $\sigma^2\Omega_\lambda$. Then $\hat a - a$ has mean 0 and covariance $A^{-1}(B^\top\Sigma B + \sigma^2\Omega_\lambda)A^{-1}$. If $\Sigma = \sigma^2I$, that is $\sigma^2A^{-1}$.
#
# *Proof.* Centred columns have $B^\top\mathbf 1 = 0$, and $B^\top B = A - \Omega_\lambda$. So $\hat a - a = A^{-1}B^\top\varepsilon - A^{-1}\Omega_\lambda a$, noise and bias once more. The two are independent, and their covariances add. ∎
#
# With one coefficient, $A^{-1}$ is our $c$. For homoskedastic noise we estimate the **Bayesian covariance** by
#
# $$
# V = \hat\sigma^2 (B^\top B + \Omega_\lambda)^{-1}. \tag{11.5}
# $$
#
# Under heteroskedasticity, estimate each variance on the diagonal of $\Sigma$ by that row's squared leave-one-out residual, $\{e_i/(1 - S_{ii})\}^2$ from (9.14), where $e_i$ is its residual and $S_{ii}$ its leverage in the whole fit. Each is a poor estimate, but $B^\top\hat\Sigma B$ averages over many. This gives the **sandwich covariance**, in the version called HC3, which is the package's default (HC0 uses the plain $e_i^2$):
#
# $$
# V = A^{-1}(B^\top\hat\Sigma B + \hat\sigma^2\Omega_\lambda)A^{-1}. \tag{11.5a}
# $$
#
# A component's value at any point is a weighted sum $w^\top\hat a$, with standard error $\sqrt{w^\top Vw}$, which allows for a typical bias, and not for the bias at any one place. Heuristically, then, a band of about two standard errors either way covers a fixed true curve along 95% of its length *on average*, and less often at a sharp peak. We test the average in the section on concurvity.

# %% jupyter={"source_hidden": true}
# With no penalty, (11.5) and (11.5a) must be statsmodels' two covariances.
straight = "mpg ~ qsec + hp + wt"
for ours, theirs in {"nonrobust": "nonrobust", "robust": "HC3"}.items():
    assert np.allclose(
        npt.additive(straight, cars, cov_type=ours).cov_params(),
        smf.ols(straight, cars).fit(cov_type=theirs).cov_params(),
    )

# %% [markdown]
# ## Testing the terms
#
# ### The robust summary

# %%
model.summary()

# %% [markdown]
# For least squares, **deviance** is another name for a sum of squares: the null deviance is that about $\bar Y$, and the residual deviance is the RSS, here 96. The model has $1 + 4 + 4 + 1 + 2 = 12$ degrees of freedom, which leaves 20, and the **dispersion** is $\hat\sigma^2 = \text{RSS}/20$. **Akaike's information criterion** (AIC) is $n\log(2\pi\,\text{RSS}/n) + n + 2(12 + 1)$, counting those 12 and $\sigma^2$; among models of one response, lower is better.
#
# The tables split each smooth component into its least-squares line and a **nonlinear part**, the bends that remain. The coefficient of `hp` is the slope of that line, nearly zero because the curve falls and then rises. A factor's rows compare each level with the first.
#
# A coefficient gets a **Wald test**, which divides it by its standard error from (11.5a). But that standard error is itself an estimate. A coefficient is a weighted sum $\sum_iW_iY_i$, and the sandwich learns its variance only from the rows with large weights. So the ratio is compared with Student's $t$ on $n^* - 1$ degrees of freedom, where $n^* = (\sum_iW_i^2)^2/\sum_iW_i^4$ is the effective number of rows: if $k$ rows have equal weights and the rest none, it is $k$. A few very heavy or light cars decide the slope of `wt`, which leaves it about 8 degrees of freedom and not 20. A level with three rows has about 2, however large the sample. With skewed noise the package takes fewer still, since a few rows that happen to miss the long tail have both a wrong mean and too small a spread.
#
# A smooth term is shrunk towards a line, so it gets a **score test** instead: fit the model without it, and ask whether the residuals $e_i$ still follow one of its basis functions. If $Z_i$ is that function, less what the other terms explain of it, the statistic is
#
# $$
# \Big(\sum_i Z_ie_i\Big)^2 \Big/ \sum_i Z_i^2e_i^2. \tag{11.5b}
# $$
#
# The denominator estimates the sum's variance row by row, so under the null hypothesis the ratio is roughly $\chi^2_1$, with or without heteroskedasticity. The ratio cannot exceed $n$ (Problem 11.5), so the package takes $p$ from a beta distribution, stretched to run from 0 to $n$. That amounts to a $t$ test that the products $Z_ie_i$ have mean zero, and agrees with the $\chi^2$ law as $n$ grows.
#
# It makes this test twice: for the term's smoothest basis function alone, and for its smoothest few together. It then doubles the smaller $p$, since two chances of a false alarm at most double its probability (Bonferroni's inequality). `test df` counts the functions in the test that gave that $p$. For the last table, the term's line stays in the model.
#
# A term of one column, such as `wt`, repeats its $t$ test, with $t^2$ under `chi2`. A factor with more levels again gets two chances. One is the smallest $p$ of its levels' $t$ tests, multiplied by their number, which finds one level that stands out. The other is a score test of all its levels together. The few rows of a rare level may agree by chance, so that statistic is never allowed to exceed what one common variance would give.
#
# The bands use Student's $t$ as well. A component's value is a weighted sum of the $Y_i$, so it has an $n^*$ of its own. But only the sandwich part of (11.5a) rests on so few rows: the allowance for bias uses $\hat\sigma^2$, which comes from all of them. So the degrees of freedom are divided by the sandwich's share of the variance. Each level of a factor keeps its own degrees of freedom, and a curve takes the median of those at the deciles of its regressor. `model.component("hp", level=0.95)` returns the band that `plot` draws.
#
# ### The classical analysis of variance
#
# With `cov_type="nonrobust"` the fit is the same, but the standard errors come from (11.5), and the tests are the two analyses of variance that R's `gam` prints.

# %%
classical = npt.additive(formula, cars, cov_type="nonrobust")
summary = classical.summary()
summary["Nonlinear parts"].round(2)

# %% [markdown]
# Let $s$ be one term's nonlinear part, and $e$ the model's residuals. Take $s$ out of the fit, so that the residuals become $e + s$, and refit the linear columns alone. Being unpenalised, they are already orthogonal to $e$, and they reduce $s$ to its own residual $r$. The RSS rises by $\lVert r\rVert^2 + 2r^\top e$, and $r^\top e = s^\top e$. The bends used $4 - 1 = 3$ degrees of freedom, so we refer
#
# $$
# F = \frac{\lVert r\rVert^2 + 2s^\top e}{3\hat\sigma^2} \tag{11.6}
# $$
#
# to the $F$ distribution on 3 and 20, which for a smoother is only an approximation.

# %% jupyter={"source_hidden": true}
# Rebuild both classical tables by least squares.
bends = {}
for name in ["qsec", "hp"]:
    line = model.params[name] * (cars[name] - cars[name].mean())
    bends[name] = (model.component(name).effect - line).to_numpy()
linear = np.c_[np.ones(32), cars[["qsec", "hp", "wt"]], cars.cyl == 6, cars.cyl == 8]


def residual(v, columns):
    return v - columns @ np.linalg.lstsq(columns, v)[0]


for s, reported in zip(bends.values(), summary["Nonlinear parts"].F):
    r = residual(s, linear)
    F = (r @ r + 2 * s @ model.residuals) / (3 * model.dispersion)
    assert np.isclose(F, reported)

straightened = model.y - sum(bends.values())
rss = [np.sum(residual(straightened, linear[:, :k]) ** 2) for k in [1, 2, 3, 4, 6]]
assert np.allclose(-np.diff(rss), summary["Linear parts, in sequence"].sum_sq)

# %% [markdown]
# The bends of `hp` have $p = 0.02$ here, and had $p = 0.08$ in the robust table. The tests differ in two ways. The score test refits the other curve and pays for its two chances, where $F$ holds the other bends fixed. More important in general, $F$ assumes that one $\hat\sigma^2$ serves every car, although the four-cylinder cars' residuals are over twice as spread as the six-cylinder cars'. To see what that assumption can do, we test for bends in a straight line whose noise is greatest at its ends.


# %%
def rejects(cov_type):
    x = np.linspace(-1, 1, 200)
    data = {"x": x, "y": x + rng.normal(0, 0.1 + 2 * x**4)}
    fit = npt.additive("y ~ s(x, df=4)", data, cov_type=cov_type)
    return fit.summary()["Nonlinear parts"].p.iloc[0] < 0.05


alarms = {v: sum(rejects(v) for _ in range(80)) for v in ["nonrobust", "robust"]}
for cov_type, count in alarms.items():
    print(f"{cov_type:9}: {count:2} false alarms in 80 samples, where 4 are due")

# %% jupyter={"source_hidden": true}
# Check the false alarms, the residuals' spread, and how far the cars' tests move.
assert round(model.summary()["Nonlinear parts"].p.iloc[1], 2) == 0.08
assert alarms["nonrobust"] > 12 > alarms["robust"]
spread = pd.Series(model.residuals, cars.index).groupby(cars.cyl).std()
assert spread[4] > 2 * spread[6]
stiffer = npt.additive(formula.replace("df=4", "df=3"), cars).summary()
assert stiffer["Terms, each given the others"].p.iloc[0] > 0.6
wt = model.summary()["Coefficients"].loc["wt"]
assert stats.t.cdf(wt.t, 8.5) < wt.p / 2 < stats.t.cdf(wt.t, 7.5)

# %% [markdown]
# The $F$ test raises many times too many false alarms, while the score test errs on the safe side. That is why the robust tests are the default. Use the classical ones to reproduce R, or in a small sample whose noise you know to be homoskedastic. For the cars, the evidence that the effect of `hp` bends is only suggestive. The robust $p = 0.03$ for the whole of `qsec` is fragile: with `df=3` it is 0.7.
#
# ### One slope, several p-values
#
# The other classical table subtracts all the nonlinear parts from $Y$, enters the lines and the factor one by one, and records how much each lowers the RSS.

# %%
summary["Linear parts, in sequence"].round({"sum_sq": 1, "F": 1, "p": 6})

# %% [markdown]
# The slope of `qsec` now looks beyond doubt. But a **sequential test** allows only for the terms above it, and `qsec` is first, so it takes the credit for power and weight. Write it last, and compare that test with the same slope's $t$ test in the classical table of coefficients.

# %% jupyter={"source_hidden": true}
# Refit with qsec last, and find the standard error behind each test.
last = "mpg ~ s(hp, df=4) + wt + C(cyl) + s(qsec, df=4)"
reordered = npt.additive(last, cars, cov_type="nonrobust")
assert np.allclose(reordered.fitted, model.fitted)

slope = model.params["qsec"]
errors = {
    "sequential, entered last": np.sqrt(
        model.dispersion * np.linalg.inv(linear.T @ linear)[1, 1]
    ),
    "coefficient, by (11.5)": classical.bse["qsec"],
    "coefficient, by (11.5a)": model.bse["qsec"],
}
tests = pd.DataFrame({"slope": slope, "se": pd.Series(errors)})
tests["p"] = [
    reordered.summary()["Linear parts, in sequence"].p["s(qsec, df=4)"],
    summary["Coefficients"].p["qsec"],
    model.summary()["Coefficients"].p["qsec"],
]
assert np.allclose(tests.p[:2], 2 * stats.t.sf(slope / tests.se[:2], 20))
tests.round(2)

# %% [markdown]
# In linear regression the first two rows would be the same test. Here they give $p = 0.21$ and $0.35$, because they divide one slope by different standard errors. The sequential table treats the nonlinear parts that it subtracted as *known*. They were estimated from the same cars, and a different bend in `hp` would have left a different slope for `qsec`. Formula (11.5) includes that uncertainty, which raises the standard error from 0.43 to 0.58 (Problem 11.6). Report the coefficient's test. Its interval, about $0.6 \pm 1.2$ mpg a second, leaves room for no slope or a large one.
#
# ## Can we predict a new car?
#
# To predict, read one value off each panel and add them to $\bar Y$. The arithmetic works for any numbers at all, so it is for us to ask whether the data support it. Consider three proposals.

# %%
proposals = pd.DataFrame(
    [[18, 120, 3, 6], [17, 450, 3.5, 8], [22, 250, 1.8, 8]],
    index=["A", "B", "C"],
    columns=["qsec", "hp", "wt", "cyl"],
)
mpg, se = model.predict(proposals), model.standard_error(proposals)
margin = 2 * np.sqrt(se**2 + model.dispersion)
proposals.assign(mpg=mpg, margin=margin, regression=rival.predict(proposals)).round(1)

# %% jupyter={"source_hidden": true}
# Place the proposals among the real cars.
for ax, name in zip(panels(2, share="x"), ["qsec", "wt"]):
    points(cars.hp, cars[name], ax).set(xlabel=LABELS["hp"], ylabel=LABELS[name])
    ax.plot(proposals.hp, proposals[name], "D", color="C1")
    for label, car in proposals.iterrows():
        ax.annotate(label, (car.hp, car[name]), (5, 3), textcoords="offset points")
plt.show()


# %% [markdown]
# **Figure 11.6.** Three proposed cars among the 32 real ones. A is typical, B lies beyond the range of power, and C is an unseen combination of values that are each in range.
#
# The `margin` is two standard errors for a single new car, whose own noise adds about $\hat\sigma^2$ to the variance. For car A we can promise 20 mpg, give or take 5, and our regression agrees. Car B's prediction merely continues the doubtful end of a spline, and the two models are 10 mpg apart. Car C is the treacherous one. Each of its values lies within the observed range, so no component plot would warn us, but no car is light, powerful and slow all at once. Its 26 mpg rests on additivity in a region where nothing has tested it. Even its wide margin assumes (11.1).
#
# So predict for cars that resemble the sample in all their regressors *jointly*, and that come from the same population. A hybrid built this year is not car A, whatever it weighs.
#
# ## How smooth?
#
# We chose four degrees of freedom by custom. The slider gives both curves more or fewer. The RSS falls as they get more: do the bands narrow?


# %% jupyter={"source_hidden": true}
# Draw both curves with a given df, over the fit with straight lines.
def with_df(df):
    return f"mpg ~ s(qsec, df={df}) + s(hp, df={df}) + wt + C(cyl)"


stiffest = npt.additive(with_df(1), cars)


def draw_df(df=9):
    fit = npt.additive(with_df(df), cars)
    for ax, name in zip(panels(2, share="y"), LABELS):
        x = np.linspace(cars[name].min(), cars[name].max(), 30)
        line = stiffest.component(name, x, level=0.95)
        ax.fill_between(x, line.lower, line.upper, fc="C1", alpha=0.25)
        ax.plot(x, line.effect, color="C1", label=f"df = 1: RSS = {stiffest.rss:.0f}")
        fit.plot(ax, term=name, label=f"df = {df:g}: RSS = {fit.rss:.0f}")
        ax.set(xlabel=LABELS[name], ylabel="effect (mpg)", ylim=(-30, 30))
    ax.legend(loc="upper left")


explore(draw_df, df=[1, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])


# %% [markdown]
# **Figure 11.7.** The components of `qsec` and `hp` as curves (blue) and as lines (orange). With 9 degrees of freedom each, the RSS is a sixth of the lines', yet the bands are far wider and the trend in power is reversed.
#
# <details><summary>Answer</summary>
#
# No, they widen. The curves chase single cars, and where cars are few a swing in one curve can be cancelled by a swing in the other. A small RSS says that the sum passes near the data, and nothing about whether we know its parts.
#
# </details>
#
# Leave out `df`, and the data choose every $\lambda_j$ at once by REML, as in (10.13), with the prior of Proposition 11.3. As in chapter 10, the package raises $\sigma^2$ for a term that spends its degrees of freedom where the noise is large, so as not to mistake a noisy stretch for a bend.
#
# To compare the choices, we refit without each car in turn and predict it. Each model's difference from the lines gets a paired standard error.


# %% jupyter={"source_hidden": true}
# Find each model's leave-one-out errors.
def squared_errors(formula):
    left_out = [
        npt.additive(formula, cars.drop(i)).predict(cars.loc[[i]])[0]
        for i in cars.index
    ]
    return (cars.mpg - left_out) ** 2


choices = {"lines": with_df(1), "4 df each": with_df(4), "9 df each": with_df(9)}
choices["REML"] = "mpg ~ s(qsec) + s(hp) + wt + C(cyl)"
losses = pd.DataFrame({name: squared_errors(f) for name, f in choices.items()})
excess = losses.sub(losses.lines, axis=0)
fits = [npt.additive(f, cars) for f in choices.values()]
scores = pd.DataFrame(
    {
        "df": [32 - fit.df_resid for fit in fits],
        "RSS": [fit.rss for fit in fits],
        "leave-one-out MSE": losses.mean(),
        "less the lines'": excess.mean(),
        "paired se": excess.sem(),
    }
)
assert (excess.mean().abs() <= 2 * excess.sem()).all()
scores.round(1)

# %% [markdown]
# The RSS is no guide to prediction: nine degrees of freedom fit best and predict worst. No difference reaches two standard errors, however, so 32 cars cannot rank these models with confidence. REML is cautious, and uses under two degrees of freedom more than the lines.
#
# ### Bands when the data choose the penalty
#
# Proposition 11.3 trusts its prior, and REML's can be wrong in two ways. It may shrink a faint bend to a line, and its huge $\lambda_j$ then denies that there is any bias. It also expects the same roughness everywhere, whereas the effect of an income or a dose often bends most at one end, just where a spline is forced to be straight.
#
# So the default, robust standard errors consult a rougher fit. Each term whose penalty REML chose gets two more degrees of freedom, and a **tapered penalty**,
#
# $$
# \int u^2(1 - u)^2f''(x)^2\,dx,
# $$
#
# where $u = (x - x_{\min})/(x_{\max} - x_{\min})$. Bending near either end is then cheap. The curve that we report stays as it is, but its squared standard error is the rougher fit's, by (11.5a), plus the squared difference between the two curves at that point. We try that on a logarithm.

# %% jupyter={"source_hidden": true}
# Draw one sample's bands at the lower end, and score them in 40 samples.
covers = {"nonrobust": [], "robust": []}
axes = panels(["From REML's prior", "With the rougher fit"])
for i, stream in enumerate(np.random.default_rng(11).spawn(40)):
    income = np.sort(stream.lognormal(size=500))
    sample = {"income": income, "y": stream.normal(np.log(income), 0.5)}
    true = np.log(income) - np.log(income).mean()
    for ax, cov_type in zip(axes, covers):
        fit = npt.additive("y ~ s(income)", sample, cov_type=cov_type)
        effect, se, _ = fit.component("income").to_numpy().T
        covers[cov_type].append(np.mean((abs(effect - true) < 2 * se)[:50]))
        if i == 0:
            points(income, sample["y"] - sample["y"].mean(), ax, markersize=2)
            ax.fill_between(income, effect - 2 * se, effect + 2 * se, alpha=0.25, lw=0)
            ax.plot(income, effect, color="C0")
            ax.plot(income, true, **TRUTH)
            ax.set(xlabel="income", ylabel="component", xlim=(0, 0.8), ylim=(-4.5, 1))
plt.show()
before, after = (np.mean(shares) for shares in covers.values())
print(f"coverage among the poorest tenth: {before:.0%} and {after:.0%}")
assert before < 0.8 < 0.9 < after

# %% [markdown]
# **Figure 11.8.** The lower end of a fit to $\log x$ (dashed), for 500 lognormal incomes. Both panels show the same curve, with two standard errors either way. Only the band on the right allows for the curve being too straight.
#
# Among the poorest tenth, the band from (11.5), which `cov_type="nonrobust"` gives, covers about two thirds of the curve. The default covers nearly all, at the price of a flare that is wider than it need be. The long, nearly straight upper tail, which is out of view, persuades REML to smooth heavily. Here the better remedy is to write `s(np.log(income))`. Try that whenever a regressor is positive and strongly skewed.
#
# ### Wages
#
# With more data than 32 cars, REML can afford more bends. `wage1` has the log hourly wages of 526 American workers, with their years of schooling, of tenure in their present job, and of *potential experience*, the time since they left school.

# %%
workers = npt.datasets.wage1()
wages = npt.additive("lwage ~ s(educ) + s(exper) + s(tenure) + female", workers)

# %% jupyter={"source_hidden": true}
# Draw the three curves.
years = {"educ": "schooling", "exper": "experience", "tenure": "tenure"}
titles = [f"df = {wages.df[f's({name})']:.1f}" for name in years]
for ax, name in zip(panels(titles, share="y", height=3.6), years):
    wages.plot(ax, term=name).set(
        xlabel=f"{years[name]} (years)", ylabel="effect on log wage", ylim=(-1, 1)
    )
plt.show()

# %% [markdown]
# **Figure 11.9.** Components of log wages, each with the smoothness that REML chose. The most extreme partial residuals are cut off.
#
# To put numbers on a curve, subtract one of its values from another. We check each against a regression on broken lines, with corners at the ends of these spans.

# %% jupyter={"source_hidden": true}
# Compare differences along the curves with those of a broken-line regression.
broken = (
    "lwage ~ educ.clip(0, 8) + educ.clip(8, 12) + educ.clip(12) + exper.clip(0, 11)"
    " + exper.clip(11, 31) + exper.clip(31) + tenure + I(tenure**2) + female"
)
ols = smf.ols(broken, workers).fit(cov_type="HC3")
spans = {
    "educ.clip(0, 8)": ("educ", 4, 8),
    "educ.clip(12)": ("educ", 12, 16),
    "exper.clip(0, 11)": ("exper", 1, 11),
    "exper.clip(11, 31)": ("exper", 11, 31),
    "exper.clip(31)": ("exper", 31, 45),
}
gap = "female[T.Male]"
rises = {"men over women": [wages.params[gap], ols.params[gap], ols.bse[gap]]}
for column, (name, low, high) in spans.items():
    rises[f"{years[name]}, {low} to {high} years"] = [
        np.diff(wages.component(name, [low, high]).effect)[0],
        (high - low) * ols.params[column],
        (high - low) * ols.bse[column],
    ]
rises = pd.DataFrame(rises, ["additive", "broken lines", "its se"]).T
assert (abs(rises.additive - rises["broken lines"]) < 0.1).all()
rises.round(2)

# %% [markdown]
# Four years of college go with 0.39 more in log wage, much more than the four years from 4 to 8. At equal tenure, pay rises steeply over the first decade of experience, changes little over the next two, and then seems to decline. Among workers alike in all three respects, men earn 0.28 more in logs, or about a third more. All of this assumes that effects add.
#
# ## Interactions
#
# The model says that $f_1$ has the same shape at every value of $X_2$. Suppose instead that a crop responds to fertiliser only when it has water. The simplest such surface is $m(x) = x_1x_2$, on $[0, 1]^2$. The remedy is to add components of two variables, called **interactions**:
#
# $$
# Y = \alpha + \sum_j f_j(X_j) + \sum_{j<k} f_{jk}(X_j, X_k) + \varepsilon. \tag{11.7}
# $$
#
# To keep the terms apart, $f_{jk}$ holds nothing that a function of one variable could supply. Writing `s(a, b)` beside `s(a)` and `s(b)` does that.

# %%
field = pd.DataFrame(rng.uniform(size=(300, 2)), columns=["fertiliser", "water"])
field["crop"] = field.fertiliser * field.water + rng.normal(0, 0.1, 300)

plain = npt.additive("crop ~ s(fertiliser) + s(water)", field)
joint = npt.additive(plain.formula + " + s(fertiliser, water)", field)

# %% jupyter={"source_hidden": true}
# Slice each fit at three amounts of water.
dose = np.linspace(0, 1, 50)
for ax, fit in zip(panels(["additive", "with an interaction"]), [plain, joint]):
    for water in [0.9, 0.5, 0.1]:
        slice_ = pd.DataFrame({"fertiliser": dose, "water": water})
        ax.plot(dose, fit.predict(slice_), label=f"water = {water}")
        ax.plot(dose, dose * water, **TRUTH)
    ax.set(xlabel="fertiliser", ylabel="crop")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 11.10.** Slices through two fits of $m(x) = x_1x_2$. The additive slices must be parallel, and promise a dry field the same gain as a wet one. With an interaction they fan out along the dashed truth.
#
# The additive fit's component plots would have shown two tidy curves and no hint of trouble. So we have to ask: add the interaction, and see whether the AIC falls. For an interaction with a factor, `by=` gives each level its own constant and curve ([chapter 19](19_clusters_seasons_and_groups.ipynb) has more).

# %%
richer = npt.additive(wages.formula + " + s(educ, exper)", workers)
by_sex = npt.additive("lwage ~ s(educ) + s(exper, by=female) + s(tenure)", workers)

print(f"fertiliser and water:     {round(joint.aic - plain.aic):+d}")
print(f"schooling and experience: {round(richer.aic - wages.aic):+d}")
print(f"experience and sex:       {round(by_sex.aic - wages.aic):+d}")

# %% jupyter={"source_hidden": true}
# Draw both sexes' curves, and check the interactions by regression.
ax, career = plt.gca(), np.arange(1, 46)
for sex, label, colour in [("Male", "men", "C0"), ("Female", "women", "C1")]:
    people = pd.DataFrame({"exper": career, "educ": 12, "tenure": 1, "female": sex})
    mean, se = by_sex.predict(people), by_sex.standard_error(people)
    ax.fill_between(career, mean - 2 * se, mean + 2 * se, fc=colour, alpha=0.2)
    ax.plot(career, mean, color=colour, label=label)
    ax.plot(career, wages.predict(people), ":", color=colour)
ax.set(xlabel="experience (years)", ylabel="log wage")
ax.legend()
plt.show()

assert joint.aic - plain.aic < -50 and richer.df["s(educ, exper)"] < 0.1
assert by_sex.aic - wages.aic < -5
with_product = workers.assign(widening=(workers.female == "Male") * workers.exper)
crossed = smf.ols(broken + " + widening", with_product).fit(cov_type="HC3")
assert crossed.pvalues.widening < 0.01 and crossed.params.widening > 0
crossed = smf.ols(broken + " + educ:exper", workers).fit(cov_type="HC3")
assert np.allclose(10 * crossed.conf_int().loc["educ:exper"], [-0.01, 0.015], atol=3e-3)


# %% [markdown]
# **Figure 11.11.** Log wage against experience, at 12 years of schooling and one of tenure. With a curve for each sex (solid, with two standard errors), the gap is small at first and widest in mid-career. The additive model (dotted) holds it constant.
#
# Our own wage model has been caught out. Its plateau averages a men's curve that goes on rising with a women's that does not, and its 0.28 averages gaps of very different sizes. A product of sex and experience in the broken-line regression confirms this, with $p < 0.01$. For schooling and experience REML shrinks the interaction to nothing. That does not prove it absent: by the regression, a decade of experience could change the return to a year of school by anything from $-0.01$ to $0.015$.
#
# Add interactions sparingly. There are $d(d-1)/2$ pairs, and a surface has the slower rate $n^{-2/3}$. Sometimes a change of scale is enough, since effects that multiply wages add in log wages.
#
# ## Concurvity
#
# The second way to be misled needs no false assumption. Suppose that $X_2 = g(X_1)$ for some smooth $g$. Then for any function $u$,
#
# $$
# \begin{aligned}
# &f_1(X_1) + f_2(X_2) \\
# &\quad = \big[f_1(X_1) + u(g(X_1))\big] + \big[f_2(X_2) - u(X_2)\big],
# \end{aligned} \tag{11.8}
# $$
#
# and no amount of data can choose between the two sides. This is **concurvity**, the curved counterpart of collinearity. It does harm when it is only nearly true, and correlations need not reveal it. We take $X_1$ uniform on $[-1, 1]$ and $X_2 = X_1^2$ plus noise, so that they are uncorrelated, with $f_1(x) = \sin \pi x$ and $f_2$ a line.


# %% jupyter={"source_hidden": true}
# Fit 30 samples of 200 at each level of noise, and draw their first components.
def concurvity(noise):
    a = rng.uniform(-1, 1, 200)
    b = a**2 + rng.normal(0, noise, 200)
    m = np.sin(np.pi * a) + b
    data = {"a": a, "b": b, "y": m + rng.normal(0, 0.5, 200)}
    fit = npt.additive("y ~ s(a, df=6) + s(b, df=6)", data)
    f1 = fit.component("a", grid)
    error = f1.effect - (np.sin(np.pi * grid) - np.sin(np.pi * a).mean())
    covered = np.mean(abs(error) < 2 * f1.se)
    return f1.effect, [np.mean(error**2), np.mean((fit.fitted - m) ** 2), covered]


grid, rows = np.linspace(-1, 1, 101), {}
noises = {"noise of sd 0.5 in $X_2$": 0.5, "noise of sd 0.02 in $X_2$": 0.02}
for ax, noise in zip(panels(noises), noises.values()):
    curves, results = zip(*(concurvity(noise) for _ in range(30)))
    ax.plot(grid, np.transpose(curves), color="C0", linewidth=0.7, alpha=0.5)
    ax.plot(grid, np.sin(np.pi * grid), **TRUTH)
    ax.set(xlabel="$x_1$", ylabel="estimate of $f_1$")
    rows[f"sd {noise}"] = np.mean(results, axis=0)
plt.show()

# %% [markdown]
# **Figure 11.12.** Estimates of $f_1$ from 30 samples, about the dashed truth. When $X_2$ is nearly $X_1^2$ (right), each sample adds its own function of $x_1^2$ to $\hat f_1$, and takes it from $\hat f_2$.

# %% jupyter={"source_hidden": true}
# Tabulate the errors and the bands' coverage.
table = pd.DataFrame(rows, ["MSE of f₁", "MSE of the sum", "share of f₁ in its band"]).T
assert table.iloc[1, 0] > 3 * table.iloc[0, 0] and table.iloc[:, 2].min() > 0.9
assert table.iloc[1, 1] < 1.5 * table.iloc[0, 1]
table.round(3)

# %% [markdown]
# The component's MSE is many times larger, while the sum is estimated about as well as ever. Without concurvity the bands cover about 95% of the curve on average, as promised. With it they widen, and cover more, since the prior expects bends in both components and our $f_2$ has none.
#
# To diagnose concurvity, regress each regressor on the others, with curves, and look at $R^2$.

# %%
terms = {"qsec": "s(qsec, df=4)", "hp": "s(hp, df=4)", "wt": "wt", "cyl": "C(cyl)"}
for name in ["qsec", "hp", "wt"]:
    others = " + ".join(term for other, term in terms.items() if other != name)
    print(f"{name:4}  R² = {npt.additive(f'{name} ~ {others}', cars).r_squared:.2f}")

# %% jupyter={"source_hidden": true}
# Ask the same of a regression with few coefficients.
power = smf.ols("np.log(hp) ~ qsec + wt + C(cyl)", cars).fit()
print(f"log hp by linear regression: R² = {power.rsquared:.2f}")

# %% [markdown]
# A car's power is largely determined by its time, weight and cylinders, as physics would suggest. That explains the slow backfitting, the wide bands, the tests that changed with their order, and the strangeness of car C. To interpret curves under concurvity, drop or combine regressors. If you want only predictions near the data, you can leave it be.
#
# ## The same job in other software
#
# statsmodels has additive models as `GLMGam`. You give it a basis for each curve, and penalties `alpha`. We try five sizes for each, and choose by **generalised cross-validation** (GCV), which is the leave-one-out shortcut (9.14) with every $S_{ii}$ replaced by their mean.

# %%
basis = BSplines(workers[list(years)].astype(float), df=[8, 10, 8], degree=[3, 3, 3])
fits = [
    GLMGam.from_formula("lwage ~ female", workers, smoother=basis, alpha=alpha).fit()
    for alpha in map(list, product(np.geomspace(100, 10_000, 5), repeat=3))
]
theirs = min(fits, key=lambda fit: fit.gcv)

# %% jupyter={"source_hidden": true}
# Draw both packages' curves, centred alike.
assert np.std(theirs.fittedvalues - wages.fitted) < 0.02
assert abs(theirs.params[gap] - wages.params[gap]) < 0.01

for j, (ax, name) in enumerate(zip(panels(3, share="y"), years)):
    x, first = np.unique(workers[name], return_index=True)
    effect = theirs.partial_values(j)[0]
    ax.plot(x, wages.component(name, x).effect, label="npteach")
    ax.plot(x, (effect - effect.mean())[first], label="statsmodels")
    ax.set(xlabel=f"{years[name]} (years)", ylabel="effect on log wage")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 11.13.** The wage components from two packages. Another basis and another criterion give nearly the same curves.
#
# Both take a `family` for binary responses and counts, where the components add up to log odds or a log mean. That is a generalised additive model, the subject of [chapter 16](16_binary_and_count_responses.ipynb).
#
# R has two packages with a function called `gam`. The package `gam` backfits, with 4 degrees of freedom a term by default, and our classical tables agree with its own to 0.1%. The package `mgcv` chooses the smoothness from the data, by GCV unless told otherwise. So the one formula `mpg ~ s(qsec) + s(hp) + wt + factor(cyl)` gives three different fits.
#
# | In R | RSS | Leave-one-out MSE | In `npt.additive` |
# |---|---|---|---|
# | `gam::gam` | 96.4 | 6.3 | `s(x, df=4)` |
# | `mgcv::gam` | 41.4 | 16.9 | |
# | `mgcv::gam`, `method = "REML"` | 136.2 | 7.6 | `s(x)` |
#
# On these 32 cars GCV gives much the smallest RSS and the largest error of prediction. When you report an additive model, name the package and say how the smoothness was chosen.

# %% jupyter={"source_hidden": true}
# Check our numbers against those of R's gam and mgcv.
sequential, nonlinear = summary["Linear parts, in sequence"], summary["Nonlinear parts"]
ours_and_r = [
    ([model.rss, model.df_resid, model.dispersion], [96.4213, 19.9999, 4.8211]),
    ([summary["Fit"]["null deviance"], model.aic], [1126.047, 152.108]),
    ([*summary["Residuals"].values()], [-3.2851, -1.0471, -0.3739, 0.7527, 3.9300]),
    (sequential.sum_sq, [192.79, 448.93, 270.19, 11.28]),
    (sequential.F, [39.99, 93.12, 56.04, 1.17]),
    ([*nonlinear.F, *nonlinear.p], [1.8790, 4.0482, 0.1657, 0.02117]),
    (model.params["wt"], -3.980),
]
assert all(np.allclose(ours, r, rtol=1e-3) for ours, r in ours_and_r)
rmse = np.sqrt(losses.mean())
assert np.allclose(rmse[["4 df each", "REML"]], [2.51, 2.76], atol=0.01)

# %% [markdown]
# ## What to remember
#
# - An additive model gives each regressor its own centred curve, line or set of levels. If effects do add, it escapes the curse of dimensionality.
# - Backfitting smooths each term's partial residuals in turn. With splines it solves one penalised least-squares problem.
# - The bands add the variance to the squared bias that a prior expects, and cover on average along the curve. Where REML chose the penalty, they also allow for the distance to a rougher fit.
# - Prefer the robust tests. The classical ones assume homoskedasticity, and the sequential ones also depend on the order of the terms and take the bends as known.
# - Predict only where the regressors jointly resemble the data, and judge a model on observations that it has not seen.
# - An interaction makes the model wrong, so try adding one. Concurvity leaves the sum well determined and its parts uncertain.
#
# On [the exercise sheet](../exercises/11_additive_models/11_additive_models.ipynb) you backfit with other smoothers, find out what sets the speed, and analyse household budgets. Our curves all ran along the coordinate axes, which is why $x_1x_2$ defeated them. [Chapter 12](12_projection_pursuit.ipynb) lets the data choose the directions.
#
# ## Problems
#
# **Problem 11.1.** (a) Let $m(x) = 3 + 2x_1 + 6x_2^2$, with $X_1$ and $X_2$ each uniform on $[0, 1]$. Find $\alpha$ and the centred components. Does it matter whether $X_1$ and $X_2$ are independent? (b) The model `y ~ s(a, df=3) + b + C(g)`, where `g` has four levels, leaves an RSS of 84 on 50 rows. Find its dispersion. How far must the RSS fall for `df=5` to have the lower AIC?
#
# **Problem 11.2.** Four rows have factors $X_1 = (0, 0, 1, 1)$ and $X_2 = (0, 1, 1, 1)$, and $Y = (0, 4, 6, 10)$. (a) Carry out two sweeps of backfitting by hand, starting with $X_1$. (b) Find the limit, and verify that a sweep leaves it unchanged.
#
# **Problem 11.3.** Let $X_1$ and $X_2$ be standard normal with correlation $r$, jointly normal, and let $Y = \beta X_1 + X_2^2 - 1 + \varepsilon$. (a) Find the curve that smoothing $Y$ on $X_1$ alone estimates, as in Figure 11.1. When is it $f_1$? (b) With $\beta = 0$, what does the first step of backfitting give from unlimited data? Find the error in $f_2$ after the second step. *Hint:* given that either regressor equals $x$, the other is $N(rx, 1 - r^2)$.
#
# **Problem 11.4.** Let $z \sim N(\theta, \sigma^2)$, with the prior $\theta \sim N\{0, \sigma^2/(\lambda\rho)\}$ and $c = 1/(1 + \lambda\rho)$. (a) Deduce from Proposition 10.4 that the posterior is $N(cz, c\sigma^2)$. (b) For a fixed $\theta$, find the probability that $cz \pm 2\sqrt c\,\sigma$ covers it. (c) Evaluate that for $c = 1/4$ and $\theta = 0$, $\sigma$ and $2\sigma$. What does it imply for a band at a sharp peak?
#
# **Problem 11.5.** Test a constant mean against a slope in $Z = (-2, -1, 0, 1, 2)$, from $Y = (1, 3, 2, 6, 8)$. (a) Find the score statistic (11.5b) and the classical $F$. (b) Show that (11.5b) never exceeds $n$. What does that imply for a $p$ taken from $\chi^2_1$? (c) Find its limit as $Y_5 \to \infty$. What does this say about the test's power in small samples?
#
# **Problem 11.6.** A model has two centred columns $x$ and $w$ of length 1, with $x^\top w = r$ and $|r| < 1$. The slope $b$ of $x$ is unpenalised, and the coefficient $\theta$ of the bend $w$ has the penalty $\kappa\theta^2$. The noise is homoskedastic, with known $\sigma^2$. (a) Show that $\hat b$ is the least-squares slope of $Y - \hat\theta w$ on $x$. What variance does the sequential table give it? (b) Find its variance by (11.5). (c) Find its sampling variance for fixed $\theta$, and show that it lies between the other two. When do all three agree?
#
# **Problem 11.7.** Let $X_1$ be uniform on $[-1, 1]$ and $X_2 = X_1^2$ exactly. (a) Show that $m$ determines the odd part of $f_1$, which is $\{f_1(x) - f_1(-x)\}/2$, but not the even part that remains. (b) Show that (11.4) nonetheless has a unique minimiser, if $X_1$ takes at least three values. (c) The truth is $f_1(x) = x^2 - 1/3$ and $f_2 = 0$, with no noise. Find the fitted components, for any positive $\lambda_1$ and $\lambda_2$. (d) Which assumption of Theorem 11.1 has failed?
#
# ## Further reading
#
# Friedman and Stuetzle (1981) used backfitting for the model of chapter 12, and Buja, Hastie and Tibshirani (1989) study its convergence and concurvity. Theorem 11.1 is from Stone (1985). Hastie and Tibshirani (1990) is the classic text, and describes the methods of R's `gam`. Wood (2017) treats the penalised approach of `mgcv`, with REML.
#
# Wahba (1983) proposed the Bayesian bands. Nychka (1988) explained their average coverage, and Marra and Wood (2012) extended the argument to components. The sandwich covariance is due to White (1980), with HC3 from MacKinnon and White (1985). Imbens and Kolesár (2016) show why it needs its own degrees of freedom. Full references are in the [bibliography](../docs/bibliography.md).
