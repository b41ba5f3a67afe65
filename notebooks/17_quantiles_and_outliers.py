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
# # 17. Quantiles and outliers
#
# What is normal for a child of this age? A laboratory has measured the concentration of a chemical, GAG, in the urine of 314 children, so that a paediatrician can judge whether a new patient's value is unusual. The mean at each age cannot tell her that. She needs to know how far above and below it other children lie.
#
# By the end you will be able to
#
# - estimate a quantile curve by minimising the check loss, and draw a reference chart;
# - fit a quantile of a response that is censored, or has ties;
# - say which outliers a median resists, in terms of influence and breakdown;
# - estimate a variance function;
# - tell a prediction interval from a confidence band, and build one whose coverage is guaranteed;
# - recognise when only the whole conditional density will do.
#
# You need conditional densities from [chapter 7](07_multivariate.ipynb), the local line and the smoothing spline from [chapter 10](10_local_polynomials_and_splines.ipynb), `additive` from [chapter 11](11_additive_models.ipynb), bands from [chapter 14](14_uncertainty.ipynb), and marginal effects from [chapter 16](16_binary_and_count_responses.ipynb). Allow about three hours, and two more for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import signal, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(17)

# %% [markdown]
# A first attempt uses only what we have. If the noise were normal, with one standard deviation $\sigma$ at all ages, then 5% of children would lie more than $1.645\sigma$ above the mean curve, and 5% as far below it.

# %%
children = npt.datasets.gagurine()
X, Y = children.age.to_numpy(), children.gag.to_numpy()
mean = npt.smoothing_spline(X, Y)
reach = 1.645 * np.std(Y - mean(X))
print(f"limits at age 15: {mean(15) - reach:.1f} and {mean(15) + reach:.1f}")

# %% jupyter={"source_hidden": true}
# Draw the mean curve with limits of constant width, and count who is outside.
ages = np.linspace(0, X.max(), 200)
AXES = {"xlabel": "age (years)", "ylabel": "GAG concentration"}
LOG_AXES = {"xlabel": "age (years)", "ylabel": "log of GAG concentration"}
outside = np.abs(Y - mean(X)) > reach
assert outside[X < 1].mean() > 0.22 and outside[X >= 5].mean() < 0.02
ax = points(X, Y)
ax.plot(ages, mean(ages), label="mean")
ax.plot(ages, mean(ages) + reach, color="C1", label="mean ± 1.645 sd")
ax.plot(ages, mean(ages) - reach, color="C1")
ax.axhline(0, color="0.4", linewidth=0.8)
ax.set(**AXES)
ax.legend()
plt.show()

# %% [markdown]
# **Figure 17.1.** Limits of constant width about the mean are too narrow for infants and too wide for older children, for whom the lower limit is a negative concentration.
#
# These limits should flag one child in ten at every age. They flag about a quarter of the infants, and almost nobody over five. The spread changes with age and the noise is skewed, so we shall estimate the limits directly, assuming nothing about either.
#
# ## The check loss
#
# Leave age aside for a moment. For a level $\tau$ between 0 and 1, the **$\tau$-quantile** of a variable with distribution function $F$ is
#
# $$
# q_\tau = \min\{y : F(y) \ge \tau\}. \tag{17.1}
# $$
#
# The median is $q_{0.5}$, and $q_{0.95}$ is also called the 95th percentile. A sample quantile is usually found by sorting, which gives no hint of how to bring in a regressor. For the mean we had a way: it minimises a sum of squares, and we replaced the constant in that sum by a line or a curve. So we look for a loss that a quantile minimises.
#
# Charge $\tau$ for each unit by which an observation lies above our guess, and $1 - \tau$ for each unit by which it lies below. For a residual $u$, this is the **check loss**, named for its shape, or *pinball loss*:
#
# $$
# \rho_\tau(u) = u\,\{\tau - \mathbf 1(u < 0)\}. \tag{17.2}
# $$


# %%
def check_loss(u, tau):
    return u * (tau - (u < 0))


infants = Y[X < 1]
best = min(infants, key=lambda q: check_loss(infants - q, 0.9).sum())
print(f"least loss at {best}; {np.mean(infants <= best):.1%} are at or below it")

# %% jupyter={"source_hidden": true}
# Draw the loss, and its mean over the infants as the guess moves.
assert best == np.quantile(infants, 0.9, method="inverted_cdf")
left, right = panels(["The check loss", "Its mean over 82 infants"], share=False)
u, guesses = np.linspace(-1, 1, 201), np.linspace(12, 48, 361)
for tau, colour in [(0.5, "C0"), (0.9, "C1")]:
    left.plot(u, check_loss(u, tau), color=colour, label=f"τ = {tau}")
    risk = check_loss(infants[:, None] - guesses, tau).mean(axis=0)
    right.plot(guesses, risk, color=colour)
    q = np.quantile(infants, tau, method="inverted_cdf")
    right.plot(q, check_loss(infants - q, tau).mean(), "o", color=colour)
left.set(xlabel="residual", ylabel="loss")
left.legend()
right.set(xlabel="guess at the concentration", ylabel="mean loss")
plt.show()

# %% [markdown]
# **Figure 17.2.** At $\tau = 0.9$, a guess that is too low costs nine times as much as one that is too high. The mean loss is least at the sample quantile (dots).
#
# Raising the guess a little saves $\tau$ on each point above it, and costs $1 - \tau$ on each point below. The two balance when the share below is $\tau$.
#
# > **Theorem 17.1 (Quantiles minimise the check loss).** Let $\operatorname{E}|Y|$ be finite. Then $L(q) = \operatorname{E}\rho_\tau(Y - q)$ is least at $q = q_\tau$, and for every $q$,
# >
# > $$
# > L(q) - L(q_\tau) = \int_{q_\tau}^q\{F(t) - \tau\}\,dt. \tag{17.3}
# > $$
#
# *Proof.* As a function of $t$, the loss $\rho_\tau(Y - t)$ is continuous, with slope $-\tau$ to the left of $Y$ and $1 - \tau$ to the right. Hence
#
# $$
# \rho_\tau(Y - q) - \rho_\tau(Y - q_\tau) = \int_{q_\tau}^q\{\mathbf 1(Y \le t) - \tau\}\,dt.
# $$
#
# The integrand is bounded, so we may take the expectation inside, which gives (17.3). By (17.1), $F(t) - \tau$ is at least 0 to the right of $q_\tau$ and negative to its left. Whichever way the integral runs, it cannot be negative. ∎
#
# The proof needs no density, so it also holds for the empirical distribution of a sample, as we saw with the infants.
#
# ## Quantile regression
#
# Write $q_\tau(x)$ for the **conditional quantile**, the $\tau$-quantile of $Y$ given $X = x$. Theorem 17.1 holds at each $x$, so this curve has the least expected check loss of all curves. If we take it to be linear in some regressors $b_i$, the rows of a matrix $B$, we get **quantile regression**, which minimises
#
# $$
# \sum_{i=1}^n\rho_\tau(Y_i - b_i^\top\theta). \tag{17.4}
# $$
#
# There is no closed form. Specialised software solves (17.4) as a linear programme, but repeated least squares will do. Write $\rho_\tau(u) = \frac12|u| + (\tau - \frac12)u$, and let $e \ne 0$ be a row's current residual. Since $(|u| - |e|)^2 \ge 0$, we have $|u| \le u^2/(2|e|) + |e|/2$. Completing the square gives
#
# $$
# \rho_\tau(u) \le \frac{\{u + (2\tau - 1)|e|\}^2}{4|e|} + \text{a constant}, \tag{17.5}
# $$
#
# with equality at $u = e$. The right side is a parabola that touches the loss from above, so a step that lowers the sum of the parabolas must lower the loss too. That step is a regression of $Y_i + (2\tau - 1)|e_i|$ with weights $1/|e_i|$. Our function repeats it, and accepts further weights `K` for later use.


