"""foldcl selftest, and what it leaves behind when a driver fails."""

import os
import re
import signal

import pytest

TWO = ["selftest", "--random", 2]


def on_a_bad_driver(foldcl, does, status):
    env = {"LD_PRELOAD": os.environ["BAD_DRIVER"], "BAD_DRIVER_DOES": does, "FOLDCL_CACHE": "off"}
    run = foldcl.run(*TWO, "--report", "report.txt", env=env, status=status)
    trials = re.findall(r"^trial \d, seed \d: .*", run.stderr, re.M)
    report = (foldcl.folder / "report.txt").read_text()
    assert len(trials) == 2 and re.findall(r"^==== (.*)", report, re.M) == trials[1:]
    assert "replay: foldcl selftest --random 1 --seed 1\n" in report
    assert "/* Build options: " in report and "__kernel void" in report
    return report


def test_trials_are_named_and_counted(foldcl):
    run = foldcl.run(*TWO)
    assert run.stdout.splitlines()[1:] == ["2 passed, 0 failed, 0 skipped"]
    assert re.findall(r"^trial (\d), seed (\d): \w", run.stderr, re.M) == [("1", "0"), ("2", "1")]


def test_a_report_with_no_failures_has_only_the_device(foldcl):
    (foldcl.folder / "report.txt").write_text("an older report\n" * 1000)
    device = re.match(r"device: (.*) \(", foldcl.run(*TWO, "--report", "report.txt").stdout)[1]
    report = (foldcl.folder / "report.txt").read_text()
    assert f"device: {device}\n" in report and "compute units" in report
    assert report.endswith("\n\n2 passed, 0 failed, 0 skipped\n") and len(report) < 2000


def test_a_report_keeps_a_failing_trial(foldcl):
    report = on_a_bad_driver(foldcl, "refuse", 1)
    assert "---- FAILED: a kernel failed to build" in report
    assert report.endswith("\n1 passed, 1 failed, 0 skipped\n")


def test_a_report_ends_with_the_source_that_a_driver_crashed_on(foldcl):
    assert on_a_bad_driver(foldcl, "crash", -signal.SIGKILL).endswith("---- end of source\n")


@pytest.mark.parametrize("path, status, words", [
    ("none/report.txt", 1, "none/report.txt"), ("/dev/null", 1, "regular"),
    ("-", 2, "needs a file"),
])
def test_a_report_that_cannot_be_written_is_refused_before_any_trial(foldcl, path, status, words):
    run = foldcl.run(*TWO, "--report", path, status=status)
    assert words in run.stderr and "trial" not in run.stderr
