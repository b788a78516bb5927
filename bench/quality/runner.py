"""Takes arrays through the command, and through FFmpeg as its peer."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from samples import Array, luma, size_of

# A table's heading, and then its rows.
Table = Iterator[list[str]]


def call(*command: object) -> None:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stderr.strip()}")


def read_picture(path: Path) -> Array:
    picture = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    if picture is None:
        raise RuntimeError(f"cannot read {path}")
    return np.ascontiguousarray(picture[..., 2::-1])


@dataclass
class Runner:
    clumen: str
    data: Path
    scratch: Path

    def pictures(self, pattern: str) -> list[Array]:
        paths = sorted(self.data.glob(pattern))
        if not paths:
            raise RuntimeError(f"there is no {self.data / pattern}")
        return [read_picture(path) for path in paths]

    def picture(self, name: str) -> Array:
        return self.pictures(name)[0]

    def clip(self, name: str) -> Array:
        path, decoded = self.data / name, self.scratch / "decoded.yuv"
        call("ffmpeg", "-y", "-i", path, "-fps_mode", "passthrough", "-pix_fmt", "yuv420p", decoded)
        capture = cv2.VideoCapture(str(path))
        width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        return np.fromfile(decoded, np.uint8).reshape(-1, height * 3 // 2, width)

    def run(self, pipeline: str, samples: Array, size: str, pixels: str, out_pixels: str) -> Array:
        """The result's samples, in one row and of the input's type."""
        source, result = self.scratch / "in.raw", self.scratch / "out.raw"
        samples.tofile(source)
        call(self.clumen, "run", "-i", source, "--size", size, "--format", pixels, "-p", pipeline,
             "--out-format", out_pixels, "-o", result)
        return np.fromfile(result, samples.dtype)

    def on_picture(self, pipeline: str, picture: Array) -> Array:
        return self.run(pipeline, picture, size_of(picture), "rgb", "rgb").reshape(picture.shape)

    def on_clip(self, pipeline: str, clip: Array) -> Array:
        return self.run(pipeline, clip, size_of(luma(clip)[0]), "i420", "i420").reshape(clip.shape)

    def on_file(self, pipeline: str, path: Path) -> Array:
        result = self.scratch / "out.png"
        call(self.clumen, "run", "-i", path, "-p", pipeline, "--out-format", "rgb", "-o", result)
        return read_picture(result)

    def ffmpeg(self, filters: str, samples: Array, size: str, pixels: str) -> Array:
        """As `run`, with FFmpeg's filters."""
        source, result = self.scratch / "in.raw", self.scratch / "out.raw"
        samples.tofile(source)
        layout = ["-f", "rawvideo", "-pix_fmt", pixels]
        call("ffmpeg", "-y", *layout, "-s", size, "-i", source, "-vf", filters, *layout, result)
        return np.fromfile(result, samples.dtype)

    def ffmpeg_on_clip(self, filters: str, clip: Array) -> Array:
        return self.ffmpeg(filters, clip, size_of(luma(clip)[0]), "yuv420p").reshape(clip.shape)
