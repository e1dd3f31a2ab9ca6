#!/usr/bin/env python3
"""Times foldcl and its peers on the same cases, in one run, and prints a table.

Each peer is timed as `foldcl bench` times foldcl: warmed up, in batches of back-to-back
calls by the wall clock, rotating inputs that would fit in cache, by the median batch. A peer
offers every way it has to do a case, and keeps the fastest whose result is right.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from peer_libraries import Call, Case, Peer, available_peers

ROTATION_BYTES = 240 << 20


def read_cases(command: list[str], gpu: bool) -> list[Case]:
    listing = subprocess.run([*command, "--list"], stdout=subprocess.PIPE, text=True, check=True)
    header, *rows = (line.split("\t") for line in listing.stdout.splitlines())
    return [Case.from_row(dict(zip(header, row)), gpu) for row in rows]


def time_batch(peer: Peer, calls: list[Call], count: int) -> float:
    start = time.perf_counter()
    for i in range(count):
        calls[i % len(calls)]()
    peer.finish()
    return (time.perf_counter() - start) / count


def time_calls(peer: Peer, calls: list[Call], rival: float) -> float:
    first = time_batch(peer, calls, 1)
    if first > 0.05 and first > 2 * rival:
        return first
    count = min(1 + int(0.02 / first), 10000)
    batches = 11 if first < 0.02 else 3
    return statistics.median(time_batch(peer, calls, count) for _ in range(batches))


def is_right(case: Case, peer: Peer, data: Any, result: Any) -> bool:
    """Compares the first slice's result with plain arithmetic in float64."""
    x = peer.first_slice(case, data)
    got = peer.first_results(case, result)
    top, count = float(x.max()) if len(x) else 0, max(len(x), 1)
    if case.ops == ["topk"]:
        last = float(got[0][-1])
        return bool(got[0][0] == top and (x > last).sum() < case.k <= (x >= last).sum())
    references: dict[str, Callable[[], Any]] = {
        "sum": x.sum,
        "min": x.min,
        "max": x.max,
        "mean": x.mean,
        "var": lambda: ((x - x.mean()) ** 2).mean(),
        "norm2": lambda: (x @ x) ** 0.5,
        "logsumexp": lambda: top + math.log((math.e ** (x - top)).sum()),
    }
    for op, (value, *_) in zip(case.ops, got):
        if op == "argmax":
            return bool(x[int(value)] == top)
        wanted = float(references[op]())
        spread = {"sum": math.sqrt(count), "mean": 1 / math.sqrt(count)}.get(op, 0.0)
        if not abs(value - wanted) <= 0.02 * (abs(wanted) + spread):
            return False
    return True


def time_peer(peer: Peer, case: Case) -> float | None:
    if not peer.supports(case):
        return None
    copies = min(math.ceil(ROTATION_BYTES / case.input_bytes), 16384)
    inputs = peer.inputs(case, copies)
    best = math.inf
    for way in peer.ways(case):
        calls = [way(data) for data in inputs]
        if is_right(case, peer, inputs[0], calls[0]()):
            best = min(best, peer.own_timing(calls) or time_calls(peer, calls, best))
        else:
            print(f"{peer.name}: a way to do {case.name} is wrong, so it is out", file=sys.stderr)
    return best if best < math.inf else None


def print_table(results: list[dict[str, Any]], peers: list[Peer]) -> None:
    first = results[0]
    print(f"{first['device']}: limit {first['limit_gb_per_s']:.1f} GB/s, an empty launch", end=" ")
    print(f"{first['empty_launch_seconds'] * 1e6:.1f} µs;", ", ".join(p.version for p in peers))
    print("\n| Case | foldcl, µs | GB/s | Of limit |", *(f"× {p.name} |" for p in peers))
    print("|---|" + "--:|" * (3 + len(peers)))
    for r in results:
        times = [r["peers"].get(p.name) for p in peers]
        print(
            f"| {r['name']} | {r['seconds'] * 1e6:.1f} | {r['gb_per_s']:.1f} |",
            f"{r['of_limit']:.0%} |",
            *(f"{t / r['seconds']:.2f} |" if t else "|" for t in times),
        )
    means = []
    for peer in peers:
        ratios = [r["peers"][peer.name] / r["seconds"] for r in results if peer.name in r["peers"]]
        means.append(f"{statistics.geometric_mean(ratios):.2f} |" if ratios else "|")
    print("| geometric mean | | | |", *means)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foldcl", default="build/tools/foldcl/foldcl")
    parser.add_argument("--peers", help="only these, such as CUB,PyTorch")
    parser.add_argument("--json", type=Path, help="write the results here too")
    parser.epilog = "Other options, such as --cases, --only and --data, go to `foldcl bench`."
    args, options = parser.parse_known_args()

    listing = subprocess.run([args.foldcl, "devices", "--json"], stdout=subprocess.PIPE, check=True)
    command = [args.foldcl, "bench", *options]
    run = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, text=True)
    if run.returncode:
        return run.returncode
    results = json.loads(run.stdout)
    device = next(d for d in json.loads(listing.stdout) if d["name"] == results[0]["device"])
    peers = available_peers(device, args.peers.split(",") if args.peers else None)
    for case, result in zip(read_cases(command, device["type"] == "gpu"), results):
        times = {peer.name: time_peer(peer, case) for peer in peers}
        result["peers"] = {name: seconds for name, seconds in times.items() if seconds}
        ratios = (f"{name} {t / result['seconds']:.2f}" for name, t in result["peers"].items())
        print(case.name, *ratios, file=sys.stderr)
    if args.json:
        args.json.write_text(json.dumps(results, indent=1))
    print_table(results, peers)
    return 0


if __name__ == "__main__":
    sys.exit(main())
