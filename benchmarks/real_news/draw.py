"""Draws words and sentences from a period of news, to be labelled by labelling.md.

python -m benchmarks.real_news.draw CLONE FIRST_DAY LAST_DAY PERIOD.json > to-label.txt

No model takes part in the draw. PERIOD.json gets an empty label for each numbered line. Where it is
a labelled period already, it gets more words, and the labels in use are listed first.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from benchmarks.real_news.articles import Row, news_articles
from escr_jax.text.en import FUNCTION_WORDS
from escr_jax.text.lemmas import lemma, word_classes
from escr_jax.text.sentences import split_sentences

Span: TypeAlias = tuple[int, int, int]  # It holds the article's position, a start and an end.

ALLOWED = ("2014-01-01", "2018-09-30")  # The rest of the collection is dev, or held out.
# The dev periods were drawn from this list alone.
_COMMON = """kill(ed|ing|ings|s)? (die[ds]?|deaths?) murder(ed|s)? assassinat(ed|ion)
(slain|slaying) massacres? rampage (shot|shootings?) (air)?strikes? struck attack(ed|s)?
raid(ed|s)? (bombings?|bombed) (explosions?|exploded|blasts?) (invasion|invaded|incursion|offensive)
(withdrawal|withdrew|pullout) (cease-?fire|truce) (wounded|injured) (crash(ed)?|downed|downing)
(arrest(ed|s)?|captured?|detained) (charged|indicted|indictment) (convicted|sentenced|acquitted)
(protests?|protested|demonstrations?|riots?|unrest|looting) (rally|marched) (voted?|passed|defeated)
impeach(ed|ment) (trial|hearing|testified|testimony|deposition)
(resigned|resignation|fired|firing|ousted) (signed|signing|vetoed) (met|meeting|summit|visit(ed)?)
(debate|speech|briefing) (ruled|ruling|sued|lawsuit) (launched|deployed|stormed)
(suicide|funeral|manhunt|shootout|disappearance) (announced|announcement) (endorsed|endorsement)
(released|mailed)"""
_WIDER = """(earth)?quakes? hurricanes? storms? flood(s|ed|ing)? (wild)?fires? blaze landfall
tornado(es)? erupt(ed|ion) outbreak epidemic infected diagnosed spill leak(ed)? collapsed?
derail(ed|ment) (sank|sinking|capsized) accident disaster tragedy evacuat(ed|ion) rescued?
destroyed damaged? kidnap(ped|ping) abduct(ed|ion) stabb(ed|ing) assault(ed)? robbery hack(ed)?
breach beheading execut(ed|ion) siege standoff escaped? fled pleaded verdict investigation probe
subpoena(ed)? pardon(ed)? merger acqui(red|sition) bought sale bankruptcy layoffs bailout recall
(plunged?|selloff|fell|rose) fined? settlement tariffs? sanctions deal agreement talks
negotiations coup referendum election primary (won|victory|lost) nominat(ed|ion)
confirm(ed|ation) appointed approved rejected blocked ban(ned)? shutdown war clash(es|ed)?
seized annex(ed|ation) expelled test trip interview conference convention ceremony
apolog(y|ized) decision incident scandal crisis"""
# A draw has four sizes: words from the common list, words from the wider list, other lemmas of
# action, and occurrences of each such lemma. Several occurrences are drawn so that there are pairs.
_FIRST_DRAW, _LATER_DRAW = (270, 150, 30, 6), (430, 170, 100, 2)
_LEAST_OCCURRENCES = 6
_ACTION_NOUN = re.compile(r"\w{3,}(tion|sion|ment)s?")
_SENTENCES, _ODD_WEIGHT = 200, 4


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b", re.IGNORECASE)


def _words(articles: Sequence[Row], generator: random.Random, taken: set[Span]) -> list[Span]:
    """Returns a sample of words that may name events, apart from those already `taken`."""
    from_common, from_wider, lemmas, occurrences = _LATER_DRAW if taken else _FIRST_DRAW
    common, wider = _pattern(_COMMON), _pattern(_WIDER)
    listed: dict[re.Pattern[str], list[Span]] = {common: [], wider: []}
    others: dict[str, list[Span]] = defaultdict(list)
    action_counts: Counter[str] = Counter()
    for n, article in enumerate(articles):
        for match in re.finditer(r"\b[A-Za-z]{3,}\b", article["text"]):
            word, span = match[0], (n, *match.span())
            if span in taken:
                continue
            if pattern := next((keywords for keywords in listed if keywords.fullmatch(word)), None):
                listed[pattern].append(span)
            elif word.islower() and word not in FUNCTION_WORDS:
                others[lemma(word)].append(span)
                is_inflected_verb = word_classes(word) <= {"VERB", "ADJ"} and word != lemma(word)
                action_counts[lemma(word)] += is_inflected_verb or bool(
                    _ACTION_NOUN.fullmatch(word)
                )
    # A frequent lemma is eventful if over a quarter of its uses look like a verb or an action noun.
    eventful = [
        word
        for word, spans in others.items()
        if 4 * action_counts[word] > len(spans) >= _LEAST_OCCURRENCES
    ]
    # Sorting by exponential draws is a weighted shuffle, in which frequent lemmas tend to be first.
    eventful.sort(key=lambda word: generator.expovariate(len(others[word])))
    drawn = generator.sample(listed[common], from_common)
    drawn += generator.sample(listed[wider], from_wider)
    for word in eventful[:lemmas]:
        drawn += generator.sample(others[word], occurrences)
    return sorted(drawn)


def _sentences(articles: Sequence[Row], generator: random.Random) -> list[Span]:
    """Returns a sample of distinct sentences, which favours likely page furniture.

    A sentence is likelier to be drawn if it looks unlike prose, or stands at an article's edge.
    """
    weights: dict[Span, float] = {}
    seen: set[str] = set()
    for n, article in enumerate(articles):
        text = article["text"]
        spans = [(words.starts[0], words.ends[-1]) for words in split_sentences(text)]
        for k, (start, end) in enumerate(spans):
            if (sentence := text[start:end]) not in seen:
                seen.add(sentence)
                oddities = [
                    sentence[-1] not in ".?!\"”’'",
                    k < 1 or k >= len(spans) - 2,
                    text[max(start - 1, 0)] == "\n" == text[end : end + 1] and len(sentence) < 90,
                    bool(re.search(r"[|@©/]|^\W*(\w+ ){0,2}\w+:", sentence)),
                ]
                weights[n, start, end] = _ODD_WEIGHT ** min(sum(oddities), 2) * (
                    1 + 2 * oddities[0]
                )
    return sorted(
        sorted(weights, key=lambda span: generator.expovariate(weights[span]))[:_SENTENCES]
    )


def _lines(
    articles: Sequence[Row], spans: Sequence[Span], prefix: str, before: int, after: int
) -> Iterator[str]:
    """Yields a numbered line for each span, which shows it in double brackets in its context."""
    previous = None
    for number, (n, start, end) in enumerate(spans):
        text = articles[n]["text"]
        if n != previous:
            yield f"## {articles[n]['date']} {articles[n]['title']}"
        previous = n
        shown = f"{text[max(0, start - before) : start]}[[{text[start:end]}]]{text[end:][:after]}"
        yield " ".join([f"{prefix}{number}:", *re.sub(r"\s*\n\s*", " ¶ ", shown).split()])


def _draw_more(articles: Sequence[Row], path: Path) -> None:
    """Adds unlabelled words to the period in `path`, and prints them after the labels in use."""
    period, position_of = (
        json.loads(path.read_text()),
        {article["id"]: n for n, article in enumerate(articles)},
    )
    labels = {
        (position_of[name], start, end): label for name, start, end, label, *_ in period["words"]
    }
    print("# Labels in use")
    for label, (n, start, end) in sorted(
        {label: span for span, label in labels.items() if "/" in label}.items()
    ):
        print(label, "|", *articles[n]["text"][max(start - 40, 0) : end + 40].split())
    words = _words(articles, random.Random(f"{period['first']} {len(labels)}"), set(labels))
    print("# Words", *_lines(articles, words, "W", 200, 140), sep="\n")
    period["words"] += [[articles[n]["id"], start, end, "", ""] for n, start, end in words]
    path.write_text(json.dumps(period))


def main(clone: str, first: str, last: str, output: str) -> None:
    if not ALLOWED[0] <= first <= last <= ALLOWED[1]:
        sys.exit(f"{first} to {last}: training periods lie from {ALLOWED[0]} to {ALLOWED[1]}.")
    dated = (article for article in news_articles(Path(clone)) if article["date"][4:5] == "-")
    articles = [article for article in dated if first <= article["date"] <= last]
    articles.sort(key=lambda article: (article["date"], article["id"]))
    if Path(output).exists():
        _draw_more(articles, Path(output))
        return
    generator = random.Random(first)
    words, sentences = _words(articles, generator, set()), _sentences(articles, generator)
    print("# Words", *_lines(articles, words, "W", 200, 140), sep="\n")
    print("# Sentences", *_lines(articles, sentences, "S", 50, 40), sep="\n")
    print("# Articles")
    for n, article in enumerate(articles):
        print(f"A{n}: {article['date']} {article['title']} |", *article["text"][:200].split())
    period = {
        "first": first,
        "last": last,
        "articles": [article["id"] for article in articles],
        "stories": [""] * len(articles),
        "facts": {},
        "words": [[articles[n]["id"], start, end, "", ""] for n, start, end in words],
        "sentences": [[articles[n]["id"], start, end, ""] for n, start, end in sentences],
    }
    Path(output).write_text(json.dumps(period))


if __name__ == "__main__":
    main(*sys.argv[1:])
