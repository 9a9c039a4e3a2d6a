"""This judges a mention's status: whether it is of a particular happening.

A linear model reads the words, whatever the encoder. A head on one encoder's vectors adds to it.
Axes: M mentions, W words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from escr_jax.arrays import Floats, Ints
from escr_jax.config.news import StatusSettings
from escr_jax.news.networks.linker import head_logits
from escr_jax.news.networks.news import StatusHead
from escr_jax.news.vectors.hashing import COLUMNS, code, codes, columns, one_hot, plain, shape
from escr_jax.news.vectors.sparse import Sparse, sparse
from escr_jax.news.vectors.terms import Terms
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma, word_classes

# The last three are "not actual" to a user: generic or hypothetical, several at once, no event.
KINDS = ("happened", "planned", "reported speech", "generic", "several", "no event")
HAPPENED, PLANNED, SPEECH, GENERIC = range(4)
STATUS_VIEWS = ("middle", "top", "left")
VECTORS = len(STATUS_VIEWS) + 1
_REACH = 10  # words on each side


@dataclass(frozen=True)
class MentionsInText:
    """These are some mentions and the words around them. Axes: S sentences."""

    sentences: Sequence[Sequence[str]]  # [S], the words of each
    position: Ints  # [S], in the document
    terms: Terms
    sentence: Ints  # [M], ascending
    document: Ints  # [M], ascending
    spans: Ints  # [M, 3]: the first word, the head, and the word after the last
    head: Ints  # [M], the index of the head among the words of all the sentences
    lemma: Ints  # [M], the head's term


def particular(status: Floats) -> Floats:
    """Returns how likely each mention is of a happening, plan or saying. [M, KINDS] -> [M]."""
    return status[:, :GENERIC].sum(1)


def word_class(word: str) -> str:
    """Returns a function word itself, and for any other word its parts of speech and ending."""
    lower = word.lower()
    if lower in FUNCTION_WORDS or not word[0].isalnum():
        return lower
    if word[0].isdigit():
        return "year" if len(word) == 4 else "number"
    if not (classes := word_classes(lower)):
        return shape(word)
    is_inflected = lemma(word) != lower
    ending = next((end for end in ("ing", "s") if lower.endswith(end)), "ed") * is_inflected
    return " ".join([*sorted(classes), ending])


def status_features(mentions: MentionsInText, rows: Ints) -> Sparse:
    """Returns hashed features of the words around these mentions. [rows, COLUMNS]."""
    if not len(rows):
        return sparse(rows, rows, (0, COLUMNS))
    terms = mentions.terms
    used, sentence = np.unique(mentions.sentence[rows], return_inverse=True)
    forms = [form for s in used.tolist() for form in mentions.sentences[s]]
    sizes = np.diff(terms.starts)[used]
    start, head = (np.cumsum(sizes) - sizes)[sentence], mentions.spans[rows, 1]
    offsets = np.arange(-_REACH, _REACH + 1)
    places = head[:, None] + offsets
    inside = (places >= 0) & (places < sizes[sentence, None])
    words, classes, lemmas, shapes = (
        codes(forms, spelling).take(start[:, None] + places, mode="clip") * inside
        for spelling in (plain, word_class, lemma, shape)
    )
    term = terms.term.take(mentions.head[rows, None] + offsets, mode="clip") * inside
    classes = np.where(terms.names[term] & (offsets != 0), code("name"), classes)
    classes = np.where(terms.times[term], code("time"), classes)
    word, kind = (dict(zip(offsets.tolist(), table.T, strict=True)) for table in (words, classes))
    quotes = np.cumsum([0, *(form == '"' for form in forms)])
    is_function_word = (term[:, :_REACH] == 0)[:, ::-1] & inside[:, :_REACH][:, ::-1]
    # The governor is the nearest function word before the mention.
    distance = is_function_word.argmax(1)
    governor = words[np.arange(len(rows)), _REACH - 1 - distance] * is_function_word.any(1)
    features = {
        "lemma": (lemmas[:, _REACH],),
        "word": (word[0],),
        "class": (kind[0], shapes[:, _REACH]),
        "governor": (governor, kind[0]),
        "governor, distance": (governor, np.minimum(distance, 3)),
        "governor, word": (governor, word[0]),
        "quoted": (
            (quotes[start + head] - quotes[start]) % 2,
            quotes[start + sizes[sentence]] > quotes[start],
        ),
        "position": (np.log2(1 + mentions.position[mentions.sentence[rows]]),),
        "in document": (2 * terms.in_document[mentions.document[rows], mentions.lemma[rows]],),
        "around": (kind[-1], kind[0], kind[1]),
        "between": (kind[-1], kind[1]),
    }
    for side in (-1, 1):
        features |= {
            f"word {side}": (word[side],),
            f"word {2 * side}": (word[2 * side],),
            f"words {side}": (word[side], word[0]),
            f"word, class {side}": (word[side], kind[0]),
            f"class, word {side}": (kind[side], word[0]),
            f"classes {side}": (kind[side], kind[0]),
            f"classes {2 * side}": (kind[2 * side], kind[side]),
            f"class {2 * side}": (kind[2 * side], kind[0]),
            f"class {3 * side}": (kind[3 * side],),
        }
    matrix = one_hot(features)
    owner, place = (inside & (offsets != 0)).nonzero()
    weights = 0.5 ** (np.abs(offsets[place]) / _REACH)
    for name, near in (("near word", words), ("near class", classes)):
        near_columns = columns(name, near[owner, place], place < _REACH)
        matrix += sparse(owner, near_columns, matrix.shape, 0.7 * weights)
    return matrix


def status_vectors(views: Mapping[str, Ints], sentences: Ints) -> Floats:
    """Returns the unit vectors of some mentions and of their sentences. [M, VECTORS × width]."""
    vectors = np.stack([*(views[name] for name in STATUS_VIEWS), sentences], 1, dtype=np.float32)
    lengths = np.sqrt(np.maximum(np.vecdot(vectors, vectors), 1))
    return (vectors / lengths[..., None]).reshape(len(vectors), VECTORS * sentences.shape[1])


@dataclass(frozen=True)
class StatusJudge:
    """This holds the linear model's weights, and the head if it suits the encoder."""

    weights: Floats
    head: StatusHead | None
    config: StatusSettings

    def __call__(self, features: Sparse, vectors: Floats) -> Floats:
        """Returns the probability of each status for each mention. [M, KINDS]."""
        logits = features @ self.weights
        if self.head and len(logits):
            logits += self.config.status_share * (head_logits(self.head, vectors) - logits)
        return softmax(logits, axis=1)
