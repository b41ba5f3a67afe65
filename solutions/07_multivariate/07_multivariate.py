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
# # Sheet 7. Several variables and the curse of dimensionality
#
# You will build a kernel for any dimension, measure what tilting the bumps gains, slice a joint density of household budgets, and then add variables until the estimate stops meaning anything. Read [chapter 7](../../notebooks/07_multivariate.ipynb) first.
#
# Allow about 2 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

import npteach as npt
from npteach.course import panels, points, setup
from npteach.course.checks import (
    expect,
    expect_call,
    expect_choice,
    once_answered,
    secret,
    self_check,
)

setup()


# %% [markdown]
# ## Question 1. A smoother dome
#
# The radial Epanechnikov kernel meets zero at an angle, which leaves a crease round every observation. Squaring its shape removes the crease, and gives the radial biweight kernel:
#
# $$
# K(v) = \frac{(d + 2)(d + 4)}{8c_d}\,(1 - v^\top v)^2 \quad\text{for } v^\top v \le 1, \text{ and 0 elsewhere,}
# $$
#
# where $c_d = \pi^{d/2}/\Gamma(d/2 + 1)$ is the volume of the unit ball.
#
# ### Question 1a. Its constant (2 points)
#
# Show that $K$ integrates to 1 in every dimension, and that with $d = 1$ it is the biweight kernel of chapter 3.

# %% [markdown]
# **Model answer.** $K$ depends only on $r = \sqrt{v^\top v}$, so integrate shell by shell. A ball of radius $r$ has volume $c_dr^d$, whose derivative is $d\,c_dr^{d-1}$. Expanding the square,
#
# $$
# \begin{aligned}
# \int_0^1 (1 - 2r^2 + r^4)\,d\,c_d\,r^{d-1}\,\mathrm{d}r
# &= c_d\left(1 - \frac{2d}{d + 2} + \frac{d}{d + 4}\right) \\
# &= c_d\,\frac{(d + 2)(d + 4) - 2d(d + 4) + d(d + 2)}{(d + 2)(d + 4)}
# = \frac{8c_d}{(d + 2)(d + 4)},
# \end{aligned}
# $$
#
# which is the reciprocal of the constant in $K$. With $d = 1$ the unit ball is $[-1, 1]$, so $c_1 = 2$ and the constant is $3 \times 5/16 = 15/16$, as in the biweight.
#
# **Rubric.**
#
# - 1 point: reduces the integral to one over $r$, with the shell's volume and a reason for it.
# - 1 point: evaluates it correctly, and obtains $15/16$ for $d = 1$.

# %% [markdown]
# ### Question 1b. In code (2 points)
#
# Write this kernel. `special.gamma` is $\Gamma$.


# %%
def radial_biweight(v):
    """Return K at each row of the m × d array v, as m values."""
    # BEGIN SOLUTION
    d = v.shape[1]
    c_d = np.pi ** (d / 2) / special.gamma(d / 2 + 1)
    dome = np.maximum(1 - np.sum(v**2, axis=1), 0)
    return (d + 2) * (d + 4) / (8 * c_d) * dome**2
    # END SOLUTION


# %%
@self_check
def question_1b():
    def kernel(v):
        return npt.multivariate_kde(0 * v[:1], 1, "biweight", radial=True)(v)

    rows = np.array([[0, 0, 0], [0.3, -0.4, 0.1], [0.8, 0.8, 0], [-2, 0.1, 0.5]])
    for v in [rows[:, :2], rows]:
        right, length = kernel(v), np.linalg.norm(v, axis=1)
        hints = {
            "Outside the ball K is 0. Cut off before you square.": right[0]
            * (1 - length**2) ** 2,
            "v′v is the squared length of v, not its length.": right[0]
            * (1 - length.clip(0, 1)) ** 2,
            "That is the shape. It still needs its constant.": right / right[0],
        }
        expect_call(radial_biweight, [v], right, hints)
    # BEGIN HIDDEN TESTS
    for d in [1, 4, 7]:
        v = np.random.default_rng(d).normal(size=(20, d)) / d**0.5
        expect_call(radial_biweight, [v], kernel(v))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** The point $(0.8, 0.8)$ tells a radial kernel from a product one: each coordinate is within 1 of the centre, but the point is not. Out there $1 - v^\top v$ is negative and its square is positive again, so the cut must come before the square.

