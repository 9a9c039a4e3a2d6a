"""Sets up the whole process: the compilation cache, the allocator and the collector."""

import ctypes
import gc
import platform
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import jax

from escr_jax.formats.files import user_cache

_CACHE_FAULT = re.compile("Error \\w+ persistent compilation cache entry for '(.*?)'")


def _heal_compilation_cache() -> None:
    """Deletes a damaged entry of JAX's cache in place of warning, so that it is compiled again."""
    show = warnings.showwarning

    def heal(message: Warning | str, *place: Any, **options: Any) -> None:
        if not (fault := _CACHE_FAULT.match(str(message))):
            show(message, *place, **options)
            return
        with suppress(OSError):
            for entry in Path(jax.config.values["jax_compilation_cache_dir"]).iterdir():
                if entry.name.startswith(f"{fault[1]}-"):
                    entry.unlink()

    warnings.filterwarnings("always", _CACHE_FAULT.pattern)
    warnings.showwarning = heal


def tune_process(*, training: bool = True) -> None:
    """Changes settings of the whole process. The commands call this, and a library must not."""
    if jax.config.values["jax_compilation_cache_dir"] is None:
        jax.config.update("jax_compilation_cache_dir", str(user_cache() / "compiled"))
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.0)
    _heal_compilation_cache()
    gc.set_threshold(100_000)  # Mentions and events are many, live long and form no cycles.
    if platform.libc_ver()[0] == "glibc":
        # XLA allocates its scratch space at every call. By default glibc maps such a block afresh
        # each time and the kernel zeroes it page by page; these settings make it reuse the block.
        # A prediction's blocks are small, and it has large tables to give back.
        trim_threshold, mmap_threshold, mmap_max, arena_max = -1, -3, -4, -8
        options = {trim_threshold: 2**31 - 1, mmap_max: 0}
        if not training:
            options = {trim_threshold: 2**27, mmap_threshold: 2**25}
        for option, value in (options | {arena_max: 1}).items():
            ctypes.CDLL(None).mallopt(option, value)
