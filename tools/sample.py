#!/usr/bin/env python3
"""Writes the sample of `tools/dev run`, a 4096 x 4096 RGB image of noise: sample.py OUT.npy."""

import random
import sys
from pathlib import Path

SIDE = 4096


def main() -> None:
    header = f"{{'descr': '|u1', 'fortran_order': False, 'shape': ({SIDE}, {SIDE}, 3)}}"
    pixels = bytearray(random.Random(0).randbytes(SIDE * SIDE * 3))
    # Green and blue get narrower ranges than red.
    for channel in (1, 2):
        table = bytes(32 * channel + (value >> channel) for value in range(256))
        pixels[channel::3] = pixels[channel::3].translate(table)
    start = b"\x93NUMPY\x01\x00\x76\x00" + f"{header:117}\n".encode()
    Path(sys.argv[1]).write_bytes(start + pixels)


if __name__ == "__main__":
    main()