# %% [markdown]
# ## Question 2. Sphering (3 points)
#
# There is a way to tilt the bumps with software that offers only one bandwidth.
#
# 1. Find a matrix $L$ with $LL^\top = \hat\Sigma$, the sample covariance matrix, with divisor $n - 1$. `np.linalg.cholesky` gives one.
# 2. **Sphere** the data: $Z_i = L^{-1}X_i$ have the identity as their covariance matrix.
# 3. Estimate the density of $Z$ with round Gaussian bumps, `npt.multivariate_kde(Z, h)`.
# 4. Change variables, to get back the density of $X = LZ$.
#
# Carry this out. You must work out step 4 for yourself.


# %%
def sphered_kde(x, data, h):
    """Return the estimated density of X at each row of the m × d array x.

    data is an n × d array, and the number h is the bandwidth for the sphered data.
    """
    # BEGIN SOLUTION
    L = np.linalg.cholesky(np.cov(data.T))
    sphere = np.linalg.inv(L).T  # The observations are rows, so transpose.
    return npt.multivariate_kde(data @ sphere, h)(x @ sphere) / np.linalg.det(L)
    # END SOLUTION


# %%
@self_check
def question_2():
    data, h = npt.datasets.faithful().to_numpy(float)[:30], 0.4
    x = np.array([[2.0, 55], [4.0, 80], [3.0, 70]])
    right = stats.gaussian_kde(data.T, h)(x.T)
    volume = np.linalg.det(np.cov(data.T)) ** 0.5
    hints = {
        "That is the density of Z. How does L change volumes?": right * volume,
        "L spreads the probability out, so the density must fall.": right * volume**2,
        "Volumes change by the determinant of L, not of LL′.": right / volume,
        "Use the divisor n − 1 in the covariance.": stats.gaussian_kde(
            data.T, h * (29 / 30) ** 0.5
        )(x.T),
        "That rescales each column, but leaves their correlation.": npt.multivariate_kde(
            data, h * data.std(axis=0, ddof=1)
        )(x),
    }
    expect_call(sphered_kde, [x, data, h], right, hints, rtol=1e-4)
    data = npt.datasets.mtcars()[["mpg", "wt"]].to_numpy(float)
    x = np.array([[20.0, 3.0], [30.0, 2.0]])
    right = stats.gaussian_kde(data.T, 0.9)(x.T)
    expect_call(sphered_kde, [x, data, 0.9], right, rtol=1e-4)
    # BEGIN HIDDEN TESTS
    data = npt.datasets.mtcars()[["mpg", "hp", "wt"]].to_numpy(float)
    x = 1.03 * data[:6]
    right = stats.gaussian_kde(data.T, 0.7)(x.T)
    expect_call(sphered_kde, [x, data, 0.7], right, rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** $L$ multiplies volumes by $\det L$, so $\hat f_X(x) = \hat f_Z(L^{-1}x)/\det L$. Written out, that is (7.3) with $H = hL$, and so $HH^\top = h^2\hat\Sigma$. Sphering, the full normal rule and SciPy's `gaussian_kde` are one idea. It does not matter which $L$ you take, since any two differ by a rotation or reflection, and round bumps notice neither.

# %% [markdown]
# ## Question 3. When does tilting pay?
#
# On the geyser, cross-validation gained almost nothing from a full $H$. Here is a different case: ten samples of 200 from a normal density with unit variances and a correlation of 0.95.

# %%
ridge = stats.multivariate_normal(cov=[[1, 0.95], [0.95, 1]])
ridge_samples = [
    np.random.default_rng(seed).normal(size=(200, 2)) @ np.linalg.cholesky(ridge.cov).T
    for seed in range(10)
]

titles = {"normal rule, diagonal": False, "normal rule, full": True}
for ax, full in zip(panels(titles, height=3.5), titles.values()):
    points(*ridge_samples[0].T, ax).set(xlabel="$x_1$", ylabel="$x_2$", aspect=1)
    npt.multivariate_kde(ridge_samples[0], "normal", full=full).plot(ax, [0.5, 0.95])
plt.show()

# %% [markdown]
# ### Question 3a. The experiment (3 points)
#
# Find the ISE, $\int(\hat f - f)^2$, averaged over the ten samples, for three estimators with the Gaussian kernel.
#
# - `diagonal_ise`: the diagonal normal rule, `npt.multivariate_kde(data, "normal")`.
# - `full_ise`: the full normal rule.
# - `best_round_ise`: round bumps, at whichever one of $h = 0.1$, $0.17$ and $0.3$ has the least mean ISE.
#
# Integrate by summing over a grid from −4 to 4 in steps of 0.1 each way. The true density is `ridge.pdf`, which, like an estimate, takes an array with a row for each point.

# %%
# BEGIN SOLUTION: diagonal_ise, full_ise, best_round_ise
side = np.linspace(-4, 4, 81)
grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)


