"""The step `tfidf` keeps the words of every script whole."""

import re
import sys
import unicodedata

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from limo.preprocessing.tfidf import Tfidf


def words_of(text):
    return Tfidf().fit(["a"]).vectorizers_[0].build_analyzer()(text)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("काली कीला हिन्दी", id="Hindi"),
        pytest.param("தமிழ் மொழி", id="Tamil"),
        pytest.param("বাংলা ভাষা", id="Bengali"),
        pytest.param("كَتَبَ كُتُبٌ", id="Arabic"),
        pytest.param("שָׁלוֹם עוֹלָם", id="Hebrew"),
        pytest.param(unicodedata.normalize("NFD", "résumé tiếng việt"), id="decomposed"),
        pytest.param("می\u200cخواهم کتاب\u200cها", id="Persian non-joiner"),
        pytest.param("ශ්\u200dරී അവന്\u200d", id="Sinhala and Malayalam joiner"),
        pytest.param("donau\u00addampfer", id="soft hyphen"),
        pytest.param("\U0001e922\U0001e944\U0001e923", id="Adlam"),
    ],
)
def test_a_word_ends_only_at_a_space_or_a_sign(text):
    assert words_of(f"({text})।") == ["(", *text.split(), ")", "।"]


def test_the_dot_that_lower_case_adds_to_a_turkish_capital_cuts_no_word():
    assert words_of("İzmir") == ["i\u0307zmir"]


def test_no_mark_of_unicode_cuts_a_word():
    marks = [
        mark
        for mark in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(mark) in ("Mn", "Mc")
        and not unicodedata.name(mark).startswith("VARIATION SELECTOR")
    ]
    words = [f"a{mark}b" for mark in marks]
    assert words_of(" ".join(words)) == words


def test_a_stray_joiner_beside_a_word_is_no_part_of_it():
    assert words_of("\u200cکتاب\u200c") == ["\u200c", "کتاب", "\u200c"]


def test_an_emoji_and_its_style_join_no_word():
    expected = ["ok", "\ufe0f", "👩", "\u200d", "💻", "ok"]
    assert words_of("ok\ufe0f👩\u200d💻ok") == expected


@pytest.mark.parametrize("text", ["野球の試合", "กินข้าว", "ꦲꦏ꧀ꦱꦫꦗꦮ"])
def test_a_script_without_spaces_gives_its_characters_and_their_pairs(text):
    characters, pairs = (set(found.vocabulary_) for found in Tfidf().fit([text]).vectorizers_)
    assert characters == set(text)
    assert pairs == {text[at : at + 2] for at in range(len(text) - 1)}


def test_ascii_text_has_the_features_of_plain_words_and_signs():
    codes = np.random.default_rng(0).integers(128, size=(200, 60))
    texts = ["".join(map(chr, row)) for row in codes]
    plain = TfidfVectorizer(
        tokenizer=re.compile(r"[a-z0-9_]+|\S").findall, token_pattern=None, sublinear_tf=True
    )
    assert (Tfidf().fit_transform(texts) != plain.fit_transform(texts)).nnz == 0
