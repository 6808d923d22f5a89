"""The examples in docs/python.md, as one script."""

import re

import pytest
from conftest import REPOSITORY


def test_the_examples_run_and_agree_with_theory():
    blocks = re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(), re.DOTALL)
    # Under this name the cluster's example starts none. test_sweeps.py has one.
    names = {"__name__": "manual"}
    exec("\n".join(blocks), names)

    probes = names["sim"].probes
    assert probes["depth"][(3 < probes["time"]) & (probes["time"] < 4)].mean() == pytest.approx(0.3, abs=0.02)
    assert names["sim"].solids.positions[0] == pytest.approx([0.1, 0.3, 0.2])
    assert names["picture"].shape == (180, 320, 3)

    rating, response = names["rating"], names["response"]
    assert len(rating) == 3 and list(rating["level"]) == pytest.approx(list(rating["theory"]), rel=0.07)
    assert list(response["heave"]) == pytest.approx([1, 1], rel=0.1)
    assert list(response["surge"]) == pytest.approx(list(response["surge in theory"]), rel=0.1)
