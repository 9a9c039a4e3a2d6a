"""Finds and runs a config file."""

import runpy
import traceback
from pathlib import Path

from escr_jax.config import Config
from escr_jax.errors import InputError, suggest

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the configs inside the package; a checkout has them beside it.
PACKAGED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def read_config(name: str) -> Config:
    """Returns the `config` that a Python file defines. `name` is its path or a packaged name."""
    path = Path(name).expanduser()
    if not path.is_file():
        packaged = {file.stem: file for file in PACKAGED.glob("*.py")}
        if path.parent not in (Path(), Path("configs")) or path.stem not in packaged:
            raise InputError(
                f"--config={name}: no such file or packaged config. {suggest(path.stem, packaged)}"
            )
        path = packaged[path.stem]
    try:
        config = runpy.run_path(str(path)).get("config")
    except Exception as error:  # the user's own code
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == str(path)
        ]
        place = f"{path}, line {frames[-1].lineno}" if frames else str(path)
        raise InputError(f"{place}: {error}. Correct the config file.") from None
    if not isinstance(config, Config):
        raise InputError(
            f"{path}: it defines no `config`. Write one as the files in {PACKAGED} do."
        )
    return config
