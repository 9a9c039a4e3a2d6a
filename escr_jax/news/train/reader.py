"""Trains the reader on a frozen encoder's states.

Axes are as in `networks/reader.py`, and E counts an article's events.
"""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import FastConfig, ReaderConfig
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.labelled_reports import LabelledArticle, read_labelled_reports
from escr_jax.formats.model_folder import Manifest
from escr_jax.news.models.fast import FastModel
from escr_jax.news.models.reader import ReaderModel
from escr_jax.news.networks.detector import DEPTHS
from escr_jax.news.networks.reader import CANDIDATE_TAGS, TRAITS, ReaderNetwork
from escr_jax.news.train.example_states import example_states
from escr_jax.news.train.reader_completion import beliefs, completed
from escr_jax.news.train.reader_examples import Example, example_of
from escr_jax.nn.batching import run_batches
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.model import load_as
from escr_jax.nn.params import restore_weights, trained_weights
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir
from escr_jax.text.shapes import word_case

# These arrays have a row for each slot, and so are padded to the batch's length.
_BY_SLOT = ("words", "sentence", "lemma", "number", "shapes", "case", "tags", "event", "roles")
# A reader that is trained further keeps these settings.
_INHERITED_KEYS = ("encoder", "max_length", "width", "layers", "pair_width", "word_shapes")
_binary_loss = optax.sigmoid_binary_cross_entropy
_class_loss = optax.softmax_cross_entropy_with_integer_labels


class _Articles:
    """Makes batches of examples, and puts the share `capitals` of them in capital letters.

    With `one_length` all are padded alike, which spares a short run the compiling of each length.
    """

    def __init__(
        self, examples: Sequence[tuple[Example, Floats]], capitals: float, one_length: bool = False
    ) -> None:
        self._examples, self._capitals = examples, capitals
        self.lengths = np.array([len(example.arrays["words"]) for example, _ in examples], int)
        if one_length:
            self.lengths[:] = self.lengths.max()

    def collate(self, indices: Ints) -> Batch:
        length, rows = self.lengths[indices].max(), []
        in_capitals = np.random.default_rng(indices).random(len(indices)) < self._capitals
        states = np.zeros((len(indices), length, self._examples[0][1].shape[1]), np.float16)
        for b, n in enumerate(indices):
            arrays = dict(self._examples[n][0].arrays)
            states[b, np.flatnonzero(arrays["words"])] = self._examples[n][1]
            for name in _BY_SLOT:
                padding = [(0, length - len(arrays[name]))] + [(0, 0)] * (arrays[name].ndim - 1)
                arrays[name] = np.pad(arrays[name], padding, constant_values=-(name == "event"))
            if in_capitals[b]:
                arrays["case"] = np.maximum(arrays["case"], word_case("AB"))
                arrays["shapes"][:, 0] = 0  # No word is in title case.
            rows.append(arrays)
        return {name: np.stack([row[name] for row in rows]) for name in rows[0]} | {
            "states": states
        }


def _losses(network: ReaderNetwork, batch: Batch, key: Array | None = None) -> dict[str, Array]:
    """Returns each part of the loss, [B] each."""
    keys = jax.random.split(key) if key is not None else (None, None)
    labelled = (batch["tags"][..., : len(CANDIDATE_TAGS)] > 0.5).any(-1)
    logits = network.article(network.words(batch, keys[0]), batch | {"labelled": labelled}, keys[1])
    slots, present = logits["slots"], logits["present"]
    event = jnp.where(present, jnp.take_along_axis(batch["event"], slots, 1), -1)
    member = jax.nn.one_hot(event, batch["kind"].shape[1])  # [B, K, E]
    is_mention, exists = member.sum(-1), member.max(1)
    # An event counts by the root of its number of mentions.
    weight = (member * jnp.maximum(member.sum(1, keepdims=True), 1) ** -0.5).sum(-1)

    def of_event(values: Array) -> Array:
        return jax.vmap(lambda row, chosen: row[chosen])(values, jnp.maximum(event, 0))

    pair_weight = is_mention[:, :, None] * is_mention[:, None] * (1 - jnp.eye(slots.shape[1]))
    pair_weight /= jnp.sqrt(jnp.maximum(is_mention.sum(1), 1))[:, None, None]
    same_event = _binary_loss(logits["same event"], event[:, :, None] == event[:, None])

    # An event has a fact where any of its mentions is sure of it.
    odds = jnp.exp(jax.lax.stop_gradient(logits["roles"]).clip(-15, 15))
    pooled = jnp.einsum("bie,bijr->bjer", member, odds * logits["roles"])
    pooled /= jnp.einsum("bie,bijr->bjer", member, odds) + 1e-12
    roles = _binary_loss(pooled, jax.vmap(lambda row, chosen: row[chosen])(batch["roles"], slots))

    traits, title = logits["traits"], of_event(batch["title"])
    in_title = is_mention * (title[..., 0] <= slots) * (slots <= title[..., 1])
    title_ends = _class_loss(logits["title ends"], jnp.maximum(title, 0))
    in_title *= (title_ends < 1e6).all(-1)  # A larger loss means that it spans two sentences.
    has_title = is_mention * (member @ (member * in_title[..., None]).max(1)[..., None])[..., 0]
    title_choice = _binary_loss(traits[..., TRAITS.index("title")], in_title) * has_title
    counts = _class_loss(logits["counts"], of_event(batch["count"])).sum(-1)
    return {
        "tags": (_binary_loss(logits["tags"], batch["tags"]).sum(-1) * batch["words"]).sum(1) / 2,
        "mentions": (_binary_loss(traits[..., 0], is_mention) * present).sum(1),
        "traits": (_binary_loss(traits[..., 1:4], of_event(batch["traits"])).sum(-1) * weight).sum(
            1
        ),
        "kinds": (_class_loss(logits["kinds"], of_event(batch["kind"])) * weight).sum(1),
        "same_event": (same_event * pair_weight).sum((1, 2)),
        "roles": (roles.sum(-1) * present[..., None] * exists[:, None]).sum((1, 2)),
        "counts": (counts * weight).sum(1),
        "titles": (jnp.where(in_title, title_ends.sum(-1), 0) + title_choice).sum(1) / 4,
    }


