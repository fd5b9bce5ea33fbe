import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from pipeline.learn.kmeans import k_means


def test_k_means_fits_as_well_as_scikit_learns():
    points = make_blobs(400, 6, centers=9, cluster_std=3, random_state=0)[0].astype(np.float32)
    groups = k_means(points, 9, seed=0, tries=5)
    spread = sum(points[groups == g].var(axis=0).sum() * (groups == g).sum() for g in set(groups))
    assert spread <= 1.01 * KMeans(9, n_init=5, random_state=0).fit(points).inertia_


def test_copies_of_two_rows_make_two_groups_however_many_are_asked_for():
    groups = k_means(np.eye(2, dtype=np.float32)[[0, 1] * 10], 5, seed=0)
    assert len(set(groups[::2])) == len(set(groups[1::2])) == 1
    assert groups[0] != groups[1]
