"""Short names for the kinds of array in use."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def within(indices: Ints, limit: int) -> bool:
    return bool(((indices >= 0) & (indices < limit)).all())