# %%
def quantile_fit(B, Y, tau, K=1.0):
    """The θ that minimises Σ K·ρ(Y − Bθ), by reweighted least squares."""
    theta = np.zeros(B.shape[1])
    for _ in range(5000):
        size = np.maximum(np.abs(Y - B @ theta), 1e-8)  # Never divide by zero.
        BW, old = B.T * (K / size), theta
        theta = np.linalg.solve(BW @ B, BW @ (Y + (2 * tau - 1) * size))
        if np.abs(theta - old).max() < 1e-8:
            return theta
    raise ArithmeticError("The fit did not converge.")


# %% [markdown]
# The concentration falls roughly exponentially, so we try straight lines for its logarithm.

# %%
logY, B = np.log(Y), np.column_stack([np.ones(len(X)), X])
for tau in [0.1, 0.5, 0.9]:
    a, b = quantile_fit(B, logY, tau)
    print(f"τ = {tau}: {a:.4f} {b:+.4f} × age, {np.mean(logY < a + b * X):.0%} below")

# %% jupyter={"source_hidden": true}
# Check against R's quantreg, statsmodels and the package.
FROM_R = {
    0.1: [2.602921, -0.113356],
    0.5: [2.953238, -0.119902],
    0.9: [3.422195, -0.111718],
}
for tau, expected in FROM_R.items():
    theta = quantile_fit(B, logY, tau)
    assert np.allclose(theta, expected, atol=1e-5)
    assert np.allclose(theta, sm.QuantReg(logY, B).fit(tau).params, atol=1e-4)
    packaged = npt.additive("log(gag) ~ age", children, quantile=tau)
    assert np.allclose(theta, packaged.params, atol=[0.03, 0.006])
under = logY < B @ quantile_fit(B, logY, 0.5)
assert under[X < 0.5].mean() < 0.25 and under[(X >= 2) & (X < 8)].mean() > 0.7

# %% [markdown]
# Each line has the right share of the children below it. That is no sign of a good model, for it is true of any quantile regression with an intercept (Problem 17.3). Look within ranges of age instead: fewer than a quarter of the babies under six months are below the median line, against more than 70% of the children from two to eight. We need curves.
#
# ### Curves
#
# Both of chapter 10's methods carry over. **Local linear quantile regression** takes $\hat q_\tau(x) = \hat\beta_0$ from the line that minimises
#
# $$
# \sum_{i=1}^n K_h(X_i - x)\,\rho_\tau\{Y_i - \beta_0 - \beta_1(X_i - x)\}. \tag{17.6}
# $$


# %%
def local_quantile(x, X, Y, tau, h):
    """The estimated τ-quantile of Y at the point x."""
    B = np.column_stack([np.ones(len(X)), X - x])
    return quantile_fit(B, Y, tau, K=np.exp(-0.5 * ((X - x) / h) ** 2))[0]


# %% [markdown]
# A **quantile smoothing spline** minimises
#
# $$
# \sum_{i=1}^n\rho_\tau\{Y_i - g(X_i)\} + \lambda\int g''(x)^2dx. \tag{17.7}
# $$
#
# The package fits it when you give `smoothing_spline` a `quantile`, and `additive` takes the same argument. It departs from (17.7) by rounding the corner of the loss, so that Newton's method works. The rounding spans a width that shrinks as $n$ grows, and follows the local spread of the residuals about their own trend, so that a curve that strays does not widen it. Rounding alone would push the outer curves outwards, so the loss is also tilted until the share $\tau$ lies below. Expect close agreement with an exact fit, but not equality.
#
# Chapter 10's REML chooses $\lambda$, and for that it needs each row's weight, the curvature of its loss. The actual curvature is large for the few rows that the curve happens to touch, and almost nil for the rest. So the package uses its expectation, the *expected information*, which by (17.3) is the density of $Y$ at the quantile. That density is estimated by a constant over the local spread, so rows count for less where they are widely scattered. If the share of rows close to the curve shows that the noise also changes its shape along $x$, the constant is allowed to vary. While $\lambda$ is chosen, the few farthest residuals are *winsorised*, that is, pulled in to the next farthest. Otherwise one wild response at the end of the range would pass for a bend.

# %%
LEVELS, some = [0.05, 0.5, 0.95], np.array([1, 5, 10])
chart = {tau: npt.smoothing_spline(X, logY, quantile=tau) for tau in LEVELS}
table = {}
for tau, curve in chart.items():
    table["spline", tau] = np.exp(curve(some))
    table["local", tau] = np.exp([local_quantile(x, X, logY, tau, 1) for x in some])
pd.DataFrame(table, pd.Index(some, name="age")).sort_index(axis=1).round(1)

# %% jupyter={"source_hidden": true}
# Check the curves against each other and R's qgam, and draw the chart.
QGAM = {0.05: [12.1, 5.9, 4.2], 0.5: [17.9, 8.8, 6.2], 0.95: [31.5, 13.6, 11.3]}
ax = points(X, Y)
for (tau, curve), colour in zip(chart.items(), ["C2", "C0", "C1"]):
    assert np.allclose(table["spline", tau], table["local", tau], rtol=0.08)
    assert np.allclose(table["spline", tau], QGAM[tau], rtol=0.1)
    assert abs(np.mean(logY < curve(X)) - tau) < 0.02 and curve.df < 12
    band = npt.confidence_band(curve, points=ages)
    ax.plot(ages, np.exp(curve(ages)), color=colour, label=f"{tau:.0%}")
    limits = np.exp([band.lower, band.upper])
    ax.fill_between(ages, *limits, color=colour, alpha=0.18, linewidth=0)
ax.set(**AXES, ylim=(0, 62))
ax.legend(reverse=True, loc="upper center")
plt.show()

