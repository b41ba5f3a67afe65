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
# # 15. Your own data
#
# Does pay keep rising with experience? We have a file of 526 American workers, surveyed in 1976, and this time no chapter title tells us which method to use. We take the question *how does $Y$ vary with $X$?* from that file to a written conclusion, by steps that will run on a file of yours.
#
# By the end of this chapter you will be able to
#
# - read and inspect a CSV file, fit a curve, and report it with its uncertainty;
# - tell a change that is absent from one that a band is too wide to show;
# - say what missing values, unequal sampling, rounding, outliers and dependent rows do to a smoother;
# - choose a method for a new question.
#
# You need the kernel densities of chapters 5 and 6, the linear smoothers of chapters 9 and 10, and the bands and tests of [chapter 14](14_uncertainty.ipynb). Allow about two hours, and as long again for the problems.
#
# Read the chapter once with our file. Then save a copy, set `FILE`, `X`, `Y` and `Y_BOUNDS` in the cell below, and choose *Restart Kernel and Run All Cells*. If a step stops, the last line of its message says what to change. Remarks that hold only for our file are marked **Our example**.

# %%
from importlib.resources import files
from math import inf

FILE = files("npteach.datasets") / "wage1.csv"  # Or "my_data.csv", beside the notebook.
X, Y = "exper", "wage"  # The regressor and the response, as named in the header.
Y_BOUNDS = (0, inf)  # The values that Y could take; (-inf, inf) if it can be negative.

LAYOUT = {
    "sep": None,  # None lets pandas read it from the header. Or ",", ";" or "\t".
    "decimal": ".",  # Or ",", if three and a half is written 3,5. Then set sep too.
    "thousands": None,  # Or ",", if twelve hundred is written 1,200.
    "skiprows": 0,  # The number of lines above the header.
    "na_values": [],  # Your codes for a missing value, such as [-99, "."].
    "encoding": "utf-8-sig",  # Or "cp1252" or "utf-16", for some Windows files.
}

# %%
import csv
import textwrap
import time
import unicodedata
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from numpy.polynomial import Polynomial

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, rug, running_example, setup

setup()

# %% [markdown]
# ## From a file to a conclusion
#
# ### Read the file
#
# Open the file in a text editor first. Whether commas, semicolons or tabs separate the fields can be seen from the header, but what a number means cannot: `1.250` is a little over one in London and over a thousand in Berlin. That is for you to say, in `LAYOUT`. The notebook's folded cell calls `pd.read_csv` once, and keeps the table as `raw`.


# %% jupyter={"source_hidden": true}
# Read the file as LAYOUT describes it, and show its first and last rows.
def stop_if(wrong, message):
    if wrong:
        raise ValueError(message) from None


stop_if(
    LAYOUT["decimal"] == "," and not LAYOUT["sep"],
    'With "decimal": ",", name the separator in LAYOUT too, such as "sep": ";".',
)
HEADER_ADVICE = (
    'If titles or blank lines stand above the header, set "skiprows" in LAYOUT to '
    'their number. If the names are split wrongly, set "sep".'
)
with warnings.catch_warnings(record=True, action="always") as caught:
    try:
        raw = pd.read_csv(
            FILE,
            engine="c" if LAYOUT["sep"] else "python",  # Only Python's can find sep.
            skipinitialspace=True,
            index_col=False,  # Otherwise a surplus field would shift every column.
            on_bad_lines="warn",
            **LAYOUT,
        )
    except UnicodeError:
        raise ValueError(
            f'The file is not in {LAYOUT["encoding"]}. Set "encoding" in LAYOUT to '
            '"cp1252" or "utf-16", or save the file as CSV UTF-8.'
        ) from None
    except (csv.Error, ValueError) as error:
        raise ValueError(f"No table found: {error}. {HEADER_ADVICE}") from None
surplus = [str(w.message) for w in caught if w.category is pd.errors.ParserWarning]
raw = raw.rename(columns=str.strip).dropna(how="all")  # An empty row is no observation.
pd.concat([raw.head(3), raw.tail(2)])

# %%
# Make any new columns here, such as raw["log income"] = np.log(raw["income"]).

# %% [markdown]
# Compare those rows with the top and the foot of your file. Next we keep the rows that have both of our variables, as `x` and `y`, and count what that costs. One stray word turns a whole column into text, and pandas offers to treat all such words as missing. Decline the offer: if the "words" are numbers with decimal commas, you will silently keep only the whole numbers.


# %% jupyter={"source_hidden": true}
# Find the two columns, and stop at anything that would be misread.
def plain(name):
    return unicodedata.normalize("NFC", name).strip().casefold()


def column_named(name):
    alike = [name] if name in raw else [c for c in raw if plain(c) == plain(name)]
    stop_if(
        len(alike) != 1,
        f"{len(alike)} columns match {name!r}: the header reads {list(raw)}. Set X and "
        f"Y to two of those names. {HEADER_ADVICE}",
    )
    return alike[0]


def number(value):
    """A value without an exponent. Years, being below 10,000, get no comma."""
    return f"{value:,.10g}" if abs(value) >= 1e4 else f"{value:.6g}"


X, Y = column_named(X), column_named(Y)
stop_if(X == Y, f"X and Y are both {X!r}. Set one of them to another column.")
stop_if(
    surplus,
    f"Some rows have more fields than the header's {raw.shape[1]}. Put quotes round "
    'values that hold a comma, or save the file with semicolons. With "sep" set in '
    f"LAYOUT, pandas names a stray line. It says: {''.join(surplus)[:200]}",
)
data = raw[[X, Y]].dropna()
stop_if(
    len(data) < 30,
    f"Only {len(data)} rows have both {X!r} and {Y!r}, and a curve needs 30 rows. "
    "Choose fuller columns for X and Y, or fit a straight line.",
)
for name, column in data.items():
    if not pd.api.types.is_numeric_dtype(column):
        marks = str.maketrans(LAYOUT["decimal"], ".", LAYOUT["thousands"] or "")
        text = column.astype(str).str.translate(marks)  # As Python writes numbers.
        word = column[pd.to_numeric(text, errors="coerce").isna().idxmax()]
        raise ValueError(
            f"{name!r} holds text, such as {word!r}. For numbers like 3,5 set "
            '"decimal": "," and "sep" in LAYOUT; for 1,200 or 1.200 set "thousands". '
            f'If {word!r} means a missing value, add it to "na_values". Turn dates, '
            "labels and amounts with units into plain numbers in the file."
        )
    stop_if(
        np.isinf(column).any(),
        f"{name!r} holds {column[np.isinf(column).idxmax()]}. If that is the logarithm "
        'of 0, use np.sqrt for np.log. If it is in the file, set "na_values": '
        '["inf", "-inf"] in LAYOUT.',
    )

