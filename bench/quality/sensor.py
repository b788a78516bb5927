"""The tables of docs/isp.md and docs/control.md."""

from statistics import mean

import cv2
import numpy as np
from runner import Runner, Table
from samples import Array, light_of, psnr, size_of

# The simulated sensor's matrix, and its answer to a grey under tungsten, daylight and blue sky.
TO_SRGB = np.array([[1.66, -0.52, -0.14], [-0.28, 1.54, -0.26], [0.02, -0.58, 1.56]])
LIGHTS = np.array([[0.93, 1, 0.36], [0.57, 1, 0.70], [0.30, 1, 0.66]])
# Brick, grass, blue, yellow, violet and teal, in sRGB.
WALLS = np.array([[170, 70, 55], [80, 135, 60], [70, 100, 175], [215, 185, 60], [140, 80, 150], [50, 145, 150]])


def to_rggb(picture: Array) -> Array:
    rows, columns = np.indices(picture.shape[:2])
    mosaic: Array = picture[rows, columns, rows % 2 + columns % 2]
    return mosaic


def blocks_of(mosaic: Array) -> Array:
    """A pixel for each 2x2 block: its first sample, its second and its last."""
    return np.dstack([mosaic[::2, ::2], mosaic[::2, 1::2], mosaic[1::2, 1::2]]).astype(float)


def demosaic(runner: Runner) -> Table:
    def score(pipeline: str, truth: Array) -> float:
        result = runner.run(pipeline, to_rggb(truth), size_of(truth), "rggb8", "rgb").reshape(truth.shape)
        return psnr(result[10:-10, 10:-10], truth[10:-10, 10:-10])

    yield ["Pipeline", "Kodak, dB", "McMaster, dB"]
    sets = runner.pictures("kodak/*.png"), runner.pictures("mcmaster/*.png")
    pipelines = [f"demosaic method={method}" for method in ("bilinear", "malvar", "directional", "best")]
    for pipeline in pipelines + [f"bad-pixel ! {pipelines[-1]}"]:
        yield [pipeline] + [f"{mean(score(pipeline, truth) for truth in pictures):.2f}" for pictures in sets]


def degrees_from_grey(color: Array) -> float:
    return float(np.degrees(np.arccos(min(1, color.sum() / np.sqrt(3 * color @ color)))))


def balance_errors(runner: Runner, mosaic: Array, grey: Array) -> tuple[float, float]:
    """How far `grey` is left from neutral by clumen, and by the grey-world rule."""
    result = runner.run("white-balance mode=auto", mosaic, size_of(mosaic), "rggb16", "rggb16")
    before, after = blocks_of(mosaic), blocks_of(result.reshape(mosaic.shape))
    unclipped = after.max(axis=2) < 65535
    gains = after[unclipped].sum(axis=0) / before[unclipped].sum(axis=0)
    return degrees_from_grey(grey * gains), degrees_from_grey(grey / before.mean(axis=(0, 1)))


def with_wall(scene: Array, color: Array, share: float) -> Array:
    height, width = scene.shape[:2]
    walled = scene.copy()
    walled[:, :round(share * width)] = color * np.linspace(1, 0.6, height)[:, None, None]
    return walled


def with_chart(scene: Array, chart: Array) -> Array:
    width = round(0.4 * scene.shape[1])
    height = width * chart.shape[0] // chart.shape[1]
    top, left = (scene.shape[0] - height) // 2, (scene.shape[1] - width) // 2
    charted = scene.copy()
    charted[top:top + height, left:left + width] = cv2.resize(chart, (width, height), interpolation=cv2.INTER_AREA)
    return charted


def white_balance(runner: Runner) -> Table:
    def row(name: str, errors: list[tuple[float, float]]) -> list[str]:
        return [name] + [f"{mean(column):.1f}°" for column in zip(*errors)]

    def lit(scenes: list[Array]) -> list[tuple[float, float]]:
        return [balance_errors(runner, to_rggb((60000 * scene.clip(0, 1) * light).astype(np.uint16)), light)
                for scene in scenes for light in LIGHTS]

    yield ["Scenes", "auto", "Grey world"]
    # A half turn makes it RGGB. The places below are in blocks of the upright picture.
    upright = 16 * np.fromfile(runner.data / "raw/colorchecker_1920x1080_bggr12.raw", np.uint16).reshape(1080, 1920)
    booth = blocks_of(upright)[..., ::-1]
    grey = sum(booth[420:440, x - 10:x + 10].mean(axis=(0, 1)) for x in (361, 430, 500))
    yield row("A real ColorChecker in a light booth", [balance_errors(runner, upright[::-1, ::-1], np.array(grey))])

    to_sensor = np.linalg.inv(TO_SRGB).T
    kodak = [light_of(picture) @ to_sensor for picture in runner.pictures("kodak/*.png")]
    walls = light_of(WALLS) @ to_sensor
    chart = booth[185:470, 250:685] / grey
    chart *= 0.9 / np.quantile(chart, 0.99)
    yield row("Kodak pictures", lit(kodak))
    yield row("The same beside a coloured wall that fills 55%",
              lit([with_wall(scene, walls[i % len(walls)], 0.55) for i, scene in enumerate(kodak)]))
    yield row("The same with that chart, 40% of their width", lit([with_chart(scene, chart) for scene in kodak]))
    yield row("That chart on six coloured walls",
              lit([with_chart(with_wall(kodak[0], wall, 1), chart) for wall in walls]))
