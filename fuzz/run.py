"""Builds and runs fuzzers. Exits with 1 if any of them has a finding."""

import argparse
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import seeds

ROOT = Path(__file__).parents[1]
TARGETS = {path.stem: path for path in sorted((ROOT / "fuzz" / "targets").glob("*.cpp"))}
ENVIRONMENT = {
    # A small quarantine keeps the process in the cache, and a sandbox lives for one input anyway.
    "ASAN_OPTIONS": "quarantine_size_mb=32:malloc_context_size=8:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
    "ASAN_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer-19") or "",
    **os.environ,
}
# The harness limits an input's CPU time itself. Naming each new function costs seconds.
FLAGS = ["-timeout=0", "-report_slow_units=9999", "-print_funcs=0", "-print_final_stats=1"]


@dataclass
class Fuzzer:
    name: str
    program: Path
    folder: Path
    variation_count: int

    def command(self, *flags: str) -> list[str]:
        """Also writes the seeds and the dictionary afresh."""
        inputs = seeds.seeds_for(TARGETS[self.name])
        shutil.rmtree(self.folder / "seeds", ignore_errors=True)
        for part in "seeds", "corpus", "findings":
            (self.folder / part).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate([*inputs, *seeds.variations(inputs, self.variation_count)]):
            (self.folder / "seeds" / str(number)).write_bytes(seed)
        (self.folder / "dictionary").write_text(seeds.dictionary(inputs))
        return [
            str(self.program),
            *FLAGS,
            f"-max_len={seeds.LONGEST_INPUT}",
            f"-dict={self.folder / 'dictionary'}",
            f"-artifact_prefix={self.folder / 'findings'}/",
            *flags,
            str(self.folder / "corpus"),
            str(self.folder / "seeds"),
        ]

    def search(self, seconds: float, flags: list[str], keeps_going: bool) -> bool:
        """Prints a line about the run, after its log if it had a finding. True if it had none."""
        command = self.command(*flags)
        differences = self.folder / "differences"
        shutil.rmtree(differences, ignore_errors=True)
        environment = dict(ENVIRONMENT)
        if keeps_going:
            differences.mkdir()
            environment["CLOCHE_FUZZ_DIFFERENCES"] = str(differences)
        with (self.folder / "log").open("w+", errors="replace") as log:
            status, used = run_for(command, environment, seconds, log.fileno())
            log.seek(0)
            text = log.read()
        if status != 0:
            print(re.sub(r"(?m)^(#\d+\t|INFO: ).*\n", "", text))
            for path in re.findall(r"Test unit written to (.*)", text):
                print(f"To run it again: scripts/fuzz {self.name} --replay {path}")
        for path in differences.glob("*"):
            print(f"cloche and CPython differ: see {path}")
            status = 1
        inputs = re.findall(r"number_of_executed_units: (\d+)", text) or ["?"]
        edges = re.findall(r" cov: (\d+)", text) or ["?"]
        verdict = "nothing found" if status == 0 else "FAILED"
        print(f"{self.name}: {used:.1f} CPU s, {inputs[-1]} inputs, {edges[-1]} edges, {verdict}")
        return status == 0


def cpu_seconds(process_id: int) -> float:
    fields = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(
    command: list[str], environment: dict[str, str], seconds: float, log: int
) -> tuple[int, float]:
    """Gives the status and the CPU time. libFuzzer ends at SIGUSR1, once it has run its corpus."""
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=log, stderr=log) as process:
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            if cpu_seconds(process.pid) >= seconds:
                process.send_signal(signal.SIGUSR1)
            time.sleep(0.25)
        used = cpu_seconds(process.pid)
        return process.wait(), used


def report_coverage(fuzzers: list[Fuzzer]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        raw = [f"{folder}/{fuzzer.name}" for fuzzer in fuzzers]
        for fuzzer, profile in zip(fuzzers, raw, strict=True):
            command = fuzzer.command("-runs=0")
            environment = {"LLVM_PROFILE_FILE": profile}
            run = subprocess.run(
                command, cwd=ROOT, env=environment, capture_output=True, check=False
            )
            if run.returncode != 0:
                sys.stderr.buffer.write(run.stderr)
                raise SystemExit(f"{fuzzer.name} failed on its corpus, so there is no report")
        merged = fuzzers[0].program.parent / "coverage.profdata"
        subprocess.run(["llvm-profdata-19", "merge", "-sparse", "-o", merged, *raw], check=True)
    objects = [f"-object={fuzzer.program}" for fuzzer in fuzzers]
    columns = ["-show-region-summary=0", "-show-branch-summary=0"]
    subprocess.run(
        [
            "llvm-cov-19",
            "report",
            f"-instr-profile={merged}",
            *columns,
            *objects,
            "-sources",
            "src",
        ],
        cwd=ROOT,
        check=True,
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    add = parser.add_argument
    add(
        "targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)} (default: each in turn)"
    )
    add("--seconds", type=float, default=60, help="CPU time for each target (default: 60)")
    add(
        "--folder", type=Path, default=ROOT / "build-fuzzing", help="for corpora, logs and findings"
    )
    add("--programs", type=Path, help="a folder of built fuzzers to use, in place of building them")
    add("--keep-going", action="store_true", help="note each difference from CPython, and go on")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--inputs", type=int, help="run the seeds and this many fixed variations")
    mode.add_argument("--replay", type=Path, metavar="FILE", help="run this one input")
    mode.add_argument("--coverage", action="store_true", help="report the lines that corpora reach")
    options = parser.parse_args()
    if unknown := [name for name in options.targets if name not in TARGETS]:
        parser.error(f"there is no target {unknown[0]}: choose from {', '.join(TARGETS)}")
    if options.replay and len(options.targets) != 1:
        parser.error("--replay needs one target")
    if options.seconds < 1:
        parser.error("--seconds must be 1 or more")
    return options


def main() -> int:
    options = parse_arguments()
    names = options.targets or list(TARGETS)
    programs = options.programs
    if programs is None:
        kind = "coverage" if options.coverage else "sanitized"
        build = [str(ROOT / "scripts" / "build-instrumented"), kind]
        if status := subprocess.call([*build, *(f"fuzz_{name}" for name in names)]):
            return status
        programs = ROOT / f"build-{kind}" / "fuzz"
    folder = options.folder.resolve()
    fuzzers = [
        Fuzzer(name, programs.resolve() / f"fuzz_{name}", folder / name, options.inputs or 0)
        for name in names
    ]
    if options.replay:
        command = [str(fuzzers[0].program), *FLAGS, str(options.replay.resolve())]
        environment = {**ENVIRONMENT, "CLOCHE_FUZZ_SHOW": "1"}
        return int(subprocess.call(command, cwd=ROOT, env=environment) != 0)
    if options.coverage:
        report_coverage(fuzzers)
        return 0
    # Preferring quick inputs finds more, but makes a run depend on the machine.
    seconds, flags = options.seconds, ["-entropic_scale_per_exec_time=1"]
    if options.inputs is not None:
        seconds, flags = math.inf, ["-runs=0"]
    verdicts = [fuzzer.search(seconds, flags, options.keep_going) for fuzzer in fuzzers]
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
