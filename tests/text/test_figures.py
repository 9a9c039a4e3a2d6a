import pytest

from escr_jax.text.figures import find_figures


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("It sank, killing at least 12 and injuring forty-two.", [("dead", 12), ("injured", 42)]),
        ("Some 1,200 people were evacuated.", [("displaced", 1200)]),
        ("Eleven died and 12 were missing.", [("dead", 11), ("missing", 12)]),
        ("The death toll from the fire rose to 17.", [("dead", 17)]),
        ("Police arrested two dozen pickets.", [("arrested", 24)]),
        (
            "It paid $1.5 billion, or €3m a share.",
            [("dollars", 1_500_000_000), ("euros", 3 * 10**6)],
        ),
        ("Two men killed the guard.", []),
        ("He died two streets away, aged 44.", []),
        ("Dozens were hurt.", []),
        ("None of the 84 pupils was hurt.", []),
        ("A flood in 1998 killed cattle.", []),
    ],
)
def test_figures(text, figures):
    assert [(figure.kind, figure.value) for figure in find_figures(text)] == figures
