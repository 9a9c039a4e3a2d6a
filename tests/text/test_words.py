"""These tests cover the cutting of titles."""

import random
import textwrap

from escr_jax.text.words import shortened


def test_a_title_is_cut_where_textwrap_would_cut_it():
    choose = random.Random(0).choices
    parts = ["a", "ferry", "well-known", "-", "--", "so--called", " ", " ", " ", "\n", "x" * 40]
    for _ in range(5000):
        sentence = "Go " + "".join(choose(parts, k=choose(range(10, 50))[0]))
        if len(sentence) > 90:
            assert shortened(sentence) == textwrap.shorten(sentence[:180], 90, placeholder=" ...")
