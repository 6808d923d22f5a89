"""A picture that is an array, and that a notebook shows."""

from typing import Any

import numpy as np

from . import _native


class Image(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of sRGB bytes, of the shape (height, width, 3), or (height, width, 4) with alpha.

    Its first row is the top of the picture. A notebook shows it, and any crop of it, as a picture.
    """

    def _repr_png_(self) -> bytes | None:
        if self.dtype != np.uint8 or self.ndim != 3 or self.shape[2] not in (3, 4) or self.size == 0:
            return None
        height, width, channels = self.shape
        return _native.png(self.tobytes(), width, height, channels == 4)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        # A sum or a mean of its pixels is a plain array, or a plain number.
        return np.asarray(array)[()]
