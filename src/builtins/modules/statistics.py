"""Averages, spread, relations between samples, and the normal distribution.

Means and variances are computed exactly and rounded once, to the type of the data.
"""

import math
from collections import Counter, namedtuple
from fractions import Fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = [
    "NormalDist",
    "StatisticsError",
    "correlation",
    "covariance",
    "fmean",
    "geometric_mean",
    "harmonic_mean",
    "kde",
    "kde_random",
    "linear_regression",
    "mean",
    "median",
    "median_grouped",
    "median_high",
    "median_low",
    "mode",
    "multimode",
    "pstdev",
    "pvariance",
    "quantiles",
    "stdev",
    "variance",
]

type _Number = int | float | Fraction
type _Data = list[_Number]


class StatisticsError(ValueError):
    """The data does not allow the requested measure."""


# Exact sums


def _wider_type(known: type, other: type) -> type:
    """The type in which to give a result that mixes two types."""
    if other is known or other is int or other is bool:
        return known
    if issubclass(known, other):
        return known
    if issubclass(other, known) or issubclass(known, int):
        return other
    if issubclass(other, int) or (issubclass(known, float) and issubclass(other, Fraction)):
        return known
    if issubclass(known, Fraction) and issubclass(other, float):
        return other
    raise TypeError(f"don't know how to coerce {known.__name__} and {other.__name__}")


def _ratio(value: _Number) -> tuple[int, int]:
    if hasattr(value, "as_integer_ratio"):
        return value.as_integer_ratio()
    if hasattr(value, "denominator"):
        return value.numerator, value.denominator
    raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")


