#!/usr/bin/env python3
"""Times f32 row sums of every length beside the peers, and draws them: chart.py OUT.svg [...].

Further options go to peers.py.
"""

import html
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from sweep import HEADER

LENGTHS = [2, 3, 8, 17, 32, 64, 129, 256, 1001, 4096, 16384, 1 << 16, 1 << 18, 1 << 21, 1 << 24]
COLOURS = ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
LEFT, RIGHT, TOP, BOTTOM = 60, 640, 45, 325


def measure(options: list[str]) -> list[dict[str, Any]]:
    rows = (
        f"{n}\tstream\tsum\t-\tf32\t{(1 << 28) // n},{n}\t{(1 << 26) // n},{n}\t-\t1\t0\n"
        for n in LENGTHS
    )
    with tempfile.TemporaryDirectory() as folder:
        cases, results = Path(folder, "cases.tsv"), Path(folder, "results.json")
        cases.write_text(HEADER + "".join(rows))
        peers = Path(__file__).with_name("peers.py")
        files = ["--cases", str(cases), "--json", str(results)]
        subprocess.run([sys.executable, peers, *files, *options], check=True)
        return list(json.loads(results.read_text()))


def text(x: float, y: float, words: str, anchor: str = "middle", fill: str = "#333") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{fill}">{html.escape(words)}</text>'


def draw(results: list[dict[str, Any]]) -> str:
    limit = results[0]["limit_gb_per_s"]
    step = 10 ** math.floor(math.log10(limit / 2))
    top = step * math.ceil(1.03 * limit / step)

    def x(length: int) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(length) - 1) / 23

    def y(rate: float) -> float:
        return float(BOTTOM - (BOTTOM - TOP) * rate / top)

    def level(rate: float, style: str) -> str:
        return f'<path d="M{LEFT} {y(rate):.0f}H{RIGHT}" {style}/>'

    parts = [text(LEFT, 24, f"Row sums of f32 on {results[0]['device']}, GB/s", "start")]
    for rate in range(0, top + 1, step):
        parts += [level(rate, 'stroke="#e4e4e4"'), text(LEFT - 8, y(rate) + 4, f"{rate:,}", "end")]
    for power in range(2, 25, 2):
        label = f"{1 << power % 10}{['', 'Ki', 'Mi'][power // 10]}"
        parts.append(text(x(1 << power), BOTTOM + 18, label))
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 40, "elements in a row"))
    parts.append(level(limit, 'stroke="#666" stroke-dasharray="5 4"'))
    parts.append(text(RIGHT + 8, y(limit) + 4, "measured limit", "start"))

    times = [{"foldcl": r["seconds"], **r["peers"]} for r in results]
    names = list(dict.fromkeys(name for point in times for name in point))
    for number, name in reversed(list(enumerate(names))):
        points = " ".join(
            f"{x(int(r['name'])):.0f},{y(r['bytes'] / point[name] / 1e9):.0f}"
            for r, point in zip(results, times)
            if name in point
        )
        style = f'fill="none" stroke="{COLOURS[number]}" stroke-width="{2 if number else 3}"'
        parts.append(f'<polyline points="{points}" {style}/>')
        parts.append(text(RIGHT + 8, y(limit) + 30 + 20 * number, name, "start", COLOURS[number]))
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" font-family="sans-serif" '
        'font-size="13">\n<rect width="760" height="380" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(draw(measure(sys.argv[2:])))
