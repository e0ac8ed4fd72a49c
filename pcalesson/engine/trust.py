"""How small a component each way of computing can vouch for."""

from pcalesson.engine.prepared import Prepared
from pcalesson.inputs.labels import Array

# Fractions of the largest singular value.
SQUARING_IS_SAFE = 5e-3  # above this, σ² keeps about eleven digits
SURELY_NOT_ZERO = 1e-6  # above this, σ² is still seen to be positive
SQUARING_NOISE = 1e-7  # below this, σ² cannot be told from 0
ARITHMETIC_NOISE = 1e-12  # below this, no route tells σ from 0
# A column shorter than this fraction of the longest needs errors small beside its own length.
UNITS_DIFFER = 1e-4


def noise_ceiling(A: Prepared, largest: float) -> float:
    """Return a σ above which neither the stored values nor the arithmetic can fake a component."""
    return A.largest_rounding + SURELY_NOT_ZERO * largest


def stand_clear(values: Array, A: Prepared) -> bool:
    """Say whether these eigenvalues are all large enough to survive the squaring and the noise."""
    largest = values[0] ** 0.5
    return values[-1] > max(SQUARING_IS_SAFE * largest, noise_ceiling(A, largest)) ** 2


def past_repair(singular: Array, A: Prepared, zero: float) -> bool:
    """Say whether a σ is too small to be restored after squaring, and yet may not be 0.

    One below the fraction ``zero`` of the largest passes for 0, unless the units differ.
    """
    tiny = singular[singular < SURELY_NOT_ZERO * singular[0]]
    return len(tiny) > 0 and (tiny.max() > zero * singular[0] or units_differ(A))


def units_differ(A: Prepared) -> bool:
    """Say whether an error that is small beside the longest column could drown the shortest."""
    return A.lengths.min() < UNITS_DIFFER * A.lengths.max()
