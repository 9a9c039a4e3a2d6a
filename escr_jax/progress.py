"""Shows progress on standard error, when the package's logger lets INFO through."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

log = logging.getLogger("escr_jax")
console = Console(stderr=True)

SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(stage: str | None, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yields a function that counts work. A terminal gets a bar, and a log an occasional line.

    Without a `stage` nothing is shown: the work is part of a larger one.
    """
    if stage is None:
        yield lambda _: None
        return
    if console.is_terminal and log.isEnabledFor(logging.INFO):
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(stage, total=total, completed=done)
            yield lambda amount: bar.advance(task, amount)
        return

    done_at_start, started = done, time.monotonic()
    last_printed = started

    def advance(amount: int) -> None:
        nonlocal done, last_printed
        done, now = done + amount, time.monotonic()
        if now - last_printed >= SECONDS_BETWEEN_LINES and done > done_at_start:
            time_left = timedelta(
                seconds=round((now - started) / (done - done_at_start) * (total - done))
            )
            log.info("%s: %d/%d, %s left", stage, done, total, time_left)
            last_printed = now

    yield advance
