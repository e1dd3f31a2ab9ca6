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
from functools import partial
from pathlib import Path
from typing import Any

import peer_apply
import peer_scan
import peer_select
from peer_base import Call, Peer
from peer_case import Case
from peer_compile import compile_ahead
from peer_libraries import available_peers
from peer_report import print_summary, print_table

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


def time_calls(peer: Peer, case: Case, calls: list[Call], rival: float, quick: bool) -> float:
    first = time_batch(peer, calls, 1)
    if first > 0.02 and first > 2 * rival:
        return first
    calls, each = peer.batched(case, calls)
    first = min(first * each, time_batch(peer, calls, 1))
    count = min(1 + int((0.003 if quick else 0.02) / first), 10000)
    batches = 3 if quick or first > 0.02 else 11
    return statistics.median(time_batch(peer, calls, count) for _ in range(batches)) / each


def is_right(case: Case, peer: Peer, data: Any, result: Any) -> bool:
    """Compares the first slice's result with plain arithmetic in float64."""
    if case.applies:
        return peer_apply.is_right(case, data, peer.applied(result), peer.to_numpy)
    if case.scan:
        return peer_scan.is_right(case, data, peer.applied(result), peer.to_numpy)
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


def checker(case: Case, peer: Peer, data: Any) -> Callable[[Any], bool]:
    """Quantiles need the first slice sorted, which is worth doing only once."""
    if case.bins:
        return peer.bins_checker(case, data)
    if not case.q:
        return partial(is_right, case, peer, data)
    check = peer_select.checker(case, peer.sort(peer.first_slice(case, data)))
    return lambda result: check(peer.first_results(case, result))


def time_peer(peer: Peer, case: Case, rival: float, quick: bool) -> float | None:
    if not peer.supports(case):
        return None
    copies = min(math.ceil(ROTATION_BYTES / case.input_bytes), 16384)
    inputs = peer.inputs(case, copies)
    best, accepts = math.inf, checker(case, peer, inputs[0])
    for way in peer.all_ways(case):
        calls = [way(data) for data in inputs]
        if accepts(calls[0]()):
            own = peer.own_timing(calls)
            best = min(best, own or time_calls(peer, case, calls, min(best, rival), quick))
        else:
            print(f"{peer.name}: a way to do {case.name} is wrong, so it is out", file=sys.stderr)
    return best if best < math.inf else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foldcl", default="build/tools/foldcl/foldcl")
    parser.add_argument("--peers", help="only these, such as CUB,PyTorch")
    parser.add_argument("--json", type=Path, help="write the results here too")
    parser.add_argument("--patience", type=int, default=60, help="seconds for a peer to compile")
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
    cases = read_cases(command, device["type"] == "gpu")
    too_slow = compile_ahead(device, [p.name for p in peers if p.compiles], cases, args.patience)
    for case, result in zip(cases, results):
        result["of_limit"] *= 1 + case.wasted_bytes / result["bytes"]
        times: dict[str, float] = {}
        result["peers"] = times
        result["applies"] = case.applies or bool(case.scan)
        for peer in (p for p in peers if (p.name, case.name) not in too_slow):
            rival = min([math.inf, *times.values()])
            try:
                seconds = time_peer(peer, case, rival, "--quick" in options)
            except RuntimeError as error:
                print(f"{peer.name} failed on {case.name}, so it is out: {error}", file=sys.stderr)
                continue
            times.update({peer.name: seconds} if seconds else {})
        ratios = (f"{name} {t / result['seconds']:.2f}" for name, t in times.items())
        print(case.name, *ratios, file=sys.stderr)
        if args.json:
            args.json.write_text(json.dumps(results, indent=1))
    print(*(peer.version for peer in peers), sep=", ")
    print_table(results, [peer.name for peer in peers])
    print_summary(results)
    return 0


if __name__ == "__main__":
    sys.exit(main())