data = data.astype(float)
x, y, n = data[X], data[Y], len(data)
stop_if(
    np.allclose(data.iloc[-1], data.iloc[:-1].sum(), rtol=1e-3, atol=0),
    f"The last row, where {Y!r} is {number(y.iloc[-1])}, is the total of the others. "
    "Delete it from the file.",
)
stop_if(
    x.nunique() < 6,
    f"{X!r} takes only {x.nunique()} values, and a curve needs 6. Choose another X, or "
    "compare the means in data.groupby(X).mean().",
)
stop_if(
    y.nunique() == 1, f"{Y!r} is {number(y.iloc[0])} in every row. Choose another Y."
)
outside = y[~y.between(*Y_BOUNDS)]
if len(outside):
    value = outside.mode()[0]
    raise ValueError(
        f"{Y!r} has {len(outside):,} value(s) outside Y_BOUNDS = {Y_BOUNDS}, such as "
        f"{number(value)}. If they are real, set Y_BOUNDS = (-inf, inf). If that is a "
        f'code for a missing value, set "na_values": [{value:.15g}] in LAYOUT.'
    )
print(f"{len(raw):,} rows, of which {len(raw) - n:,} lack {X} or {Y}; {n:,} are used")


# %% [markdown]
# ### Look before you smooth
#
# A smoother turns anything into a plausible curve, mistakes included, so look first with tools that smooth nothing. A value is **far out** if it lies more than three interquartile ranges beyond the nearer quartile.


# %%
def far_out(column):
    low, high = column.quantile([0.25, 0.75])
    reach = 3 * (high - low) or np.inf
    return ~column.between(low - reach, high + reach)


# %% jupyter={"source_hidden": true}
# Tabulate each column's extremes, ties and far-out values.
def audit(column):
    counts = column.value_counts().sort_index()
    return {
        "least": column.min(),
        "median": column.median(),
        "greatest": column.max(),
        "distinct values": len(counts),
        "commonest": counts.idxmax(),
        "its count": counts.max(),
        "far out": far_out(column).sum(),
    }


def amount(value):
    """A value in Y's units, to a hundredth of its standard deviation or finer."""
    return f"{value:,.{max(2 - int(np.floor(np.log10(y.std()))), 0)}f}"


print(f"{raw.duplicated().sum():,} row(s) repeat an earlier row in every column")
pd.DataFrame({X: audit(x), Y: audit(y)}).map(number).T

# %% jupyter={"source_hidden": true}
# Plot the rows, and the ECDF of each column.
plt.rcParams["text.parse_math"] = False  # A dollar sign in a column's name is text.
shown = data.sample(min(n, 5000), random_state=15)  # More points would be a blot.

left, middle, right = panels(["The data", "ECDF of X", "ECDF of Y"], share=False)
points(shown[X], shown[Y], left)
npt.ecdf(x).plot(middle)
npt.ecdf(y).plot(right)
plt.show()

# %% [markdown]
# **Figure 15.1.** The data before any smoothing: a scatter plot, and the empirical distribution functions of the regressor and the response.
#
# Ask four questions. Are the extremes possible, or is 999 somebody's code for "no answer"? Does an ECDF climb in steps, which means rounding? Is there one tall step, where many rows share a value such as zero? Where along $X$ do the data run out?
#
# > **Our example.** Nothing is missing, and the extremes are possible. Experience is in whole years, and thins out after 40. Two rows repeat others, as can happen by chance with such coarse variables. Wages have a long right tail; their ECDF takes off abruptly near 3 dollars an hour.
#
# ### The distribution of the response
#
# We start from the default bandwidth of [chapter 5](05_cross_validation.ipynb), `"auto"`, reflect at the bounds as in [chapter 6](06_adaptive.ipynb), and try half and twice that bandwidth too. A response with only a few values has no density to estimate, and gets a bar chart.

# %% jupyter={"source_hidden": true}
# Plot npt.kde(y, bounds=Y_BOUNDS) at three bandwidths.
if y.nunique() <= 10:
    y.value_counts(normalize=True).sort_index().plot.bar(ylabel="share", rot=0)
else:
    h = npt.kde(y, bounds=Y_BOUNDS).bandwidth
    factors = {"Half": 0.5, "Default": 1, "Twice": 2}
    for ax, (title, factor) in zip(panels(3), factors.items()):
        npt.kde(y, factor * h, bounds=Y_BOUNDS).plot(ax)
        rug(shown[Y], ax).set_title(f"{title}: h = {amount(factor * h)}")
plt.show()

# %% [markdown]
# **Figure 15.2.** The density of the response at half, once and twice the default bandwidth.
#
# Report what the three panels agree on. If one value had a tall step to itself, report its share separately, and estimate the density of the rest.
#
# > **Our example.** All three show a sharp peak near 3 dollars and a long tail. The lesser bumps, two of which chapter 6 traced to popular rates of pay, fade as $h$ grows.
#
# ### The curve
#
# For $m(x) = \operatorname{E}[Y \mid X = x]$ our first choice is the smoothing spline of [chapter 10](10_local_polynomials_and_splines.ipynb), with its smoothness chosen by REML. A cross-validated local line gives a second opinion. Since we shall talk about the shape of the curve, the band must be simultaneous. We draw it over the middle 98% of $X$, because the last few points can support very little.

# %%
spline = npt.smoothing_spline(x, y)
local = npt.local_polynomial(x, y)
inner = np.unique(x.quantile(np.linspace(0.01, 0.99, 200), interpolation="nearest"))
band = npt.confidence_band(spline, points=inner, simultaneous=True)

# %% jupyter={"source_hidden": true}
# Plot the spline among the data, and both curves on the scale of the band.
left, right = plt.subplots(1, 2, width_ratios=[1, 2])[1]
spline.plot(points(shown[X], shown[Y], left)).set_title("Among the data")
band.plot(right, label="95% band")
right.plot(inner, spline(inner), "C0", label=f"spline, {spline.df:.1f} df")
right.plot(inner, local(inner), "C1", linewidth=1, label="local line")
right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)
plt.show()

