"""Makes small corpora with invented page furniture, which is text that is not the article's.

The real periods have few kinds of furniture, and no cookie notice.
"""

from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.real_news.articles import Row
from benchmarks.real_news.invented import FOLDER, Inventor
from escr_jax.news.read.markup import markup_spans

Line = tuple[str, bool]  # It holds a line's text, and whether that is furniture.

_LEAD_INS = """Related,Related story,Related coverage,Read more,Read also,Also read,Read next
See also,Also see,More,Watch,Don't miss,Must read,Recommended,Trending,Up next,Previously,Gallery
In pictures"""
_COUNTERS = ("{}/{}", "{} of {}", "Image {} of {}", "Photo {} of {}:", "Slide {}/{}")
_FIRM_ENDINGS = ("Inc", "Corp", "Co", "Ltd", "Group")
_RESULTS = ("1st qtr net", "4th qtr loss", "year net", "sets dividend", "half-year results")


def _prose(row: Row) -> list[str]:
    """Returns an article's longer labelled spans that are neither furniture nor markup."""
    spans = (
        row["text"][start:end] for start, end, is_furniture in row["furniture"] if not is_furniture
    )
    return [text for text in spans if len(text) > 60 and not markup_spans(text)]


def _headline(generator: Random, title: str, firm: str) -> str:
    """Returns a headline to stand as a text's first line, where it does not count as furniture."""
    if generator.random() < 0.3:
        rest = generator.choice([*_RESULTS, title])
        return f"{firm} {generator.choice(_FIRM_ENDINGS)} <{firm[:3]}> {rest}".upper()
    return generator.choice([title, title.upper()])


def _teaser_or_gallery(generator: Random, titles: Sequence[str]) -> list[Line]:
    """Returns a line that advertises another article, or two captions of a picture gallery."""
    if generator.random() < 0.7:
        lead_in = generator.choice(_LEAD_INS.replace("\n", ",").split(","))
        lead_in = generator.choice([lead_in, lead_in.upper(), lead_in.title()])
        return [(f"{lead_in}: {generator.choice(titles)}{generator.choice(['', '', '.'])}", True)]
    counter, size = generator.choice(_COUNTERS), generator.randint(3, 30)
    return [(f"{counter.format(k, size)} {generator.choice(titles)}.", True) for k in (1, 2)]


def furnished(articles: Sequence[Row], inventor: Inventor) -> Iterator[tuple[str, list[Row]]]:
    """Yields each corpus after its name. The labelled `articles` lend their prose and titles."""
    generator, titles = inventor.random, [row["title"] for row in articles]
    real_articles = [(row["title"], prose) for row in articles if (prose := _prose(row))]
    furniture, look_alikes = (
        (FOLDER / name).read_text().splitlines() for name in ("furniture.txt", "article.txt")
    )
    for n in range(300):
        # Any sentence is furniture where it closes articles that are otherwise unlike.
        footer = [
            generator.choice(generator.choice([furniture, generator.choice(real_articles)[1]]))
            for _ in range(2)
        ]
        source, separator, rows = (
            generator.choice([None, "outlet"]),
            generator.choice(["\n", "\n\n", " "]),
            [],
        )
        for k in range(size := generator.choice([6, 12, 30])):
            event = inventor.event(generator.choice(inventor.scenarios), 1)
            report = inventor.report(event, 3)
            invented = report["title"], report["text"].splitlines()
            title, body = generator.choice([generator.choice(real_articles), invented, ("", [])])
            lines = [(line, False) for line in body[: generator.randint(1, 6)]]
            for _ in range(generator.randint(not lines, 2)):
                insertions = [
                    [(generator.choice(furniture), True)],
                    [(generator.choice(look_alikes), False)],
                ]
                insertions += [_teaser_or_gallery(generator, titles)] * bool(body)
                position = generator.choice([0, len(lines), generator.randint(0, len(lines))])
                lines[position:position] = generator.choice(insertions)
            if body and generator.random() < 0.3:
                lines.insert(0, (_headline(generator, title, event.slots["firm"]), False))
            lines += [(line, True) for line in footer] * (k < max(5, size // 3) and bool(body))
            text, spans = "", []
            for line, is_furniture in lines:
                spans.append([len(text), len(text + line), is_furniture])
                text += line + (separator if line[-1] in ".!?" else "\n")
            rows.append({"id": k, "text": text, "source": source, "furniture": spans})
        yield f"furnished-{n}", rows
