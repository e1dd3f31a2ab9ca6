"""Fills the disk caches of the peers that compile, on all cores, before anything is timed."""

import multiprocessing
import os
import signal
import sys
from typing import Any

from peer_base import Peer
from peer_case import Case
from peer_libraries import available_peers

MOST_PROCESSES = 14  # each holds an input, and its peers' temporaries
peers: list[Peer] = []


def give_up(*_: Any) -> None:
    # Compilers catch and wrap any Exception.
    raise KeyboardInterrupt


def start(device: dict[str, Any], names: list[str]) -> None:
    os.environ["XLA_PYTHON_CLIENT_ALLOCATOR"] = "platform"
    peers.extend(available_peers(device, names))
    signal.signal(signal.SIGALRM, give_up)


def compile_case(case: Case, patience: int) -> list[tuple[str, str]]:
    too_slow = []
    for peer in (p for p in peers if p.supports(case)):
        try:
            signal.alarm(patience)
            for way in peer.all_ways(case):
                way(peer.inputs(case, 1)[0])()
            peer.finish()
        except KeyboardInterrupt:
            print(f"{peer.name} took over {patience} s to compile {case.name}", file=sys.stderr)
            too_slow.append((peer.name, case.name))
        finally:
            signal.alarm(0)
            peer.release()
    return too_slow


def compile_ahead(
    device: dict[str, Any], names: list[str], cases: list[Case], patience: int
) -> set[tuple[str, str]]:
    """Gives the peers and cases that took too long."""
    if not names:
        return set()
    count = min(os.cpu_count() or 1, len(cases), MOST_PROCESSES)
    with multiprocessing.get_context("spawn").Pool(count, start, (device, names)) as pool:
        found = pool.starmap(compile_case, [(case, patience) for case in cases], chunksize=1)
    return {pair for pairs in found for pair in pairs}