def mean_ise(bandwidth, full=False):
    estimates = [
        npt.multivariate_kde(X, bandwidth, full=full)(grid) for X in ridge_samples
    ]
    return np.mean([np.sum((f - ridge.pdf(grid)) ** 2) * 0.1**2 for f in estimates])


diagonal_ise, full_ise = mean_ise("normal"), mean_ise("normal", full=True)
best_round_ise = min(mean_ise(h) for h in [0.1, 0.17, 0.3])
print(f"{diagonal_ise:.4f}, {full_ise:.4f}, {best_round_ise:.4f}")
# END SOLUTION


# %%
@self_check
def question_3a():
    @secret
    def exact(bandwidth="normal", full=False):
        # With normal bumps and a normal truth, the ISE is a sum of normal densities.
        S, total = np.array([[1, 0.95], [0.95, 1]]), 0
        noise = [
            np.random.default_rng(seed).normal(size=(200, 2)) for seed in range(10)
        ]
        for data in noise @ np.linalg.cholesky(S).T:
            f = npt.multivariate_kde(data, bandwidth, full=full)
            blurred = stats.multivariate_normal(cov=S + f.covariance)
            total += npt.multivariate_kde(data, 2**0.5 * f.bandwidth)(data).mean()
            total -= 2 * blurred.pdf(data).mean()
        return total / 10 + stats.multivariate_normal(cov=2 * S).pdf([0, 0])

    best = min(exact(bandwidth=h) for h in [0.1, 0.17, 0.3])
    answers = {
        "diagonal_ise": (diagonal_ise, exact()),
        "full_ise": (full_ise, exact(full=True)),
        "best_round_ise": (best_round_ise, best),
    }
    for name, (answer, right) in answers.items():
        hints = {
            "A sum of heights is not yet a volume. How big is a cell?": 100 * right,
            "Did you multiply by a cell's side, not its area, or add up the samples?": 10
            * right,
        }
        expect(name, answer, right, hints, rtol=0.01)


# %% [markdown]
# **Explanation.** Each grid point stands for a cell of area $0.1^2$. The third estimator is there to make the comparison fair. The first two differ both in shape and in how much they smooth across the ridge, so on their own they cannot say which of these matters.

# %% [markdown]
# ### Question 3b. The verdict (2 points)
#
# Compare your three errors. How much of the gap between the two rules does a better round bump close, and why can it not close all of it? The geyser's correlation, 0.90, is nearly as high as this one. Why did tilting gain so little there?

# %% [markdown]
# **Model answer.** The diagonal rule has about seven times the error of the full one. Much of that is plain oversmoothing: it takes its scale from standard deviations of 1, although the ridge is far narrower than that, and a smaller round bump cuts the error to a third. That still leaves over twice the full rule's error. The density curves sharply across the ridge and gently along it, so a round bump that is narrow enough to avoid bias across it is needlessly noisy along it. Only a tilted bump can be narrow one way and wide the other. The geyser's correlation comes mostly from the positions of two groups. Within each group it is weak, so locally there is no slanting ridge to follow.
#
# **Rubric.**
#
# - 1 point: uses all three numbers, and explains that one $h$ cannot suit both the direction along the ridge and that across it.
# - 1 point: distinguishes the correlation of the whole sample from the local shape of the density.

