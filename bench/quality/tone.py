"""The tables of docs/defog.md and docs/tonemap.md."""

import cv2
import numpy as np
from runner import Runner, Table
from samples import Array, codes, psnr
from skimage.metrics import structural_similarity

# White, grey, blue, warm and dull.
AIRLIGHTS = np.array([[240, 240, 240], [205, 205, 205], [190, 205, 230], [230, 215, 190], [170, 172, 178]])


def ssim(result: Array, truth: Array) -> float:
    grays = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in (result, truth)]
    return float(structural_similarity(*grays, gaussian_weights=True, use_sample_covariance=False))


def with_haze(clear: Array, density: float, airlight: Array, layout: int) -> Array:
    """The scene is equally far everywhere, or recedes upwards, to the right or towards its middle."""
    y, x = np.meshgrid(*(np.linspace(0, 1, side) for side in clear.shape[:2]), indexing="ij")
    distance = [np.ones_like(x), 1.5 - y, 0.5 + x, 1.5 - np.sqrt(2) * np.hypot(x - 0.5, y - 0.5)][layout]
    passed = ((1 - density) ** distance)[..., None]
    return codes(clear * passed + airlight * (1 - passed))


def defog(runner: Runner) -> Table:
    yield ["Pictures", "Untouched", "defog"]
    hazy, truth = runner.picture("haze/ohaze35_hazy.jpg"), runner.picture("haze/ohaze35_gt.jpg")
    yield ["O-HAZE scene 35"] + [f"{psnr(picture, truth):.1f} dB, SSIM {ssim(picture, truth):.2f}"
                                 for picture in (hazy, runner.on_picture("defog", hazy))]

    scenes = runner.pictures("kodak/*.png") + runner.pictures("mcmaster/*.png")
    changed = sum(not np.array_equal(runner.on_picture("defog", clear), clear) for clear in scenes)
    yield [f"{len(scenes)} clear photographs", "", f"{changed} change"]

    for step, density in enumerate((0.3, 0.45, 0.6)):
        # At each density, a scene gets the next colour and the next layout.
        pairs = [(with_haze(clear, density, AIRLIGHTS[turn % len(AIRLIGHTS)], turn % 4), clear)
                 for turn, clear in enumerate(scenes, step)]
        before = np.array([psnr(hazy, clear) for hazy, clear in pairs])
        after = np.array([psnr(runner.on_picture("defog", hazy), clear) for hazy, clear in pairs])
        gains = after - before
        yield [f"The same under a veil of {density}", f"{before.mean():.1f} dB",
               f"{after.mean():.1f} dB: {(gains > 0).sum()} better, {(gains < 0).sum()} worse; "
               f"the least gain is {gains.min():.1f}"]


def tonemap(runner: Runner) -> Table:
    yield ["Picture", "Pixels with a channel at 0", "At 255"]
    for name in ("Desk.exr", "venice_sunset_1k.hdr"):
        result = runner.on_file("tonemap", runner.data / "hdr" / name)
        yield [name] + [f"{(result == end).any(axis=2).mean():.2%}" for end in (0, 255)]