# %% [markdown]
# **Figure 15.3.** The estimated mean of the response, among the data (left) and enlarged (right). The simultaneous band surrounds a bias-corrected estimate, which is dotted. It is a band for the mean, so most rows may lie outside it.
#
# Where the two curves part, the data are not deciding the matter, most often because the points are sparse and widely scattered, as in the upper tail of incomes. Logarithms often spread the points and reduce the heteroskedasticity: make the new columns in the cell provided, name them in `X` and `Y`, and set `Y_BOUNDS = (-inf, inf)`, as a logarithm can be negative. If either curve is implausibly wiggly, suspect dependent rows; if the spline is straight where the points bend, look for an outlier. Both are treated below.
#
# > **Our example.** The curves agree. Mean pay climbs steeply for ten years, reaches a broad summit, and then falls. Yet from ten years onwards a level line fits inside the band. Is the fall an illusion? We shall come back to that.
#
# Now overrule the automatic choice. Before you move the slider, write down the features of the curve that you would like to report. Which of them will survive both halving and doubling the degrees of freedom?

# %% jupyter={"source_hidden": true}
# A slider for the spline's degrees of freedom.
most = min(x.nunique(), n / 2, 500)  # The most degrees of freedom that we may ask for.


def draw(df=2 * spline.df):
    ax = band.plot()
    ax.plot(inner, npt.smoothing_spline(x, y, df)(inner), "C0")
    ax.set_title(f"{df:.1f} degrees of freedom")


explore(draw, df=np.geomspace(2, min(max(30, 2 * spline.df), most), 15).clip(2, most))


# %% [markdown]
# **Figure 15.4.** The spline with degrees of freedom of your choosing, at first about twice REML's, against the band of Figure 15.3.
#
# <details><summary>Answer</summary>
#
# In our example the early rise and the late fall survive everything but a straight line. The summit is one broad hill at 4 degrees of freedom, and by 14 has broken into several. We can say that pay rises and falls, but not in which year it peaks. With your own data, distrust any feature that comes and goes while the curve stays inside the band.
#
# </details>
#
# ### Would something simpler do?
#
# If a line or a parabola is adequate, its few coefficients are easier to report and more precise than any smoother. We ask in two ways. Can chapter 14's specification test *reject* the polynomial? Does the spline *predict* better, on rows that it has not seen? For the second we cross-validate as in chapter 12, with ten folds. The spline chooses its smoothness afresh each time, since that choice is part of the method.


# %%
def squared_errors(fit, folds):
    errors = np.empty(n)
    for k in np.unique(folds):
        out = folds == k
        errors[out] = y[out] - fit(x[~out], y[~out])(x[out].to_numpy())
    return errors**2


# %% jupyter={"source_hidden": true}
# Compare three polynomials with the spline, by prediction and by the test.
rng = np.random.default_rng(15)
folds = rng.permutation(n) % 10
ours = squared_errors(npt.smoothing_spline, folds)

rivals = pd.DataFrame(columns=["RMS error", "paired z", "p-value"], dtype=float)
for degree, name in enumerate(["constant", "line", "parabola"]):
    theirs = squared_errors(lambda x, y, d=degree: Polynomial.fit(x, y, d), folds)
    excess = pd.Series(theirs - ours)
    p = npt.specification_test(x, y, degree, rng=rng).p_value
    rivals.loc[name] = np.sqrt(theirs.mean()), excess.mean() / excess.sem(), p
rivals.loc["spline"] = np.sqrt(ours.mean()), np.nan, np.nan
styles = dict(zip(rivals, [amount, "{:.1f}".format, "{:.2g}".format]))
rivals.apply(lambda c: c.map(styles[c.name], na_action="ignore")).fillna("")

# %% [markdown]
# The paired $z$ is a polynomial's mean excess of squared error over the spline's, divided by its paired standard error; above 2 the spline predicts better, and below −2 the polynomial does. With 499 bootstrap draws, 0.002 is the least p-value possible. A large one says only that the polynomial is not contradicted.
#
# > **Our example.** The constant and the line are rejected. The parabola is not, and it predicts about as well as the spline, so a quadratic in experience has been checked and not merely assumed. (Chapter 11's plateau answered another question, about log wages at equal schooling and tenure.) Notice how little any curve gains over the constant: experience says something about the mean wage, and little about one person's.
#
# ### Check the residuals
#
# The band and the test allow for heteroskedasticity, but as we have called them they need the noise to be *independent* from row to row. If it is, the correlation between each residual and the one before is usually within $\pm 2/\sqrt n$.

# %%
residual = pd.Series(spline.residuals, data.index, name="residual")
previous = residual.shift().rename("residual of the row before")
lag = residual.corr(previous)

# %% jupyter={"source_hidden": true}
# Plot the residuals against X, and against their predecessors.
left, right = panels(["Along X", f"Down the file: correlation {lag:.2f}"], share="y")
points(shown[X], residual[shown.index], left).axhline(0, color="C0")
points(previous[shown.index], residual[shown.index], right)
plt.show()

# %% [markdown]
# **Figure 15.5.** The spline's residuals against the regressor, to show heteroskedasticity and skewness, and against the previous row's, to show serial correlation.
#
# A tilted cloud on the right is a warning, though it can also mean that the file was sorted by something related to $Y$. A round cloud does not prove independence: a wiggly curve may have absorbed the correlation, and pupils of one school may be scattered through the file. You need to know how the data were collected.
#
# > **Our example.** The noise is skewed, and largest in mid-career. The correlation of 0.10 is just beyond $2/\sqrt n = 0.09$, perhaps because workers from one place are listed together. Treating runs of 20 rows as clusters, in the manner described below, changes the standard errors little.
#
# ### Measure the change
#
# A simultaneous band guards every claim about the curve at once, and is therefore a weak test of any one. To learn whether the mean changes between $a$ and $b$, estimate that change, or **contrast**. For a linear smoother it is another weighted sum of the responses. With independent rows and residuals $e_i$, its robust standard error is found as in (14.9):
#
# $$
# \begin{aligned}
# \hat m(b) - \hat m(a) &= \sum_i D_iY_i, \qquad D_i = W_i(b) - W_i(a), \\
# \text{se}^2 &= \sum_i D_i^2e_i^2.
# \end{aligned}
# $$
#
# Choose $a$ and $b$ without looking at the curve, or you will pick the largest accident. We take five fixed percentiles of $X$. To reduce the bias we use the more flexible spline on which the band is centred.

# %%
at = np.unique(x.quantile([0.05, 0.25, 0.5, 0.75, 0.95], interpolation="nearest"))
flexible = spline.rougher()
D = np.diff(flexible.weights(at), axis=0)
change, se = D @ y, np.sqrt(D**2 @ residual**2)

# %% jupyter={"source_hidden": true}
# Tabulate the contrasts.
steps = [f"{number(a)} to {number(b)}" for a, b in zip(at, at[1:])]
contrasts = pd.DataFrame({"change": change, "se": se}, pd.Index(steps, name=X))
contrasts.map(amount).assign(z=(change / se).round(1))

