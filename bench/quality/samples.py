"""Pictures and clips as arrays, and arithmetic on their samples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# A picture is rows, columns and RGB. A clip is frames of I420: each has its luma's rows, and half as many of chroma.
Array = NDArray[Any]


def luma(clip: Array) -> Array:
    return np.ascontiguousarray(clip[:, :clip.shape[1] * 2 // 3])


def size_of(picture: Array) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"


def codes(values: Array) -> Array:
    rounded: Array = values.round().clip(0, 255).astype(np.uint8)
    return rounded


def psnr(result: Array, truth: Array) -> float:
    error = np.square(result.astype(np.float32) - truth).mean(dtype=np.float64)
    return float(10 * np.log10(255**2 / error))


def light_of(picture: Array) -> Array:
    """Undoes the sRGB curve."""
    value = picture / 255
    return np.where(value > 0.04045, ((value + 0.055) / 1.055) ** 2.4, value / 12.92)
