"""A sketch stores a vector in at most one bit a number. Axes: N rows, D width.

Each row is turned by a rotation of its own, and its signs are kept. The errors of two rows are then
unrelated, so their cosine is right on average once each is scaled by the gain. The store's format
depends on every step here.
"""

import hashlib

import numpy as np
from scipy.fft import dct, idct

from escr_jax.arrays import Floats, Ints
from escr_jax.news.vectors.directions import quantise


def _signs(data: bytes, rows: int) -> Floats:
    """Returns the bits of the data as rows of -1 and 1."""
    return np.unpackbits(np.frombuffer(data, np.uint8)).reshape(rows, -1).astype(np.float32) * 2 - 1


def _flips(seed: bytes, rows: int, width: int) -> Floats:
    """Returns the random signs that give each row a rotation of its own: [N, D]."""
    return _signs(hashlib.shake_128(seed).digest(rows * -(-width // 8)), rows)[:, :width]


def sketch(vectors: Ints, seed: bytes, size: int) -> bytes:
    """Packs vectors [N, D] into at most `size` bytes a row."""
    rows, width = vectors.shape
    turned = dct(vectors * _flips(seed, rows, width), norm="ortho")
    return np.packbits(turned[:, : 8 * min(size, width // 8)] > 0).tobytes()


def restore(data: bytes, seed: bytes, rows: int, width: int) -> tuple[Ints, float]:
    """Returns the quantised vectors [N, D] that sketches stand for, and their gain."""
    signs = _signs(data, rows)
    vectors = idct(signs, n=width, norm="ortho") * _flips(seed, rows, width)
    return quantise(vectors), float(np.sqrt(np.pi / 2 * width / signs.shape[1]))
