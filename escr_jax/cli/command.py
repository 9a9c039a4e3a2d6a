"""Holds what the commands share: flags, messages, and exit status 2 for the user's faults."""

import argparse
import atexit
import errno
import gc
import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from absl import flags as absl_flags
from absl import logging as absl_logging
from absl.flags import argparse_flags
from absl.logging import converter

from escr_jax.errors import InputError, suggest

SPLITS = ("train", "dev", "test")
_DEVICE_FULL = (
    "the device is out of memory. Stop other programs that use it, or set JAX_PLATFORMS=cpu. "
    "To resume a training, run it again with a higher --config.accumulate, or --config.remat=true."
)


class Parser(argparse_flags.ArgumentParser):
    """This parser of Abseil's flags raises InputError for a fault, and prints no usage text."""

    def __init__(self, **options: Any) -> None:
        self._shared = absl_flags.FlagValues()
        self._takes_overrides = False
        about = "-1 for warnings only, 1 for times and the libraries' messages too"
        absl_flags.DEFINE_integer(
            "verbosity", 0, about, -2, 1, self._shared, module_name=sys.argv[0]
        )
        super().__init__(allow_abbrev=False, inherited_absl_flags=self._shared, **options)

    def allow_config_overrides(self) -> None:
        """Lets --config.KEY=VALUE through, among the words that `parse_known_args` leaves over."""
        self._takes_overrides = True
        self.set_defaults(takes_overrides=True)
        self.epilog = "--config.KEY=VALUE overrides a key of the config, such as encoder or steps."

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See --help.")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        try:
            words = sys.argv[1:] if args is None else args
            self._refuse_unknown(words := self._shared.read_flags_from_files(words))
            parsed = super().parse_known_args(words, namespace)
        except (absl_flags.Error, UnicodeDecodeError) as error:
            self.error(str(error))
        if self._shared["verbosity"].present:
            _log_at(self._shared.verbosity)
        return parsed

    def _refuse_unknown(self, words: Sequence[str]) -> None:
        """Refuses an unknown flag.

        Left to argparse, a mistyped required flag would be "missing".
        """
        defined_flags = self._option_string_actions
        for word in words:
            flag = word.partition("=")[0]
            override = flag.startswith("--config.") and self._takes_overrides
            if flag.startswith("--") and not (
                flag in defined_flags or override or self._subparsers
            ):
                long_flags = (name for name in defined_flags if name.startswith("--"))
                raise InputError(f"{flag} is not a flag. {suggest(flag, long_flags)}")


def path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser()


def config_overrides(words: Sequence[str]) -> dict[str, str]:
    """Returns the values of --config.KEY=VALUE and of --config.KEY VALUE, by key."""
    overrides, rest = {}, iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        if not flag.startswith("--config."):
            raise InputError(f"{word} is not a flag. Write --config.KEY=VALUE, or see --help.")
        if not equals and (value := next(rest, "--")).startswith("--"):
            raise InputError(f"{flag} has no value. Write {flag}=VALUE.")
        overrides[flag.removeprefix("--config.")] = value
    return overrides


def _log_at(verbosity: int) -> None:
    """Sends our log through Abseil's handler. Only verbose runs get its time-and-place prefix."""
    absl_flags.FLAGS["logtostderr"].value = True
    absl_flags.FLAGS.mark_as_parsed()
    log = logging.getLogger("escr_jax")
    formatter = absl_logging.PythonFormatter() if verbosity > 0 else logging.Formatter()
    log.handlers, log.propagate = [absl_logging.PythonHandler(formatter=formatter)], False
    log.setLevel(converter.absl_to_standard(verbosity))
    if verbosity > 0:
        absl_logging.use_absl_handler()
        absl_logging.set_verbosity(absl_logging.INFO)


def _discard_output() -> None:
    """Drops unwritten output. Otherwise Python would fail to flush it at exit, and say so again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_no_error(record: logging.LogRecord) -> bool:
    return record.levelno != logging.ERROR


def _quieten_orbax() -> None:
    """Silences Orbax's pending writes, which each complain when a save fails. We report it once."""

    def report(fault: Any) -> None:
        if str(fault.exc_value) != "Event loop is closed":
            sys.__unraisablehook__(fault)

    sys.unraisablehook = report
    warnings.filterwarnings("ignore", "coroutine .* was never awaited")
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    logging.getLogger("absl").addFilter(_is_no_error)


def run(command: Callable[[Sequence[str] | None], None], argv: Sequence[str] | None) -> int:
    """Runs a command and returns its exit status."""
    _log_at(0)
    _quieten_orbax()
    gc.set_threshold(100_000)  # imports and corpora make millions of objects that live on
    atexit.register(gc.freeze)  # collecting them at exit would take a sixth of a short run
    try:
        command(argv)
        sys.stdout.flush()
    except InputError as error:
        _report(f"error: {error}", error)
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        _discard_output()
        return 141
    except MemoryError as error:
        _report("error: out of memory. Try a smaller input, or --limit.", error)
        return 2
    except (RuntimeError, ValueError) as error:  # XLA raises either
        if not re.search("RESOURCE_EXHAUSTED|Out of memory", str(error)):
            raise
        _report(f"error: {_DEVICE_FULL}", error)
        return 2
    except OSError as error:
        if error.errno == errno.ENOSPC and error.filename is None:
            _discard_output()
        _report(f"error: {error}. Check the path, its permissions and free space.", error)
        return 2
    except KeyboardInterrupt as error:
        _report("Stopped.", error, unchanged="Earlier files are as they were.")
        return 130
    return 0


def _report(message: str, error: BaseException, unchanged: str | None = None) -> None:
    """Prints a fault with its notes, which say what was changed before it came."""
    notes = getattr(error, "__notes__", [unchanged] if unchanged else [])
    print(message, *notes, file=sys.stderr)
