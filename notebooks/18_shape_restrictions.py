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
# # 18. Shape restrictions
#
# How much of the chemical GAG should a healthy child's urine contain? [Chapter 17](17_quantiles_and_outliers.ipynb) charted its concentration in 314 children aged up to 17, and it plainly falls as they grow. Suppose that we are willing to assume that its mean never rises. How do we tell an estimator so, and what do we gain?
#
# By the end you will be able to
#
# - fit an increasing or decreasing curve with no bandwidth at all;
# - prove that doing so brings the data closer to a monotone truth;
# - make a spline monotone or concave, by constrained least squares;
# - say what a true restriction gains and a false one costs, and test one;
# - estimate a decreasing density by maximum likelihood.
#
# You need the empirical distribution function from [chapter 2](02_naive_estimator.ipynb), the smoothing spline from [chapter 10](10_local_polynomials_and_splines.ipynb) and the bootstrap from [chapter 14](14_uncertainty.ipynb). Allow about two hours, and as long again for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import interpolate, optimize, spatial, stats
from scipy.special import expit

import npteach as npt
from npteach.course import DATA, TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(18)

# %% [markdown]
# We begin with chapter 10's spline, which knows nothing of our assumption. In this chapter we call such a curve *free*.

# %%
children = npt.datasets.gagurine()
free = npt.smoothing_spline(children.age, children.gag)
ages = np.linspace(0, children.age.max(), 500)
rising = free.derivative(ages) > 0

# %% jupyter={"source_hidden": true}
# Draw the free spline, and mark where it rises.
assert rising[np.abs(ages - 10) < 0.5].all() and rising[-1]


def children_panels():
    axes = panels(["All ages", "From six years"], share=False)
    for ax in axes:
        points(children.age, children.gag, ax).set(xlabel="age", ylabel="GAG")
    axes[1].set(xlim=(6, 18), ylim=(1, 11))
    return axes


for ax in children_panels():
    ax.plot(ages, free(ages), label="free spline")
    ax.plot(ages, np.where(rising, free(ages), np.nan), lw=3.5, label="where it rises")
ax.figure.axes[0].legend()
plt.show()

# %% [markdown]
# **Figure 18.1.** GAG falls steeply in infancy and then slowly. The free spline rises at around ten years, and again at the far end.
#
# The spline needs flexibility to follow the first two years, and has the same flexibility where there is little to follow. More smoothing would remove the rises, at the price of bias among the infants. We need a different kind of control.
#
# [Chapter 0](00_why_nonparametric.ipynb) remarked that theory seldom gives a formula, but often gives a direction or a bend. Demand falls with price, a larger dose kills more insects, and each extra worker adds less to output than the last. Such an assumption is a **shape restriction**. A curve is **monotone** if it is increasing or decreasing, and throughout we allow flat stretches: "increasing" means never falling. It is **concave** if its slope is decreasing, and **convex** if its slope is increasing.
#
# ## Isotonic regression
#
# Least squares over all curves is useless, since it merely joins the points. Try it over all *increasing* curves. Sort the rows so that $X_1 < \dots < X_n$, and write $g_i$ for a curve's height at $X_i$. The **isotonic regression** $\hat m = (\hat m_1, \dots, \hat m_n)$ minimises
#
# $$
# \sum_{i=1}^n w_i(Y_i - g_i)^2 \quad\text{subject to}\quad g_1 \le \dots \le g_n. \tag{18.1}
# $$
#
# The weights $w_i$ are 1 unless there are ties. Rows with the same $X$ must get the same height, so we replace them by their mean, with their number as its weight. For a decreasing curve, fit $-Y$ and change the sign back.
#
# Take two points first. If $Y_1 \le Y_2$, the data already obey the restriction and we keep them. Otherwise they are *violators*. The best that we can do is to give both the same height, and the best common height is their mean.
#
# The **pool adjacent violators algorithm**, or PAVA, repeats that step. Read the data from the left, starting a new **block** with each point. Whenever the last block's mean is below that of the block before, pool the two. For $1, 4, 5, 0, 6$, nothing happens until the 0, which is pooled with the 5 to give 2.5. That is below 4, so we pool again, and end with $1, 3, 3, 3, 6$.


# %%
def pava(Y, w):
    """The increasing sequence nearest to Y, in squares with weights w."""
    blocks = []  # Each holds a mean, a total weight and a number of points.
    for mean, weight in zip(Y, w):
        size = 1
        while blocks and blocks[-1][0] > mean:
            last, its_weight, its_size = blocks.pop()
            mean = (its_weight * last + weight * mean) / (its_weight + weight)
            weight, size = weight + its_weight, size + its_size
        blocks.append((mean, weight, size))
    means, _, sizes = zip(*blocks)
    return np.repeat(means, sizes)


print(pava([1, 4, 5, 0, 6], np.ones(5)))

# %% [markdown]
# Each pooling removes a block, so there are fewer than $n$ poolings in all. The slider feeds the algorithm one point at a time. Its right panel plots the running total of $Y$ against the number of points, which is called the **cumulative sum diagram**, along with the running total of the fit. Before you move it, predict: can a new point ever raise an earlier fitted value? And how are the two totals related?

