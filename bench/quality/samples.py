"""Arithmetic on 8-bit samples."""

import numpy as np
from runner import Array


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