# %% [markdown]
# **Figure 17.3.** A reference chart: the 5th, 50th and 95th percentiles of GAG by age, fitted to the logarithms and transformed back. Each has a pointwise confidence band, nominally of 95%. The bands flare at both ends, where the top one leaves the frame. At the oldest age it rests on a single child with a high value, and says almost nothing.
#
# A **reference chart** like this answers the paediatrician. Nine in ten five-year-olds lie between about 6 and 13, so a value of 20, ordinary in a one-year-old, is high at five. In the table, the two methods agree on the median to about 2%, but differ by up to 8% on the outer curves.
#
# ### How precise is a quantile?
#
# Return to one sample, with a density $f$ that is positive and continuous at $q_\tau$, and argue heuristically. The share of the sample below $q_\tau$ is binomial, with variance $\tau(1 - \tau)/n$. To put that share right, the estimate has to move, and a move of $\delta$ passes a share of about $f(q_\tau)\delta$. So
#
# $$
# \hat q_\tau - q_\tau \approx \frac1n\sum_{i=1}^n\frac{\tau - \mathbf 1(Y_i \le q_\tau)}{f(q_\tau)},
# \qquad \operatorname{Var}\hat q_\tau \approx \frac{\tau(1 - \tau)}{nf(q_\tau)^2}. \tag{17.8}
# $$

# %%
samples = rng.normal(size=(4000, 400))
for tau in [0.5, 0.95]:
    formula = tau * (1 - tau) / stats.norm.pdf(stats.norm.ppf(tau)) ** 2
    simulated = 400 * np.quantile(samples, tau, axis=1).var()
    print(f"τ = {tau}: n × variance {simulated:.2f}, formula {formula:.2f}")

# %% jupyter={"source_hidden": true}
# Check the last comparison, and count the teenagers.
assert np.isclose(simulated, formula, rtol=0.1) and np.sum(X >= 13) == 34

# %% [markdown]
# The mean of these samples has variance $1/n$. With normal noise, then, the median needs 57% more data for the same precision, and the 95th percentile over four times as much. The local line obeys the same law. We quote the result, for which see Yu and Jones (1998). Inside the range of the data, with independent rows and smooth curves and densities,
#
# $$
# \begin{aligned}
# \operatorname{bias}\hat q_\tau(x) &\approx \tfrac12h^2\kappa_2\,q_\tau''(x), \\
# \operatorname{Var}\hat q_\tau(x) &\approx \frac{\kappa_1}{nhf(x)}\cdot\frac{\tau(1 - \tau)}{f\{q_\tau(x) \mid x\}^2},
# \end{aligned} \tag{17.9}
# $$
#
# where $f(x)$ is the density of $X$, and $f(y \mid x)$ the conditional density of $Y$. This is (10.5) with a new factor in place of $\sigma^2$. The rate is still $n^{-4/5}$, but outer curves are noisier and want more smoothing. Only 34 of our children are teenagers, so about two of them belong above the 95% curve. No method can place it well there.
#
# A band's width depends on the density $f\{q_\tau(x) \mid x\}$ too. It is estimated from the residuals near zero, and there is a trap in that. An exact quantile curve passes through about as many rows as it has degrees of freedom. Their residuals are zero whatever the noise, so the rougher the curve, the higher the density seems and the smaller its standard error. Recall from chapter 14 that a band is centred on a rougher curve, to reduce its bias. That curve therefore keeps the density, and the rounding, that were found for the original fit.
#
# Tilting the loss moves the whole spline until a share $\tau$ of the residuals is negative. That move is a sample quantile, so it has the variance (17.8). The package estimates the square root of this without $f$, as a quarter of the gap between the residuals' quantiles at $\tau \pm 2\sqrt{\tau(1 - \tau)/n}$. If the band allows for less variance, the difference is added, which matters most for the outer curves. `additive` checks each linear coefficient in the same way, by moving it until the residuals' signs are two standard deviations out of balance. That protects a level of a factor with too few rows to give a density.
#
# The rounding adds variance too. A row pulls on the curve directly, through the slope of the loss. Its residual also helps to set the width of the rounding nearby, and a wider rounding pushes an outer curve outwards. The standard errors count both effects.
#
# Some samples are simply too small. All $n$ rows fall below $q_\tau$ with probability $\tau^n$, and the data then say nothing of how far above them it lies. If that chance exceeds 2.5%, as it does for the 95th percentile of fewer than 72 rows, the package gives the curve, warns, and returns NaN for its band. The same goes for a low quantile, with $(1 - \tau)^n$.
#
# As the slider raises the degrees of freedom, which curve will a few unusual children bend most?


# %% jupyter={"source_hidden": true}
# Slider: the median and an outer curve, with the same degrees of freedom.
def draw(df=14):
    ax = points(X, logY)
    for tau in [0.5, 0.95]:
        curve = npt.smoothing_spline(X, logY, df, quantile=tau)
        ax.plot(ages, curve(ages), label=f"{tau:.0%}")
    ax.set(**LOG_AXES, ylim=(0.4, 4.2), title=f"{df} degrees of freedom")
    ax.legend(reverse=True)


explore(draw, df=[2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20])

# %% [markdown]
# **Figure 17.4.** Quantile splines for the logarithm of GAG. With the same degrees of freedom, the 95% curve is rougher than the median.
#
# <details><summary>Answer</summary>
#
# The outer one. Only about 16 children lie above it, so by 14 degrees of freedom it has nearly one for each, and swings towards individuals. The median has over 150 children on either side.
#
# </details>
#
# ### Changing the scale
#
# We fitted logarithms and took exponentials afterwards. For a mean that would be a mistake, since $\exp(\operatorname{E}\log Y)$ is less than $\operatorname{E}Y$. Quantiles have **equivariance**: they follow any transformation that keeps the order.
#
# > **Proposition 17.2 (Equivariance).** If $T$ is continuous and strictly increasing, the $\tau$-quantile of $T(Y)$ is $T(q_\tau)$.
#
# *Proof.* The events $T(Y) \le T(y)$ and $Y \le y$ are the same. Their probability reaches $\tau$ first at $y = q_\tau$. ∎
#
# The target is thus the same on either scale. The estimates differ a little, because a curve that is smooth on one scale may be less so on the other. Choose the scale on which the curves are simplest; here, logarithms also keep every limit positive.
#
# ### A heap of zeros
#
# Spending and hours of work are often exactly zero, and surveys record high incomes at a ceiling. Suppose that we see $Y = \max(0, Y^*)$, where $Y^*$ is what a household would spend if it could spend less than nothing. This is **censoring**. The map $T(y) = \max(0, y)$ is not strictly increasing, but it never reverses an order, and that is enough for equivariance: $Y \le y$ and $Y^* \le y$ are the same event for every $y \ge 0$. So the quantile curve of $Y$ is that of $Y^*$, cut off at zero. Where it is positive, censoring has not moved it at all, whereas the mean moves wherever a zero can occur. The same is true of a ceiling.
#
# To see what this asks of an estimator, let $Y^*$ be $0.6x - 3$ plus standard normal noise. The median of $Y$ is then $\max(0, 0.6x - 3)$.

