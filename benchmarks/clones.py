"""Reads files from git clones. The articles are their publishers', so none is committed here."""

import io
import subprocess
from collections.abc import Callable
from pathlib import Path

from escr_jax.errors import InputError


def read_files(
    repository: str, tree: str, clone: str | Path, is_wanted: Callable[[str], bool]
) -> dict[str, bytes]:
    """Returns the content of each wanted file under `tree`, by its path in that tree.

    `tree` is a commit or `COMMIT:FOLDER`. `repository` is the clone's name on GitHub.
    """
    git = ["git", "-C", str(clone)]
    listing = subprocess.run([*git, "ls-tree", "-r", tree], capture_output=True, text=True)
    if listing.returncode:
        raise InputError(
            f"{clone}: not a clone of {repository} ({listing.stderr.strip()}). "
            f"Run: git clone --bare https://github.com/{repository} {clone}"
        )
    entries = (line.split(maxsplit=3)[2:] for line in listing.stdout.splitlines())
    digests = {path: digest for digest, path in entries if is_wanted(path)}
    request = "".join(f"{digest}\n" for digest in digests.values()).encode()
    answer = io.BytesIO(subprocess.check_output([*git, "cat-file", "--batch"], input=request))
    contents = {}
    for path in digests:
        _, _, size = answer.readline().split()
        contents[path] = answer.read(int(size))
        answer.readline()  # Git ends each file with a line break of its own.
    return contents