# %% [markdown]
# ## Question 4. Food budgets (3 points)
#
# `engel95` records 1,655 British households. Let $X$ be the log of a household's total spending, and $Y$ the share of it that goes on food. How likely is a household with a given $X$ to spend over a quarter of its budget on food?
#
# Integrate the conditional density (7.10) from $c$ to infinity, with Gaussian kernels, to get a formula for $\hat P(Y > c \mid X = x)$. Write it without `npt`, and return with it the effective sample size, $1/\sum_i W_i(x)^2$.


# %%
def chance_above(c, x, X, Y, h1, h2):
    """Return two numbers: P(Y > c | X = x), and the effective sample size.

    c and x are numbers. X and Y are arrays, with the bandwidths h1 and h2.
    """
    # BEGIN SOLUTION
    W = stats.norm.pdf(X, x, h1)
    W /= W.sum()
    return W @ stats.norm.sf(c, Y, h2), 1 / np.sum(W**2)
    # END SOLUTION


# %%
@self_check
def question_4():
    X, Y = np.array([4.8, 5.0, 5.1, 5.6, 6.0]), np.array([0.3, 0.24, 0.4, 0.2, 0.1])
    f = npt.multivariate_kde(np.column_stack([X, Y]), [0.3, 0.05])
    given = f.conditional(x1=5.2)
    chance, m = 1 - given.cdf(0.25), 1 / np.sum(given.weights**2)
    hints = {
        "That is the chance of being below c.": (1 - chance, m),
        "Each Yᵢ carries a bump, and part of it may lie above c.": (
            given.weights @ (Y > 0.25),
            m,
        ),
        "Divide by the marginal density, so that the weights add up to 1.": (
            chance * f.marginal("x1")(5.2),
            m,
        ),
        "Return the chance first.": (m, chance),
    }
    expect_call(chance_above, [0.25, 5.2, X, Y, 0.3, 0.05], (chance, m), hints)
    X, Y = np.array([0.0, 1.0, 1.5, 3.0]), np.array([2.0, 5.0, 3.0, 6.0])
    given = npt.multivariate_kde(np.column_stack([X, Y]), [0.8, 1.5]).conditional(x1=1)
    right = 1 - given.cdf(4.5), 1 / np.sum(given.weights**2)
    expect_call(chance_above, [4.5, 1.0, X, Y, 0.8, 1.5], right)
    # BEGIN HIDDEN TESTS
    geyser = npt.datasets.faithful()
    X, Y = geyser.to_numpy(float).T
    for c, x in [(60.0, 2.2), (85.0, 4.4)]:
        given = npt.multivariate_kde(geyser, [0.3, 4]).conditional(eruptions=x)
        right = 1 - given.cdf(c), 1 / np.sum(given.weights**2)
        expect_call(chance_above, [c, x, X, Y, 0.3, 4.0], right)
    # END HIDDEN TESTS


# %%
@once_answered
def food_budgets():
    data = npt.datasets.engel95()[["logexp", "food"]]
    h1, h2 = np.diag(npt.multivariate_kde(data, "normal").bandwidth)
    X, Y = data.to_numpy().T
    x = np.linspace(3.6, 7.5, 79)
    chance, effective = np.array([chance_above(0.25, t, X, Y, h1, h2) for t in x]).T
    left, right = panels(["The estimate", "What it rests on"], share="x")
    left.plot(x, chance)
    left.set(xlabel="log total spending", ylabel="P(food share > 0.25)", ylim=(0, 1))
    right.semilogy(x, effective)
    right.set(xlabel="log total spending", ylabel="effective number of households")
    plt.show()


# %% [markdown]
# **Explanation.** Bump $i$ has the area $1 - \Phi\{(c - Y_i)/h_2\}$ above $c$, where $\Phi$ is the normal distribution function, and the answer is the mean of these with the weights $W_i(x)$. Where hundreds of households count, the chance falls steadily as spending rises: that is Engel's law. Below a log spending of about 4.2 the curve rests on a handful of households, and its swings there deserve no explanation.

# %% [markdown]
# ## Question 5. The price of one neighbour (2 points)
#
# Points are scattered independently and uniformly in $[0, 1]^d$. How many are needed before a given cube of side $s$, lying inside it, holds at least one of them with probability at least $p$? Solve for $n$, since in ten dimensions a loop that counts upwards would take millions of steps.


