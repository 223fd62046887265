"""What one cell of each alignment table holds. The same code runs on vectors and on floats.

docs/numerics.md says why each is exact.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from seqkern.compute.jit import inline
from seqkern.compute.vector import (
    Lanes,
    add_to_exponent,
    biased_exponent,
    fma,
    if_less,
    mantissa,
    maximum,
    minimum,
    rint,
)

Cell = tuple[Lanes, Lanes]
Terms = tuple[Lanes, Lanes]  # what a cell takes from its own two frames: a cost, or a factor and a power of 2

LN2 = math.log(2)
RANGE = 1000  # plain products stay between 2**-RANGE and 2**RANGE
FLOOR = 2.0**-RANGE
LEAST_SIMILARITY = -900.0  # as a power of 2, which keeps differences of similarities from being subnormal
SETTLED = -1.0
UNTIDY_STEPS = 64
_BIAS = 2.0**52 + 1023  # added to a whole number, this leaves its biased exponent in the lowest bits


@inline
def _squared_distance(distance: Lanes, lag: Lanes, scale: float, given: Lanes, band: float) -> Terms:
    return distance, distance


@inline
def _from_zero(given: float) -> Cell:
    return 0.0, 0.0


@inline
def _first_part(cell: Cell, given: float) -> float:
    return cell[0]


@inline
def _unchanged(cell: Cell) -> Cell:
    return cell


@dataclass(frozen=True)
class Recurrence:
    """cell[i, j] = step(local(|x[i] - y[j]|**2, j - i, scale, given, band), up, left, corner, level).

    A cell is two numbers; unless `paired`, the second is ignored. There is one `scale` for each width and
    one `given` for each pair. Outside the band the distance is infinite, and outside the table a cell is
    `empty`, apart from the `origin` at [-1, -1]. `value` reads the last cell, unless the recurrence is
    `iterated`: then `refine` moves `level` from 0 until it settles, and that is the value. `tidy` gives a cell
    another form with the same meaning, and must come at least every UNTIDY_STEPS along any path.

    The CPU computes the first `staged` terms of `local` in a loop of their own, which shortens the chain of
    dependent instructions, and lets an iterated recurrence keep them. A `halved` recurrence is quicker on
    strips of half the height, which spill fewer registers and waste fewer cells at the ends of short rows.
    """

    name: str
    step: Callable[..., Cell]
    local: Callable[..., Any] = _squared_distance
    empty: tuple[float, float] = (math.inf, 0.0)
    origin: Callable[..., Cell] = _from_zero
    value: Callable[..., float] = _first_part
    tidy: Callable[..., Cell] = _unchanged
    staged: int = 0
    halved: bool = False
    paired: bool = False
    iterated: bool = False
    widens_band: bool = True


class Job(NamedTuple):
    """A recurrence, and the pairs of series to run it on. Its values have the shape (scales, pairs)."""

    rule: Recurrence
    first: np.ndarray
    second: np.ndarray
    scales: np.ndarray
    given: np.ndarray
    band: int

    def only(self, pairs: slice | np.ndarray) -> Job:
        return self._replace(first=self.first[pairs], second=self.second[pairs], given=self.given[pairs])


@inline
def lag_limits(n: int, m: int, band: int, widens: bool) -> tuple[int, int]:
    """Return the least and the greatest j - i inside the band."""
    excess = m - n if widens else 0
    return 1 - band + min(excess, 0), band - 1 + max(excess, 0)


@inline
def _ldexp(a: Lanes, exponent: Lanes) -> Lanes:
    """a * 2**exponent, for a whole exponent above -2048. Underflow gives something below FLOOR, or NaN."""
    return add_to_exponent(a, exponent + 1.5 * 2.0**52)


@inline
def _exp2(t: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Return p, q and a whole e with 2**t = 2**e * p / q, to 1e-15: the [5/5] Padé approximant."""
    e = rint(t)
    f = t - e
    z = f * f
    even = fma(z + 112 / LN2**2, z, 1008 / LN2**4)
    odd = fma(fma(z, LN2 / 30, 14 / LN2), z, 504 / LN2**3)
    return fma(f, odd, even), fma(-f, odd, even), e


@inline
def _cheapest_sum(cost: Terms, up: Cell, left: Cell, corner: Cell, level: Lanes) -> Cell:
    total = minimum(minimum(corner[0], left[0]), up[0]) + cost[0]
    return total, total


@inline
def _cheapest_cell(cost: Terms, up: Cell, left: Cell, corner: Cell, level: Lanes) -> Cell:
    before = minimum(minimum(corner[0], left[0]), up[0])
    least = if_less(cost[0], math.inf, minimum(before, cost[0]), math.inf)
    return least, least


@inline
def _from_infinity(given: float) -> Cell:
    return math.inf, 0.0


