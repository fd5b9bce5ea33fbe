import pytest

from tests.faults.fuzzing import KINDS, read_damaged


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_file_is_read_in_part_or_refused_and_never_crashes(kind, tmp_path):
    assert sum(read_damaged(kind, seed, tmp_path) for seed in range(15))