# %%
sampler = np.random.default_rng(1)
income = sampler.uniform(0, 10, 1000)
spent = np.maximum(0, 0.6 * income - 3 + sampler.normal(size=1000))
print(f"{np.mean(spent == 0):.0%} of the responses are zero")

# %% [markdown]
# The median of $Y$ is hard to fit as it stands. It has a corner where it leaves zero, which a cubic spline cannot turn. Before that corner $Y$ has no density at its median, so (17.8) fails, and with it our weights and standard errors.
#
# Equivariance offers a way out. We cannot recover $Y^*$, but the argument holds for *any* variable that gives $Y$ when it is cut off at zero. So we make one up: replace each zero by a negative number, drawn uniformly, and leave the other responses alone. This is called **jittering** the response. The new response has a density, so we can fit its median, and then cut that off at zero.

# %%
jittered = np.where(spent > 0, spent, sampler.uniform(-3, 0, 1000))
smooth = npt.smoothing_spline(income, jittered, quantile=0.5)
incomes = np.linspace(0, 10, 201)
by_hand = np.maximum(0, smooth(incomes))
packaged = npt.smoothing_spline(income, spent, quantile=0.5)
print(f"at most {np.abs(packaged(incomes) - by_hand).max():.2f} from the package's fit")

# %% jupyter={"source_hidden": true}
# Draw both steps. Each fit should err less than a median of n/df rows does, by (17.8).
truth = np.maximum(0, 0.6 * incomes - 3)
for values, curve in (by_hand, smooth), (packaged(incomes), packaged):
    assert np.mean((values - truth) ** 2) < np.pi / 2 * curve.df / 1000
left, right = panels(["Jitter the zeros, and fit", "Cut the curve off at zero"])
points(income, jittered, left).plot(incomes, smooth(incomes))
points(income, spent, right).plot(incomes, by_hand, label="estimate")
right.plot(incomes, truth, label="truth", **TRUTH)
left.set(xlabel="income", ylabel="spending")
right.set(xlabel="income")
right.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 17.5.** The median of a response that is censored at zero. With the zeros spread between −3 and 0, the median has only a mild bend, which a spline can follow (left). Cutting it off supplies the corner, and puts the estimate exactly on the heap (right).
#
# The negative part of the left-hand curve depends on our choice of −3, but the part that we keep has the same target for any choice. What changes is how easy that target is to estimate. If the zeros are spread far more narrowly or widely than the other responses, the bend becomes a sharp corner again (Problem 17.8), so we gave them a similar range.
#
# The package takes these steps for you, and cuts off the limits of a band in the same way. It uses evenly spread numbers in place of random ones, so that a fit can be repeated. The idea also serves for a heap in the middle, such as a working week of 40 hours. Suppose that the 40s are spread from 35 to 45, and that to make room we take 5 from every shorter week and add 5 to every longer one. The order is kept, so the map $T$ from the jittered response back to the recorded one still never falls. It takes everything from 35 to 45 to 40, which gives the fitted curve a flat stretch. But a week of 38 hours is now 14 from one of 42, so a coefficient on this scale would be too large. `additive` therefore spreads the heap very narrowly for its coefficients. It fits the wide spreading too, and predicts from whichever has the smaller check loss on the recorded hours.
#
# Straight lines need more care. A line for the median of $Y$ has to compromise between the flat stretch and the rising one, and jittering does not make the flat stretch straight either. **Powell's estimator** instead cuts off the line inside the loss, and minimises $\sum_i\rho_\tau\{Y_i - \max(0, b_i^\top\theta)\}$. If the line is negative at a row, a small change in $\theta$ leaves that row's loss as it was. This suggests an algorithm: fit, set those rows aside, and repeat. The loss is not convex, so from a poor start it can stop at a local minimum, or keep no rows at all. If a line suits the data badly, it can also cycle: each fit lifts above zero the very rows that were set aside, and drops the rest below it.

# %%
design = np.column_stack([np.ones(1000), income])
line = plain = quantile_fit(design, spent, 0.5)
for _ in range(30):
    kept = design @ line > 0
    line = quantile_fit(design[kept], spent[kept], 0.5)
model = npt.additive("y ~ x", {"y": spent, "x": income}, quantile=0.5)
print(f"slope: plain {plain[1]:.2f}, Powell's {line[1]:.2f}")
print(f"additive: {model.params['x']:.2f}, standard error {model.bse['x']:.2f}")
print(f"average marginal effect: {model.marginal_effects().effect['x']:.2f}")

# %% jupyter={"source_hidden": true}
# Check that the rows kept have settled, and compare each slope with the true one.
assert np.array_equal(kept, design @ line > 0)
assert abs(model.params["x"] - line[1]) < model.bse["x"]
assert abs(line[1] - 0.6) < 2 * model.bse["x"] < (0.6 - plain[1]) / 2
lower, upper = model.marginal_effects().loc["x", ["lower", "upper"]]
assert lower < 0.6 * np.mean(income > 5) < upper

# %% [markdown]
# Powell's slope is close to the true 0.6. `additive` takes similar steps at a floor or a ceiling, but leaves a little weight on the rows that it sets aside, and restores them if the next fit lifts many. So its coefficient is the effect of income on the median for those whose median is above zero. For the poorer half, a little more income changes nothing, and so the effect averaged over everyone is 0.3. The plain slope comes near that average, but its line fits neither half. If a quantile never leaves the floor, the data cannot tell how far below it the line runs. `additive` warns you when its fit is on the floor at every row.
#
# ### Counts and ratings
#
# A count is tied at every value. By (17.1) its quantiles are whole numbers, so a quantile curve is a staircase, which no spline can follow. Jittering helps here too. Add noise that is uniform between $-\frac12$ and $\frac12$, and let $T$ pick the nearest whole number, which undoes it. The jittered median climbs smoothly, and $T$ turns it into the steps. We try this on Poisson counts whose mean is $x$.

# %%
dose = sampler.uniform(1, 5, 5000)
count = sampler.poisson(dose)
ramp = npt.smoothing_spline(
    dose, count + sampler.uniform(-0.5, 0.5, 5000), quantile=0.5
)
doses = np.linspace(1, 5, 801)
stairs, exact = np.round(ramp(doses)), stats.poisson.median(doses)
print(
    f"the rounded curve is the true median at {np.mean(stairs == exact):.0%} of doses"
)

