import pytest

from harness import Server


@pytest.fixture
def server(tmp_path):
    started = Server("--location", tmp_path, "--silent")
    yield started
    started.stop()
