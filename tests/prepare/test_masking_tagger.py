"""The learned weights, and the scripts that make them."""

import pytest

from benchmarks import masking
from benchmarks.training import examples
from benchmarks.training.saving import BLOCK, saved_words
from benchmarks.training.tagger import HARMLESS, rows_of
from benchmarks.training.values import Values
from pipeline.prepare.privacy.tagging.network import KINDS
from pipeline.prepare.privacy.vocabulary.usage import Usage, read_learned, usage_of


def test_chats_that_the_tagger_was_not_trained_on_are_masked_and_stay_readable():
    cases = [c for n in (13, 14) for c in masking.read_chats(masking.CASES / f"chats-{n}.jsonl")]
    results = list(masking.results(cases, masking.run_chatgauge({"new": cases})["new"]))
    for figure, least in (("masked", 0.96), ("kept", 0.95)):
        passed = [passes for _, check, passes in results if check.figure == figure]
        assert sum(passed) / len(passed) >= least


def test_the_templates_teach_every_kind_with_the_clues_that_the_weights_know():
    values = Values(seed=1)
    chats = [
        examples.from_template(one, values, ["Hello there."]) for one in examples.templates() * 3
    ]
    rows = [row for chat in chats for row in rows_of(chat, values.random)]
    assert {kind for _, kind in rows} == {*range(len(KINDS)), HARMLESS}
    known = set(read_learned("tagger")[0])
    is_known = [clue in known for clues, _ in rows for clue in clues]
    assert sum(is_known) / len(is_known) > 0.85


@pytest.mark.parametrize(
    ("word", "sort"), [("shaz", "given"), ("brophy", "surname"), ("basecamp", "thing")]
)
def test_the_word_table_sorts_words_that_no_list_has(word, sort):
    assert usage_of(word).sort == sort


def test_the_word_table_finds_the_words_at_both_ends_of_its_blocks_and_no_others():
    saved = saved_words()
    words = list(saved)
    for word in [*words[:: 10 * BLOCK], *words[BLOCK - 1 :: 10 * BLOCK], words[-1]]:
        assert usage_of(word) == saved[word]
        assert usage_of(word + "qzq") == Usage()
