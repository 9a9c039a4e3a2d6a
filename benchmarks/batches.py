"""Measures what linking in batches costs in quality, and times a run on two local workers.

python -m benchmarks.batches quality NEWS_CLONE
python -m benchmarks.batches cluster ARTICLES [--part_size=N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import gigabytes
from benchmarks.real_news.articles import dev_periods
from benchmarks.real_news.scores import event_scores, story_scores
from escr_jax.cli import predict
from escr_jax.formats.files import write_file
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.formats.records import json_lines
from escr_jax.news.run import BATCH_CHARACTERS

_LOCAL_ONLY = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")


def quality(clone: Path, folder: Path, part_size: int) -> None:
    """Prints each dev period's scores when it is linked at once, and when in batches."""
    rows, source, output = [], folder / "articles.jsonl", folder / "events.json"
    flags = [f"--input={source}", f"--output={output}", f"--cache={folder}"]
    for name, period, articles in dev_periods(clone):
        predictions = []
        write_file(source, json_lines(articles))
        for batch_flags in ([], [f"--part_size={part_size}"]):
            if predict.main([*flags, *batch_flags]):
                raise SystemExit(2)
            predictions.append(json.loads(output.read_text(encoding="utf-8")))
        scores = [
            event_scores(period, prediction)[key]
            for prediction in predictions
            for key in ("precision", "f1")
        ]
        stories = story_scores(
            {document["id"]: document["story"] for document in predictions[0]["documents"]},
            predictions[1],
        )
        rows.append([name, *(f"{figure:.1f}" for figure in (*scores, stories["f1"]))])
    header = [
        "Precision at once",
        "F1",
        "Precision in batches",
        "F1",
        "B³ of the two runs' stories",
    ]
    print(markdown_table(["Period", *header], rows))


def cluster(source: Path, folder: Path, part_size: int) -> None:
    """Prints the processor time and peak memory of each process in a run on a Dask cluster.

    The client links and describes, so its time is the share that more workers cannot shorten.
    """
    address = folder / "address.json"

    def start(*arguments: str) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([sys.executable, *arguments])

    common_flags = (f"--scheduler-file={address}", *_LOCAL_ONLY)
    processes = {"Scheduler": start("-m", "dask", "scheduler", "--port=0", *common_flags)}
    for n in (1, 2):
        options = "--no-nanny", "--nthreads=1", "--memory-limit=0"
        processes[f"Worker {n}"] = start("-m", "dask", "worker", *options, *common_flags)
    try:
        time.sleep(10)  # The workers need time to connect to the scheduler.
        scheduler, started = json.loads(address.read_text())["address"], time.perf_counter()
        flags = f"--input={source}", f"--output={folder}/events.json", f"--part_size={part_size}"
        _, status, client_usage = os.wait4(
            start("predict.py", *flags, f"--scheduler={scheduler}").pid, 0
        )
        seconds = time.perf_counter() - started
    finally:
        for process in processes.values():
            process.kill()
    if status:
        raise SystemExit("The prediction failed.")
    usage = {"Client": client_usage} | {
        name: os.wait4(process.pid, 0)[2] for name, process in processes.items()
    }
    cpu_seconds_by_process = {name: used.ru_utime + used.ru_stime for name, used in usage.items()}
    rows = [
        [
            name,
            f"{cpu_seconds:.0f}",
            f"{cpu_seconds / sum(cpu_seconds_by_process.values()):.1%}",
            f"{gigabytes(usage[name]):.2f}",
        ]
        for name, cpu_seconds in cpu_seconds_by_process.items()
    ]
    print(markdown_table(["Process", "CPU seconds", "Share", "Peak GB"], rows))
    print(f"{source.stat().st_size / 1e6:.1f} MB of articles took {seconds:.0f} seconds.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=("quality", "cluster"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--part_size", type=int)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if flags.benchmark == "quality":
            quality(flags.data, Path(folder), flags.part_size or 450_000)
        else:
            cluster(flags.data, Path(folder), flags.part_size or BATCH_CHARACTERS)


if __name__ == "__main__":
    main()