# %% [markdown]
# With four contrasts, Bonferroni's inequality asks for $\lvert z\rvert > 2.5$ at the 5% level.
#
# > **Our example.** The fall from 26 years to 43 passes that mark. The band's failure to show it was no evidence that pay is level. Nor does it depend on the 16 workers with over 45 years, whose pay is low: without them, a fitted parabola still has a slope of −0.19 dollars a year at 40, with $z = -4.7$.
#
# ### Try to change the answer
#
# Make each doubtful decision the other way, and see whether the numbers that you will quote move.

# %%
usual = ~(far_out(x) | far_out(y))
first = ~raw.duplicated()[data.index]
variations = {
    "as fitted": spline,
    "half the df": npt.smoothing_spline(x, y, max(spline.df / 2, 2)),
    "twice the df": npt.smoothing_spline(x, y, min(2 * spline.df, most)),
    "without far-out rows": npt.smoothing_spline(x[usual], y[usual]),
    "without repeated rows": npt.smoothing_spline(x[first], y[first]),
}

# %% jupyter={"source_hidden": true}
# Tabulate each fit at the five percentiles.
means = pd.DataFrame({name: m(at) for name, m in variations.items()}, index=at).T
limits = npt.confidence_band(spline, points=at, simultaneous=True)
means.loc["corrected for bias"] = limits.centre
means.rename(columns=number).rename_axis(columns=X).map(amount)

# %% [markdown]
# The last row is the centre of the band, which we shall quote because the limits belong to it. A row that moves calls for a reason, and is not always the better answer. With a few coarse columns, for instance, different people often give identical rows, and dropping those biases the mean.
#
# > **Our example.** Every row rises to 26 years and then falls, though half the degrees of freedom oversmooth, and flatten both movements. Dropping the far-out wages lowers the summit. They are real wages, so they stay in.
#
# ### Write it down
#
# A reader needs to know what data you used, what you did, what you found and how sure you are. The next cell drafts those sentences, with any warnings that are due.

# %% jupyter={"source_hidden": true}
# Draft the report, so that no number is copied by hand.
findings = [
    f"{amount(mean)} ({amount(low)} to {amount(high)}) at {number(t)}"
    for t, mean, low, high in zip(at, limits.centre, limits.lower, limits.upper)
]
changes = [
    f"{amount(d)} (standard error {amount(s)}) from {step}"
    for step, d, s in zip(steps, change, se)
]
draft = (
    f"We used {n:,} of {len(raw):,} rows, and fitted a cubic smoothing spline with "
    f"{spline.df:.1f} degrees of freedom, chosen by {spline.search.criterion}, in "
    f"npteach. Against {X}, the mean of {Y} is {'; '.join(findings)}. These estimates "
    "come from a more flexible spline, to reduce bias, and the 95% limits are "
    f"simultaneous. The mean changes by {'; '.join(changes)}. A wild bootstrap test "
    f"gives p = {rivals['p-value'].line:.2g} for a line, and "
    f"p = {rivals['p-value'].parabola:.2g} for a parabola."
)
if abs(lag) > max(2 / np.sqrt(n), 0.05):  # Beyond chance, and not trivial.
    draft += (
        f" Neighbouring residuals are correlated ({lag:.2f}), so these limits and "
        "p-values, which assume independent rows, may not be reliable."
    )
if first.mean() < 0.9:  # More than a few rows are repeats.
    draft += (
        f" Without the {(~first).sum():,} repeated rows only {first.sum():,} remain. "
        "If they are copies, the standard errors and p-values are too small."
    )
if rivals.iloc[-1, 0] > 1.05 * rivals.iloc[:, 0].min():
    best = rivals.loc[rivals.iloc[:, 0].idxmin()]
    draft += (
        f" On held-out rows a {best.name} had a smaller error than the spline, with "
        f"a paired z of {best['paired z']:.1f}."
    )
print(textwrap.fill(draft, 80))

# %% [markdown]
# The rest only you can write: who the rows are, what the units mean, and what the curve does *not* show.
#
# > **Our example.** Among 526 American workers surveyed in 1976, mean hourly pay rises from under 4 dollars at one year of potential experience to nearly 8 at twenty-six. By forty-three years it has fallen by about 2.2 dollars, with a standard error of 0.81. A straight line is rejected (p = 0.002); a parabola is not, and predicts about as well as the spline. The rise and the fall survive halving or doubling the degrees of freedom, and the fall remains without the 16 most experienced workers. Neighbouring rows are weakly correlated, so our limits may be a little narrow. These figures compare different people in one year, and do not trace anybody's career. The most experienced workers also had less schooling, which accounts for part of the fall.
#
# That last sentence rests on `npt.additive("wage ~ s(exper) + educ", raw)`, from [chapter 11](11_additive_models.ipynb), which is the natural next step for your data too. In a formula, put backticks round a name that has spaces or brackets.

