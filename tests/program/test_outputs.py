"""No result is lost, and no file is replaced or left behind by a run that fails."""

import os
import signal
import subprocess
import time

import numpy as np
import pytest

X = np.arange(600, dtype="f4").reshape(6, 100)
EXTREMES = ["reduce", "min,max", "in.npy", "--vector", "1"]


@pytest.fixture
def folder(foldcl):
    foldcl.save(X)
    (foldcl.folder / "keep.npy").write_text("old")
    return foldcl.folder


def assert_untouched(folder, *others):
    assert (folder / "keep.npy").read_text() == "old"
    assert {path.name for path in folder.iterdir()} == {"in.npy", "keep.npy", *others}


def start(foldcl, *args, **options):
    return subprocess.Popen([foldcl.path, *args], cwd=foldcl.folder, stderr=subprocess.PIPE,
                            text=True, **options)


@pytest.mark.parametrize("files", [
    ["-o", "keep.npy", "-o", "-"], ["--indices", "keep.npy", "--indices", "/dev/null"],
], ids=["written", "printed"])
def test_a_full_standard_output_replaces_nothing(foldcl, folder, files):
    with open("/dev/full", "w") as full:
        process = start(foldcl, *EXTREMES, *files, stdout=full)
    assert process.communicate()[1].count("No space left") == 1 and process.returncode == 1
    assert_untouched(folder)


@pytest.mark.parametrize("name", ["keep.npy", "new.npy"])
@pytest.mark.parametrize("alias", ["./{}", "sub/../{}", "here/{}", "link", "-"])
def test_two_names_of_one_file_are_refused(foldcl, folder, name, alias):
    (folder / "sub").mkdir()
    (folder / "here").symlink_to(".")
    (folder / "link").symlink_to(name)
    with open(folder / name if alias == "-" else os.devnull, "a") as out:
        process = start(foldcl, *EXTREMES, "-o", name, "-o", alias.format(name), stdout=out)
    assert "two results" in process.communicate()[1] and process.returncode == 2
    assert_untouched(folder, "sub", "here", "link", *[name] * (alias == "-"))


@pytest.mark.parametrize("name", ["", "n" * 300, "keep.npy/x.npy"], ids=["empty", "long", "under"])
def test_a_name_that_no_file_can_have_replaces_nothing(foldcl, folder, name):
    process = start(foldcl, *EXTREMES, "-o", "keep.npy", "-o", name)
    assert "cannot write" in process.communicate()[1] and process.returncode == 1
    assert_untouched(folder)


def test_two_hard_links_each_get_their_result(foldcl, folder):
    os.link(folder / "keep.npy", folder / "twin.npy")
    foldcl.run(*EXTREMES, "-o", "keep.npy", "-o", "twin.npy")
    assert (np.load(folder / "keep.npy"), np.load(folder / "twin.npy")) == (0, 599)


def test_links_are_followed_even_to_nothing(foldcl, folder):
    (folder / "sub").mkdir()
    links = {"live": "keep.npy", "first": "sub/second", "sub/second": "new.npy", "loop": "loop"}
    for link, target in links.items():
        (folder / link).symlink_to(target)
    foldcl.run(*EXTREMES, "-o", "live", "-o", "first")
    assert (np.load(folder / "keep.npy"), np.load(folder / "sub/new.npy")) == (0, 599)
    assert "symbolic links" in foldcl.run(*EXTREMES, "-o", "loop", "-o", "live", status=1).stderr
    assert all((folder / link).is_symlink() for link in links)


def start_until_staged(foldcl, **options):
    """It has written its first result, and waits for a reader of the second."""
    os.mkfifo(foldcl.folder / "pipe")
    process = start(foldcl, *EXTREMES, "-o", "keep.npy", "-o", "pipe", **options)
    while not list(foldcl.folder.glob(".foldcl-*")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing_behind(foldcl, folder, number):
    process = start_until_staged(foldcl, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    process.communicate(timeout=60)
    assert process.returncode == -number
    assert_untouched(folder, "pipe")


def test_an_ignored_signal_stays_ignored(foldcl, folder):
    process = start_until_staged(
        foldcl, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    reader = os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    process.communicate(timeout=60)
    os.close(reader)
    assert process.returncode == 0 and np.load(folder / "keep.npy") == 0


def test_a_closed_pipe_leaves_nothing_behind(foldcl, folder):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(foldcl, *EXTREMES, "-o", "keep.npy", "-o", "-", stdout=writer)
    os.close(writer)
    process.communicate(timeout=60)
    assert process.returncode == -signal.SIGPIPE
    assert_untouched(folder)


@pytest.mark.parametrize("left", [128, 4_000_124], ids=["pages", "a few bytes"])
def test_an_input_that_is_cut_short_is_named(foldcl, folder, left):
    foldcl.save(np.ones(1_000_000, "f4"))
    os.mkfifo(folder / "pipe")
    process = start(foldcl, "reduce", "sum", "in.npy", "pipe", "--map", "x * y", "-o", "keep.npy")
    # The first file is mapped by the time that the second is opened.
    with open(folder / "pipe", "wb") as pipe:
        os.truncate(folder / "in.npy", left)
        np.lib.format.write_array_header_1_0(
            pipe, {"descr": "<f4", "fortran_order": False, "shape": ()})
        pipe.write(bytes(4))
    assert "in.npy: the file was cut short" in process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert_untouched(folder, "pipe")
