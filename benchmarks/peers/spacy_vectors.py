"""Save the word vectors of spaCy's en_core_web_lg, with its words from commonest to rarest.

It runs in Presidio's environment, which docs/privacy.md describes. It writes its argument.
"""

import sys

import numpy as np
import spacy

vocabulary = spacy.load("en_core_web_lg").vocab
rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
words = [word for word in rows if word.isalpha() and len(word) <= 24]
np.savez(
    sys.argv[1], words=words, rows=[rows[word] for word in words], vectors=vocabulary.vectors.data
)