@inline
def _cheapest_excess(cost: Terms, up: Cell, left: Cell, corner: Cell, level: Lanes) -> Cell:
    """The least sum of cost - level, and the steps of its path. Ties fall alike if x and y change places."""
    side = minimum(up[0], left[0])
    steps = maximum(if_less(left[0], up[0], 0.0, up[1]), if_less(up[0], left[0], 0.0, left[1]))
    return minimum(side, corner[0]) + (cost[0] - level), if_less(side, corner[0], steps, corner[1]) + 1.0


@inline
def refine(level: float, steps_before: float, excess: float, steps: float) -> tuple[float, float]:
    """Dinkelbach's step: return the mean cost of the path just found, and its steps or SETTLED.

    The least excess is concave and piecewise linear in the level, with slope -steps, and this is Newton's
    method for its root. The same slope twice means the same line, whose root has been reached.
    """
    change = excess / steps
    settled = steps == steps_before or (steps_before > 0 and change >= -1e-14 * abs(level))
    return level + change, SETTLED if settled else steps


@inline
def _negative_similarity(distance: Lanes, lag: Lanes, scale: float, nearest: Lanes, band: float) -> Terms:
    p, q, e = _exp2(maximum((distance - nearest) * scale, LEAST_SIMILARITY))
    cost = if_less(distance, math.inf, _ldexp(-p / q, e), distance)
    return cost, cost


LEAST_SUM = Recurrence("least_sum", _cheapest_sum)
LEAST_DISTANCE = Recurrence("least_distance", _cheapest_cell, origin=_from_infinity)
LEAST_MEAN = Recurrence("least_mean", _cheapest_excess, staged=1, halved=True, paired=True, iterated=True)
BEST_MEAN = replace(LEAST_MEAN, name="best_mean", local=_negative_similarity)


@inline
def _normalised(cell: Cell) -> Cell:
    return mantissa(cell[0]), cell[1] + (biased_exponent(cell[0]) - _BIAS)


@inline
def _plain_product(kernel: Terms, up: Cell, left: Cell, corner: Cell, level: Lanes) -> Cell:
    total = maximum(_ldexp((up[0] + left[0] + corner[0]) * kernel[0], kernel[1]), FLOOR)
    return total, total


@inline
def _plain_origin(power: float) -> Cell:
    return _ldexp(1.0, power), 0.0


@inline
def _plain_log(cell: Cell, power: float) -> float:
    return _wide_log((cell[0], -power), power)


@inline
def _weight(exponent: Lanes) -> Lanes:
    """2**exponent, or a negligible 2**-600 if that is more. Untidy mantissas differ by less than 2**300."""
    return add_to_exponent(0.0, maximum(exponent, -600.0) + _BIAS)


@inline
def _wide_product(kernel: Terms, up: Cell, left: Cell, corner: Cell, level: Lanes) -> Cell:
    top = maximum(maximum(corner[1], left[1]), up[1])
    sides = fma(up[0], _weight(up[1] - top), left[0] * _weight(left[1] - top))
    return fma(corner[0], _weight(corner[1] - top), sides) * kernel[0], top + kernel[1]


@inline
def _wide_origin(given: float) -> Cell:
    return 1.0, 0.0


@inline
def _wide_log(cell: Cell, given: float) -> float:
    fraction, exponent = _normalised(cell)
    return math.log(fraction) + exponent * LN2


@cache
def global_alignment(*, wide: bool, plain: bool, banded: bool) -> Recurrence:
    """The sum over paths, as plain products that start from 2**given, or `wide`: as mantissa and exponent."""
    vanishing = -2.0 * RANGE - 10  # this power of 2 takes any plain product below FLOOR
    least = -1e280 if wide else vanishing
    halving = 0.0 if plain else -1.0  # g / (2 - g) is h / (1 - h), with h = g / 2

    @inline
    def kernel(distance: Lanes, lag: Lanes, scale: float, given: Lanes, band: float) -> Terms:
        p, q, e = _exp2(maximum(fma(distance, scale, halving), least))
        if banded:
            p = p * (maximum(band - maximum(lag, -lag), 1.0) * (1 / band))
        if not plain:
            q = fma(-p, _weight(e), q) if wide else q - maximum(_ldexp(p, e), FLOOR)
        if banded and wide:  # a small weight would shrink untidy mantissas too quickly
            return _normalised((p / q, e))
        return p / q, e

    halved = not (wide and banded)  # that cell is so long that it is quicker staged
    rule = Recurrence(f"gak_{wide:d}{plain:d}{banded:d}", _plain_product, kernel, halved=halved, widens_band=False)
    if not wide:
        return replace(rule, empty=(FLOOR, 0.0), origin=_plain_origin, value=_plain_log)
    rule = replace(rule, step=_wide_product, tidy=_normalised, staged=2, paired=True)
    return replace(rule, empty=(1.0, -1e300), origin=_wide_origin, value=_wide_log)
