import os
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder with the raw corpora and the benchmark workloads."""
    path = Path(os.environ.get("RECURSIONLIB_SHARED", Path(__file__).parents[2] / "shared"))
    if not (path / "corpora").is_dir():
        pytest.skip(
            f"no raw corpora in {path}; "
            "set RECURSIONLIB_SHARED to the folder with corpora/ and bench/"
        )
    return path


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    plt.close("all")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI has all that the tests need, so none may skip: {report.longrepr}"
    return report


@pytest.fixture(scope="module")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    installed = [name for name in names if shutil.which(name)]
    if not installed:
        pytest.skip("no Chromium on PATH to open the report in")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(installed[0]))
