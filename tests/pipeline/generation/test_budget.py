import json
from dataclasses import replace

import pytest

from minebank.engine.errors import BadInputError
from minebank.pipeline.bank.checks import check_starts
from minebank.pipeline.bank.file import BankFile
from minebank.pipeline.bank.metadata import Budget, Metadata
from minebank.pipeline.generation import budget
from minebank.pipeline.generation.generate import generate, remake
from minebank.pipeline.generation.plan import Plan, recipe_for
from minebank.pipeline.settings.loading import load_settings


@pytest.mark.parametrize(
    ("options", "proposals", "frozen"),
    [
        ({}, None, (8_000_000, 4_000_000)),
        ({"size": "30x20", "start": "0,0", "per_start": 1}, None, (3_200_000, 1_600_000)),
        ({"size": "64x64", "per_start": 2}, None, (200_000, 200_000)),
        ({"start": "0,0", "per_start": 1}, 1010, (4000, 2000)),
        ({"size": "64x64", "mines": 900}, 9000, (8000, 32)),
    ],
)
def test_the_budget_of_a_bank_that_stores_none_is_frozen(options, proposals, frozen):
    settings = load_settings(**options)
    assert budget.original_budget(settings, recipe_for(settings, 0, proposals)) == frozen


def test_a_bank_is_made_again_under_its_own_budget(tmp_path, monkeypatch):
    settings = load_settings("easy", start="0,0", per_start="1-80", seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(Plan, "budget", Budget(40, 1000))
        made = generate(settings, tmp_path / "bank")
    with BankFile(tmp_path / "bank") as bank:
        assert bank.metadata.budget == (40, 1000) and made.boards < 40
        remake(bank.metadata, tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "bank").read_bytes()
    assert remake(replace(made, budget=None), tmp_path / "again").boards == 80


def test_a_later_versions_keys_are_passed_over_but_not_made_again(tmp_path):
    made = generate(load_settings("easy", per_start=2, seed=1), tmp_path / "bank")
    data = json.loads(json.dumps(made.as_json()))
    for table in data, data["settings"], data["starts"], data["budget"]:
        table["colour"] = "red"
    data["starts"]["rejected"]["too_red"] = data["starts"]["rejected"].pop("unsolved")
    read = Metadata.from_json(data)
    assert (read.settings, read.budget) == (made.settings, made.budget)
    assert not list(check_starts(read))
    with pytest.raises(BadInputError, match=r"does not know \('colour'\); upgrade"):
        remake(read, tmp_path / "again")
    assert not (tmp_path / "again").exists()
