"""Builds and runs random kernels, many to a program, and names the seeds that go wrong.

python tests/differential/differential.py mixed --count 5000 --jobs 8 --minutes 10
python tests/differential/differential.py warps --first 17 --count 1 --print
"""

import argparse
import math
import os
import select
import subprocess
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from pathlib import Path

import random_language
import random_mixed
import random_warps

KINDS = {"language": random_language, "mixed": random_mixed, "warps": random_warps}
SETTINGS = {
    "default": {},
    "minimal": {"COCLPY_LIMITS": "minimal"},
    "unspecialised": {"COCLPY_SPECIALISE": "0"},
    **{form: {"COCLPY_WARPS": form} for form in ("loops", "local", "native")},
}
SECONDS_PER_KERNEL = 60
SHOWN = 1000
# Oclgrind cannot run several intrinsics that its own optimiser makes.
OCLGRIND = ("oclgrind", "--data-races", "--build-options", "-cl-opt-disable")


def failures(kind, seeds, settings=None, referee=()):
    """What went wrong, for each seed whose result is wrong or missing under some setting.

    A `referee` is a command that runs the program, and any message from it is a failure.
    """
    generator, found = KINDS[kind], {}
    wanted = {seed: generator.expected(seed) for seed in seeds}
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "random.cu"), Path(folder, "random")
        source.write_text(generator.program(seeds))
        # Kernels that are never seen again would only crowd the caches.
        common = {"COCLPY_CACHE": "0", "POCL_CACHE_DIR": folder, "CUDA_CACHE_PATH": folder}
        # Facts about arguments are built in at once, and dropped when a launch breaks them.
        common |= {"COCLPY_SPECIALISE": "always"} if kind == "mixed" else {}
        build = [sys.executable, "-m", "coclpy", "build", source, "-o", program, "-w"]
        patience = SECONDS_PER_KERNEL * (len(seeds) + 10)
        _, messages = _run(build, common | {"COCLPY_VERIFY": "1"}, patience)
        if not program.exists():
            return {seed: [f"no program\n{messages[-SHOWN:]}"] for seed in seeds}
        for setting in settings or (["default"] if kind == "language" else ["loops", "local"]):
            for seed, result in _results(referee, program, seeds, common | SETTINGS[setting]):
                if result != wanted[seed]:
                    found.setdefault(seed, []).append(f"{setting}: {result[:SHOWN]}")
    return found


def _failures_before(deadline, *arguments):
    return failures(*arguments) if time.time() < deadline else None


def _keep(folder, kind, seed, reports):
    """Saves the kernel as a program of its own, with what it should print and what it did."""
    notes = [f"{kind}, seed {seed}", f"expected: {KINDS[kind].expected(seed)}", *reports]
    heading = textwrap.indent("\n".join(notes), "// ")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{kind}-{seed}.cu").write_text(f"{heading}\n{KINDS[kind].program([seed])}")


def _results(referee, program, seeds, environment):
    """A kernel that hangs or crashes gets its messages as a result, and the rest still run."""
    while seeds:
        lines, messages = _run([*referee, program, str(seeds[0])], environment, SECONDS_PER_KERNEL)
        if referee and any(not line.startswith("coclpy:") for line in messages.splitlines()):
            yield seeds[0], f"in this kernel or a later one\n{messages}"
        results = [line.partition(" ")[2] for line in lines]
        if len(results) < len(seeds):
            results.append(f"no result\n{messages[-SHOWN // 2 :]}")
        yield from zip(seeds, results, strict=False)
        seeds = seeds[len(results) :]


def _run(command, environment, patience):
    """Its lines of output and its messages. It is ended after `patience` seconds of silence."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        settings = {"stdout": subprocess.PIPE, "stderr": messages, "env": os.environ | environment}
        with subprocess.Popen(command, **settings) as process:
            output = b""
            while select.select([process.stdout], [], [], patience)[0]:
                if not (piece := process.stdout.read1()):
                    break
                output += piece
            else:
                process.kill()
        messages.seek(0)
        status = f"status {process.returncode}" if process.returncode else ""
        return output.decode().splitlines(), messages.read() + status


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels")
    parser.add_argument("--setting", action="append", choices=SETTINGS, help="may be repeated")
    parser.add_argument("--jobs", type=int, default=1, help="how many programs at once")
    parser.add_argument("--batch", type=int, default=50, help="how many kernels in a program")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no program later")
    parser.add_argument("--keep", type=Path, default="build/disagreeing", help="where to save")
    parser.add_argument("--oclgrind", action="store_true", help="check bounds and races as well")
    parser.add_argument("--print", action="store_true", help="print the program and stop")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print(KINDS[options.kind].program(seeds))
        return 0
    deadline, referee = time.time() + 60 * options.minutes, OCLGRIND if options.oclgrind else ()
    tried = wrong = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        start = partial(pool.submit, _failures_before, deadline, options.kind)
        batches = (seeds[at : at + options.batch] for at in range(0, len(seeds), options.batch))
        jobs = {start(batch, options.setting, referee): batch for batch in batches}
        for job in as_completed(jobs):
            if (found := job.result()) is not None:
                tried, wrong = tried + len(jobs[job]), wrong + len(found)
                for seed, reports in found.items():
                    print(
                        *(f"seed {seed}, {each.splitlines()[0]:.70}" for each in reports), sep="\n"
                    )
                    _keep(options.keep, options.kind, seed, reports)
                print(f"{tried - wrong} of {tried} agree", flush=True)
    print(f"{tried - wrong} agreed, {wrong} did not, {len(seeds) - tried} were not tried")
    print(f"{sum(os.times()[:4]) / max(tried, 1):.2f} CPU seconds for each kernel")
    return int(wrong > 0 or not tried)


if __name__ == "__main__":
    sys.exit(main())