def _loss(network: Any, batch: Batch, key: Array) -> Array:
    return sum(_losses(network, batch, key).values(), jnp.zeros(())) / 20


def _dev_scores(network: ReaderNetwork, articles: _Articles) -> dict[str, float]:
    """Returns the fit, which is the negative loss, and then the parts of the loss."""
    totals: dict[str, float] = {}
    for _, losses in run_batches(_losses, network, articles.lengths, articles.collate, None):
        for name, values in losses.items():
            totals[name] = totals.get(name, 0) + float(values.sum()) / len(articles.lengths)
    return {"fit": -sum(totals.values())} | totals


def _completed(
    start: ReaderModel, articles: Sequence[LabelledArticle], pairs: Sequence[tuple[Example, Floats]]
) -> list[Example]:
    """Returns the examples, with the starting reader's beliefs in the partly labelled ones."""
    examples, batches = [example for example, _ in pairs], _Articles(pairs, 0, one_length=True)
    if all(article.is_complete for article in articles):
        return examples
    for rows, logits in run_batches(beliefs, start.network, batches.lengths, batches.collate, None):
        for b, n in enumerate(rows.tolist()):
            if not articles[n].is_complete:
                believed = {name: values[b] for name, values in logits.items()}
                examples[n] = completed(examples[n], articles[n], believed, start.config)
    return examples


def train_reader(config: ReaderConfig, workdir: Path) -> None:
    files = read_labelled_reports(Path(config.data).expanduser())
    start = load_as(config.start, {"reader": ReaderModel}, "a reader") if config.start else None
    if start:
        config = config.replace({key: getattr(start.config, key) for key in _INHERITED_KEYS})
    elif not all(article.is_complete for articles in files.values() for article in articles):
        raise InputError(
            f'{config.data}: an article has no "names", and so only some of its labels, as in a '
            "store's export. Train on those with --config=reader_corrected."
        )
    checkpoint = find_encoder(config.encoder)
    shared = {"precision": config.precision, "max_length": config.max_length}
    host = FastModel(FastConfig().replace(shared), checkpoint)
    network = ReaderNetwork(DEPTHS * host.encoder.width, config)
    model = ReaderModel(Manifest(config, checkpoint.name, checkpoint.revision), network)
    claim_workdir(workdir, model, files)

    train: list[tuple[Example, Floats]] = []
    dev: list[tuple[Example, Floats]] = []
    for name, articles in files.items():
        examples = list(map(example_of, articles))
        states = example_states(host, examples, workdir / "states" / f"{name}.npy")
        if start:
            examples = _completed(start, articles, list(zip(examples, states, strict=True)))
        for article, example, words in zip(articles, examples, states, strict=True):
            is_dev = zlib.crc32(str(article.document.id).encode()) < config.dev_share * 2**32
            (dev if is_dev else train).append((example, words))
    if start:
        restore_weights(network, trained_weights(start.network), config.start)
    else:
        sample = [states for _, states in train[:: len(train) // 300 + 1]]
        network.words.standardise.measure(np.concatenate(sample))
    articles_to_learn = _Articles(train, config.capitals, one_length=bool(start))
    held_out = _Articles(dev, 0)
    sampler = Sampler(articles_to_learn.lengths, config.batch_size, config.seed)
    evaluate = (lambda: _dev_scores(network, held_out)) if dev else None
    fit(Task(network, sampler, articles_to_learn.collate, evaluate, _loss), config, workdir)
    model.save(workdir)
