"""Small corpora with invented furniture: the real periods have few kinds, and no cookie notice."""

from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.real_news.articles import Row
from benchmarks.real_news.invented import FOLDER, Inventor
from escr_jax.news.read.markup import markup_spans

Line = tuple[str, bool]  # and whether it is furniture

_LEAD_INS = """Related,Related story,Related coverage,Read more,Read also,Also read,Read next
See also,Also see,More,Watch,Don't miss,Must read,Recommended,Trending,Up next,Previously,Gallery
In pictures"""
_COUNTERS = ("{}/{}", "{} of {}", "Image {} of {}", "Photo {} of {}:", "Slide {}/{}")
_FIRM_ENDINGS = ("Inc", "Corp", "Co", "Ltd", "Group")
_RESULTS = ("1st qtr net", "4th qtr loss", "year net", "sets dividend", "half-year results")


def _prose(row: Row) -> list[str]:
    spans = (row["text"][start:end] for start, end, odd in row["furniture"] if not odd)
    return [text for text in spans if len(text) > 60 and not markup_spans(text)]


def _headline(draw: Random, title: str, firm: str) -> str:
    """As the first line of a text, where it is the article's own."""
    if draw.random() < 0.3:
        rest = draw.choice([*_RESULTS, title])
        return f"{firm} {draw.choice(_FIRM_ENDINGS)} <{firm[:3]}> {rest}".upper()
    return draw.choice([title, title.upper()])


def _composed(draw: Random, titles: Sequence[str]) -> list[Line]:
    """A teaser, or a gallery."""
    if draw.random() < 0.7:
        lead_in = draw.choice(_LEAD_INS.replace("\n", ",").split(","))
        lead_in = draw.choice([lead_in, lead_in.upper(), lead_in.title()])
        return [(f"{lead_in}: {draw.choice(titles)}{draw.choice(['', '', '.'])}", True)]
    counter, size = draw.choice(_COUNTERS), draw.randint(3, 30)
    return [(f"{counter.format(k, size)} {draw.choice(titles)}.", True) for k in (1, 2)]


def furnished(articles: Sequence[Row], inventor: Inventor) -> Iterator[tuple[str, list[Row]]]:
    """`articles` are labelled ones, which lend their prose and titles."""
    draw, titles = inventor.random, [row["title"] for row in articles]
    real = [(row["title"], prose) for row in articles if (prose := _prose(row))]
    furniture, look_alikes = (
        (FOLDER / name).read_text().splitlines() for name in ("furniture.txt", "article.txt")
    )
    for n in range(300):
        # Any sentence is furniture where it closes articles that are otherwise unlike.
        footer = [draw.choice(draw.choice([furniture, draw.choice(real)[1]])) for _ in range(2)]
        source, gap, rows = draw.choice([None, "outlet"]), draw.choice(["\n", "\n\n", " "]), []
        for k in range(size := draw.choice([6, 12, 30])):
            occasion = inventor.occasion(draw.choice(inventor.scenarios), 1)
            report = inventor.report(occasion, 3)
            invented = report["title"], report["text"].splitlines()
            title, body = draw.choice([draw.choice(real), invented, ("", [])])
            lines = [(line, False) for line in body[: draw.randint(1, 6)]]
            for _ in range(draw.randint(not lines, 2)):
                more = [[(draw.choice(furniture), True)], [(draw.choice(look_alikes), False)]]
                more += [_composed(draw, titles)] * bool(body)
                at = draw.choice([0, len(lines), draw.randint(0, len(lines))])
                lines[at:at] = draw.choice(more)
            if body and draw.random() < 0.3:
                lines.insert(0, (_headline(draw, title, occasion.slots["firm"]), False))
            lines += [(line, True) for line in footer] * (k < max(5, size // 3) and bool(body))
            text, spans = "", []
            for line, odd in lines:
                spans.append([len(text), len(text + line), odd])
                text += line + (gap if line[-1] in ".!?" else "\n")
            rows.append({"id": k, "text": text, "source": source, "furniture": spans})
        yield f"furnished-{n}", rows