# %% jupyter={"source_hidden": true}
# Slider: the algorithm after each of twelve points.
toy = np.array([-3, -1, -4, 0, 2, -1, 1, -3.5, 3, 4.5, 1, 4])


def draw_pooling(seen=12):
    fit, i = pava(toy[:seen], np.ones(seen)), np.arange(seen + 1)
    left, right = panels([f"After {seen} points", "Running totals"], share="x")
    left.plot(i[1:], toy[:seen], "o", color=DATA)
    left.stairs(fit, i + 0.5, baseline=None, linewidth=2)
    left.set(xlabel="i", ylabel="Y", xlim=(-0.5, 12.8), ylim=(-5, 5))
    right.plot(i, np.r_[0, toy[:seen].cumsum()], "o-", color=DATA, label="data")
    right.plot(i, np.r_[0, fit.cumsum()], label="fit")
    right.set(xlabel="i", ylabel="sum of the first i", ylim=(-11, 4))
    right.legend(loc="upper center")


explore(draw_pooling, seen=range(2, 13))

# %% [markdown]
# **Figure 18.2.** Pooling adjacent violators gives a step function. Its running total is a string pulled tight beneath the running total of the data.
#
# <details><summary>Answer</summary>
#
# No: a new point is pooled only if it is lower, so earlier values can only fall. The fit's total is the **greatest convex minorant** of the data's, the highest convex curve that stays on or below it. The fitted values are its slopes. The two touch at the end of every block.
#
# </details>
#
# Now the children. SciPy has the same algorithm, and we check ours against it.

# %%
by_age = children.groupby("age").gag.agg(["mean", "size"])
steps = -pava(-by_age["mean"], by_age["size"])
theirs = optimize.isotonic_regression(
    by_age["mean"], weights=by_age["size"], increasing=False
)
print(f"{len(np.unique(steps))} levels; SciPy agrees: {np.allclose(steps, theirs.x)}")

# %% jupyter={"source_hidden": true}
# Draw the decreasing step function.
assert np.allclose(steps, theirs.x)
for ax in children_panels():
    ax.step(by_age.index, steps, where="mid")
plt.show()

# %% [markdown]
# **Figure 18.3.** The decreasing isotonic regression of GAG on age. The steps are short where the curve is steep and long where it is nearly level.
#
# This is a regression on bins, in which the data have chosen the bins. We gave no bandwidth, and yet the amount of averaging varies from place to place as we would wish. The criterion says nothing about heights between the data; we have put each jump half-way.
#
# ## It is a projection
#
# Why does pooling solve (18.1), and why should the solution be any good? One inequality answers both questions. Write $\langle u, v\rangle = \sum_iw_iu_iv_i$ and $\lVert u\rVert^2 = \langle u, u\rangle$. The increasing sequences form a **convex set**: the line segment between any two of them lies in the set. The point of a set that is nearest to $Y$ is the **projection** of $Y$ on it.
#
# > **Theorem 18.1 (Projection).** Let $C$ be a closed convex set of vectors. A point $\hat m$ of $C$ is the projection of $Y$ on $C$ if and only if
# >
# > $$
# > \langle Y - \hat m,\ g - \hat m\rangle \le 0 \quad\text{for every } g \text{ in } C. \tag{18.2}
# > $$
# >
# > In that case, for every $g$ in $C$,
# >
# > $$
# > \lVert\hat m - g\rVert^2 \le \lVert Y - g\rVert^2 - \lVert Y - \hat m\rVert^2. \tag{18.3}
# > $$
#
# *Proof.* Move from $\hat m$ a share $t$ of the way towards $g$, which keeps us in $C$. The squared distance from $Y$ becomes
#
# $$
# \lVert Y - \hat m\rVert^2 - 2t\langle Y - \hat m,\ g - \hat m\rangle + t^2\lVert g - \hat m\rVert^2.
# $$
#
# If (18.2) failed, a small $t$ would bring us nearer, so $\hat m$ would not be the projection. If it holds, put $t = 1$ to get (18.3), which shows that every other $g$ is further from $Y$. ∎
#
# Now let $g$ be the true curve. If that is increasing, (18.3) says that *the fit is never further from the truth than the data are*. This holds in every sample, whatever the noise. Nor need $Y$ be raw data: project the fitted values of any estimator, and their sum of squared errors cannot grow. The promise is about that sum, however, and a single height may get worse.
#
# > **Proposition 18.2 (Pooling works).** For positive weights, PAVA gives the minimiser of (18.1).
#
# *Proof.* In every block, each initial stretch has a mean at least as large as the block's. This is true of single points, and it survives the pooling of a higher block with a lower one on its right. A stretch that ends in the left block has at least that block's mean. One that ends in the right block leaves out a final stretch, whose mean is at most that block's.
#
# So the running total of the residuals, $R_k = \sum_{i \le k}w_i(Y_i - \hat m_i)$, is never negative, and is zero at the end of each block, as in Figure 18.2. Now *sum by parts*: write each $w_i(Y_i - \hat m_i)$ as $R_i - R_{i-1}$, with $R_0 = R_n = 0$, and collect the terms in each $R_k$. This gives
#
# $$
# \langle Y - \hat m,\ g\rangle = -\sum_{k<n}R_k\,(g_{k+1} - g_k).
# $$
#
# This is at most 0 for any increasing $g$. It is exactly 0 for $g = \hat m$, which jumps only where $R_k = 0$. Subtracting gives (18.2). ∎
#
# ## The cube-root rate
#
# How long is a block? Here is a heuristic argument. A block of width $h$ at $x$ holds about $nhf(x)$ points, where $f$ is the density of $X$, so the noise in its mean is $\sigma/\sqrt{nhf(x)}$. The truth rises by $m'(x)h$ from one block to the next. Pooling goes on while the noise is large enough to reverse that rise, and stops when
#
# $$
# m'(x)\,h \approx \frac{\sigma}{\sqrt{nhf(x)}}, \quad\text{or}\quad
# h \approx \left\{\frac{\sigma^2}{nf(x)\,m'(x)^2}\right\}^{1/3}. \tag{18.4}
# $$
#
# Blocks are short where the curve is steep, as we saw. The error is of the size of either side of the first equation, and so of order $n^{-1/3}$. The exact result, which we quote, depends on $\sigma$, $f$ and $m'$ in the same way.
#
# > **Theorem 18.3 (Limit at a point).** Let the $X_i$ be independent draws from $f$, and the noise terms independent of them, and independent and identically distributed with mean 0 and variance $\sigma^2$. Let $m$ be increasing. At an interior point $x$, let $f$ and $m'$ be continuous and positive. Then, in distribution,
# >
# > $$
# > n^{1/3}\{\hat m(x) - m(x)\} \to \left\{\frac{4\sigma^2m'(x)}{f(x)}\right\}^{1/3}Z. \tag{18.5}
# > $$
#
# The variable $Z$ has **Chernoff's distribution**. It is the place where $W(t) - t^2$ is greatest, for a Brownian motion $W$ that runs both ways from 0: the cumulative sum diagram, seen close up, is a random walk added to a parabola. All that we need to know is that $Z$ is symmetric about 0, with standard deviation 0.513. We try $m(x) = x$ on an even grid over $[0, 1]$, with $\sigma = 0.3$.


