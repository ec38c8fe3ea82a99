"""The step `tfidf`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils import Tags

from limo._arrays import Matrix
from limo.models.base import check_count

# Scripts that have no spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Chinese characters,
# and on the last line Tai Tham, Balinese, Javanese, more of Myanmar, and Tai Viet.
_UNSPACED = (
    r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    r"\uff66-\uff9f\U00020000-\U0003ffff"
    r"\u1a20-\u1aaf\u1b00-\u1b7f\ua980-\ua9ff\uaa60-\uaadf"
)
_LETTER = rf"[^\W{_UNSPACED}]"
# Invisible parts of a word: the soft hyphen, Mongolian's vowel separator, and zero-width joiners.
_JOINER = r"[\u00ad\u180e\u200c\u200d\u2060]"
_UNSPACED_PAIR = rf"(?=([{_UNSPACED}]{{2}}))"
_MANY_ROWS = 1000


@cache
def _token_pattern() -> str:
    """A word with its vowel signs and accents, which Python does not count as letters.

    Also words of one letter, and signs: "?" or an emoji can say much about a short text.
    """
    # Past these first two planes of Unicode, the only marks are variation selectors.
    characters = map(chr, range(0x20000))
    marks = "".join(found for found in characters if unicodedata.category(found) in ("Mn", "Mc"))
    # Ruling out ASCII first is far quicker. The variation selectors only style an emoji or a sign.
    mark = rf"(?![\x00-\x7f\ufe00-\ufe0f])[{marks}]"
    # A joiner can end a word only after a mark, as it does in Malayalam.
    return rf"{_LETTER}+(?:{_JOINER}*(?:{_LETTER}+|{mark}{_JOINER}?))*|\S"


class Tfidf(TransformerMixin, BaseEstimator):
    """TF-IDF of words, and on request of word pairs and of character n-grams.

    Counts are logarithmic, and each text gets length 1. `char_ngrams` is the shortest and the
    longest length. By default a term must be in two texts, or in one if there are under 1,000.
    In a script without spaces, each character and each pair of characters is a term.
    """

    def __init__(
        self,
        word_ngrams: int = 1,
        char_ngrams: Sequence[int] | None = None,
        min_df: int | None = None,
        max_features: int | None = None,
    ) -> None:
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams
        self.min_df = min_df
        self.max_features = max_features

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _check_parameters(self) -> None:
        check_count("word_ngrams", self.word_ngrams)
        for name in ("min_df", "max_features"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        if self.char_ngrams is not None:
            if np.shape(self.char_ngrams) != (2,):
                raise ValueError(f"char_ngrams must be like [2, 5], not {self.char_ngrams!r}")
            check_count("the shortest of char_ngrams", self.char_ngrams[0])
            check_count("the longest of char_ngrams", self.char_ngrams[1], self.char_ngrams[0])

    def _vectorizers(self, texts: list[str]) -> list[TfidfVectorizer]:
        """One for the words, and one for the characters if they are asked for or needed."""
        shared: dict[str, Any] = {
            "sublinear_tf": True,
            "min_df": self.min_df or (1 if len(texts) < _MANY_ROWS else 2),
            "max_features": self.max_features,
        }
        words = {"token_pattern": _token_pattern(), "ngram_range": (1, self.word_ngrams)}
        made = [TfidfVectorizer(**words, **shared)]
        if self.char_ngrams is not None:
            lengths = tuple(self.char_ngrams)
            made.append(TfidfVectorizer(analyzer="char_wb", ngram_range=lengths, **shared))
        elif any(not text.isascii() and re.search(_UNSPACED_PAIR, text) for text in texts):
            made.append(TfidfVectorizer(token_pattern=_UNSPACED_PAIR, **shared))
        return made

    def _joined(self, blocks: list[Matrix], n_texts: int) -> Matrix:
        if not blocks:
            return sparse.csr_array((n_texts, 1))
        return sparse.csr_array(sparse.hstack(blocks, format="csr")) / len(blocks) ** 0.5

    def fit_transform(self, X: Iterable[str], y: Matrix = None) -> Matrix:
        self._check_parameters()
        texts, blocks, self.vectorizers_ = list(X), [], []
        for vectorizer in self._vectorizers(texts):
            # A column that is empty in the training rows has no terms, and adds nothing.
            with suppress(ValueError):
                blocks.append(vectorizer.fit_transform(texts))
                self.vectorizers_.append(vectorizer)
        return self._joined(blocks, len(texts))

    def fit(self, X: Iterable[str], y: Matrix = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: Iterable[str]) -> Matrix:
        texts = list(X)
        return self._joined([found.transform(texts) for found in self.vectorizers_], len(texts))
