"""The tables of docs/denoise.md."""

from statistics import mean

import cv2
import numpy as np
from runner import Runner, Table
from samples import Array, codes, luma, psnr


def with_noise(clean: Array, sigma: float, seed: int = 0) -> Array:
    return codes(clean + sigma * np.random.default_rng(seed).standard_normal(clean.shape, np.float32))


def stills(runner: Runner) -> Table:
    yield ["Noise", "denoise", "denoise quality=best", "The estimate's mean cost", "Its worst"]
    pictures = runner.pictures("kodak/*.png")
    for sigma in (5, 10, 25, 40):
        pairs = [(with_noise(clean, sigma, seed), clean) for seed, clean in enumerate(pictures)]
        fast, best, estimated = (
            [psnr(runner.on_picture(f"denoise {parameters}", noisy), clean) for noisy, clean in pairs]
            for parameters in (f"sigma={sigma}", f"sigma={sigma} quality=best", ""))
        costs = np.subtract(fast, estimated)
        yield [str(sigma), f"{mean(fast):.1f}", f"{mean(best):.1f}", f"{costs.mean():.2f}", f"{costs.max():.2f}"]


def panned(picture: Array, frames: int) -> Array:
    def frame(number: int) -> Array:
        shift = np.array([[1, 0, -3.3 * number], [0, 1, -1.4 * number]])
        view = cv2.warpAffine(picture, shift, (640, 448), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        return np.array(cv2.cvtColor(view, cv2.COLOR_RGB2YUV_I420))

    return np.stack([frame(number) for number in range(frames)])


def video_scores(result: Array, clip: Array) -> str:
    """On luma, from the eleventh frame: everywhere, and where it changed."""
    settled, truth = luma(result)[10:], luma(clip)[10:]
    changed = np.abs(np.diff(luma(clip)[9:].astype(np.int16), axis=0)) > 12
    return f"{psnr(settled, truth):.1f}, {psnr(settled[changed], truth[changed]):.1f}"


def video(runner: Runner) -> Table:
    pipelines = ["temporal-denoise", "temporal-denoise quality=fast", "denoise"]
    peer = "hqdn3d=20:20:30:30"
    yield ["Clip", *pipelines, peer]
    clips = {
        "People before a fixed camera": runner.clip("video/static_people_768x576.avi")[:40],
        "Kodak 5, panned": panned(runner.picture("kodak/kodim05.png"), 30),
        "A hand-held walk": runner.clip("video/shaky_walk_640x360.mp4")[:30],
        "From a moving car": runner.clip("gyro/drive_800x600.mp4")[:24],
    }
    for name, clip in clips.items():
        noisy = with_noise(clip, 10)
        results = [runner.on_clip(f"{pipeline} sigma=10", noisy) for pipeline in pipelines]
        yield [name] + [video_scores(result, clip) for result in results + [runner.ffmpeg_on_clip(peer, noisy)]]
