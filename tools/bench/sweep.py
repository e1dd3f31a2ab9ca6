#!/usr/bin/env python3
"""Looks for cliffs: times many shapes of one total size, and lists the slowest."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HEADER = "name\tclass\top\tk\tdtype\tgpu_shape\tcpu_shape\tstrides\taxes\toffset\n"
SIZES = {"u8": 1, "f16": 2, "f32": 4, "f64": 8}
PRIMES = [11, 13, 23, 47, 97, 197, 389, 769, 1543, 6151, 24593, 196613, 3145739]
COARSE = [1, 2, 3, 4, 7, 8, 9, 16, 17, 33, 64, 97, 256, 513, 1024, 4095, 24593, 1 << 20, 16777215]

# A family, the size that it varies, the shape, the strides, the axes and the offset.
View = tuple[str, int, list[int], list[int], str, int]


def lengths(coarse: bool) -> list[int]:
    near = {(1 << power) + step for power in range(25) for step in (-1, 0, 1)}
    return COARSE if coarse else sorted(n for n in near | set(PRIMES) if 1 <= n <= 1 << 24)


def views(total: int, size: int, result_size: int, coarse: bool) -> Iterator[View]:
    """Each moves about `total` bytes, input and output together."""
    count = total // size
    for n in lengths(coarse):
        rows = total // (n * size + result_size)
        depth = (total // n - result_size) // size
        if rows >= 1:
            yield "rows", n, [rows, n], [], "1", 0
        if depth >= 2:
            yield "columns", n, [depth, n], [], "0", 0
        if n in (3, 64, 1024) or (not coarse and n in (16, 97, 4095, 1 << 20)):
            yield "rows+1", n, [rows, n], [], "1", 1
            yield "columns+1", n, [depth, n], [], "0", 1
            yield "rows.T", n, [n, rows], [1, n], "0", 0
            yield "columns.T", n, [n, depth], [1, n], "1", 0
    for channels, pixels in ((3, 224 * 224), (64, 56 * 56), (256, 14 * 14), (2048, 7 * 7)):
        batch = count // (channels * pixels)
        yield "NCHW/NHW", channels, [batch, channels, pixels], [], "0,2", 0
        yield "NHWC/HW", channels, [batch, pixels, channels], [], "1", 0
        batch = total // (pixels * (channels * size + result_size))
        yield "NCHW/C", channels, [batch, channels, pixels], [], "1", 0


def case_rows(op: str, dtype: str, total: int, coarse: bool) -> str:
    result_size = 8 if op == "argmax" or dtype == "u8" else SIZES[dtype]
    text = ""
    for family, n, shape, strides, axes, offset in views(total, SIZES[dtype], result_size, coarse):
        sizes = ",".join(map(str, shape))
        fields = [f"{family} {op} {dtype} {n}", family, op, "-", dtype, sizes, sizes]
        text += "\t".join([*fields, ",".join(map(str, strides)) or "-", axes, str(offset)]) + "\n"
    return text


def bench(command: list[str], rows: str) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".tsv") as cases:
        cases.write(HEADER + rows)
        cases.flush()
        run = subprocess.run([*command, "--cases", cases.name], stdout=subprocess.PIPE, text=True)
    return run.stdout


def summarise(results: list[dict[str, Any]], floor: float) -> None:
    print(f"{results[0]['device']}: limit {results[0]['limit_gb_per_s']:.1f} GB/s")
    groups: dict[str, list[dict[str, Any]]] = {}
    for result in results:
        groups.setdefault(" ".join(result["name"].split()[1:3]), []).append(result)
    print(f"{'':12}{'points':>7}{'median':>8}{f'under {floor:.0%}':>11}  worst")
    for name, group in groups.items():
        shares = [r["of_limit"] for r in group]
        worst = group[shares.index(min(shares))]
        family, _, _, n = worst["name"].split()
        print(
            f"{name:12}{len(group):7}{statistics.median(shares):8.0%}"
            f"{sum(s < floor for s in shares):11}  {worst['of_limit']:.0%} ({family} {n})"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foldcl", default="build/tools/foldcl/foldcl")
    parser.add_argument("--mib", type=int, default=512, help="bytes moved by each point")
    parser.add_argument("--ops", default="sum,argmax,var")
    parser.add_argument("--dtypes", default=",".join(SIZES))
    parser.add_argument("--only", help="families, such as rows,columns")
    parser.add_argument("--floor", type=float, default=0.7, help="the share of the limit to expect")
    parser.add_argument("--coarse", action="store_true", help="a fifth of the points")
    parser.add_argument("--json", type=Path, help="write every point here")
    args = parser.parse_args()

    command = [args.foldcl, "bench", "--quick", *(["--only", args.only] if args.only else [])]
    parts = [
        case_rows(op, dtype, args.mib << 20, args.coarse)
        for dtype in args.dtypes.split(",")
        for op in args.ops.split(",")
    ]
    with ThreadPoolExecutor(math.ceil((os.cpu_count() or 1) * 0.8)) as pool:
        list(pool.map(lambda rows: bench([*command, "--build"], rows), parts))
    output = bench([*command, "--json"], "".join(parts))
    if not output:
        return 1
    if args.json:
        args.json.write_text(output)
    results = json.loads(output)
    summarise(results, args.floor)
    return 0 if all(r["verified"] for r in results) else 1


if __name__ == "__main__":
    sys.exit(main())