# %%
def isotonic(Y):
    return optimize.isotonic_regression(Y).x


def errors(n):
    """The error of the fit at each of n points, in one sample."""
    m = np.arange(1, n + 1) / n
    return isotonic(m + 0.3 * rng.normal(size=n)) - m


# %% jupyter={"source_hidden": true}
# Tabulate the root mean squared error over 500 samples, beside (18.5).
table = {}
for n in [50, 400, 3200]:
    found = np.array([errors(n)[[n // 2, -1]] for _ in range(500)])
    middle, last = np.sqrt(np.mean(found**2, axis=0))
    formula = 0.513 * (4 * 0.3**2 / n) ** (1 / 3)
    assert abs(middle / formula - 1) < 0.12 and 0.18 < last < 0.3
    table[n] = {"RMSE in the middle": middle, "by (18.5)": formula, "at the end": last}
pd.DataFrame(table).T.rename_axis("n").round(3)

# %% [markdown]
# In the middle, eight times the data halve the error, as the formula says. A local line has an error of order $n^{-2/5}$, which is smaller, but it needs a second derivative and a bandwidth. So monotonicity alone does about as much for us as one derivative would.
#
# ## Two traps
#
# ### The ends spike
#
# The table's last column does not shrink at all. The last fitted value is the largest of the means of the last $1, 2, 3, \dots$ responses (Problem 18.4), so it is at least $Y_n$. If $Y_n$ happens to be high, it violates nothing and is left as a block by itself, however large the sample. Likewise, the first value is too low. This is the **spiking problem**.

# %% jupyter={"source_hidden": true}
# Draw the errors of ten fits at each of two sample sizes.
for ax, n in zip(panels(["n = 100", "n = 3200"]), [100, 3200]):
    for _ in range(10):
        ax.plot(np.arange(1, n + 1) / n, errors(n), color="C0", lw=0.8, alpha=0.7)
    ax.axhline(0, **TRUTH)
    ax.set(xlabel="x", ylabel="fit less truth")
plt.show()

# %% [markdown]
# **Figure 18.4.** Errors of ten isotonic fits to a straight line. More data shrink the errors inside the range, but only narrow the spikes at its ends.
#
# The children's decreasing fit escaped by luck: the newborns' values are lowish and the oldest child's is high, so both were pooled. Never report the end value of an isotonic fit as a minimum or maximum response. Stay a few blocks inside, or use the spline of the next section.
#
# ### The ordinary bootstrap fails
#
# Formula (18.5) involves the unknown slope, so it is tempting to resample rows instead. The bootstrap supposes that $\hat m^* - \hat m$ varies as $\hat m - m$ does. But the error depends on the slope of the truth, and in the bootstrap's world the truth is a staircase, with steps just as wide as the blocks that are being estimated. That mismatch does not fade as $n$ grows.
#
# We test the supposition directly. If $q_{0.025}$ and $q_{0.975}$ are quantiles of $\hat m^* - \hat m$, the error $\hat m - m$ should lie between them in 95% of samples. That is the coverage of the **basic bootstrap interval**. We compare a mean over a fixed window, for which the bootstrap is sound.


# %% jupyter={"source_hidden": true}
# Bootstrap both estimates at x = 0.5, with 39 draws in each of 400 samples.
def at_the_middle(X, Y):
    near = np.abs(X - 0.5) < 0.15
    return isotonic(Y)[np.searchsorted(X, 0.5)], Y[near].mean()


def bootstrap_once(n):
    X = np.sort(rng.uniform(size=n))
    Y = X + 0.3 * rng.normal(size=n)
    drawn = np.sort(rng.integers(n, size=(39, n)))
    draws = np.array([at_the_middle(X[i], Y[i]) for i in drawn])
    low, high = draws.min(axis=0), draws.max(axis=0)  # Each cuts off 1 in 40.
    estimate = np.array(at_the_middle(X, Y))
    basic = (low - estimate <= estimate - 0.5) & (estimate - 0.5 <= high - estimate)
    return basic, (low <= 0.5) & (high >= 0.5)


table = {}
for n in [200, 1600]:
    basic, percentile = np.mean([bootstrap_once(n) for _ in range(400)], axis=0)
    assert basic[0] < 0.9 < basic[1] and percentile[0] > 0.9
    table[n] = [basic[1], basic[0], percentile[0]]
labels = ["window mean, basic", "isotonic, basic", "isotonic, percentile"]
pd.DataFrame(table, labels).T.rename_axis("n").round(2)

# %% [markdown]
# Each coverage has a simulation error of 0.01 or 0.02. For the isotonic fit the basic interval falls well short, at both sizes. Chapter 8's percentile interval, which takes the quantiles of $\hat m^*$ as they are, does much better in this example. But if the bootstrap distribution were right, the two would agree, since $Z$ is symmetric. So the usual reasoning gives no grounds to trust either. Two repairs are known to work. The $m$-out-of-$n$ bootstrap resamples far fewer than $n$ rows, and rescales by the cube-root rate. A smoothed bootstrap generates the new responses round a *smooth* monotone curve. Both bring back a tuning constant.
#
# ## Splines with a shape
#
# Usually we believe that a curve is smooth as well as monotone, and we can use both beliefs. As in chapter 10, write a natural cubic spline as $g = \sum_ja_jb_j$, with knots $t_j$, $B_{ij} = b_j(X_i)$ and $\Omega_{jk} = \int b_j''b_k''$. Any derivative of $g$ at any point is linear in $a$. So a shape becomes a set of linear inequalities, and the problem is **constrained least squares**: minimise
#
# $$
# \lVert Y - Ba\rVert^2 + \lambda a^\top\Omega a \quad\text{subject to}\quad Aa \ge 0. \tag{18.6}
# $$
#
# Finitely many inequalities can hold the shape everywhere.
#
# - **Concave.** The second derivative is linear between knots and zero beyond them. It is enough that $g''(t_j) \le 0$ at each knot, so $A_{jk} = -b_k''(t_j)$.
# - **Increasing.** The slope is quadratic between knots, and could dip below zero there even if it were positive at every knot. We ask instead that $g'(t_j) + \frac12(t_{j+1} - t_j)g''(t_j) \ge 0$ for each interval. The slope is everywhere a weighted mean of these numbers (Problem 18.6), so this suffices, though it is slightly more than is needed.
#
# > **Proposition 18.4 (The restricted spline is a projection).** Let $H = B^\top B + \lambda\Omega$ be positive definite, and let $\hat a = H^{-1}B^\top Y$ be the free spline's coefficients. The solution $\tilde a$ of (18.6) is the projection of $\hat a$ on the set $Aa \ge 0$, in the norm $\lVert v\rVert_H^2 = v^\top Hv$.
#
# *Proof.* The criterion is $a^\top Ha - 2a^\top H\hat a + Y^\top Y$. Completing the square makes it $\lVert a - \hat a\rVert_H^2$ plus a term that is free of $a$. ∎
#
# So a free spline that already obeys the inequalities is left alone. To compute the projection, give each inequality a Lagrange multiplier $u_j \ge 0$. At the solution $\tilde a = \hat a + H^{-1}A^\top u$, and by a standard duality, which we quote, $u$ makes $\lVert\tilde a\rVert_H$ as small as it can. Factor $H = LL^\top$, so that $\lVert\tilde a\rVert_H = \lVert L^\top\hat a + L^{-1}A^\top u\rVert$. Minimising that over $u \ge 0$ is **non-negative least squares**, which SciPy provides. An inequality with $u_j > 0$ holds with equality, and is said to **bind**.


# %%
def projection(H, A):
    """The function that takes free coefficients to restricted ones."""
    L = np.linalg.cholesky(H)
    M, push = np.linalg.solve(L, A.T), np.linalg.solve(H, A.T)
    return lambda a: a + push @ optimize.nnls(M, -L.T @ a, maxiter=5000)[0]


# %% [markdown]
# We try it on chapter 0's 205 Canadian men, whose log earnings should, in theory, be concave in age. The basis and the penalty are built as in chapter 10. For $\lambda$ we take REML's choice for the free curve.

# %%
men = npt.datasets.cps71()
age, wage = men.age.to_numpy(float), men.logwage.to_numpy()
t = np.unique(age)
b = interpolate.CubicSpline(t, np.eye(len(t)), bc_type="natural")
simpson = [(1 / 6, t[:-1]), (4 / 6, (t[:-1] + t[1:]) / 2), (1 / 6, t[1:])]
Omega = sum(w * (b(u, 2).T * np.diff(t)) @ b(u, 2) for w, u in simpson)

# %%
earnings, B = npt.smoothing_spline(age, wage), b(age)
H = B.T @ B + earnings.penalty * Omega
make_concave = projection(H, A=-b(t[1:-1], 2))
a_free = np.linalg.solve(H, B.T @ wage)
a_concave = make_concave(a_free)

# %% [markdown]
# The package does the same when given a `shape`, which may be `"increasing"`, `"decreasing"`, `"convex"`, `"concave"` or a pair. Its `df` argument sets $\lambda$ through the degrees of freedom of the free curve, and if you leave it out REML chooses. A binding inequality removes one direction in which the fit could move, and `.df` reports the degrees of freedom that are left.

# %%
concave = npt.smoothing_spline(age, wage, earnings.df, shape="concave")
print(f"the package agrees: {np.allclose(B @ a_concave, concave.fitted)}")
print(f"df: {earnings.df:.1f} free, {concave.df:.1f} concave")

# %% [markdown]
# We return to these men shortly. First we can give the doctors their curve, and try a pair of shapes as well.

# %%
falling = npt.smoothing_spline(children.age, children.gag, shape="decreasing")
easing = npt.smoothing_spline(
    children.age, children.gag, shape=("decreasing", "convex")
)
print(falling([1, 5, 10, 15]).round(1))

# %% jupyter={"source_hidden": true}
# Check the shapes, compare with R's scam and the step function, and draw.
assert np.allclose(B @ a_concave, concave.fitted)
make_increasing = projection(H, b(t[:-1], 1) + np.diff(t)[:, None] * b(t[:-1], 2) / 2)
increasing = npt.smoothing_spline(age, wage, earnings.df, shape="increasing")
assert np.allclose(B @ make_increasing(a_free), increasing.fitted)
beyond, at = np.linspace(-5, 30, 3501), [1, 5, 10, 15]
assert falling.derivative(beyond).max() < 1e-8
assert easing.derivative(beyond, 2).min() > -1e-8
assert np.allclose(falling(at), [17.8, 9.1, 6.5, 4.7], atol=0.7)
assert np.allclose(falling(at), np.interp(at, by_age.index, steps), atol=0.5)

for ax in children_panels():
    ax.plot(ages, free(ages), color="C1", linewidth=1.2, label="free")
    ax.plot(ages, falling(ages), color="C0", label="decreasing")
    ax.plot(ages, easing(ages), color="C2", label="decreasing and convex")
ax.figure.axes[0].legend()
plt.show()

# %% [markdown]
# **Figure 18.5.** The decreasing spline levels the free one's rises, and otherwise follows it. Asking for convexity too removes the plateau at ten years.
#
# Mean GAG is about 18 at one year, 9 at five, 6.6 at ten and 4.4 at fifteen. The step function agrees to within 0.5. R's `scam`, which imposes the shape in another way, gives 17.8, 9.1, 6.5 and 4.7. Convexity makes a tidier picture, but we had no grounds for assuming it, and the plateau may be real.
#
# A shape can also go in a formula, as in `"y ~ s(x, shape='increasing') + s(z)"`. With a family from [chapter 16](16_binary_and_count_responses.ipynb), it applies on the scale of the link. The band from `npt.confidence_band` is built round a rougher *free* spline, so it does not rely on the restriction, and is no narrower for it. Be wary of bootstrapping the restricted curve where an inequality binds or nearly does: Problem 18.3 shows why.
#
# ## What a restriction gains, and what it costs
#
# We fit free and increasing splines to the same samples, from three curves with $\sigma = 0.2$. The first climbs steadily. The second is increasing too, but is level for most of its length. The third has a dip, so that the restriction is false.

# %%
truths = {
    "steep": lambda x: x + x**2 / 2,
    "level, then rising": lambda x: expit(30 * (x - 0.75)),
    "dip": lambda x: x - 0.7 * np.exp(-0.5 * ((x - 0.6) / 0.08) ** 2),
}


def both_fits(x, m):
    Y = m + 0.2 * rng.normal(size=len(x))
    return [npt.smoothing_spline(x, Y, shape=s).fitted for s in [None, "increasing"]]


# %% jupyter={"source_hidden": true}
# Simulate 25 samples of each case, and draw the first five increasing fits.
cases = [*((name, 100) for name in truths), ("dip", 1000)]
table, axes = {}, dict(zip(truths, panels(list(truths))))
for name, n in cases:
    x = np.linspace(0, 1, n)
    m = truths[name](x)
    fits = np.array([both_fits(x, m) for _ in range(25)])
    loss = 1000 * np.mean((fits - m) ** 2, axis=2)
    change = loss[:, 1] - loss[:, 0]
    table[name, n] = [*loss.mean(axis=0), change.mean(), stats.sem(change)]
    if n == 100:
        axes[name].plot(x, fits[:5, 1].T, color="C0", linewidth=0.9)
        axes[name].plot(x, m, **TRUTH)
        axes[name].set(xlabel="x", ylabel="y")
plt.show()

# %% [markdown]
# **Figure 18.6.** Increasing splines from five samples of 100, for each of three true curves (dashed). Where the truth dips, every fit is level.
#
# The table gives 1,000 times the mean squared error, over 25 samples. Since both fits use the same samples, the standard error is that of their paired difference.

# %% jupyter={"source_hidden": true}
# Tabulate the errors, and find the least that any increasing curve has at the dip.
floor = 1000 * np.mean((isotonic(m) - m) ** 2)
risk = pd.DataFrame(table, ["free", "increasing", "difference", "its se"]).T
ratio = (risk.increasing / risk.free).to_numpy()
assert abs(ratio[0] - 1) < 0.05 and 0.55 < ratio[1] < 0.9
assert ratio[2] > 2 and ratio[3] > 10 and floor < risk.increasing.iloc[3] < 1.2 * floor
print(f"no increasing curve comes nearer to the dip than {floor:.1f}")
risk.rename_axis(["truth", "n"]).round(2) + 0  # Adding 0 turns −0 into 0.

# %% [markdown]
# A true restriction helps only where the free fit would have broken it. On the steep curve that hardly ever happens, and we gain nothing to speak of. On the level stretch the free fit wanders up and down, so the restriction removes roughly a fifth of the error. If the true slope is positive everywhere, violations grow rare as $n$ grows and the gain disappears: a shape does not improve a smoother's rate of convergence.
#
# A false restriction does lasting harm. The fit approaches the projection of the truth, whose distance from the truth no amount of data can reduce. With 1,000 rows, nearly all of the error is this bias. Worse, the fitted curve looks perfectly respectable, so always draw the free one beside it.
#
# ## Is the earnings curve concave?
#
# The men's free curve sags in their forties, which a concave curve cannot do. This is the dip of Figure 0.3. Is that more than noise? A natural statistic is the amount by which the restriction raises the criterion in (18.6). By Proposition 18.4, that is
#
# $$
# T = (\tilde a - \hat a)^\top H(\tilde a - \hat a). \tag{18.7}
# $$
#
# To judge it we need samples from a world in which the curve *is* concave. Earnings are more variable at some ages than at others, so we use chapter 14's wild bootstrap: $Y_i^* = g(X_i) + e_iV_i$, with random signs $V_i$. The $e_i$ are the free fit's residuals, divided by $\sqrt{1 - S_{ii}}$ to undo their shrinkage, where $S$ is the smoother matrix. We hold $\lambda$ fixed.
#
# But which concave $g$? The concave fit is the most plausible, but it is too strongly bent when the truth is nearly straight, and the test then rejects too often. A straight line is the **least favourable** case, in which every inequality is on the point of failing and noise most easily inflates $T$. It gives a more cautious test. We try both.

# %%
coefficients = np.linalg.solve(H, B.T)
e = (wage - B @ a_free) / np.sqrt(1 - np.diag(B @ coefficients))


def statistic(Y):
    a = coefficients @ Y
    gap = make_concave(a) - a
    return gap @ H @ gap


def wild(g, repeats=499):
    signs = rng.choice([-1, 1], (repeats, len(e)))
    return np.array([statistic(g + e * V) for V in signs])


# %%
T, line = statistic(wage), np.polyval(np.polyfit(age, wage, 1), age)
null = {"concave fit": wild(B @ a_concave), "straight line": wild(line)}
for name, draws in null.items():
    print(f"from the {name}: p = {(1 + np.sum(draws >= T)) / (1 + len(draws)):.2f}")

# %% jupyter={"source_hidden": true}
# Draw the two curves, and the statistic among its bootstrap values.
assert 0.15 < np.mean(null["concave fit"] >= T) < np.mean(null["straight line"] >= T)
left, right = panels(["Two fits", "Samples from the concave fit"], share=False)
points(age, wage, left)
left.plot(t, a_free, color="C1", label="free")
left.plot(t, a_concave, color="C0", label="concave")
left.set(xlabel="age", ylabel="log earnings", ylim=(12.3, 14.6))
left.legend(loc="lower center")
right.hist(null["concave fit"], 30, color=DATA)
right.axvline(T, color="C0", label="observed")
right.set(xlabel="T", ylabel="samples")
right.legend()
plt.show()

# %% [markdown]
# **Figure 18.7.** Left: the concave spline bridges the free one's sag with a nearly straight stretch (the most extreme earnings are out of view). Right: a concave curve often produces a sag as large by chance.
#
# Neither test rejects. That does not show that the curve is concave, unless the test would have noticed a departure. So we ask how often it would reject if the free curve, sag and all, were the truth. As a second opinion that needs no spline, we also measure the sag directly: the average of the mean log earnings at ages 32–38 and 50–56, less the mean at 41–47. For a concave curve and evenly spread ages, this is at most zero.

# %%
power = np.mean(wild(B @ a_free) > np.quantile(null["concave fit"], 0.95))
groups = [wage[np.abs(age - centre) <= 3] for centre in [35, 44, 53]]
contrast = np.array([0.5, -1, 0.5])
sag = contrast @ [group.mean() for group in groups]
se = np.linalg.norm(contrast * [stats.sem(group) for group in groups])
print(f"power about {power:.1f}; sag {sag:.2f} ± {1.96 * se:.2f}")

# %% jupyter={"source_hidden": true}
# Check that the test has little power, and that the interval allows both answers.
assert power < 0.45 and sag - 1.96 * se < 0 and sag + 1.96 * se > 0.25

# %% [markdown]
# The test would usually miss a sag of the size that we see. The interval includes zero, even though we chose its ages after looking at the curve, but it also includes a dip of a quarter in log earnings. These 205 men are compatible with concavity and cannot establish it. If we impose it, we do so on the authority of the theory.
#
# ## A decreasing density
#
# In [chapter 1](01_histogram.ipynb), maximum likelihood over all densities collapsed into spikes on the data. A shape restriction rescues it. If a density on $(0, \infty)$ must be decreasing, it cannot be high at one observation without being as high all the way back to zero, which uses up its area.
#
# Let the distinct observations be $t_1 < \dots < t_q$, seen $c_1, \dots, c_q$ times, and put $t_0 = 0$. Make a histogram with a bin $(t_{j-1}, t_j]$ for each, whose widths and heights are
#
# $$
# w_j = t_j - t_{j-1}, \qquad Y_j = \frac{c_j}{nw_j}. \tag{18.8}
# $$
#
# The **Grenander estimator** $\hat f$ is the decreasing isotonic regression of these heights, weighted by the widths. Pooling keeps the area, so it is a density. The cumulative sum diagram is now the empirical distribution function, and $\hat f$ is the slope of the **least concave majorant**, the lowest concave curve on or above it.


# %%
def grenander(X):
    """The edges of the bins, and the density in each."""
    values, counts = np.unique(X, return_counts=True)
    edges = np.r_[0, values]
    w = np.diff(edges)
    return edges, -pava(-counts / (len(X) * w), w)


# %% [markdown]
# > **Proposition 18.5 (Grenander).** For positive observations, $\hat f$ maximises the likelihood among decreasing densities on $(0, \infty)$.
#
# *Proof.* Let $g$ be another, with heights $g_j = g(t_j)$, and write $\hat f_j = \hat f(t_j)$. Since $\log z \le z - 1$, its mean log-likelihood exceeds that of $\hat f$ by
#
# $$
# \sum_jw_jY_j\log\frac{g_j}{\hat f_j} \le \sum_jw_jY_j\frac{g_j}{\hat f_j} - 1.
# $$
#
# Within a block $\hat f_j$ is constant, and the summation by parts in Proposition 18.2 gives $\sum w_jY_jg_j \le \sum w_j\hat f_jg_j$. Divide by that constant and add over the blocks: the right side is at most $\sum_jw_jg_j - 1$. That is at most 0, because $g \ge g_j$ throughout bin $j$ and $g$ has area 1. ∎
#
# Decreasing densities arise whenever we ask how long something has lasted *so far*. If jobs start at a steady rate and the distribution of their lengths does not change, there must be at least as many in their first year as in their second, and so on. The 526 workers in `wage1` gave their `tenure` in whole years. We read a tenure of $k$ as lying between $k$ and $k + 1$, and place it at the right edge of that bin.

# %%
tenure = npt.datasets.wage1().tenure.to_numpy()
edges, density = grenander(tenure + 1)
print(f"{len(np.unique(density))} levels; area {density @ np.diff(edges):.3f}")

# %% jupyter={"source_hidden": true}
# Check against the area under a convex hull, and draw the majorant and its slope.
F = np.array([np.mean(tenure + 1 <= edge) for edge in edges])
majorant = np.r_[0, np.cumsum(density * np.diff(edges))]
hull = spatial.ConvexHull(np.c_[np.r_[edges, edges[-1]], np.r_[F, 0]])
assert (majorant >= F - 1e-12).all()
assert np.isclose(np.trapezoid(majorant, edges), hull.volume)

left, right = panels(["Distribution function", "Density"], share="x")
left.step(edges, F, where="post", color=DATA, label="empirical")
left.plot(edges, majorant, label="least concave majorant")
left.set(xlabel="tenure (years)", ylabel="share of workers", xlim=(0, 32))
left.legend(loc="lower right")
right.hist(tenure, np.arange(46), density=True, color="0.8", label="yearly bins")
right.stairs(density, edges, baseline=None, color="C0", lw=2, label="Grenander")
right.set(xlabel="tenure (years)", ylabel="density", yscale="log", ylim=(1e-3, 0.5))
right.legend()
plt.show()

# %% [markdown]
# **Figure 18.8.** Grenander's estimate for time in the current job is the slope of the least concave majorant. On a log scale, we see that it stays close to the histogram's tall early bars, and pools long runs of the ragged later ones.
#
# The estimator shares the virtues and faults of isotonic regression. It needs no bandwidth, and converges at the rate $n^{-1/3}$ where the density is strictly falling. The ordinary bootstrap fails for it. With unrounded data it spikes at zero, where its height is at least $1/(nt_1)$ and never settles down (Problem 18.7). Here the yearly bins have spared us that.
#
# ## What to remember
#
# - Isotonic regression is least squares over increasing curves. Pooling adjacent violators computes it, with no bandwidth.
# - It is a projection on a convex set, so it is never further than the data are from a monotone truth.
# - Its error at a point is of order $n^{-1/3}$. It spikes at the ends, and the ordinary bootstrap fails for it.
# - For a spline, a shape is a set of linear inequalities on the coefficients.
# - A true restriction helps where the free fit would break it. A false one leaves a bias that more data cannot remove.
# - A test that does not reject a shape may have had little power to do so.
# - Among decreasing densities, maximum likelihood works, and gives Grenander's estimator.
#
# On [the exercise sheet](../exercises/18_shape_restrictions/18_shape_restrictions.ipynb) you fit a concave curve with no penalty, repair a smoother in two ways, and estimate how the chance of working rises with experience. [Chapter 19](19_clusters_seasons_and_groups.ipynb) gives up an assumption instead of adding one: that the rows are independent.
#
# ## Problems
#
# **Problem 18.1.** (a) Find the increasing isotonic regression of $2, 6, 4, 8, 3, 1, 9$ by hand. (b) Find the running totals $R_k$ of its residuals, and check that they behave as the proof of Proposition 18.2 says. (c) Check (18.3) for $g = (1, 2, \dots, 7)$.
#
# **Problem 18.2.** Show that isotonic regression (a) keeps the weighted mean of $Y$; (b) stays between the least and greatest $Y_i$; and (c) is not a linear smoother. (d) Use (18.2) to show that the fits to two data sets are no further apart than the data sets are.
#
# **Problem 18.3.** Let $Y_1$ and $Y_2$ be independent and normal, with known variance $\sigma^2$ and *equal* means. (a) Write their isotonic regression in terms of $\bar Y$ and $D = (Y_2 - Y_1)/\sqrt2$. (b) Find its total mean squared error, and the bias of $\hat m_2$. (c) A bootstrap draws normal data with means $\hat m_1$ and $\hat m_2$. Compare its chance of pooling with the true chance. Does it help if each $Y_i$ is a mean of many rows, so that $\sigma$ is tiny?
#
# **Problem 18.4.** With unit weights, (a) show that $\hat m_n$ is the largest of the means of the last $k$ responses, for $k = 1, \dots, n$. (b) If the noise is symmetric with variance $\sigma^2$, deduce that its mean squared error is at least $\sigma^2/2$ for every $n$. (c) Why does that not contradict Theorem 18.1?
#
# **Problem 18.5.** Let $X$ be uniform on $[0, 1]$ and $m(x) = (x - c)^2$, with $0 < c < 2/3$. We wrongly assume that $m$ is increasing. (a) Find the increasing function nearest to $m$ in integrated squared error. (b) Find that error. (c) Over what range is the fit biased in large samples? *Hint:* pool an interval $[0, z]$ into one block, and ask where the pooling stops.
#
# **Problem 18.6.** On an interval between knots, of length $\delta_j$, put $s = (x - t_j)/\delta_j$ and $d_j = g'(t_j) + \frac12\delta_jg''(t_j)$. (a) Show that $g'(x) = (1 - s)^2g'(t_j) + 2s(1 - s)d_j + s^2g'(t_{j+1})$. (b) Show that at an inner knot $g'(t_j)$ is a weighted mean of $d_{j-1}$ and $d_j$. Deduce that a natural spline with every $d_j \ge 0$ is increasing on the whole line. (c) Give a cubic that is increasing on $[0, 1]$ although its $d$ is negative.
#
# **Problem 18.7.** (a) Find Grenander's estimate from the observations $1, 4, 5, 10$. (b) For a uniform sample on $(0, 1)$, show that $P(\hat f(0+) > z) \ge 1 - \{1 - 1/(nz)\}^n$ for $z > 1$, and find the limit of this bound. What is the chance, at least, that a huge sample more than doubles the true height? (c) Show that $\operatorname{E}\hat f(0+)$ is infinite.
#
# ## Further reading
#
# Pooling adjacent violators appears in Ayer, Brunk, Ewing, Reid and Silverman (1955), and the decreasing density in Grenander (1956). Barlow, Bartholomew, Bremner and Brunk (1972) is the classic account of inference under order restrictions. Groeneboom and Jongbloed (2014) give the modern theory, with cube-root limits and intervals that work. The distribution in Theorem 18.3 first arose in Chernoff (1964), and Groeneboom and Wellner (2001) compute it. Sen, Banerjee and Woodroofe (2010) show that the bootstrap fails for Grenander's estimator, and that both repairs work.
#
# Meyer and Woodroofe (2000) study the degrees of freedom of a restricted fit. Pya and Wood (2015) describe the additive models behind `scam`. Full references are in the [bibliography](../docs/bibliography.md).
