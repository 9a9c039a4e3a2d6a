from escr_jax.corpus import Document, Mention
from escr_jax.evaluation import compare_documents
from escr_jax.experiments.error_kinds import count_errors


def errors(*texts):
    """Each word is word/gold cluster/predicted cluster, and either may be left empty."""
    documents, predicted = [], {}
    for n, marked in enumerate(texts):
        text, mentions = "", []
        for word, gold, guess in (token.split("/") for token in marked.split()):
            start, text = len(text), f"{text}{word} "
            if gold:
                mentions.append(Mention(n, start, len(text) - 1, word, cluster=gold))
            if guess:
                predicted.setdefault(guess, []).append((str(n), start, len(text) - 1))
        documents.append(Document(n, text, tuple(mentions), topic="quakes"))
    return count_errors(compare_documents(documents, list(predicted.values())))


def test_two_stories_of_one_topic_are_look_alikes():
    assert errors("quake/a/1", "quake/a/1", "quake/b/1") == {("Merged", "look-alike stories"): 1}


def test_each_part_too_many_is_one_error_against_the_largest_part():
    assert errors("shot/a/1 Shot/a/1 shooting/a/2 gunfire/a/3 gunfire/a/3 shot/a/1") == {
        ("Split", "the same word"): 1,
        ("Split", "other words"): 1,
    }


def test_reporting_verbs_count_apart_from_other_words():
    assert errors("said/a/1 told/b/1 said/c/2 denied/d/2") == {
        ("Merged", "reporting verbs"): 1,
        ("Merged", "other words"): 1,
    }


def test_missed_and_false_mentions_are_no_errors_of_linking():
    assert errors("fire/a/1 blaze/a/ table//1 chair//2") == {}
