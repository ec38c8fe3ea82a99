from types import SimpleNamespace

import pytest
from report.made_up_study import write_study

from limo.cli import outcome


@pytest.mark.parametrize(("sign", "last"), [(1, "   5.00  e"), (-1, "   7.00  a, in place 7")])
def test_a_run_ends_with_the_leaders_and_the_place_of_the_control(tmp_path, sign, last):
    def edit(runs):
        return runs.assign(value=100 + sign * runs["method"].map("abcdefg".index))

    write_study(tmp_path, ["d"], list("abcdefg"), measures=["coverage"], edit=edit)
    study = SimpleNamespace(methods="abcdefg", paths=SimpleNamespace(report=tmp_path))
    assert outcome._leaders(study)[-1] == last
