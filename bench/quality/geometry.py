"""The figures of docs/stabilize.md and docs/stitch.md."""

import cv2
import numpy as np
from runner import Runner, Table
from samples import Array, codes, luma, psnr, size_of


def motion(before: Array, after: Array) -> Array:
    """The shift, turn and scale between two gray pictures, as a 2x3 matrix."""
    points = cv2.goodFeaturesToTrack(before, maxCorners=400, qualityLevel=0.01, minDistance=8)
    tracked, status, _ = cv2.calcOpticalFlowPyrLK(before, after, points, None, maxLevel=4)
    kept = status.ravel() != 0
    matrix: Array = cv2.estimateAffinePartial2D(points[kept], tracked[kept])[0]
    return matrix


def steadiness(result: Array, clip: Array) -> list[str]:
    """Jitter and zoom."""
    frames = luma(result)
    height, width = frames[0].shape
    quadrants = np.array([[1, 3, 1, 3], [1, 1, 3, 3], [1, 1, 1, 1]]) * [[width / 4], [height / 4], [1]]
    changes = np.diff([motion(*pair) for pair in zip(frames, frames[1:])], axis=0) @ quadrants
    jitter = np.sqrt(np.square(changes).sum(axis=1).mean())
    zoom = np.median([np.linalg.norm(motion(*pair)[:, 0]) for pair in zip(luma(clip), frames)])
    return [f"{jitter:.2f}", f"{zoom:.2f}"]


def stabilize(runner: Runner) -> Table:
    yield ["Clip", "Pipeline", "Jitter", "Zoom"]
    walk = runner.clip("video/shaky_walk_640x360.mp4")
    yield ["Walk", "None", *steadiness(walk, walk)]
    for pipeline in ("stabilize", "stabilize lookahead=0 crop-mode=fixed crop=0.15"):
        yield ["Walk", pipeline, *steadiness(runner.on_clip(pipeline, walk), walk)]
    path = runner.scratch / "path.trf"
    runner.ffmpeg_on_clip(f"vidstabdetect=result={path}", walk)
    yield ["Walk", "vid.stab", *steadiness(runner.ffmpeg_on_clip(f"vidstabtransform=input={path}", walk), walk)]

    drive = runner.clip("gyro/drive_800x600.mp4")
    yield ["Car", "None", *steadiness(drive, drive)]
    log = f"gyro='{runner.data}/gyro/gyro.txt'"
    known = f"frame-times='{runner.data}/gyro/framestamp.txt' gyro-offset=0 gyro-axes=-y,-x,-z fov=69.8 readout=0.0333"
    for name, parameters in (("stabilize", ""), ("With the log", log), ("From the log alone", f"{log} {known}")):
        yield ["Car", name, *steadiness(runner.on_clip(f"stabilize {parameters}", drive), drive)]


def stitch(runner: Runner) -> Table:
    light = runner.picture("hdr/venice_sunset_1k.hdr")
    # Reinhard's curve, with the median at middle grey.
    truth = codes(255 * (light / (light + np.median(light) / 0.18)) ** (1 / 2.2))

    def lens(pose: str) -> Array:
        view = f"v360=equirect:fisheye:lanczos:w=1024:h=1024:h_fov=200:v_fov=200:{pose}"
        return runner.ffmpeg(view, truth, size_of(truth), "rgb24").reshape(1024, 1024, 3)

    front, rear = lens("yaw=0"), codes(0.92 * lens("yaw=178.2:pitch=1.1:roll=-0.9"))
    ours = runner.run("stitch fov=200 width=1024", np.hstack([front, rear]), "2048x1024", "rgb", "rgb")
    # Its panorama is centred on the right-hand lens.
    theirs = runner.ffmpeg("v360=dfisheye:equirect:w=1024:h=512:ih_fov=200:iv_fov=200", np.hstack([rear, front]),
                           "2048x1024", "rgb24")
    yield ["Stitcher", "dB, with the mean brightness matched"]
    for name, result in (("stitch", ours), ("v360", theirs)):
        yield [name, f"{psnr(result.reshape(truth.shape) * (truth.mean() / result.mean()), truth):.1f}"]
