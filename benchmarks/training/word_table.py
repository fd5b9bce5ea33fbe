"""Sort words into names, places, things and everyday words, by their vectors.

PRESIDIO_PYTHON benchmarks/peers/spacy_vectors.py vectors.npz
uv run python -m benchmarks.training.word_table vectors.npz
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

from benchmarks.training.saving import save, save_words
from benchmarks.training.word_lists import dictionary, word_lists
from pipeline.prepare.privacy.folding import fold
from pipeline.prepare.privacy.tagging.clues import letter_runs
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.usage import Usage
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS, FIGURES

HERE = Path(__file__).parent
RARITY_STEPS = (3_000, 12_000, 40_000, 110_000)  # places in the order of frequency
CAPITAL_STEPS = (-1.0, -0.3, 0.3, 0.9)  # log of how much commoner the word is with a capital
PERSONAL_STEPS = (0.05, 0.3, 0.7, 0.95)
RAREST_KEPT = 240_000  # names are kept however rare
GROUPED, GROUPS = 25_000, 300
COMMON_ABROAD = 12_000  # words in each language
EXAMPLES = {
    "word": 14_000,
    "foreign": 3_000,
    "given": 6_000,
    "surname": 6_000,
    "place": 3_000,
    "thing": 5_000,
    "famous": 400,
}
PEOPLE = ("given", "surname", "famous")


def read_vectors(path: Path) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The folded words, with their vectors, ranks and liking for capitals."""
    source = np.load(path)
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for rank, word in enumerate(source["words"].tolist()):
        if fold(word).isascii():
            case = "lower" if word.islower() else "upper" if word.isupper() else "title"
            ranks[fold(word)].setdefault(case, rank)
    last = len(source["rows"])
    best = np.array([min(cases.values()) for cases in ranks.values()])
    lower, title = (
        np.array([cases.get(case, last) + 50 for cases in ranks.values()])
        for case in ("lower", "title")
    )
    vectors = normalize(source["vectors"][source["rows"][best]])
    return list(ranks), vectors, best, np.log(lower / title)


def common_abroad() -> set[str]:
    words: set[str] = set()
    for language in ("es", "de", "fr", "pt", "it"):
        counts = dictionary(language)
        words.update(map(fold, sorted(counts, key=counts.get, reverse=True)[:COMMON_ABROAD]))
    return set(filter(str.isalpha, words))


def known_sort(word: str, capitals: float, abroad: set[str]) -> str | None:
    """The sort of a word about which the lists leave no doubt."""
    given, surnames, places = word_lists()
    is_name = word in given or word in surnames
    if word in FIGURES or word in BRANDS:
        return "famous" if word in FIGURES else "thing"
    if word in places:
        return None if is_name else "place"
    if is_name and (word in GIVEN_NAMES or capitals > 0.6):
        return "given" if word in given or word in GIVEN_NAMES else "surname"
    if is_name or capitals > -0.1:
        return None
    return "word" if word in dictionary("en") else "foreign" if word in abroad else None


def letter_weights(table: dict[str, Usage]) -> dict[str, int]:
    """In hundredths of log odds, what each run of letters says for a rare word being a name."""
    given, surnames, _ = word_lists()
    names = {word for word in given | surnames if word.isascii() and word.isalpha()}
    names |= {word for word, usage in table.items() if usage.personal == 4}
    others = {w for w, usage in table.items() if usage.personal == 0 and usage.rarity >= 3} - names
    runs = CountVectorizer(analyzer=letter_runs, min_df=25)
    model = LogisticRegression(C=0.2, fit_intercept=False, class_weight="balanced", max_iter=300)
    words = sorted(names | others)
    model.fit(runs.fit_transform(words), [word in names for word in words])
    weights = zip(runs.get_feature_names_out(), model.coef_[0], strict=True)
    return {run: round(100 * weight) for run, weight in weights if abs(weight) > 0.05}


def main() -> None:
    words, vectors, ranks, capitals = read_vectors(Path(sys.argv[1]))
    abroad = common_abroad()
    known = [known_sort(*pair, abroad) for pair in zip(words, capitals, strict=True)]
    random = np.random.default_rng(0)
    rows = np.concatenate(
        [
            random.choice([row for row, one in enumerate(known) if one == sort], size)
            for sort, size in EXAMPLES.items()
        ]
    )
    inputs = np.column_stack([vectors * 4, capitals.clip(-1, 1) / 2])
    # The noise keeps the few examples of places and things from being learned by heart.
    noisy = inputs[rows] + random.normal(0, 0.2, inputs[rows].shape)
    model = MLPClassifier((64,), alpha=0.05, early_stopping=True, random_state=0)
    chances = model.fit(noisy, [known[row] for row in rows]).predict_proba(inputs)
    personal = chances[:, np.isin(model.classes_, PEOPLE)].sum(axis=1)
    clusters = KMeans(GROUPS, n_init=1, random_state=0).fit(vectors[:GROUPED])
    order = leaves_list(linkage(normalize(clusters.cluster_centers_), "ward"))
    groups = order.argsort()[clusters.labels_]

    table = dict.fromkeys(abroad, Usage("foreign", is_foreign=True))
    for row, word in enumerate(words):
        if ranks[row] < RAREST_KEPT or personal[row] > 0.5 or capitals[row] > 0.3:
            table[word] = Usage(
                sort=str(model.classes_[chances[row].argmax()]),
                personal=int(np.digitize(personal[row], PERSONAL_STEPS)),
                capitals=int(np.digitize(capitals[row], CAPITAL_STEPS)),
                rarity=int(np.digitize(ranks[row], RARITY_STEPS)),
                is_foreign=word in abroad,
                group=int(groups[row]) if row < GROUPED else -1,
            )
    save("letters", letter_weights(table))
    for paragraph in (HERE / "themes.txt").read_text().split("\n\n")[1:]:
        theme, *members = paragraph.split()
        table |= {word: table.get(word, Usage())._replace(theme=theme) for word in members}
    save_words(table)


if __name__ == "__main__":
    main()