# %% jupyter={"source_hidden": true}
# Check what we said of our example by second methods. Other data skip this.
if (files("npteach.datasets") / "wage1.csv", "exper", "wage") == (FILE, X, Y):
    later = band.points >= 10
    assert band.lower[later].max() < band.upper[later].min()
    assert list(at) == [1, 5, 13, 26, 43] and (x > 45).sum() == 16
    assert np.allclose(flexible(at), limits.centre)
    assert limits.centre[0] < 4 and 7.5 < limits.centre[3] < 8
    assert abs(change[-1] + 2.2) < 0.05 and abs(se[-1] - 0.81) < 0.01
    assert change[-1] / se[-1] < -2.5
    assert (np.sign(np.diff(means.iloc[:, [0, 3, 4]])) == [1, -1]).all()
    for df, several in (4, False), (14, True):
        rises = np.diff(npt.smoothing_spline(x, y, df)(inner)) > 0
        assert ((rises[:-1] & ~rises[1:]).sum() > 1) == several

    # The fall, by plain means and by a parabola, without those beyond 45 years.
    summit, late = y[x.between(21, 30)], y[x.between(36, 45)]
    assert summit.mean() - late.mean() > 2.5 * np.hypot(summit.sem(), late.sem())
    parabola = sm.OLS(y[x <= 45], np.vander(x[x <= 45], 3)).fit(cov_type="HC3")
    slope = parabola.t_test([80, 1, 0])
    assert np.allclose([slope.effect[0], slope.tvalue[0, 0]], [-0.19, -4.7], rtol=0.02)

    # Robust t tests want a square, and no cube.
    square, cube = (sm.OLS(y, np.vander(x, k)).fit(cov_type="HC3") for k in (3, 4))
    assert square.pvalues.iloc[0] < 0.001 and cube.pvalues.iloc[0] > 0.05
    assert rivals["p-value"].line < 0.01 < 0.05 < rivals["p-value"].parabola
    assert abs(rivals["paired z"].parabola) < 2 < rivals["paired z"].line

    runs = pd.DataFrame(D.T * spline.residuals[:, None]).groupby(np.arange(n) // 20)
    assert np.allclose(np.sqrt((runs.sum() ** 2).sum()), se, rtol=0.25)

    # Schooling takes part of the fall: by an additive model, and a paired bootstrap.
    adjusted = npt.additive("wage ~ s(exper) + educ", raw)
    ends = adjusted.predict(pd.DataFrame({"exper": at[3:], "educ": 12}))
    assert np.diff(spline(at[3:])) < np.diff(ends) < 0
    design, gaps = np.c_[np.vander(x, 3), raw.educ], []
    for rows in rng.integers(n, size=(200, n)):
        fits = [np.linalg.lstsq(design[rows, :k], y.values[rows])[0] for k in (3, 4)]
        gaps.append((fits[1][:2] - fits[0][:2]) @ [80, 1])
    assert np.mean(gaps) > 3 * np.std(gaps)

# %% [markdown]
# ## What real data do to a smoother
#
# To see the damage that a flaw does we must know the truth, so from here on the data are simulated, whatever your file. For regressions we use $m(x) = \sin 2\pi x$ with noise of standard deviation 0.5, and for densities the running example.

# %%
rng = np.random.default_rng(15)
truth, _ = running_example()
unit = np.linspace(0, 1, 201)


def wave(t):
    return np.sin(2 * np.pi * t)


def simulate(size):
    u = np.sort(rng.random(size))
    return u, wave(u) + rng.normal(0, 0.5, size)


# %% [markdown]
# ### Missing values
#
# We dropped the incomplete rows, which is called **complete-case analysis**. Was that safe?
#
# > **Proposition 15.1 (Complete cases).** Let a row with values $(x, y)$ be complete with probability $p(x, y) > 0$. Among the complete rows, the density of $Y$ at a given $x$ is
# >
# > $$
# > f(y \mid x, \text{seen}) = \frac{p(x, y)\,f(y \mid x)}{\int p(x, u)\,f(u \mid x)\,du}. \tag{15.1}
# > $$
# >
# > If $p$ depends on $x$ alone, the complete rows have the same regression function as the population.
#
# *Proof.* Formula (15.1) is Bayes' rule, applied at a fixed $x$. A factor $p(x)$ comes outside the integral and cancels, and the integral that remains is 1. The conditional density is then unchanged, and so is its mean. ∎
#
# A response whose chance of being recorded depends only on the observed $x$ is **missing at random**. If the chance depends on $y$ itself, as when the rich decline to state their incomes, it is **missing not at random**, and nothing cancels.

# %% jupyter={"source_hidden": true}
# Lose rows according to x, and according to y.
u, v = simulate(2000)
bias = []
for ax, (name, lost) in zip(panels(2), {"x": u > 0.5, "y": v > 0.5}.items()):
    seen = rng.random(2000) < np.where(lost, 0.2, 1)
    points(u[seen], v[seen], ax, alpha=0.3).plot(unit, wave(unit), **TRUTH)
    fit = npt.smoothing_spline(u[seen], v[seen])
    fit.plot(ax).set_title(f"80% of the rows with {name} > 0.5 are lost")
    bias.append(fit(0.25) - 1)
plt.show()
assert abs(bias[0]) < 0.15 < -bias[1]

# %% [markdown]
# **Figure 15.6.** Losing rows according to $x$ costs only precision (left). Losing them according to $y$ biases the spline (right). The truth is dashed.
#
# More data would not raise the hill on the right. The rows that you have cannot tell you which case you are in, so report how many went, and find out why. Never fill the gaps with the mean: that builds a spike into the density, and drags the regression towards a constant.
#
# ### Weights
#
# A density is less forgiving than a regression. If a value $x$ enters the sample with probability $p(x)$, Bayes' rule says that we draw from a density proportional to $p(x)f(x)$. Surveys do this on purpose, to get enough of a small group, and they supply the remedy: a **sampling weight** $w_i = 1/p(X_i)$, the number of people for whom row $i$ stands. The weighted kernel estimate is
#
# $$
# \hat f(x) = \frac{\sum_i w_i K_h(X_i - x)}{\sum_i w_i}. \tag{15.2}
# $$
#
# > **Proposition 15.2 (Inverse-probability weighting).** Let a population consist of $N$ independent draws from $f$, each of which enters the sample independently with probability $p(X) > 0$. For a bounded kernel and a fixed $h$, as $N \to \infty$ the estimate (15.2) tends in probability to $\int K_h(u - x)f(u)\,du$, the mean of an ordinary kernel estimate from $f$.
#
# *Proof.* Let $I$ be 1 for a member who is sampled and 0 otherwise, so that $\operatorname{E}[I/p(X) \mid X] = 1$. Divided by $N$, the numerator and denominator of (15.2) are population averages of $IK_h(X - x)/p(X)$ and of $I/p(X)$. By the law of large numbers they tend to $\operatorname{E}K_h(X - x)$ and to 1. ∎
#
# The price is variance. A mean with weights $W_i$ has chapter 7's effective sample size $1/\sum_i W_i^2$. With $W_i = w_i/\sum_j w_j$, that is
#
# $$
# n_\text{eff} = \frac{(\sum_i w_i)^2}{\sum_i w_i^2}, \tag{15.3}
# $$
#
# which takes the place of $n$ in a bandwidth rule. In the survey below, the right-hand group is five times as likely to be asked.

# %%
population = truth.sample(4000, rng)
chance = np.where(population > 1, 0.5, 0.1)
chosen = rng.random(4000) < chance
survey, w = population[chosen], 1 / chance[chosen]
weighted = npt.kde(survey, weights=w)
print(f"n = {len(survey):,}, effective n = {w.sum() ** 2 / (w @ w):.0f}")

# %% jupyter={"source_hidden": true}
# Plot both estimates, and check the package against (15.2) at x = 4.
bumps = npt.KERNELS["gaussian"]((survey - 4) / weighted.bandwidth) / weighted.bandwidth
assert np.isclose(w @ bumps / w.sum(), weighted(4))

ax = weighted.plot(label="weighted")
npt.kde(survey).plot(ax, label="unweighted")
truth.plot(ax, label="truth").legend()
plt.show()

# %% [markdown]
# **Figure 15.7.** From a survey that favours the right-hand group, the unweighted estimate describes the sample, and the weighted one the population.
#
# If your file has weights, pass them as `weights=`, which `ecdf`, the smoothers and `additive` accept too. By Proposition 15.1 a regression needs none if selection depends only on its regressors; [chapter 19](19_clusters_seasons_and_groups.ipynb) treats the other case.
#
# ### Rounding and bounds
#
# Rounding moves each value by at most half a step, which matters little until the bandwidth is small enough to resolve the steps. A bound can make the density jump, which no bandwidth will mend.

# %% jupyter={"source_hidden": true}
# Plot estimates from rounded data, and from bounded data.
rounded, waits = truth.sample(2000, rng).round(), rng.exponential(size=2000)
left, right = panels(["Rounded to whole numbers", "Bounded at zero"], share=False)

npt.kde(rounded, 0.25).plot(left, color="C1", linewidth=1, label="h = 0.25")
default = npt.kde(rounded)
default.plot(left, color="C0", label=f"default, h = {default.bandwidth:.2f}")
truth.plot(left).legend(loc="upper left")

reflected = npt.kde(waits, bounds=(0, inf))
npt.kde(waits, reflected.bandwidth).plot(right, color="C1", label="no bounds")
reflected.plot(right, color="C0", label="bounds=(0, inf)")
right.plot(4 * unit, np.exp(-4 * unit), **TRUTH)
right.set_xlim(-0.5, 4)
right.legend()
plt.show()

# %% [markdown]
# **Figure 15.8.** A bandwidth of a quarter of the rounding step draws the rounding (left). At a bound the plain estimate is about half the dashed truth, and reflection, at the same bandwidth, removes most of that boundary bias (right).
#
# Half a step is enough bandwidth to hide the rounding (Problem 15.4). Heaping, where only some people round, is harder to hide, so distrust any peak at a round number. Reflection you must ask for, because a bound is knowledge about the variable and cannot be read from the sample.
#
# ### Outliers
#
# In a density estimate an outlier is one bump of area $1/n$, far from the rest. In a regression it does more harm: an error of $\Delta$ in $Y_i$ moves a linear smoother by $W_i(x)\Delta$, without limit. Suppose that one of 200 responses has been typed as 30. We fit the spline with the smoothness that the clean data chose, and then with the smoothness chosen afresh.

# %%
u, v = simulate(200)
clean = npt.smoothing_spline(u, v)
typed = np.where(np.arange(200) == 150, 30, v)
pulled = clean.refit(u, typed)
afresh = npt.smoothing_spline(u, typed)

# %% jupyter={"source_hidden": true}
# Plot both fits, and check how far the error moved each.
assert np.allclose(pulled(unit) - clean(unit), clean.weights(unit) @ (typed - v))
assert afresh.df < clean.df / 2

ax = pulled.plot(label=f"held at {pulled.df:.1f} df")
afresh.plot(ax, label=f"choosing {afresh.df:.1f} df")
ax.plot(unit, wave(unit), label="truth", **TRUTH)
ax.annotate(
    "30", (u[150], 2.5), (u[150], 1.7), ha="center", arrowprops={"arrowstyle": "->"}
)
points(u, typed, ax).set_ylim(-2.5, 2.5)
ax.legend(loc="lower left")
plt.show()


# %% [markdown]
# **Figure 15.9.** One mistyped response fills in the trough of a spline whose smoothness is held, and flattens one that chooses its own.
#
# The outlier makes the noise look so large that REML no longer finds the wave worth fitting. The median curve of [chapter 17](17_quantiles_and_outliers.ipynb) would hardly notice it. But discounting a value is right for a typing error, and wrong for a real high earner if your question is about the mean. So look the row up. Correct or drop it if it is a mistake; otherwise keep it, consider logarithms, and report the answer both ways.
#
# ### Repeated rows and correlated noise
#
# As chapter 9 warned, cross-validation assumes that the other rows know nothing about the noise in the row that was left out. Write $\hat m_{-i}$ for the fit without row $i$, as in (9.13).
#
# > **Proposition 15.3 (Cross-validation with dependent noise).** Let $Y_i = m(X_i) + \varepsilon_i$, with the $X_i$ fixed and noise of mean 0 and variance $\sigma^2$, which need not be independent. If $\hat m_{-i}(X_i)$ has finite variance, then
# >
# > $$
# > \begin{aligned}
# > \operatorname{E}\{Y_i - \hat m_{-i}(X_i)\}^2 &= \sigma^2 + \operatorname{E}\{\hat m_{-i}(X_i) - m(X_i)\}^2 \\
# > &\quad - 2\operatorname{Cov}\{\varepsilon_i, \hat m_{-i}(X_i)\}.
# > \end{aligned} \tag{15.4}
# > $$
#
# *Proof.* The prediction error is $\varepsilon_i - \{\hat m_{-i}(X_i) - m(X_i)\}$. Expand its square. The mean of the cross product is a covariance, because $\varepsilon_i$ has mean zero. ∎
#
# With independent rows the covariance vanishes, and cross-validation estimates the error that we care about, plus a constant. But if a careless merge has repeated the row, or its neighbours share its noise, the covariance is positive, and grows as the fit puts more weight on the nearest rows. *Repeated rows and positively correlated noise therefore make cross-validation undersmooth.*


# %% jupyter={"source_hidden": true}
# Cross-validate a local mean on three files, and check the result on more samples.
def three_files():
    u, v = simulate(150)
    noise = v - wave(u)
    for i in range(1, 150):
        noise[i] = 0.7 * noise[i - 1] + np.sqrt(1 - 0.7**2) * noise[i]
    return {
        "Independent": (u, v),
        "Near-copies": (np.r_[u, u.round(3)], np.r_[v, v]),
        "Correlated noise": (u, wave(u) + noise),
    }


for ax, (title, (u, v)) in zip(panels(3), three_files().items()):
    fit = npt.nadaraya_watson(u, v)
    fit.plot(ax, linewidth=1.2).plot(unit, wave(unit), **TRUTH)
    points(u, v, ax).set(title=f"{title}: h = {fit.bandwidth:.2g}", ylim=(-2.5, 2.5))
plt.show()

trials = [three_files().values() for _ in range(3)]
chosen_h = [[npt.nadaraya_watson(*rows).bandwidth for rows in t] for t in trials]
typical = np.median(chosen_h, axis=0)
assert typical[1:].max() < typical[0] / 3

# %% [markdown]
# **Figure 15.10.** A cross-validated local mean on independent rows (left); on the same rows entered twice, once with $x$ rounded to three decimals (middle); and with correlation 0.7 between neighbouring noise terms (right). The truth is dashed.
#
# The middle panel has no more information than the first, and a far worse curve, because each row is best predicted by its own copy. The cure is to leave out together the rows that belong together. Such a group is a **cluster**, and `cluster=` takes a label for each row. The package counts exact copies of a continuous response once, but only you can tell it about any other dependence.

# %%
u, v = simulate(150)
twice, labels = (np.r_[u, u.round(3)], np.r_[v, v]), np.tile(np.arange(150), 2)
fits = {
    "each row once": npt.nadaraya_watson(u, v),
    "near-copies": npt.nadaraya_watson(*twice),
    "near-copies as clusters": npt.nadaraya_watson(*twice, cluster=labels),
}
print(*(f"{name}: h = {m.bandwidth:.2g}" for name, m in fits.items()), sep="\n")

# %% jupyter={"source_hidden": true}
# The labels restore the bandwidth.
once, copied, clustered = (m.bandwidth for m in fits.values())
assert copied < once / 10 and 0.5 < clustered / once < 2

# %% [markdown]
# The labels also reach the confidence band, which would otherwise be too narrow. Remove repeats that are mistakes, and label households, schools or stretches of time as clusters; [chapter 19](19_clusters_seasons_and_groups.ipynb) gives the details.
#
# ### A million rows
#
# Size is the least of these troubles. The package pools a large sample as [chapter 8](08_series.ipynb) described, so that a weighted formula such as (15.2) runs on a few thousand rows. The calls are the same as ever.

# %%
million = truth.sample(1_000_000, rng)
u, v = simulate(1_000_000)

# %% tags=["nbval-ignore-output"]
start = time.perf_counter()
density = npt.kde(million)
grid, pooled = density.grid()
curve = npt.smoothing_spline(u, v)(unit)
print(f"a density and a spline in {time.perf_counter() - start:.1f} s")

# %% jupyter={"source_hidden": true}
# Compare the pooled density with the exact sum, and both estimates with the truth.
exact = npt.kde(million, density.bandwidth, exact=True)(grid[::32])
assert np.abs(pooled[::32] - exact).max() < 1e-4 * pooled.max()

print(f"greatest error of the density: {np.abs(pooled - truth(grid)).max():.3f}")
print(f"greatest error of the spline:  {np.abs(curve - wave(unit)).max():.2f}")

# %% [markdown]
# Pooling changed the density by less than a ten-thousandth of its peak, and both estimates are very near the truth. A larger sample does nothing, however, for selective gaps or ignored weights. With a million rows the band is thin and a test rejects almost any polynomial, so ask how large a departure is as well as whether it is significant.
#
# ## Which method when
#
# | You want | Start with | Change if | Chapters |
# |---|---|---|---|
# | A share or a quantile | `F = ecdf(x)`, then `F(t)` or `F.quantile(p)` | You want them smooth (`kde`, with `.cdf` and `.quantile`) | [2](02_naive_estimator.ipynb), [3](03_kernel_density.ipynb) |
# | The shape of one variable | `histogram`, then `kde` | It has a bound (`bounds=`), or a long tail (logarithms, `adaptive_kde`) | [1](01_histogram.ipynb), [3](03_kernel_density.ipynb), [5](05_cross_validation.ipynb), [6](06_adaptive.ipynb) |
# | A smooth density on an interval, in a few numbers | `series_density` | It has a sharp peak (`kde`) | [8](08_series.ipynb) |
# | The joint shape of two or three variables | `multivariate_kde` | There are more: look at pairs | [7](07_multivariate.ipynb) |
# | The mean of $Y$ given one regressor, or its slope | `smoothing_spline`, `local_polynomial` | The curve has spikes or jumps at unknown places (wavelets) | [9](09_kernel_regression.ipynb), [10](10_local_polynomials_and_splines.ipynb), [21](21_series_and_wavelets.ipynb) |
# | The same, given several | `additive` | They interact (`s(a, b)`, `projection_pursuit`) | [11](11_additive_models.ipynb), [12](12_projection_pursuit.ipynb) |
# | One coefficient, with a flexible control | `partially_linear` | The regressors act through one index (`single_index`) | [13](13_semiparametric.ipynb) |
# | To know whether a feature is real | `confidence_band`, a contrast, `mode_test`, `specification_test` | The rows are dependent (fit with `cluster=` and use the band; the two tests do not apply) | [14](14_uncertainty.ipynb), [19](19_clusters_seasons_and_groups.ipynb) |
# | A probability, or a mean count | A spline or `additive`, with `family="binomial"` or `"poisson"` | | [16](16_binary_and_count_responses.ipynb) |
# | A median, or the range of $Y$ at each $x$ | A spline or `additive`, with `quantile=` | | [17](17_quantiles_and_outliers.ipynb) |
# | A curve known to be monotone, convex or concave | A spline with `shape=` | The shape is the question: fit freely first | [18](18_shape_restrictions.ipynb) |
# | A curve from a survey, a panel or a seasonal series | `weights=`, `cluster=`, `period=` | | [19](19_clusters_seasons_and_groups.ipynb) |
# | To compare two groups' curves | `confidence_band(a, minus=b)` | There are other regressors (`s(x, by=g)`) | [19](19_clusters_seasons_and_groups.ipynb) |
# | The jump at a known cutoff | `discontinuity` | | [20](20_regression_discontinuity.ipynb) |
# | A value beyond the data, or a curve from a dozen rows | A parametric model that you can defend | | [4](04_mise.ipynb) |
#
# ## A project
#
# [The exercise sheet](../exercises/15_your_own_data/15_your_own_data.ipynb) is a short project, which takes a file of yours through these steps. For a longer one, find a question that you care about, and a few hundred rows or more that bear on it. Hand in a notebook that runs from the untouched file, and a report of at most 1,500 words and four figures.
#
# | Part | What it must show | Marks |
# |---|---|---|
# | Question and data | The question, written before any fitting. The source, the units, and what one row is. Every row dropped, and why. | 20 |
# | Estimate | One density and one regression, with the reason for each method and its smoothing. | 20 |
# | A rival | A parametric model, compared on rows that neither fit has seen. | 15 |
# | Uncertainty | A band or a test that suits the claim, and whether the rows are independent. | 15 |
# | A trial | Data simulated to resemble yours, with a known truth. Does your method find the feature when it is there, and only then? | 15 |
# | Conclusion | A paragraph for someone who has not taken this course, which says what the data cannot show. | 15 |
#
# "A straight line would have done" earns full marks, if you have shown it.
#
# ## Where to go next
#
# This is the end of the core course. The table under *Which method when* says which of chapters 16 to 20 your data call for. [Chapter 21](21_series_and_wavelets.ipynb) fits curves that no single bandwidth suits, and [chapter 22](22_limits_of_estimation.ipynb) proves that no method can beat the rate $n^{-4/5}$ without assuming more.
#
# ## What to remember
#
# These points sum up the core course.
#
# - **Smoothness takes the place of a functional form.** It lets us average nearby observations: a kernel density is $n^{-1}\sum_i K_h(X_i - x)$, and a linear smoother is $\sum_i W_i(x)Y_i$. A series uses it differently, by dropping the terms of high frequency.
# - **One number governs the smoothing:** a bin width, a bandwidth, a cut-off or the degrees of freedom. It matters, and once bandwidths are matched the kernel hardly does.
# - **That number trades bias for variance.** For a kernel estimate the bias is of order $h^2$ and follows the curvature; the variance is of order $1/(nh)$. They balance at $h \propto n^{-1/5}$, with a squared error of order $n^{-4/5}$, against $n^{-2/3}$ for a histogram and $n^{-1}$ for a correct parametric model.
# - **The data can choose it,** by a plug-in rule, cross-validation or REML, if the rows are independent. Then halve it and double it, and believe what survives.
# - **Edges and tails need care.** Reflect a density that is high at its bound, and adapt $h$ or take logarithms for a long tail. Fit local lines and not local means, and say nothing beyond the data.
# - **More dimensions need far more data.** With $d$ variables the squared error falls only as $n^{-4/(d+4)}$. Additive, index and partially linear models recover the rate of one dimension by assuming a structure, which can be wrong. A partially linear model's coefficient even has the parametric rate.
# - **Judge a fit on rows that it has not seen,** and a shape by a simultaneous band that allows for bias. The ordinary bootstrap measures only variability; the smoothed bootstrap can estimate bias too.
# - **A wide band is no evidence that nothing changes.** Estimate the change itself, with its own standard error.
# - **No smoother knows how the data were collected.** Missing rows, weights, codes and clusters are yours to find, and to report.
#
# ## Problems
#
# **Problem 15.1.** A survey has 900 rows of weight 1 and 100 of weight 9. (a) Find its effective sample size. (b) Show that in general $n_\text{eff} = n/(1 + c^2)$, where $c$ is the standard deviation of the weights (with divisor $n$) over their mean. When is $n_\text{eff} = n$? (c) By what factor does a bandwidth proportional to $n^{-1/5}$ change when $n_\text{eff}$ replaces $n$ in this survey?
#
# **Problem 15.2.** A smoother splits 200 rows into ten groups of 20, and fits each group's mean. The true curve is constant within groups, and $\sigma = 0.5$. One response of 3.0 is typed as 30. (a) How far does its group's fitted value move? (b) The noise variance is estimated by $\text{RSS}/190$. Find its expectation when an error of $\Delta = 27$ is added to one response. (c) How far can the error move the group's median?
#
# **Problem 15.3.** Given $X = x$, income is exponential with mean $m(x)$. A person with income $y$ answers with probability $a(x)e^{-\gamma y}$, where $\gamma > 0$. (a) Find the regression function of the complete cases. (b) Show that it never exceeds $1/\gamma$, and does not depend on $a$. (c) Show that weighting each complete case by $e^{\gamma y}$ recovers $m(x)$. Could $\gamma$ be estimated from the complete cases alone?
#
# **Problem 15.4.** Values from a nearly flat density are rounded to multiples of $\delta$. In a very large sample, a Gaussian kernel estimate divided by the truth is then $r(x) = \delta\sum_j K_h(j\delta - x)$, summed over all integers. (a) Show that $r$ has period $\delta$ and averages 1. (b) Find the coefficient of $\cos(2\pi x/\delta)$ in its Fourier series, which is $(2/\delta)\int_0^\delta r(x)\cos(2\pi x/\delta)\,dx$, given that $\operatorname{E}\cos tZ = e^{-t^2/2}$ for a standard normal $Z$. (c) Evaluate it at $h = \delta/4$ and $h = \delta/2$, and compare with Figure 15.8.
#
# **Problem 15.5.** The estimates $\hat m(a)$ and $\hat m(b)$ are unbiased and jointly normal, with the same standard error $s$ and correlation $\rho$. A simultaneous band is $\hat m \pm 3s$. (a) How large must the contrast's $z$ statistic be before the band's intervals at $a$ and $b$ fail to overlap? Evaluate this at $\rho = 0$ and $\rho = \frac12$. (b) Let $\rho = 0$, and let the true fall be such that the two-sided 5% test of the contrast has power 80%. How often do those two intervals fail to overlap?
#
# **Problem 15.6.** In a long series $m$ is constant, and $\operatorname{Cov}(\varepsilon_i, \varepsilon_j) = \sigma^2\rho^{\lvert i - j\rvert}$ with $0 \le \rho < 1$. Each row is predicted by the mean of its $k$ neighbours on each side. (a) Find the covariance in (15.4). (b) Find the expected squared prediction error for $k = 1$, and its limit as $k \to \infty$. (c) For which $\rho$ does cross-validation prefer $k = 1$ to a very large $k$? Which is the better estimate of $m$?
#
# **Problem 15.7.** Hospital stays have density $f$ on $(0, \infty)$, with mean $\mu$. A survey of occupied beds draws $n$ independent stays from the *length-biased* density $g(x) = xf(x)/\mu$. (a) Give the weights for (15.2), and show that the harmonic mean of the sample estimates $\mu$ consistently. (b) Replace the denominator of (15.2) by its expectation. For a compact kernel and a point $x > 0$ at which $f$ is continuous and positive, show that the bias is that of an ordinary kernel estimate, and find the leading term of the variance. (c) Where is this estimate more precise than one from $n$ draws of $f$? What does that say about $n_\text{eff}$?
#
# ## Further reading
#
# Tukey (1977) is the classic on looking at data before modelling them. Rubin (1976) set out when the cause of missing values can be ignored, and Little and Rubin (2002) treat the alternatives to dropping rows. Inverse-probability weights go back to Horvitz and Thompson (1952), and the effective sample size to Kish (1965); Jones (1991) studies the estimator of Problem 15.7. Opsomer, Wang and Yang (2001) review smoothing with correlated noise.
#
# For a second account of the whole course, start with Silverman (1986) on densities, Härdle (1990) on regression, or Wasserman (2006) on both. Efromovich (1999) develops series, and Yatchew (2003) the applications in economics. Full references are in the [bibliography](../docs/bibliography.md).
