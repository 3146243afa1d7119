"""What every test gets: no telemetry, a data folder of its own, and repeatable examples."""

import os
from random import Random

import pytest
from hypothesis import HealthCheck, settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keep tests, and the commands that they start, away from the user's saved games."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("COMPANION_DATA", str(folder))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def seeded_draws(monkeypatch):
    """The tiles and dice that the page draws for a player are the same in every run."""
    chance = Random(0)
    for module in ("squares", "rounds"):
        monkeypatch.setattr(f"companion.table.{module}.CHANCE", chance)