# %% jupyter={"source_hidden": true}
# Draw the two steps, and the package's fit to all the rows and to a few.
left, right = panels(["Jitter, fit and round", "The package's fits"])
left.plot(doses, ramp(doses), color="C1", label="jittered")
left.plot(doses, stairs, color="C0", label="rounded")
for n, colour in [(100, "C1"), (5000, "C0")]:
    fitted = npt.smoothing_spline(dose[:n], count[:n], quantile=0.5)(doses)
    right.plot(doses, fitted, color=colour, label=f"{n:,} rows")
assert np.mean(fitted == exact) > 0.7 and np.abs(fitted - exact).max() <= 1
for ax in left, right:
    ax.plot(doses, exact, label="truth", **TRUTH)
    ax.set(xlabel="dose")
    ax.legend(loc="upper left")
left.set(ylabel="median count")
plt.show()

# %% [markdown]
# **Figure 17.6.** The median of a count is a staircase. Rounding the median of the jittered counts recovers it, with each step slightly misplaced (left). The package softens each step by as much as its place is in doubt, so with few rows the steps almost vanish (right).
#
# Near a step, a tiny error in the jittered curve changes the rounded one by a whole unit. The package therefore averages $T$ over the values that the jittered curve might well have had, a window whose standard deviation is a typical standard error, and which reaches at most one step each way. Far from a step that gives a whole number, and near one it gives something in between. Heights to the nearest centimetre are a staircase too, but in a sample of ordinary size the window passes over its steps. Either way, `derivative` gives the slope of the trend through them.
#
# In a model, the jittered and the recorded quantile answer different questions. Chapter 16's `nmes` counts the visits that older people made to a doctor. We compare the medians of men and women.

# %%
patients = npt.datasets.nmes()
by_gender = patients.groupby("gender", observed=True).visits
model = npt.additive("visits ~ gender", patients, quantile=0.5)
print("sample medians:", by_gender.median().to_dict())
print(f"coefficient {model.params.iloc[1]:.2f}, standard error {model.bse.iloc[1]:.2f}")
model.marginal_effects().round(2)

# %% jupyter={"source_hidden": true}
# Check the coefficient against medians interpolated in each distribution function.
edges = np.arange(-0.5, 20)
women, men = (np.interp(0.5, npt.ecdf(v)(edges), edges) for _, v in by_gender)
assert abs(model.params.iloc[1] - (men - women)) < model.bse.iloc[1] / 2
assert list(by_gender.median()) == [4, 4] and model.pvalues.iloc[1] < 0.001
assert 3.5 < men < 3.7 < 4.1 < women < 4.4

# %% [markdown]
# Both sample medians are 4, yet the coefficient is clearly negative. It compares the jittered medians, which say how far through the fours one must go to reach half of each group: only just into them for men, and most of the way for women. So men do visit less. The marginal effect compares the recorded medians. The men's is so near the step down to 3 that the estimate lies between 0 and −1, and its interval takes in both. Use the coefficient to ask whether the groups differ near their medians, and the marginal effect to ask whether the medians themselves do. A count's zero is just one more step to the coefficients, unless it is far more common than the ones and twos. Only then is it censored for them, like the zeros of spending.
#
# ### Two ways to go wrong
#
# It is tempting to avoid the minimisation. Chapter 7 estimated a conditional density by Gaussian bumps of width $b$ on the $Y_i$, with weights $W_i(x)$ proportional to $K_h(X_i - x)$ that sum to 1. Its distribution function is
#
# $$
# \hat F(y \mid x) = \sum_{i=1}^nW_i(x)\,\Phi\!\left(\frac{y - Y_i}{b}\right), \tag{17.10}
# $$
#
# so why not solve $\hat F(y \mid x) = \tau$? We try it at age 15, with Silverman's rule for $b$.

# %%
b = npt.kde(Y, "silverman").bandwidth
inverted = npt.kde(Y, b, weights=stats.norm.pdf(X, 15, 1)).quantile(0.05)
print(f"b = {b:.1f}; 5th percentile {inverted:.1f}; least value seen {Y.min()}")

# %% jupyter={"source_hidden": true}
# Check that this solves (17.10), and that the check loss gives a possible value.
W = stats.norm.pdf(X, 15, 1) / stats.norm.pdf(X, 15, 1).sum()
assert inverted < 0 and np.isclose(W @ stats.norm.cdf(inverted, Y, b), 0.05, atol=1e-4)
assert 1.8 < np.exp(chart[0.05](15)) < 3 and 1.8 < local_quantile(15, X, Y, 0.05, 1) < 3

# %% [markdown]
# The answer is a negative concentration. Smoothing in $y$ adds $b^2$ to the variance, which pushes the outer quantiles outwards, and a $b$ that suits all the children is far too wide for the teenagers. The check loss does not spread the responses in this way.
#
# It has a weakness of its own, though. Each level is fitted separately, so nothing stops a 75% curve from rising above a 90% curve. This is **quantile crossing**, and it is likeliest for close levels, in small samples and at the boundary. Suppose that the laboratory had measured only every fifth child.

# %%
few = X[::5], logY[::5]
older, levels = np.linspace(13, 17.5, 19), [0.1, 0.25, 0.5, 0.75, 0.9]
Q = np.array([[local_quantile(x, *few, tau, 2) for tau in levels] for x in older])
rearranged = np.sort(Q, axis=1)

# %% jupyter={"source_hidden": true}
# Draw the curves before and after sorting.
assert (Q - rearranged).max() > 0.1
for ax, curves in zip(panels(["Fitted separately", "Rearranged"]), [Q, rearranged]):
    ax.plot(older, curves, label=[f"{tau:.0%}" for tau in levels])
    points(*few, ax, markersize=6, alpha=1, zorder=3)
    ax.set(xlabel="age (years)", xlim=(13, 17.7), ylim=(0.4, 2.9))
ax.figure.axes[0].set(**LOG_AXES)
ax.legend(reverse=True, loc="upper right")
plt.show()

# %% [markdown]
# **Figure 17.7.** Local linear quantiles from 63 of the children cross at the oldest ages, where few (grey) are left. Sorting the five values at each age restores their order.
#
# The sorting is called **rearrangement**. Because the true quantiles are in order, it can never increase the total squared error (Problem 17.5). Still, take crossing as a warning that you have asked for more detail than the data hold.
#
# ## Outliers
#
# In [chapter 15](15_your_own_data.ipynb), one of 200 responses about a sine wave was typed as 30. The smoothing spline took that for a sign of enormous noise, and flattened the whole curve. We repeat the mistake, and this time fit a median.

# %%
u = np.sort(rng.uniform(size=200))
v = np.sin(2 * np.pi * u) + rng.normal(0, 0.5, 200)
typed = np.where(np.arange(200) == 150, 30, v)
by_squares = npt.smoothing_spline(u, typed)
by_median = npt.smoothing_spline(u, typed, quantile=0.5)

