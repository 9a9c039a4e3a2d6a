import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from escr_jax.config import MINILM
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.text.tokens import Tokenizer, bucket, share_budget
from escr_jax.text.words import join_words, split_words, visible


def encode(tokenizer, *texts):
    return [tokens.ids for tokens in tokenizer.encode([split_words(text).forms for text in texts])]


@pytest.mark.parametrize(
    "spellings",
    [
        ["It didn't hit 4.6", "It did n't hit 4 . 6", "It didn’t hit 4.6", "It didn ’ t hit 4.6"],
        ['Orsa\'s "no"', "Orsa 's `` no ''", "Orsa ’ s “ no ”"],
        ["first-degree - so", "first - degree -- so", "first-degree — so"],
    ],
)
def test_raw_and_tokenised_text_give_the_same_words(spellings):
    assert len({split_words(text).forms for text in spellings}) == 1


def test_words_are_joined_as_prose():
    text = "Orsa's 4.6 quake didn't cost $3,000 (a well-known sum), she said."
    assert join_words(split_words(text).forms)[0] == text


@given(st.text(st.characters() | st.sampled_from("n't’ .`-")))
def test_words_cover_all_but_the_spaces(text):
    words = split_words(text)
    covered = "".join(text[start:end] for start, end in zip(words.starts, words.ends, strict=True))
    assert "".join(visible(covered).split()) == "".join(visible(text).split())


def test_a_pair_is_laid_out_as_transformers_does(tiny):
    texts = ("A fire hit Orsa.", "Workers didn't strike")
    tokenizer = Tokenizer(find_encoder(str(tiny)).tokenizer())
    batch = tokenizer.batch([encode(tokenizer, *texts)])
    expected = AutoTokenizer.from_pretrained(tiny)(*texts)
    assert batch["ids"][batch["mask"]].tolist() == expected["input_ids"]
    assert batch["types"][batch["mask"]].tolist() == expected["token_type_ids"]
    assert batch["sides"][0, :8].tolist() == [0, 1, 1, 1, 1, 1, 0, 2]


def test_minilm_neither_truncates_nor_obeys_a_literal_sep():
    tokenizer = Tokenizer(find_encoder(MINILM).tokenizer())
    long, literal, broken = encode(tokenizer, "fire " * 300, "a [SEP] b [CLS]", "a \ud83d b")
    assert len(long) == 300
    assert not {101, 102} & set(literal)
    assert len(broken) >= 2


def test_a_tokenizer_is_built_from_a_plain_vocabulary(tiny, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(tiny / name, tmp_path)
    with pytest.raises(InputError, match=r"tokenizer\.json: missing"):
        find_encoder(str(tmp_path)).tokenizer()
    original = find_encoder(str(tiny)).tokenizer()
    vocabulary = original.get_vocab()
    (tmp_path / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    built = find_encoder(str(tmp_path)).tokenizer()
    assert built.encode("A fire hit Orsa").ids == original.encode("A fire hit Orsa").ids


@given(st.integers(0, 30), st.integers(0, 30), st.integers(2, 40))
def test_the_longer_sentence_is_cut_first(first, second, budget):
    kept = [first, second]
    while sum(kept) > budget:
        kept[kept[1] >= kept[0]] -= 1
    assert share_budget(first, second, budget) == tuple(kept)


def test_buckets():
    assert [bucket(n) for n in (1, 16, 17, 115, 512, 513)] == [16, 16, 32, 128, 512, 1024]