class _Sums:
    """The exact sums of some numbers and of their squares.

    The sums are `total / scale` and `squares / scale**2`. Infinities and NaNs are added up apart,
    in `not_finite`, which is then the answer to everything.
    """

    __slots__ = ("count", "kind", "not_finite", "scale", "squares", "total")

    def __init__(self, data: _Data, with_squares: bool = False) -> None:
        data = list(data)
        kinds = dict.fromkeys(map(type, data))
        self.count = len(data)
        self.not_finite = None
        scale = 1
        if list(kinds) != [int]:
            ratios = self._finite_ratios(data)
            scale = math.lcm(*{below for _, below in ratios})
            data = [above * (scale // below) for above, below in ratios]
        self.kind = int
        for kind in kinds:
            self.kind = _wider_type(self.kind, kind)
        self.scale = scale
        self.total = sum(data)
        self.squares = math.sumprod(data, data) if with_squares else 0

    def _finite_ratios(self, data: _Data) -> list[tuple[int, int]]:
        ratios = []
        for value in data:
            try:
                ratios.append(value.as_integer_ratio() if type(value) is float else _ratio(value))
            except OverflowError, ValueError:
                self.not_finite = value if self.not_finite is None else self.not_finite + value
        return ratios

    def convert(self, above: int, below: int) -> _Number:
        """The ratio in the type of the data, or as a float when integers don't divide."""
        if self.not_finite is not None:
            return self.not_finite
        if issubclass(self.kind, int):
            return above / below if above % below else self.kind(above // below)
        if issubclass(self.kind, float):
            return self.kind(above / below)
        ratio = Fraction(above, below)
        if issubclass(self.kind, Fraction):
            return self.kind(ratio)
        return self.kind(ratio.numerator) / self.kind(ratio.denominator)


def _sticky_root(above: int, below: int, scale: int) -> int:
    """Twice the root of the ratio times `scale`, rounded down, plus one if that is inexact."""
    above *= scale * scale
    root = math.isqrt(above // below)
    return 2 * root + (root * root * below != above)


def _float_root(above: int, below: int) -> float:
    """The correctly rounded square root of a ratio."""
    scale = 1 << max(0, (below.bit_length() - above.bit_length()) // 2 + 60)
    return _sticky_root(above, below, scale) / (2 * scale)


def _decimal_root(above: int, below: int, kind: type) -> _Number:
    from decimal import getcontext

    if not above:
        return kind("0.0")

    scale = 10 ** (getcontext().prec + max(0, below.bit_length() - above.bit_length()) // 6 + 3)
    return kind(_sticky_root(above, below, scale)) / kind(2 * scale)


# Averages


def mean(data: _Data) -> _Number:
    """The arithmetic mean, in the type of the data."""
    sums = _Sums(data)
    if sums.count == 0:
        raise StatisticsError("mean requires at least one data point")
    return sums.convert(sums.total, sums.scale * sums.count)


def fmean(data: _Data, weights: _Data | None = None) -> float:
    """The arithmetic mean as a float, optionally weighted."""
    data = list(data)
    if weights is None:
        if not data:
            raise StatisticsError("fmean requires at least one data point")
        return math.fsum(data) / len(data)
    weights = list(weights)
    if len(data) != len(weights):
        raise StatisticsError("data and weights must be the same length")
    total_weight = math.fsum(weights)
    if not total_weight:
        raise StatisticsError("sum of weights must be non-zero")
    return math.sumprod(data, weights) / total_weight


def geometric_mean(data: _Data) -> float:
    """The nth root of the product of n numbers."""
    logarithms = []
    has_zero = False
    for value in data:
        if value == 0:
            has_zero = True
        elif value > 0 or math.isnan(value):
            logarithms.append(math.log(value))
        else:
            raise StatisticsError("No negative inputs allowed", value)
    total = math.fsum(logarithms)
    if has_zero:
        return 0.0 if math.isfinite(total) else math.nan
    if not logarithms:
        raise StatisticsError("Must have a non-empty dataset")
    return math.exp(total / len(logarithms))


def _check_not_negative(value: _Number) -> _Number:
    if value < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    return value


def harmonic_mean(data: _Data, weights: _Data | None = None) -> _Number:
    """The reciprocal of the mean of the reciprocals, optionally weighted."""
    data = list(data)
    if not data:
        raise StatisticsError("harmonic_mean requires at least one data point")
    if weights is None and len(data) == 1:
        if not hasattr(data[0], "__float__"):
            raise TypeError("unsupported type")
        return _check_not_negative(data[0])
    weights = [1] * len(data) if weights is None else list(weights)
    if len(weights) != len(data):
        raise StatisticsError("Number of weights does not match data size")
    weight = _Sums(map(_check_not_negative, weights))
    try:
        pairs = zip(weights, map(_check_not_negative, data))
        reciprocals = _Sums(share / value if share else 0 for share, value in pairs)
    except ZeroDivisionError:
        return 0
    if reciprocals.not_finite is not None:
        return weight.count / reciprocals.not_finite
    if reciprocals.total <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return reciprocals.convert(weight.total * reciprocals.scale, weight.scale * reciprocals.total)


def _sorted_for_median(data: _Data) -> _Data:
    data = sorted(data)
    if not data:
        raise StatisticsError("no median for empty data")
    return data


def median(data: _Data) -> _Number:
    """The middle value, or the mean of the middle two."""
    data = _sorted_for_median(data)
    middle = len(data) // 2
    return data[middle] if len(data) % 2 else (data[middle - 1] + data[middle]) / 2


def median_low(data: _Data) -> _Number:
    """The middle value, or the smaller of the middle two."""
    data = _sorted_for_median(data)
    return data[(len(data) - 1) // 2]


def median_high(data: _Data) -> _Number:
    """The middle value, or the larger of the middle two."""
    data = _sorted_for_median(data)
    return data[len(data) // 2]


def median_grouped(data: _Data, interval: float = 1.0) -> float:
    """The median of values that each stand for a class of width `interval`."""
    data = _sorted_for_median(data)
    middle = data[len(data) // 2]
    try:
        interval = float(interval)
        lower_bound = float(middle) - interval / 2
    except ValueError:
        raise TypeError("Value cannot be converted to a float") from None
    return lower_bound + interval * (len(data) / 2 - data.index(middle)) / data.count(middle)


def multimode(data: list) -> list:
    """The most common values, in order of first appearance."""
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: list) -> object:
    """The most common value, or the first of several."""
    modes = multimode(data)
    if not modes:
        raise StatisticsError("no mode for empty data") from None
    return modes[0]


def quantiles(data: _Data, *, n: int = 4, method: str = "exclusive") -> _Data:
    """The n - 1 cut points that divide the data into equally likely intervals."""
    if n < 1:
        raise StatisticsError("n must be at least 1")
    data = sorted(data)
    if not data:
        raise StatisticsError("must have at least one data point")
    if len(data) == 1:
        return data * (n - 1)
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # An index into the data, times n.
        position = cut * (len(data) - 1) if method == "inclusive" else cut * (len(data) + 1) - n
        index = min(max(position // n, 0), len(data) - 2)
        beyond = position - index * n
        cuts.append((data[index] * (n - beyond) + data[index + 1] * beyond) / n)
    return cuts


# Spread


def _spread(name: str, data: _Data, center: _Number | None, lost_degrees: int) -> tuple:
    """The sums of the data, and its exact variance as a ratio."""
    if center is not None:
        data = [(value - center) * (value - center) for value in data]
    sums = _Sums(data, with_squares=center is None)
    if sums.count <= lost_degrees:
        least = "two data points" if lost_degrees else "one data point"
        raise StatisticsError(f"{name} requires at least {least}")
    if center is None:
        spread = sums.count * sums.squares - sums.total**2
        return sums, spread, sums.scale**2 * sums.count * (sums.count - lost_degrees)
    return sums, sums.total, sums.scale * (sums.count - lost_degrees)


def _deviation(sums: _Sums, above: int, below: int) -> _Number:
    if sums.not_finite is not None:
        raise ValueError("inf or nan encountered in data")
    if issubclass(sums.kind, (int, float, Fraction)):
        return _float_root(above, below)
    return _decimal_root(above, below, sums.kind)


def variance(data: _Data, xbar: _Number | None = None) -> _Number:
    """The sample variance, about `xbar` when that is given."""
    return _Sums.convert(*_spread("variance", data, xbar, 1))


def pvariance(data: _Data, mu: _Number | None = None) -> _Number:
    """The population variance, about `mu` when that is given."""
    return _Sums.convert(*_spread("pvariance", data, mu, 0))


def stdev(data: _Data, xbar: _Number | None = None) -> _Number:
    """The square root of the sample variance."""
    return _deviation(*_spread("stdev", data, xbar, 1))


def pstdev(data: _Data, mu: _Number | None = None) -> _Number:
    """The square root of the population variance."""
    return _deviation(*_spread("pstdev", data, mu, 0))


# Relations between two samples

LinearRegression = namedtuple("LinearRegression", ("slope", "intercept"))


def _check_paired(name: str, x: _Data, y: _Data) -> None:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    if len(x) < 2:
        raise StatisticsError(f"{name} requires at least two data points")


def _centered(data: _Data) -> list[float]:
    center = fmean(data)
    return [value - center for value in data]


def _ranks(data: _Data) -> list[float]:
    """Equal values share the mean of their ranks."""
    ordered = sorted(data)
    last = {value: rank for rank, value in enumerate(ordered)}
    counts = Counter(ordered)
    return [last[value] - (counts[value] - 1) / 2 for value in data]


def covariance(x: _Data, y: _Data, /) -> float:
    """The sample covariance."""
    _check_paired("covariance", x, y)
    return math.sumprod(_centered(x), _centered(y)) / (len(x) - 1)


def correlation(x: _Data, y: _Data, /, *, method: str = "linear") -> float:
    """Pearson's coefficient, or Spearman's when `method` is "ranked"."""
    _check_paired("correlation", x, y)
    if method == "ranked":
        x, y = _ranks(x), _ranks(y)
    elif method != "linear":
        raise ValueError(f"Unknown method: {method!r}")
    x, y = _centered(x), _centered(y)
    x_spread, y_spread = math.sumprod(x, x), math.sumprod(y, y)
    if not (x_spread and y_spread):
        raise StatisticsError("at least one of the inputs is constant")
    if not (math.isfinite(x_spread) and math.isfinite(y_spread)):
        return math.nan
    product = Fraction(x_spread) * Fraction(y_spread)
    return math.sumprod(x, y) / _float_root(*product.as_integer_ratio())


def linear_regression(x: _Data, y: _Data, /, *, proportional: bool = False) -> LinearRegression:
    """The least-squares line, through the origin when `proportional`."""
    _check_paired("linear regression", x, y)
    run, rise = (x, y) if proportional else (_centered(x), _centered(y))
    spread = math.sumprod(run, run)
    if not spread:
        raise StatisticsError("x is constant")
    slope = (math.sumprod(run, rise) + 0.0) / spread
    return LinearRegression(slope, 0.0 if proportional else fmean(y) - slope * fmean(x))


# The normal distribution

# Rational approximations to the normal quantile, highest power first, from M. J. Wichura,
# "Algorithm AS 241", Applied Statistics 37 (1988).
# fmt: off
_CENTRAL = (
    (2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
     4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
     1.3314166789178437745e2, 3.3871328727963666080),
    (5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
     2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
     4.2313330701600911252e1, 1.0),
)
_NEAR_TAIL = (
    (7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258, 3.64784832476320460504, 5.76949722146069140550,
     4.63033784615654529590, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940,
     2.05319162663775882187, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580,
     5.46378491116411436990, 6.65790464350110377720),
    (2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1.0),
)
# fmt: on


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def _standard_quantile(p: float) -> float:
    offset = p - 0.5
    if abs(offset) <= 0.425:
        (above, below), x, factor = _CENTRAL, 0.180625 - offset * offset, offset
    else:
        depth = math.sqrt(-math.log(min(p, 1.0 - p)))
        (above, below), x = (_NEAR_TAIL, depth - 1.6) if depth <= 5 else (_FAR_TAIL, depth - 5.0)
        factor = math.copysign(1.0, offset)
    return _polynomial(above, x) * factor / _polynomial(below, x)


class NormalDist:
    """A normal distribution with mean `mu` and standard deviation `sigma`."""

    __slots__ = ("_mu", "_sigma")

    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self._mu = float(mu)
        self._sigma = float(sigma)

    @classmethod
    def from_samples(cls, data: _Data) -> NormalDist:
        data = list(data)
        sigma = stdev(data)
        return cls(mean(data), sigma)

    mean = median = mode = property(lambda self: self._mu)
    stdev = property(lambda self: self._sigma)
    variance = property(lambda self: self._sigma * self._sigma)

    def _check_spread(self, method: str) -> None:
        if not self.variance:
            raise StatisticsError(f"{method}() not defined when sigma is zero")

    def samples(self, n: int, *, seed: object = None) -> list[float]:
        import random

        uniform = random.random if seed is None else random.Random(seed).random
        return [self.inv_cdf(uniform()) for _ in range(n)]

    def pdf(self, x: float) -> float:
        self._check_spread("pdf")
        square = (x - self._mu) * (x - self._mu)
        return math.exp(square / (-2 * self.variance)) / math.sqrt(math.tau * self.variance)

    def cdf(self, x: float) -> float:
        self._check_spread("cdf")
        return math.erfc((self._mu - x) / (self._sigma * math.sqrt(2))) / 2

    def inv_cdf(self, p: float) -> float:
        if p <= 0 or p >= 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + _standard_quantile(p) * self._sigma

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def zscore(self, x: float) -> float:
        self._check_spread("zscore")
        return (x - self._mu) / self._sigma

    def overlap(self, other: NormalDist) -> float:
        """The area that lies under both densities."""
        if not isinstance(other, NormalDist):
            raise TypeError("Expected another NormalDist instance")
        narrow, wide = sorted((self, other), key=lambda each: (each._sigma, each._mu))
        narrow._check_spread("overlap")
        distance = abs(wide._mu - narrow._mu)
        excess = wide.variance - narrow.variance
        if not excess:
            return math.erfc(distance / (2 * narrow._sigma * math.sqrt(2)))
        # The densities cross at the two roots of a quadratic.
        center = narrow._mu * wide.variance - wide._mu * narrow.variance
        growth = excess * math.log(wide.variance / narrow.variance)
        reach = narrow._sigma * wide._sigma * math.sqrt(distance * distance + growth)
        crossings = (center + reach) / excess, (center - reach) / excess
        return 1.0 - sum(abs(wide.cdf(x) - narrow.cdf(x)) for x in crossings)

    def __add__(self, other: NormalDist | float) -> NormalDist:
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, math.hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: NormalDist | float) -> NormalDist:
        return self + -other

    def __rsub__(self, other: NormalDist | float) -> NormalDist:
        return -(self - other)

    def __mul__(self, factor: float) -> NormalDist:
        return NormalDist(self._mu * factor, self._sigma * abs(factor))

    def __truediv__(self, divisor: float) -> NormalDist:
        return NormalDist(self._mu / divisor, self._sigma / abs(divisor))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pos__(self) -> NormalDist:
        return NormalDist(self._mu, self._sigma)

    def __neg__(self) -> NormalDist:
        return NormalDist(-self._mu, self._sigma)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return self._mu == other._mu and self._sigma == other._sigma

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"


# Kernel density estimation


def _by_bisection(cdf: Callable[[float], float]) -> Callable[[float], float]:
    """The inverse of a cumulative distribution on [-1, 1]."""

    def inverse(p: float) -> float:
        low, high = -1.0, 1.0
        for _ in range(60):
            middle = (low + high) / 2
            low, high = (middle, high) if cdf(middle) < p else (low, middle)
        return low

    return inverse


def _kernel(name: str) -> tuple:
    """A kernel's density, its integral, the inverse of that, and the radius of its support."""
    from math import asin, atan, cos, cosh, exp, inf, log, pi, sin, sqrt, tan

    def polynomial_kernel(density: Callable[[float], float], *integral: float) -> tuple:
        def cdf(t: float) -> float:
            return _polynomial(integral, t * t) * t + 0.5

        return density, cdf, _by_bisection(cdf), 1

    match name:
        case "normal" | "gauss":
            return NormalDist().pdf, NormalDist().cdf, _standard_quantile, inf
        case "logistic":
            return (
                lambda t: 0.5 / (1 + cosh(t)),
                lambda t: 1 - 1 / (exp(t) + 1),
                lambda p: log(p / (1 - p)),
                inf,
            )
        case "sigmoid":
            return (
                lambda t: 1 / pi / cosh(t),
                lambda t: 2 / pi * atan(exp(t)),
                lambda p: log(tan(p * pi / 2)),
                inf,
            )
        case "rectangular" | "uniform":
            return lambda t: 0.5, lambda t: t / 2 + 0.5, lambda p: 2 * p - 1, 1
        case "triangular":
            return (
                lambda t: 1 - abs(t),
                lambda t: t - t * abs(t) / 2 + 0.5,
                lambda p: sqrt(2 * p) - 1 if p < 0.5 else 1 - sqrt(2 - 2 * p),
                1,
            )
        case "parabolic" | "epanechnikov":
            return polynomial_kernel(lambda t: 3 / 4 * (1 - t * t), -1 / 4, 3 / 4)
        case "quartic" | "biweight":
            return polynomial_kernel(lambda t: 15 / 16 * (1 - t * t) ** 2, 3 / 16, -5 / 8, 15 / 16)
        case "triweight":
            integral = -5 / 32, 21 / 32, -35 / 32, 35 / 32
            return polynomial_kernel(lambda t: 35 / 32 * (1 - t * t) ** 3, *integral)
        case "cosine":
            return (
                lambda t: pi / 4 * cos(pi / 2 * t),
                lambda t: sin(pi / 2 * t) / 2 + 0.5,
                lambda p: 2 * asin(2 * p - 1) / pi,
                1,
            )
    raise StatisticsError(f"Unknown kernel name: {name!r}")


def _check_density_arguments(data: _Data, h: float) -> None:
    if not len(data):
        raise StatisticsError("Empty data sequence")
    if not isinstance(data[0], (int, float)):
        raise TypeError("Data sequence must contain ints or floats")
    if h <= 0:
        raise StatisticsError(f"Bandwidth h must be positive, not {h=}")


def kde(
    data: _Data, h: float, kernel: str = "normal", *, cumulative: bool = False
) -> Callable[[float], float]:
    """A smooth density, or cumulative distribution, for samples spread by bandwidth `h`."""
    _check_density_arguments(data, h)
    density, integral, _, radius = _kernel(kernel)

    def pdf(x: float) -> float:
        offsets = [(x - value) / h for value in data]
        return sum(density(t) for t in offsets if abs(t) <= radius) / (len(data) * h)

    def cdf(x: float) -> float:
        offsets = [(x - value) / h for value in data]
        return sum(integral(t) if abs(t) <= radius else t > 0 for t in offsets) / len(data)

    return cdf if cumulative else pdf


def kde_random(
    data: _Data, h: float, kernel: str = "normal", *, seed: object = None
) -> Callable[[], float]:
    """A function that draws from the density that kde() estimates."""
    from random import Random

    _check_density_arguments(data, h)
    quantile = _kernel(kernel)[2]
    generator = Random(seed)
    return lambda: generator.choice(data) + h * quantile(generator.random())
