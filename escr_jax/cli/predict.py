"""Find which sentences of each article describe the same event."""

import argparse
import logging
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from escr_jax.cli.command import SPLITS, Parser, path, run
from escr_jax.corpus import Article, Ints, group
from escr_jax.errors import InputError
from escr_jax.formats.articles import prediction_record
from escr_jax.formats.files import check_writable, encode_text, json_lines, write_file
from escr_jax.formats.inputs import read_articles
from escr_jax.formats.model_folder import find_model
from escr_jax.formats.predictions import sentences_csv

log = logging.getLogger("escr_jax")
_SHOWN = 8


def _flags(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(description=__doc__)
    parser.add_argument("--input", required=True, type=path, help="a file of articles, or ECB+")
    parser.add_argument("--model", default="sentences", help="a bundled name, or a model folder")
    parser.add_argument("--output", type=path, help="a .json or .csv file (default: print JSON)")
    parser.add_argument("--split", choices=SPLITS, help="the part of the input to use")
    parser.add_argument("--threshold", type=float, help="from 0 to 1; higher links less")
    parser.add_argument("--limit", type=int, help="use only the first N articles")
    parser.add_argument("--encoding", help="of the input (default: UTF-8)")
    flags = parser.parse_args(argv)
    if flags.threshold is not None and not 0 <= flags.threshold <= 1:
        raise InputError(f"--threshold={flags.threshold}: not a probability. Give 0 to 1.")
    if flags.limit is not None and flags.limit < 1:
        raise InputError(f"--limit={flags.limit}: nothing would be left. Give 1 or more.")
    if flags.output:
        check_writable(flags.output)
        if flags.output.is_file() and flags.input.is_file() and flags.output.samefile(flags.input):
            raise InputError(f"--output={flags.output}: this is the input. Choose another name.")
    return flags


def _is_csv(output: Path | None) -> bool:
    return output is not None and output.name.lower().endswith((".csv", ".csv.gz"))


def _summary(articles: Sequence[Article], labels: Sequence[Ints]) -> str:
    sentences, events = sum(map(len, labels)), sum(len(set(own)) for own in labels)
    lines = [f"Articles: {len(articles)}. Sentences: {sentences}. Events: {events}."]
    if articles:
        lines.append(f"In the first article ({articles[0].name!r}):")
        shown = group(articles[0].mentions()[:_SHOWN], labels[0][:_SHOWN])
        for event, mentions in enumerate(shown, 1):
            for i, mention in enumerate(mentions):
                printable = "".join(c if c.isprintable() else " " for c in mention.text)
                text = textwrap.shorten(printable, 84, placeholder=" ...")
                lines.append(f"  {'' if i else f'event {event}':8}[{mention.sentence_no}] {text}")
        if len(labels[0]) > _SHOWN:
            lines.append(f"  and {len(labels[0]) - _SHOWN} more sentences")
    return "\n".join(lines)


def _predict(argv: Sequence[str] | None) -> None:
    flags = _flags(argv)
    folder = find_model(flags.model)
    articles = read_articles(flags.input, flags.split, gold=False, encoding=flags.encoding)
    articles = articles[: flags.limit]

    from escr_jax import pipeline  # JAX is slow to import: faults in the input come first
    from escr_jax.models.devices import tune_process
    from escr_jax.pipeline.sentences import SentenceModel, as_clustering

    tune_process()
    model = pipeline.load(folder)
    assert isinstance(model, SentenceModel)
    labels = model.cluster(articles, flags.threshold)
    if _is_csv(flags.output):
        text = sentences_csv(as_clustering(articles, labels))
    else:
        text = json_lines(list(map(prediction_record, articles, labels)))
    if flags.output:
        write_file(flags.output, text)
    else:
        sys.stdout.buffer.write(encode_text(text))
        sys.stdout.flush()
    log.info("%s", _summary(articles, labels))
    if flags.output:
        log.info("Wrote %s", flags.output)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_predict, argv)
