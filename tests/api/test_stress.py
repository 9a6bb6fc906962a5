"""A short run of the stress program."""

import pytest

from stress import DOCUMENTS, strain


@pytest.mark.threaded
def test_every_kind_of_map_stands_a_mix_of_requests(any_store, store):
    counts = strain(any_store, 1 if any_store == store else 2, seed=1, steps=500)
    assert all(counts[each] > 0 for each in [*DOCUMENTS, "edit", "ask", "compare", "export", "define", "clone"])
