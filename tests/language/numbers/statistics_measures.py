# Means and variances are exact, and keep the type of the data.
import statistics
from fractions import Fraction


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "statistics.mean([1, 2, 3])",
    "statistics.mean([1, 2])",
    "statistics.mean([0.1] * 3)",
    "statistics.fmean([1, 2], [3, 1])",
    "statistics.geometric_mean([2, 8])",
    "statistics.harmonic_mean([40, 60])",
    "statistics.median([4, 1, 3, 2])",
    "statistics.median_low([1, 2])",
    "statistics.median_grouped([1, 2, 2, 3, 4])",
    "statistics.mode('abb')",
    "statistics.multimode('aabbc')",
    "statistics.variance([1, 2, 3])",
    "statistics.pvariance([1e9 + 0.1, 1e9 + 0.2])",
    "statistics.stdev([1.5, 2.5, 4])",
    "statistics.pstdev([2, 4], 3)",
    "statistics.quantiles([1, 2, 4, 8])",
    "statistics.quantiles([1, 2, 4], method='inclusive')",
    "statistics.correlation([1, 2, 4], [1, 3, 4])",
    "statistics.linear_regression([1, 2, 4], [1, 3, 4])",
    "statistics.NormalDist(1, 2).inv_cdf(0.975)",
    "statistics.NormalDist(1, 2).cdf(1)",
    "statistics.NormalDist(1, 3) - statistics.NormalDist(2, 4)",
    "statistics.kde([1, 2], 2, 'triangular')(1)",
    "statistics.mean([])",
    "statistics.stdev([1])",
    "statistics.mean(['a'])",
)
print(statistics.mean([Fraction(1, 2), 1]))
