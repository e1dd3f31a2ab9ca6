"""Threads, signals, forks and exits, each in a process of its own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np, foldcl
row = np.ones(1 << 18, "f4")
def endless(rows=1 << 30, **options):
    return foldcl.sum(np.broadcast_to(row, (rows, row.size)), **options)
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", PRELUDE + code], capture_output=True, text=True,
                          timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("options", ["max_memory=1 << 20", ""], ids=["bounded", "long"])
def test_ctrl_c_stops_a_stream_while_other_threads_run(options):
    """The call would take days. The thread that interrupts it needs the GIL to do so."""
    assert run(f"""
def interrupt():
    for _ in range(300):
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
foldcl.sum(row)
threading.Thread(target=interrupt).start()
try:
    endless({options})
except KeyboardInterrupt:
    print("stopped", foldcl.sum(row))
""") == "stopped 262144.0\n"


def test_threads_share_a_context():
    assert run("""
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(4) as pool:
    print(list(pool.map(lambda i: foldcl.sum(row * i) / row.size, range(60))) == list(range(60)))
""") == "True\n"


def test_a_fork_gets_an_error_and_no_hang():
    assert "spawn" in run("""
foldcl.sum(row)
if os.fork() == 0:
    try:
        foldcl.sum(row)
    except RuntimeError as error:
        print(error)
else:
    assert os.wait()[1] == 0
""")


def test_nothing_leaks_and_pyopencl_is_not_needed():
    assert run("""
import tracemalloc
def calls():
    for _ in range(1000):
        foldcl.sum(row)
        try:
            foldcl.quantile(row, [2 / 3] * 300, map="x * t", params={"t": 1}, inputs=[row[:5]])
        except ValueError:
            pass
calls()
tracemalloc.start()
references = sys.getrefcount(row)
calls()
print(tracemalloc.get_traced_memory()[0] < 10000, sys.getrefcount(row) - references)
print("pyopencl" in sys.modules)
""") == "True 0\nFalse\n"


def test_the_manuals_examples(context, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", manual, re.S)
    monkeypatch.setenv("PYOPENCL_CTX", context.devices[0].platform.name)
    printed = re.findall(r"\)  # (.*)", "".join(blocks))
    assert len(printed) > 5 and run("".join(blocks)).splitlines() == printed
