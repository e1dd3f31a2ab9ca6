#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md: layers, cycles, and kernel files' lists of defines."""

import argparse
import graphlib
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

LAYERS = "base request device plan family codegen runtime state host api mpi".split()
ROOTS = ["src", "tools/check", "tools/foldcl", "tools/python", "tests/support"]
NEEDS = re.compile(r"/\* Needs: (.*?) \*/\n", re.S)
COMMENT = re.compile(r"/\*.*?\*/\n?", re.S)


def includes(root: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, with each file that it includes. Generated and shared headers are left out."""
    for folder in ROOTS:
        for file in sorted((root / folder).rglob("*.[ch]")):
            for name in re.findall(r'^\s*#\s*include "(.+)"', file.read_text(), re.M):
                places = [file.parent, *(root / other for other in ROOTS)]
                found = next((p / name for p in places if (p / name).is_file()), None)
                if found:
                    yield file.relative_to(root), found.resolve().relative_to(root)


def layer_fault(file: Path, header: Path) -> str | None:
    if header.parts[0] != "src":
        return "the library needs no tool or test" if file.parts[0] == "src" else None
    if file.parts[0] == "tests":
        return None
    mine, theirs = file.parts[1], header.parts[1]
    if file.parts[0] == "tools" or (mine == "mpi" and theirs != "mpi"):
        return "it may use only the public interface"
    if mine in LAYERS and theirs in LAYERS and LAYERS.index(theirs) > LAYERS.index(mine):
        return f"{theirs} is above {mine}"
    if theirs == "family" and len(header.parts) > 3 and mine != "family":
        return "only a family's descriptor speaks for it"
    return None


def include_faults(root: Path) -> Iterator[str]:
    for file in sorted((root / "src").rglob("*.[ch]")):
        if file.relative_to(root).parts[1] not in LAYERS:
            yield f"{file.relative_to(root)} is in no layer"
    # A header and its .c file are one module.
    modules: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
    for file, header in includes(root):
        if fault := layer_fault(file, header):
            yield f"{file} includes {header}, but {fault}"
        if file.with_suffix("") != header.with_suffix(""):
            modules.add(file.with_suffix(""), header.with_suffix(""))
    try:
        modules.prepare()
    except graphlib.CycleError as error:
        yield "includes make a cycle: " + " <- ".join(map(str, error.args[1]))


def host_defines(root: Path) -> set[str]:
    text = "".join(file.read_text() for file in (root / "src").rglob("*.c"))
    names = re.findall(r'(?:fcl_define\w*\(\w+,\s*"|(?:"|\\n)#define )([A-Z][A-Z\d_]*)', text)
    options = re.findall(r'BODY\(\w+, "([A-Z_ ]*)"', text)
    return {*names, *" ".join(options).split()}


def needs_faults(root: Path, fix: bool) -> Iterator[str]:
    defines = host_defines(root)
    for file in sorted([*(root / "cl").rglob("*.cl"), *(root / "cl").rglob("*.h")]):
        text = file.read_text()
        used = sorted(defines & set(re.findall(r"\w+", COMMENT.sub(" ", text))))
        wanted = ", ".join(used) or "no defines"
        opening = COMMENT.match(text)
        if not opening or NEEDS.match(text):
            yield f"{file.relative_to(root)} does not open with a comment on its job"
            continue
        listed = NEEDS.match(text, opening.end())
        if listed and re.sub(r"\s*\n \* ", " ", listed[1]) == wanted + ".":
            continue
        if not fix:
            yield f"{file.relative_to(root)} should say after its first comment: Needs: {wanted}."
            continue
        comment = textwrap.fill(f"/* Needs: {wanted}.", 97, subsequent_indent=" * ") + " */\n"
        file.write_text(opening[0] + comment + text[(listed or opening).end() :])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parents[1])
    parser.add_argument("--fix", action="store_true", help="rewrite the lists of defines")
    options = parser.parse_args()
    root = options.root.resolve()
    faults = [*include_faults(root), *needs_faults(root, options.fix)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