# %% jupyter={"source_hidden": true}
# Check that even a response of 10,000 leaves the median alone, and draw both curves.
unit = np.linspace(0, 1, 101)
for response in [v, np.where(typed == 30, 10_000, v)]:
    other = npt.smoothing_spline(u, response, quantile=0.5)
    assert np.abs(other(unit) - by_median(unit)).max() < 0.1
assert np.abs(by_squares(unit) - npt.smoothing_spline(u, v)(unit)).max() > 0.5
ax = points(u, typed)
ax.plot(unit, by_median(unit), label="median")
ax.plot(unit, by_squares(unit), label="least squares")
ax.plot(unit, np.sin(2 * np.pi * unit), label="truth", **TRUTH)
arrow = {"arrowstyle": "->"}
ax.annotate("30", (u[150], 2.5), (u[150], 1.7), ha="center", arrowprops=arrow)
ax.set(ylim=(-2.5, 2.5))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 17.8.** One response, typed as 30, ruins the least-squares spline. The median spline hardly notices it, and would do no worse if it were 10,000.
#
# The reason lies in the slope of the loss. A row pulls on a least-squares fit in proportion to its residual. On a quantile fit it pulls with $\tau$ or $\tau - 1$, so all that matters is which side of the curve it is on.
#
# Two measures make this precise. Give a small share $\epsilon$ of a distribution to the single value $y$. The **influence function** is the resulting change in the quantity estimated, divided by $\epsilon$, as $\epsilon \to 0$. One row in $n$ therefore moves an estimate by about $\text{IF}(y)/n$. The mean $\mu$ becomes $(1 - \epsilon)\mu + \epsilon y$, and for a quantile we can read the answer from the sum in (17.8):
#
# $$
# \text{IF}_\text{mean}(y) = y - \mu, \qquad
# \text{IF}_\tau(y) = \frac{\tau - \mathbf 1(y \le q_\tau)}{f(q_\tau)}. \tag{17.11}
# $$
#
# Only the second is bounded. The **breakdown point** concerns many bad rows at once: it is the least share of the sample that, suitably altered, can carry the estimate beyond any bound. One row suffices for the mean, whose breakdown point is $1/n$. A quantile stays among the good values until the bad ones fill one side of it, which takes a share of about $\min(\tau, 1 - \tau)$. The median's one half is the best that a reasonable estimate of location can do, while a 95th percentile survives only 5%.
#
# For a curve these shares are *local*. A few bad rows side by side can be the majority in a window, and at the sparse end of the data a single row can carry off a 95% curve. Nor does the check loss bound the influence of $x$, since a row's pull on a slope is multiplied by its distance from the others. Suppose that one child's age, about 10.3 years, had been typed ten or a hundred times too large.

# %%
row = np.argmin(np.abs(X - 10.3))
for age in [10.3, 103, 1030]:
    wrong = B.copy()
    wrong[row, 1] = age
    print(f"age {age:6}: median slope {quantile_fit(wrong, logY, 0.5)[1]:.3f}")

# %% [markdown]
# The median line withstands the first slip fairly well, but a row that is far enough out, a **leverage point**, flattens it. So plot the regressors too. Remember also that a median answers a different question from a mean. They agree if the noise is symmetric; if you need the total of skewed earnings or costs, the large values belong in it.
#
# ## The variance function
#
# Sometimes the spread itself is of interest. The **variance function** $\sigma^2(x) = \operatorname{Var}(Y \mid X = x)$ is the mean of $\{Y - m(X)\}^2$ given $X = x$, so it is one more regression. Smooth the squared residuals:
#
# $$
# \hat\sigma^2(x) = \sum_{i=1}^nW_i(x)\,\{Y_i - \hat m(X_i)\}^2. \tag{17.12}
# $$
#
# Nadaraya–Watson weights are never negative, so neither is this estimate. The error in $\hat m$ matters little, as its bias enters only when squared (Problem 17.6).


# %%
def spread(X, Y, h):
    """The estimated standard deviation of Y, as a function of x."""
    residuals = Y - npt.smoothing_spline(X, Y)(X)
    variance = npt.nadaraya_watson(X, residuals**2, h)
    return lambda x: np.sqrt(variance(x))


# %% jupyter={"source_hidden": true}
# Draw it on both scales, beside an estimate from differences between neighbours.
edges = [0, 1, 3, 6, 9, 13, 18]
titles = ["GAG", "Logarithm of GAG"]
for ax, response in zip(panels(titles, share="x"), [Y, logY]):
    frame = pd.DataFrame({"age": X, "y": response}).sample(frac=1, random_state=0)
    frame = frame.sort_values("age", kind="stable")
    frame["half"] = frame.y.diff() ** 2 / 2
    groups = frame.groupby(pd.cut(frame.age, edges, right=False), observed=True).mean()
    sd = spread(X, response, 1)
    for values in [sd(groups.age.to_numpy()), np.sqrt(groups.half.to_numpy())]:
        change = values[-1] / values[0]
        assert change < 0.5 if response is Y else change > 1.3
    ax.plot(ages, sd(ages), label="smoothed squared residuals")
    ax.plot(groups.age, np.sqrt(groups.half), "o", label="from differences")
    ax.set(xlabel="age (years)", ylabel="standard deviation", ylim=(0, None))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Figure 17.9.** The standard deviation of GAG falls steeply with age. That of its logarithm is steadier, but rises after the age of ten. The dots need no mean curve: in six age groups, they take the variance as half the mean squared difference between children who are neighbours in age.
#
# The two methods agree on both patterns. They differ most for GAG at about two years, where the kernel carries over some of the infants' large variance: (17.12) has a smoothing bias like any other regression.
#
# In the **location–scale model** $Y = m(X) + \sigma(X)Z$, with $Z$ independent of $X$, every quantile curve is $m(x) + \sigma(x)z_\tau$, where $z_\tau$ is a quantile of $Z$. All the standardised residuals then help to estimate $z_\tau$, and the curves cannot cross. In return we assume that the distribution has one shape at all ages, and we rely on squares, which outliers upset even more than they do a mean.
#
# ## Prediction intervals
#
# A confidence band is meant to contain a *curve*, such as the mean at each age. A **prediction interval** is meant to contain a new *observation*. The two are often confused.

# %%
band = npt.confidence_band(mean, 0.9, points=np.unique(X))
lower, upper = (np.interp(X, np.unique(X), end) for end in (band.lower, band.upper))
print(f"{np.mean((lower <= Y) & (upper >= Y)):.0%} of children are in the 90% band")

