"""The compiled ids and mirror keys, against the plain ones."""

import numpy as np
import pytest

from minebank.engine.packing import layout_ids, mirror_keys, pack
from minebank.engine.sampling.hashes import ids_and_keys


@pytest.mark.parametrize("size", [(3, 3), (8, 8), (30, 16), (7, 33), (64, 64)])
def test_the_kernel_gives_the_plain_ids_and_keys(size):
    packed = pack(np.random.default_rng(1).random((50, *size[::-1])) < 0.3)
    ids, keys = ids_and_keys(packed, *size)
    assert ids.tolist() == layout_ids(packed, *size).tolist()
    assert keys.tolist() == mirror_keys(packed, *size).tolist()
