"""Scores clumen's pictures on real captures, and prints the manual's tables of quality."""

import argparse
import os
import tempfile
from pathlib import Path

import denoising
import geometry
import sensor
import tone
from runner import Runner

TOPICS = {
    "demosaic": sensor.demosaic,
    "white-balance": sensor.white_balance,
    "denoise": denoising.stills,
    "temporal-denoise": denoising.video,
    "defog": tone.defog,
    "tonemap": tone.tonemap,
    "stabilize": geometry.stabilize,
    "stitch": geometry.stitch,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/quality", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}; else all")
    parser.add_argument("--clumen", default="build/tools/clumen", help="the command; %(default)s by default")
    parser.add_argument("--data", type=Path, default=os.environ.get("CLUMEN_TEST_DATA"),
                        help="the folder of captures; CLUMEN_TEST_DATA by default")
    options = parser.parse_args()
    if options.data is None or not options.data.is_dir():
        parser.error("name the folder of captures with --data or CLUMEN_TEST_DATA")
    for topic in options.topics:
        if topic not in TOPICS:
            parser.error(f"there is no topic '{topic}'; choose from {', '.join(TOPICS)}")

    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(options.clumen, options.data, Path(scratch))
        for topic in options.topics or TOPICS:
            print(f"\n{topic}")
            try:
                for row in TOPICS[topic](runner):
                    print("|", " | ".join(row), "|", flush=True)
            except (OSError, RuntimeError) as error:
                parser.exit(1, f"{parser.prog}: {error}\n")


main()
