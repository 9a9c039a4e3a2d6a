from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escr_jax.arrays import Pairs
from escr_jax.news.link.pairs.passages import choose_passages, sentence_doubt


def passages(links, sizes, room, readings=3):
    """Each sentence has one mention."""
    first, second, probability = np.array(links).T
    pairs = Pairs(len(sizes), first.astype(int), second.astype(int), probability)
    doubt = sentence_doubt(np.arange(len(sizes)), pairs, len(sizes), 0.03)
    return list(choose_passages(doubt, np.array(sizes), room, readings, 0.4))


def test_doubt_adds_up_between_sentences_and_leaves_out_what_is_sure():
    first, second = np.array([[0, 0, 1, 0, 2], [1, 2, 2, 3, 3]])
    pairs = Pairs(4, first, second, np.array([0.5, 0.7, 0.1, 0.01, 0.99]))
    doubt = sentence_doubt(np.array([0, 0, 1, 2]), pairs, 3, 0.03).toarray()
    assert doubt == pytest.approx(np.array([[0, 0.4, 0], [0.4, 0, 0], [0, 0, 0]]))


def test_sentences_in_doubt_are_read_together_and_once():
    links = [(0, 2, 0.5), (0, 4, 0.5), (2, 4, 0.4), (1, 3, 0.5), (0, 1, 0.999)]
    assert passages(links, [10] * 5, 100) == [[0, 2, 4], [1, 3]]


def test_where_room_is_short_the_greater_doubt_goes_first():
    assert passages([(0, 1, 0.2), (0, 2, 0.5)], [10] * 3, 20, readings=1) == [[0, 2]]


def test_a_sentence_that_fits_beside_no_other_is_left_out():
    assert passages([(0, 1, 0.5), (0, 2, 0.5), (1, 2, 0.5)], [99, 10, 10], 100) == [[1, 2]]


@given(st.lists(st.integers(1, 60), min_size=2, max_size=60), st.integers(1, 4))
def test_the_cost_is_linear_though_every_pair_is_in_doubt(sizes, readings):
    links = [(i, j, 0.5) for j in range(len(sizes)) for i in range(j)]
    chosen = passages(links, sizes, 120, readings)
    assert max(Counter(s for passage in chosen for s in passage).values()) <= readings
    assert all(sum(sizes[s] for s in passage) <= 120 for passage in chosen)
    assert all(len(set(passage)) == len(passage) > 1 for passage in chosen)
