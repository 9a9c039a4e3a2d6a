"""Scores stories on a mixed day, on which most articles have nothing to do with any other.

The articles are the dev half of NTREX (Federmann et al. 2022): the first, third, fifth and so on of
its English documents. The other half is held out.

`mixed_day.json` lists the ids of each story's articles, where a story is one piece of news with its
direct follow-ups. It is model-labelled: a language model read the articles and grouped them, and no
person has checked the groups.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from benchmarks.clones import read_files
from benchmarks.real_news.articles import Row

REPOSITORY = "MicrosoftTranslator/NTREX"
_COMMIT = "8561f6a622db9edad1217683e5c83daefd8bb2bf"
_IDS_FILE, _TEXT_FILE = "DOCUMENT_IDS.tsv", "NTREX-128/newstest2019-src.eng.txt"
_DATE = "2018-09-30"  # NTREX gives no dates, but nearly all its news is of this weekend.


def load(git_dir: str) -> tuple[list[Row], dict[str, str]]:
    """Returns the untitled articles, and for each one's id the first id of its story."""
    files = read_files(REPOSITORY, _COMMIT, git_dir, lambda path: path in (_IDS_FILE, _TEXT_FILE))
    stories = json.loads(Path(__file__).with_name("mixed_day.json").read_text())
    articles = dev_articles(files[_IDS_FILE].decode(), files[_TEXT_FILE].decode())
    return articles, {doc: story[0] for story in stories for doc in story}


def dev_articles(ids: str, sentences: str) -> list[Row]:
    """Returns every other document, given a line for each sentence and one for its document."""
    line_ids = ids.splitlines()
    dev_sentences: dict[str, list[str]] = {doc: [] for doc in list(dict.fromkeys(line_ids))[::2]}
    for doc, sentence in zip(line_ids, sentences.splitlines(), strict=True):
        if doc in dev_sentences:
            dev_sentences[doc].append(sentence)
    return [
        {"id": doc, "date": _DATE, "text": "\n".join(lines)} for doc, lines in dev_sentences.items()
    ]


def mixed_stories(gold: Mapping[str, str], prediction: Row) -> tuple[int, int]:
    """Returns how many predicted stories join unrelated articles, and how many have several."""
    gold_stories_in = defaultdict(list)
    for document in prediction["documents"]:
        if document["story"] is not None:
            gold_stories_in[document["story"]].append(gold[document["id"]])
    several = [stories for stories in gold_stories_in.values() if len(stories) > 1]
    return sum(len(set(stories)) > 1 for stories in several), len(several)
