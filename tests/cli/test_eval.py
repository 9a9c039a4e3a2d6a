import json
import logging

import pytest

from escr_jax.cli import eval as command
from escr_jax.formats.conll import parse_conll


def article(name, clusters):
    return {"id": name, "sentences": ["s"] * sum(map(len, clusters)), "event_clusters": clusters}


@pytest.fixture
def score(jsonl, capsys):
    def run(gold, predicted, *flags):
        files = [f"--gold={jsonl('g.json', *gold)}", f"--pred={jsonl('p.json', *predicted)}"]
        assert command.main([*files, *flags]) == 0
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in flags else out), err

    return run


def test_singletons_count(score):
    scores, _ = score([article(1, [[1], [2], [3]])], [article(1, [[1, 2, 3]])], "--json")
    assert scores["bcubed"] == pytest.approx({"recall": 100, "precision": 100 / 3, "f1": 50})
    assert list(scores) == ["mentions", "muc", "bcubed", "ceafe", "lea", "conll", "ari", "f1"]


def test_gold_without_links_gets_a_note(score):
    scores, notes = score([article(1, [[1], [2]])], [article(1, [[1], [2]])], "--json")
    assert (scores["muc"]["f1"], round(scores["conll"], 2), scores["ari"]["macro"]) == (0, 66.67, 1)
    assert "no links to score" in notes


def test_articles_are_matched_by_name_and_pooled(score):
    gold = [article(1, [[1, 2], [3]]), article(2, [[1]])]
    predicted = [{"id": "2", "pred_clusters": [[1]]}, gold[0] | {"pred_clusters": [[1, 2, 3]]}]
    scores, _ = score(gold, predicted, "--json")
    assert scores["ari"] == {"macro": 0.5, "micro": 0.25}
    assert scores["bcubed"]["precision"] == pytest.approx(100 * (5 / 3 + 1) / 4)
    scores, _ = score(gold, predicted, "--json", "--nosingletons")
    assert scores["bcubed"]["precision"] == pytest.approx(100 * 4 / 9)
    tables, _ = score(gold, predicted)
    assert "| MUC      | 100.00 |     50.00 |  66.67 |" in tables
    assert "| ARI            | 0.5000 | 0.2500 |" in tables


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([article(2, [[1, 2]])], "1 missing (such as 1) and 1 extra (such as 2)"),
        ([article(1, [[1, 2]])] * 2, "1 extra"),
        ([], "1 missing"),
        ([article(1, [[1]])], "line 1 (id 1): sentence 2 is in no cluster"),
        ([{"id": 1}], '"pred_clusters" is missing'),
    ],
)
def test_a_prediction_that_does_not_fit(jsonl, refused, predicted, message):
    gold, prediction = jsonl("g.json", article(1, [[1, 2]])), jsonl("p.json", *predicted)
    assert message in refused(command, f"--gold={gold}", f"--pred={prediction}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#begin document (a)\nx (1\ny -\n", "line 2: (1 is never closed"),
        ("#begin document (a)\nx -\ny 1)\n", "line 3: 1) closes no mention"),
        ("#begin document (a)\nx (1)\ny\n", "line 3: the last column is 'y'"),
        ("#begin document (a)\nx (1)\n", "1 tokens here and 2 tokens in the gold file"),
        ("#begin document (b)\nx (1)\ny -\n", "document (a) has no entry here"),
        ('{"id": 1}', "is a CoNLL-2012 file and"),
    ],
)
def test_faulty_conll_files(tmp_path, refused, text, message):
    (tmp_path / "key").write_text("#begin document (a)\nx (1)\ny (1)\n#end document\n")
    (tmp_path / "response").write_text(text)
    assert message in refused(command, "--gold", tmp_path / "key", "--pred", tmp_path / "response")


def test_scoring_loads_no_jax(python):
    files = ["--gold=examples/articles.jsonl", "--pred=examples/articles.jsonl"]
    done = python("-X", "importtime", "eval.py", *files)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "numpy" in imported
    assert not imported & {"jax", "flax", "torch", "sklearn", "tokenizers"}


def test_conll_is_read_as_the_reference_scorer_reads_it():
    lines = ["#begin document (a)", "# a comment", "#storm\t(1", "hit\t1)|(1", "#\t-", "Kelm\t1)"]
    clusters, lengths = parse_conll("\n".join([*lines, "#end document"]), "a.conll")
    assert (clusters, lengths) == ([[("(a)", 1, 1), ("(a)", 0, 3)]], {"(a)": 4})


def test_a_flag_file_and_the_verbosity(root, tmp_path, capsys, refused):
    flags, gold = tmp_path / "flags", root / "examples" / "articles.jsonl"
    flags.write_text(f"--gold={gold}\n--pred={gold}\n--verbosity=-1\n")
    assert command.main([f"--flagfile={flags}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conll"] == 100
    assert not logging.getLogger("escr_jax").isEnabledFor(logging.INFO)
    assert "absent" in refused(command, f"--flagfile={tmp_path / 'absent'}")
    assert "verbosity" in refused(command, f"--flagfile={flags}", "--verbosity=loud")
