#!/usr/bin/env python3
"""Prints random cases for `foldcl bench --cases`: 512 MiB on a GPU, and 128 MiB on a CPU.

Most axes are tiny, and one takes up the rest of the size. An f64 logsumexp is bound by arithmetic,
so it has a class of its own.
"""

import argparse
import math
import random

SIZES = {"u8": 1, "i16": 2, "f16": 2, "bf16": 2, "f32": 4, "f64": 8}
GPU_BYTES, CPU_BYTES = 512 << 20, 128 << 20
COLUMNS = "name class op k dtype gpu_shape cpu_shape strides axes scan".split()


def draw_size(rng: random.Random) -> int:
    return rng.choice([2, 3, 4, 1 << rng.randint(3, 12), round(2 ** rng.uniform(2, 13))])


def draw_case(rng: random.Random, name: str, view: bool, scan: bool) -> list[str]:
    dtype = "f32" if scan else rng.choice([*SIZES, "f32"])
    real_ops = ["norm2", "logsumexp"] if "f" in dtype else []
    op = "sum" if scan else rng.choice(["sum", "mean", "max", "argmax", "var", *real_ops])
    rank = rng.choice([2, 2, 3, 3, 4, 4, 5])
    while True:
        whole = [draw_size(rng) for _ in range(rank)]
        long_axis = rng.choice([0, 0, rng.randrange(rank)])
        whole[long_axis] = 1
        rest = math.prod(whole) * SIZES[dtype]
        if rest <= CPU_BYTES // 4 and (not view or (long_axis == 0 and max(whole) > 2)):
            break
    count = 1 if op == "argmax" or scan else rng.randint(1, rank - 1)
    axes = sorted(rng.sample(range(rank), count))

    # A view leaves out up to half of one or two axes, as RGB out of RGBA or a window does.
    shape, strides = list(whole), [math.prod(whole[a + 1:]) for a in range(rank)]
    for _ in range(rng.randint(1, 2) if view else 0):
        axis = rng.choice([a for a in range(rank) if whole[a] > 2])
        shape[axis] = rng.randint((whole[axis] + 1) // 2, whole[axis] - 1)

    def listed(numbers: list[int]) -> str:
        return ",".join(map(str, numbers))

    def sized(total: int) -> str:
        return listed([total // rest if a == long_axis else n for a, n in enumerate(shape)])

    kind = "view" if view else "random"
    kind += "_f64_logsumexp" if (op, dtype) == ("logsumexp", "f64") else ""
    layout = [listed(strides) if view else "-", listed(axes), "inclusive" if scan else "-"]
    return [name, kind, op, "-", dtype, sized(GPU_BYTES), sized(CPU_BYTES), *layout]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--views", action="store_true", help="crop the tensors of that size")
    parser.add_argument("--scans", action="store_true", help="cumulative sums of f32 on one axis")
    args = parser.parse_args()
    rng, stem = random.Random(args.seed), "view" if args.views else "random"
    cases = [draw_case(rng, f"{stem}_{n}", args.views, args.scans) for n in range(args.count)]
    # Cases of one type share their input.
    for row in [COLUMNS, *sorted(cases, key=lambda case: case[4])]:
        print(*row, sep="\t")


if __name__ == "__main__":
    main()