# %%
def points_needed(d, s, p):
    """Return the least whole number n at which the cube is occupied with chance ≥ p."""
    # BEGIN SOLUTION
    return int(np.ceil(np.log1p(-p) / np.log1p(-(s**d))))
    # END SOLUTION


# %%
@self_check
def question_5():
    for d, s, p, right in secret([[5, 0.2, 0.95, 9361], [2, 0.3, 0.5, 8]]):
        hints = {
            "That falls just short of p. Round up.": right - 1,
            "That makes the expected count p, which is not a probability.": np.ceil(
                p / s**d
            ),
            "That expects one point, but the cube may still be empty.": np.ceil(s**-d),
        }
        expect_call(points_needed, [d, s, p], right, hints)
    # BEGIN HIDDEN TESTS
    for d, s, p in [(1, 0.2, 0.9), (3, 0.1, 0.99), (10, 0.25, 0.8)]:
        expect_call(points_needed, [d, s, p], stats.geom(s**d).ppf(p))
    # END HIDDEN TESTS


# %%
@once_answered
def one_neighbour():
    for d in [1, 2, 3, 5, 10]:
        n = points_needed(d, 0.2, 0.95)
        print(
            f"d = {d:2}: {n:10,.0f} points, to be 95% sure of one in a cube of side 0.2"
        )


# %% [markdown]
# **Explanation.** The cube is empty with probability $(1 - s^d)^n$, which must be at most $1 - p$. Take logarithms, and remember that dividing by a negative number turns the inequality round. For a small cube $n \approx -\log(1 - p)/s^d$, so at $s = 0.2$ each further variable multiplies the price by five. `np.log1p(u)` is $\log(1 + u)$, computed without losing a tiny $u$ to rounding.

# %% [markdown]
# ## Question 6. Alone in a crowd
#
# The estimate at an observation, $\hat f(X_i)$, is a sum of $n$ bumps, one of which is the observation's own. If smoothing is working, that one is a small part of the sum. Call that part the observation's **own share**.
#
# ### Question 6a. The own share (3 points)
#
# For the Gaussian kernel and a diagonal $H$, find the fraction of $\hat f(X_i)$ that comes from the bump on $X_i$. You may use `npt.multivariate_kde`.


# %%
def own_share(data, h):
    """Return n fractions, one for each row of the n × d array data.

    h is an array of d bandwidths, one for each column.
    """
    # BEGIN SOLUTION
    n, d = data.shape
    own = (2 * np.pi) ** (-d / 2) / (n * np.prod(h))
    return own / npt.multivariate_kde(data, h)(data)
    # END SOLUTION


