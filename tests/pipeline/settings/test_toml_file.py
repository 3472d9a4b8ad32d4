import pytest

from minebank.engine.errors import BadInputError
from minebank.pipeline.settings.loading import load_settings
from minebank.pipeline.settings.toml_file import read_toml


@pytest.mark.parametrize(
    "line",
    [
        "bbbv: 150-160",
        "Per start: 5",
        "- mnies: 40",
        '"size": "9x9",',
        "--mines 40",
        "mines40",
        "40 mines",
        "needs pair",
        "width: 30",
        "16x16",
    ],
)
@pytest.mark.parametrize("above", ["", "seed = 1\n"])
def test_a_line_that_is_nearly_a_setting_is_refused(tmp_path, above, line):
    (tmp_path / "a.toml").write_text(f'{above}{line}\nlogic = "pair"\n')
    with pytest.raises(BadInputError, match=rf"line {1 + bool(above)}\b"):
        load_settings(tmp_path / "a.toml")


@pytest.mark.parametrize("title", ["Level 3", "My mines\n=====", "Made: 2024-03-01", "By: Mia"])
def test_a_plan_with_a_title(tmp_path, title):
    (tmp_path / "a.toml").write_text(f"{title}\n[[chapter]]\nmines = 2\n")
    assert read_toml(tmp_path / "a.toml", ["chapter", "mines"]) == {"chapter": [{"mines": 2}]}
