"""Compares our sparse matrix code and our search for copied articles with other libraries.

python -m benchmarks.libraries CORPUS

It needs `pip install ".[benchmarks]"`. The seconds are processor time, and include each
library's import.
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from escr_jax.corpus import Document
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.news.vectors.neighbours import largest
from escr_jax.news.vectors.sparse import Sparse, stacked, unit, weighted
from escr_jax.news.vectors.terms import index_terms
from escr_jax.text.duplicates import find_originals


def _our_copies(documents: Sequence[Document]) -> int:
    return int((find_originals(documents) != np.arange(len(documents))).sum())


def _their_copies(documents: Sequence[Document]) -> int:
    """Returns how many documents datasketch takes for copies, by their runs of five words."""
    from datasketch import MinHash, MinHashLSH

    texts = (re.findall(r"\w+", document.text.lower()) for document in documents)
    shingles = (
        [" ".join(words[k : k + 5]).encode() for k in range(max(len(words) - 4, 1))]
        for words in texts
    )
    index, copies = MinHashLSH(threshold=0.6), 0
    for n, sketch in enumerate(MinHash.generator(shingles)):
        if index.query(sketch):
            copies += 1
        else:
            index.insert(n, sketch)
    return copies


def _their_weights(counts: Sparse) -> int:
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit_transform(counts).nnz


def _our_nearest(queries: Sparse, postings: Sparse) -> int:
    return stacked(lambda rows: largest(queries[rows] @ postings, 80), queries.shape[0]).nnz


def _their_nearest(queries: Sparse, postings: Sparse) -> int:
    from sparse_dot_topn import sp_matmul_topn

    return sp_matmul_topn(csr_matrix(queries), csr_matrix(postings), 80).nnz


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    documents = read_documents(parser.parse_args().corpus, Reading()).documents
    words = [document.text.split() or ["."] for document in documents]
    terms = index_terms(words, np.arange(len(words)), 1)
    vectors = unit(weighted(terms.in_document, terms.idf))
    index = largest(vectors, 40), largest(vectors.T.tocsr(), 200)
    works: dict[str, Callable[[], int]] = {
        "tf-idf weights, ours": lambda: unit(weighted(terms.in_document, terms.idf)).nnz,
        "tf-idf weights, scikit-learn": partial(_their_weights, terms.in_document),
        "Nearest documents, ours": partial(_our_nearest, *index),
        "Nearest documents, sparse_dot_topn": partial(_their_nearest, *index),
        "Copies, ours": partial(_our_copies, documents),
        "Copies, datasketch": partial(_their_copies, documents),
    }
    rows = []
    for name, work in works.items():
        started = time.process_time()
        rows.append([name, f"{work():,}", f"{time.process_time() - started:.2f}"])
    print(markdown_table([f"{len(documents):,} documents", "Found", "Seconds"], rows))


if __name__ == "__main__":
    main()
