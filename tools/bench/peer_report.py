"""Prints what peers.py measured. A ratio is the peer's time divided by foldcl's."""

import statistics
from typing import Any

Result = dict[str, Any]


def against_fastest(result: Result) -> float:
    """0 if no peer can do the case."""
    return float(min(result["peers"].values(), default=0) / result["seconds"])


def cell(ratios: list[float]) -> str:
    known = [ratio for ratio in ratios if ratio]
    return f"{statistics.geometric_mean(known):.2f} |" if known else "|"


def print_table(results: list[Result], names: list[str]) -> None:
    print(f"{results[0]['device']}:", end=" ")
    for applies, name in ((False, "limit"), (True, "a copy")):
        limits = [r["limit_gb_per_s"] for r in results if r["applies"] == applies]
        if limits:
            print(f"{name} {statistics.median(limits):.1f} GB/s,", end=" ")
    print("an empty launch", end=" ")
    print(f"{results[0]['empty_launch_seconds'] * 1e6:.1f} µs")
    print("\n| Case | foldcl, µs | Of limit |", *(f"× {n} |" for n in [*names, "fastest"]))
    print("|---|" + "--:|" * (3 + len(names)))
    rows = []
    for r in results:
        rows.append([r["peers"].get(n, 0) / r["seconds"] for n in names] + [against_fastest(r)])
        print(f"| {r['name']} | {r['seconds'] * 1e6:.1f} | {r['of_limit']:.0%} |", end=" ")
        print(*(cell([ratio]) for ratio in rows[-1]))
    print("| geometric mean | | |", *(cell(list(column)) for column in zip(*rows)))


def print_summary(results: list[Result]) -> None:
    """For each class of cases: the median, what nine in ten reach, and the worst."""
    print("\n| Class | Cases | Of limit: median | 9 in 10 | Worst | × fastest: median | Worst |")
    print("|---|" + "--:|" * 6)
    for kind in dict.fromkeys(r["class"] for r in results):
        chosen = [r for r in results if r["class"] == kind]
        shares = sorted(r["of_limit"] for r in chosen)
        ratios = [ratio for ratio in map(against_fastest, chosen) if ratio] or [0]
        print(
            f"| {kind} | {len(chosen)} | {statistics.median(shares):.0%} |",
            f"{shares[len(shares) // 10]:.0%} | {shares[0]:.0%} |",
            cell([statistics.median(ratios)]), cell([min(ratios)]),
        )