# %% [markdown]
# Nothing is wrong with the band. A new child misses $\hat m(x)$ by her own noise as well as by the error of the curve, so the variance of the miss is $\sigma^2(x) + \operatorname{Var}\hat m(x)$. The band allows for the second term alone, and shrinks to nothing as $n$ grows. A 90% prediction interval should approach the range from $q_{0.05}(x)$ to $q_{0.95}(x)$.
#
# Our chart is such an interval, but its coverage is only as good as its curves. **Split conformal prediction** gives a guarantee at any sample size, however poor the fit.
#
# 1. Split the rows at random. Fit $\hat m$ to one part, the *training set*.
# 2. For each of the $N$ other rows, the *calibration set*, compute the **conformity score** $R_i = |Y_i - \hat m(X_i)|$.
# 3. For coverage $1 - \alpha$, let $r$ be the $k$th smallest score, where $k = \lceil(1 - \alpha)(N + 1)\rceil$. If $k > N$, let $r = \infty$.
# 4. At a new $x$, predict $\hat m(x) \pm r$.
#
# > **Theorem 17.3 (Conformal coverage).** Let the calibration rows and a new row $(X, Y)$ be independent draws from one distribution, and independent of the training set. Then
# >
# > $$
# > P\{|Y - \hat m(X)| \le r\} \ge 1 - \alpha. \tag{17.13}
# > $$
# >
# > If ties among the scores have probability zero, the probability is exactly $k/(N + 1)$, which is less than $1 - \alpha + 1/(N + 1)$.
#
# *Proof.* Hold the training set fixed, so that $\hat m$ is a fixed function. The new row's score and the $N$ others are then independent and identically distributed. Break any ties at random; by symmetry, the new score is equally likely to take each of the $N + 1$ ranks. If its rank is at most $k$, it is no larger than $r$, and without ties the converse holds too. That event has probability $k/(N + 1) \ge 1 - \alpha$. Now average over the training set. ∎


# %%
def conformal(X, Y, train, calibrate, alpha=0.1):
    """A fitted curve m and a margin r, for the interval m(x) ± r."""
    m = npt.smoothing_spline(X[train], Y[train], df=8)
    scores = np.abs(Y[calibrate] - m(X[calibrate]))
    k = int(np.ceil((1 - alpha) * (len(scores) + 1)))
    return m, np.sort(np.append(scores, np.inf))[k - 1]


# %% [markdown]
# The proof used only that all orders of the rows are equally likely, which is called **exchangeability**. Shuffling ensures that, so we can test the theorem on the children themselves. Each time, 150 train the curve, 99 calibrate it, and the other 65 play new patients.

# %%
trials = []
for _ in range(100):
    train, calibrate, new = np.split(rng.permutation(len(X)), [150, 249])
    trial = {"age": X[new]}
    for name, response in {"GAG": Y, "log GAG": logY}.items():
        m, r = conformal(X, response, train, calibrate)
        trial[name] = np.abs(response[new] - m(X[new])) <= r
    trials.append(pd.DataFrame(trial))

# %% jupyter={"source_hidden": true}
# Tabulate the coverage by age, and check it.
covered = pd.concat(trials, ignore_index=True)
names = ["under 1", "1 to 4", "5 to 9", "10 and over"]
group = pd.cut(covered.pop("age"), [0, 1, 5, 10, 18], right=False, labels=names)
coverage = covered.groupby(group, observed=True).mean().T.assign(all=covered.mean())
assert np.allclose(coverage["all"], 0.9, atol=0.02)
assert coverage.loc["GAG", "under 1"] < 0.78 < 0.97 < coverage.loc["GAG", "5 to 9"]
assert coverage.loc["log GAG"].idxmin() == "10 and over"
coverage.round(2)

# %% [markdown]
# On both scales, 90% of new children are covered. Yet the interval for GAG itself has constant width, and fails infants just as Figure 17.1 did. The theorem promises **marginal coverage**, on average over patients and calibration sets. It does not promise **conditional coverage**, at each age. Logarithms mend the infants' coverage but leave the oldest children short, as Figure 17.9 would lead us to expect.
#
# The proof works for any score that is fixed by the training set, so we can choose one that follows the spread: divide the residual by $\hat\sigma(x)$, or measure how far $Y$ lies outside two quantile curves, as you will on the sheet. What we cannot drop is exchangeability. The guarantee says nothing about another clinic's patients, or about the future of a time series.
#
# ## The whole distribution
#
# An interval suggests that values near its middle are the likeliest. That can be false. We have ten years of Melbourne's daily maximum temperatures, and want to forecast tomorrow's from today's. The slope of (17.10) in $y$ is the conditional density estimate (7.10),
#
# $$
# \hat f(y \mid x) = \sum_{i=1}^nW_i(x)\,K_b(Y_i - y). \tag{17.14}
# $$

# %%
temperature = npt.datasets.melbourne().temperature.to_numpy()
today, tomorrow = temperature[:-1], temperature[1:]


def forecast(x, h=1.5, b=1.5):
    return npt.kde(tomorrow, b, weights=stats.norm.pdf(today, x, h))


# %% [markdown]
# After a mild day, tomorrow is much like today. What do you expect after a day of 38 °C?

# %% jupyter={"source_hidden": true}
# Slider: the density of tomorrow's maximum, given today's.
degrees = np.linspace(5, 48, 173)


def draw_forecast(x=38):
    left, right = panels(["3,649 pairs of days", f"After {x} °C"], share=False)
    points(today, tomorrow, left, markersize=2).axvspan(x - 3, x + 3, alpha=0.2)
    left.set(xlabel="today (°C)", ylabel="tomorrow (°C)", xlim=(5, 45))
    expected = np.average(tomorrow, weights=stats.norm.pdf(today, x, 1.5))
    right.plot(degrees, forecast(x)(degrees))
    right.axvline(expected, color="C1", linewidth=1, label="mean")
    right.set(xlabel="tomorrow (°C)", ylabel="density", ylim=(0, 0.18))
    right.legend()


explore(draw_forecast, x=range(12, 41, 2))

# %% [markdown]
# **Figure 17.10.** The conditional density of tomorrow's maximum temperature in Melbourne. After a very hot day the estimate has two modes, and its mean falls in the trough between them. The shaded strip holds the days that carry most of the weight.
#
# Either the heat holds, or a cool change arrives and the temperature drops by some fifteen degrees. The forecast with the least squared error, about 29 °C, is one of the less likely outcomes. Smoothing can invent modes, so we also count days, separately in each half of the record.

# %%
hot, early = today >= 35, np.arange(len(today)) < 5 * 365
for name, days in {"1981–85": hot & early, "1986–90": hot & ~early}.items():
    counts = np.histogram(tomorrow[days], [20, 27, 34, 41])[0]
    print(f"{name}: {counts} days of 20–27, 27–34 and 34–41 °C")

