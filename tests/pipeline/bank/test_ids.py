import pytest

from minebank.pipeline.bank.ids import id_in

ID = "6a490db4c9fbd2b2"


@pytest.mark.parametrize("form", ["{}", " {} ", "x{}", "0x{}", "'{}", "'x{}", '="{}"'])
def test_an_id_as_spreadsheets_guard_it(form):
    assert id_in(form.format(ID)) == id_in(form.format(ID).upper()) == ID


@pytest.mark.parametrize("value", [ID[1:], ID + "0", f"{ID} {ID}", "g" + ID[1:], 10**15, None])
def test_what_is_no_id(value):
    assert id_in(value) is None
