"""Articles, documents and corpora, in the forms that people have them."""

from typing import TYPE_CHECKING

from escr_jax._moved import moved_names

if not TYPE_CHECKING:
    __getattr__ = moved_names(__name__)