# %%
@self_check
def question_6a():
    def shares(data, h):
        alone = npt.multivariate_kde(data[:1], h)(data[0])
        return alone / npt.multivariate_kde(data, h)(data) / len(data)

    data = np.array([[0, 0, 1], [0.2, 1, 1], [0.5, -1, 2], [3, 8, 0]])
    h = np.array([0.5, 2, 1.5])
    right = shares(data, h)
    hints = {
        "In the estimate, each bump is divided by n.": 4 * right,
        "The own bump is divided by det H too.": right * h.prod(),
        "K(0) depends on the dimension.": right * 2 * np.pi,
        "That is the share of all the other bumps.": 1 - right,
    }
    expect_call(own_share, [data, h], right, hints, rtol=1e-4)
    data, h = np.array([[1.0, 5], [2, 4], [2.5, 7]]), np.array([1.0, 3.0])
    expect_call(own_share, [data, h], shares(data, h), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    for d in [1, 5]:
        data, h = (
            np.random.default_rng(d).normal(size=(40, d)),
            np.linspace(0.4, 0.9, d),
        )
        expect_call(own_share, [data, h], shares(data, h), rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# Now take eight of the survey's variables: log spending, log earnings and six budget shares. We add them one at a time, with the normal rule's bandwidths each time.

# %%
budget = ["food", "fuel", "motor", "leisure", "catering", "alcohol"]
survey = npt.datasets.engel95()[["logexp", "logwages", *budget]].to_numpy()


# %%
@once_answered
def adding_variables():
    shares = []
    for d in range(1, 9):
        h = np.diag(npt.multivariate_kde(survey[:, :d], "normal").bandwidth)
        shares.append(np.asarray(own_share(survey[:, :d], h)))
        print(
            f"d = {d}: h is {h[0] / survey[:, 0].std(ddof=1):.2f} sd, and the own share"
            f" is over a half for {np.mean(shares[-1] > 0.5):5.1%} of households"
        )
    low, median, high = np.quantile(shares, [0.1, 0.5, 0.9], axis=1)
    ax = plt.gca()
    ax.plot(range(1, 9), median, "o-", label="median household")
    ax.fill_between(range(1, 9), low, high, alpha=0.2, label="middle 80%")
    ax.set(xlabel="number of variables, d", ylabel="own share", ylim=(0, 1))
    ax.legend(loc="upper left")
    plt.show()


# %% [markdown]
# **Explanation.** The own bump contributes $K(0)/(n\det H)$, the same at every observation. With one variable it is a negligible part of a typical household's estimate. With eight, most households get more from their own bump than from the other 1,654 together.

# %% [markdown]
# ### Question 6b. Why? (2 points)
#
# Which of these statements are true? There may be more than one.
#
# - **(a)** A bandwidth large enough would make every own share small, at the price of more bias.
# - **(b)** The own share rises because the normal rule makes the bandwidths narrower as $d$ grows.
# - **(c)** If the eight variables were standard normal, few households would be near the centre, because the density is low there.
# - **(d)** With eight variables, the average of $\hat f(X_i)$ over the sample is well above what it would be over new households.
# - **(e)** Giving the budget shares as percentages, and applying the normal rule again, would lower the own shares.
#
# Give your answer as a string of letters, such as `"b, e"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, d"
# END SOLUTION


# %%
@self_check
def question_6b():
    options = secret(
        {
            "a": True,
            "b": "Look at the bandwidths that were printed above.",
            "c": "Few would be near the centre. But is that for want of density?",
            "d": True,
            "e": "What does the rule do to a bandwidth when its column is rescaled?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** As $h \to \infty$ all the bumps become equally high at $X_i$, and every share tends to $1/n$ (a). The rule widens the bumps as $d$ grows, and the shares rise in spite of that (b). A normal density is highest at its centre, where it is volume that is lacking (c). A new household has no bump of its own, so it gets on average what the leave-one-out estimate gives (d). The rule scales each bandwidth with its column, so units change nothing (e). The cell below measures (d), and tries the proposal in the next question.

# %%
# EXPLANATION
f_hat = npt.multivariate_kde(survey, "normal")
heights, share = f_hat(survey), own_share(survey, np.diag(f_hat.bandwidth))
left_out = heights * (1 - share) * len(survey) / (len(survey) - 1)
lowest = np.argsort(heights)[: len(survey) // 20]

print(f"mean height over mean left-out height: {heights.mean() / left_out.mean():.1f}")
print(f"least own share among the lowest 5%:   {share[lowest].min():.3f}")

# %% [markdown]
# ### Question 6c. Unusual households (2 points)
#
# A colleague fits the eight-variable estimate, lists the 5% of households with the lowest $\hat f(X_i)$, and reports that "all of these have almost exactly the same density, so they form a distinct type of household". Explain what has really been found, and suggest a better way to look for unusual households.

# %% [markdown]
# **Model answer.** No $\hat f(X_i)$ can be less than the own bump, $K(0)/(n\det H)$. A household with no neighbour within a few bandwidths sits on that floor, whether it is mildly unusual or wildly so, and in eight dimensions many households have no such neighbour. Their common value is a property of $n$ and $H$. It says that each is far from everyone else, which includes one another, so they are the opposite of a type. Leaving each household out, and comparing $\log\hat f_{-i}(X_i)$, would remove the floor, though so far from the data it mostly ranks the distance to the nearest neighbour and should not be read as a density. I would also examine marginals of one or two variables, where there are enough neighbours and where one can see *how* a household is unusual.
#
# **Rubric.**
#
# - 1 point: identifies the common value as the own bump, and says that it shows isolation and not similarity.
# - 1 point: a sound alternative with its reason, such as leaving one out, distances to neighbours, marginals, or a model with more structure.
