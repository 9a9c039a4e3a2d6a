"""Fits the glossary, by a linear discriminant analysis of the encoder's states.

Each common English word is a class. The analysis finds the directions that tell classes apart and
that ignore what varies within one, such as the context. The words of each translation then join
the nearest class of their original, so that the next analysis ignores the language too.

Axes: V English words, W words of an article, D width.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.linalg import eigh

from escr_jax.arrays import UNKNOWN, Floats, Ints
from escr_jax.config import FastConfig, GlossaryConfig
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.labelled_reports import read_labelled_reports
from escr_jax.formats.model_folder import Manifest
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.glossary import GlossaryModel
from escr_jax.news.read.glossing import Glossary, unit_rows
from escr_jax.news.train.example_states import example_states
from escr_jax.news.train.reader_examples import example_of
from escr_jax.news.vectors.sparse import sparse
from escr_jax.nn.workdir import claim_workdir
from escr_jax.progress import log
from escr_jax.text.lemmas import word_classes
from escr_jax.text.words import Words

_MOST_USES = 40  # A class has at most so many English members, and as many in each other language.
_RIDGE = 0.01  # This share of the mean variance is added to that within classes.
_LEAST_COSINE = 0.3  # A foreign word joins no class that is further off.
_PRIOR_WEIGHT = 0.02  # the prior of a word for each step in the log of its count


@dataclass(frozen=True)
class _Article:
    sentences: Sequence[Words]
    states: Floats  # [W, states]

    @property
    def forms(self) -> list[str]:
        return [form for words in self.sentences for form in words.forms]


def _vocabulary(articles: Iterable[_Article], size: int) -> dict[str, int]:
    """Returns the commonest words, each with the articles that have it. A name has a capital."""
    counts: Counter[str] = Counter()
    in_prose: Counter[str] = Counter()  # Elsewhere a capital says nothing.
    for article in articles:
        counts.update(sorted({f.lower() for f in article.forms if f.isalpha() and f.isascii()}))
        in_prose.update(form for words in article.sentences[1:] for form in words.forms[1:])

    def is_name(word: str) -> bool:
        return in_prose[word.title()] > 2 * in_prose[word] or not (
            in_prose[word] or word_classes(word)
        )

    return {word.title() if is_name(word) else word: n for word, n in counts.most_common(size)}


def _members(labelled: Iterable[tuple[_Article, Ints]]) -> tuple[Floats, Ints]:
    """Returns the states and the classes of the words that have one, up to _MOST_USES of each."""
    states, classes, uses = [], [], Counter[tuple[str, int]]()
    for article, labels in labelled:
        rows, language = [], article.sentences[-1].language
        for label, row in dict(zip(labels.tolist(), range(len(labels)), strict=True)).items():
            if label != UNKNOWN and uses[language, label] < _MOST_USES:
                uses[language, label] += 1
                rows.append(row)
        states.append(article.states[rows])
        classes.append(labels[rows])
    return np.concatenate(states, dtype=np.float32), np.concatenate(classes)


def _analysed(
    states: Floats, classes: Ints, vocabulary: Mapping[str, int], config: GlossaryConfig
) -> Glossary:
    sizes = np.bincount(classes, minlength=len(vocabulary)).astype(np.float32)
    members = sparse(classes, np.arange(len(classes)), (len(vocabulary), len(classes)))
    means, centre = members @ states / sizes[:, None], states.mean(0)
    between = (sizes * (means - centre).T) @ (means - centre) / len(states)
    within = states.T @ states / len(states) - np.outer(centre, centre) - between
    within += _RIDGE * (within + between).diagonal().mean() * np.eye(len(within), dtype=np.float32)
    projection = eigh(between, within)[1][:, ::-1][:, : config.width].astype(np.float32)
    priors = _PRIOR_WEIGHT * np.log(np.array(list(vocabulary.values()), np.float32))
    vectors = unit_rows((means - centre) @ projection)
    return Glossary(config, projection, -centre @ projection, list(vocabulary), vectors, priors)


def _paired(translation: _Article, original: Ints, glossary: Glossary) -> Ints:
    """Returns the class of each word that is nearest to one of its original's, and that to it."""
    classes = np.unique(original[original != UNKNOWN])
    cosines = glossary.placed(translation.states) @ glossary.vectors[classes].T
    nearest = cosines.argmax(1)
    is_mutual = cosines.argmax(0)[nearest] == np.arange(len(nearest))
    return np.where(is_mutual & (cosines.max(1) > _LEAST_COSINE), classes[nearest], UNKNOWN)


def fitted_glossary(
    originals: Mapping[str, _Article],
    translations: Sequence[tuple[str, _Article]],
    config: GlossaryConfig,
) -> Glossary:
    """Returns the glossary. Each translation comes with the key of its original."""
    vocabulary = _vocabulary(originals.values(), config.words)
    number = {word.lower(): n for n, word in enumerate(vocabulary)}
    classes = {
        key: np.array([number.get(form.lower(), UNKNOWN) for form in article.forms])
        for key, article in originals.items()
    }
    english = _members(zip(originals.values(), classes.values(), strict=True))
    glossary = _analysed(*english, vocabulary, config)
    for _ in range(config.rounds if translations else 0):
        foreign = _members(
            (article, _paired(article, classes[key], glossary)) for key, article in translations
        )
        log.info("%d foreign words are paired with English ones.", len(foreign[1]))
        states, labels = np.vstack([english[0], foreign[0]]), np.append(english[1], foreign[1])
        glossary = _analysed(states, labels, vocabulary, config)
    return glossary


def train_glossary(config: GlossaryConfig, workdir: Path) -> None:
    files = read_labelled_reports(Path(config.data).expanduser())
    checkpoint = find_encoder(config.encoder)
    host = FastModel(
        FastConfig(precision=config.precision, max_length=config.max_length), checkpoint
    )
    manifest = Manifest(config, checkpoint.name, checkpoint.revision)
    claim_workdir(workdir, config, files)
    keys = {f"{name}/{article.document.id}" for name in files for article in files[name]}
    originals, translations = {}, []
    for name, articles in files.items():
        examples = list(map(example_of, articles))
        states = example_states(host, examples, workdir / "states" / f"{name}.npy")
        for labelled, example, of_words in zip(articles, examples, states, strict=True):
            key, article = str(labelled.document.id), _Article(example.sentences, of_words)
            if key in keys:
                translations.append((key, article))
            elif example.sentences[-1].language == "en":
                originals[f"{name}/{key}"] = article
    if not originals:
        raise InputError(f"{config.data}: it has no article in English. Add some.")
    translations = [(key, article) for key, article in translations if key in originals]
    GlossaryModel(manifest, fitted_glossary(originals, translations, config)).save(workdir)