# %% jupyter={"source_hidden": true}
# Check the density against (17.14), its modes at other bandwidths, and the counts.
W = stats.norm.pdf(today, 38, 1.5) / stats.norm.pdf(today, 38, 1.5).sum()
assert np.isclose(forecast(38)(22), W @ stats.norm.pdf(tomorrow, 22, 1.5), rtol=1e-3)
assert abs(W @ tomorrow - 29) < 1 and hot.sum() == 101
for width in [1.5, 2, 3]:
    for x, modes in [(15, 1), (38, 2)]:
        density = forecast(x, width, width)(degrees)
        assert len(signal.find_peaks(density, prominence=0.002)[0]) == modes
low, middle, high = np.histogram(tomorrow[hot], [20, 27, 34, 41])[0]
assert min(low, high) > 1.5 * middle

# %% [markdown]
# Over the ten years the middle range is much the emptiest. But the trough comes from the first five; in the second, these counts show only a long upper tail. Just 101 days reached 35 °C, and hot days come in spells, so the rows are not independent. We can be surer of the cool mode and of the wide spread than of the trough's depth. A forecaster would do best to state both outcomes, with the chance of each.
#
# ## What to remember
#
# - A quantile minimises the expected check loss. Put that loss in place of the squares, and a line, a local line or a spline estimates a conditional quantile.
# - Quantiles follow increasing transformations, so fit them on a convenient scale. Censoring leaves the quantiles above the floor unchanged, so you may jitter a heap, fit, and cut the curve off. Likewise jitter a count, fit, and round. Outer quantiles need much more data than the median, and separate fits can cross.
# - A median has bounded influence in $y$ and a breakdown point of one half. It is not safe from leverage points, or from a run of bad rows.
# - To estimate a variance function, smooth the squared residuals.
# - A confidence band is for a curve, and a prediction interval for an observation. Split conformal intervals cover exchangeable rows on average, but need not cover at each $x$.
# - Look at the conditional density before you summarise it by a centre and a width.
#
# On [the exercise sheet](../exercises/17_quantiles_and_outliers/17_quantiles_and_outliers.ipynb) you build a conformal interval from quantile curves, race the mean against the median, and measure how inequality of earnings changes with age. [Chapter 18](18_shape_restrictions.ipynb) adds what theory says about the shape of a curve.
#
# ## Problems
#
# **Problem 17.1.** A sample is $1, 2, 4, 7, 16$. (a) Find the total check loss at each of these five values for $\tau = 0.7$, and so the sample quantile. (b) Find every minimiser for $\tau = 0.6$. (c) What happens to the answer to (a), and to the mean, if 16 is typed as 160?
#
# **Problem 17.2.** A baker makes $q$ loaves at a cost of $c$ each, and sells $\min(Y, q)$ of them at a price $p > c$. Unsold loaves are worthless. (a) Show that expected profit is greatest at a quantile of the demand $Y$, and find its level. (b) Demand is exponential with mean 100, $c = 1$ and $p = 4$. Find the best $q$, and use (17.3) to find the expected profit that is lost by baking the mean demand instead.
#
# **Problem 17.3.** A quantile regression has an intercept. At a minimum of (17.4), let $n_-$ residuals be negative and $n_0$ be zero. (a) Show that $n_- \le n\tau \le n_- + n_0$. Does this hold for (17.7)? (b) Show that the fit remains a minimiser if a response that lies above it is raised by any amount.
#
# **Problem 17.4.** (a) Use (17.8) to compare the variances of the median and the mean for normal data, and for the Laplace density $\frac12e^{-|y|}$. (b) The noise is normal with a constant variance. Use (17.9) to find the ratio of the best bandwidth for $q_\tau$ to that for the mean curve, and evaluate it at $\tau = 0.5$ and $0.95$.
#
# **Problem 17.5.** (a) True quantiles $q_1 \le q_2$ have crossed estimates $a_1 > a_2$. Show that exchanging the estimates cannot raise the sum of squared errors, and extend this to sorting any number of them. (b) Every conditional quantile of $Y$ is linear in $x$ on the whole real line. Show that the lines are parallel. What does this say about linear quantile regression under heteroskedasticity?
#
# **Problem 17.6.** A linear smoother has matrix $S$. The noise is independent with variance $\sigma^2$, and $\hat m(X_i)$ has bias $\beta_i$. (a) Show that the $i$th residual has mean square $\beta_i^2 + \sigma^2(1 - 2S_{ii} + \sum_jS_{ij}^2)$. (b) Another estimate of the variance is $\sum_iW_iY_i^2 - (\sum_iW_iY_i)^2$. For noiseless data $Y = cX$, a Gaussian kernel and a dense uniform design, show that it gives $c^2h^2$ away from the ends. What does (17.12) give, if $\hat m$ is a local line?
#
# **Problem 17.7.** Conformity scores are independent, with a continuous distribution function $G$. (a) What is the least $N$ that gives a finite 95% interval? (b) Given the calibration set, the coverage is $G(r)$. Show that it has the Beta$(k, N + 1 - k)$ distribution, and find its standard deviation for $N = 99$ and $\alpha = 0.1$. (c) One tenth of a population has $Y$ uniform on $[-100, 100]$, and the rest uniform on $[-1, 1]$. With $\hat m = 0$, $\alpha = 0.1$ and a very large $N$, find the coverage in each group, and propose a cure. *Hint:* for (b), follow the proof of Proposition 6.2. The Beta$(a, b)$ distribution has mean $p = a/(a + b)$ and variance $p(1 - p)/(a + b + 1)$.
#
# **Problem 17.8.** A response $Y \ge 0$ is zero with probability $p$, and each zero is replaced by a uniform draw from $(-w, 0)$. (a) Show that the $\tau$-quantile becomes $-w(1 - \tau/p)$ if $p > \tau$, and is otherwise unchanged. (b) Let $Y = \max(0, \mu + Z)$, with $Z$ standard normal. For which $w$ does the jittered median, as a function of $\mu$, have no corner at 0? (c) Is it then a straight line? What follows for a linear model?
#
# ## Further reading
#
# Quantile regression is due to Koenker and Bassett (1978), and Koenker (2005) is the standard text. Yu and Jones (1998) study the local line. Koenker, Ng and Portnoy (1994) fit quantile splines with a different penalty from (17.7), and Fasiolo and others (2021) use a rounded loss for additive models, as R's `qgam` does. Machado and Santos Silva (2005) jitter counts, and Powell (1986) treats censoring. For rearrangement, see Chernozhukov, Fernández-Val and Galichon (2010).
#
# Huber (1964) found a compromise between the mean and the median, and Hampel (1974) explains the influence function. Fan and Yao (1998) analyse the smoothing of squared residuals. Conformal prediction is the subject of Vovk, Gammerman and Shafer (2005); Lei and others (2018) treat regression, and Romano, Patterson and Candès (2019) combine it with quantile curves. The Melbourne example comes from Hyndman, Bashtannyk and Grunwald (1996). Full references are in the [bibliography](../docs/bibliography.md).
