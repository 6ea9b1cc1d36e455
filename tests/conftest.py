import os

import pytest
from hypothesis import HealthCheck, settings

import nogo

# The tests run side by side, so PyTorch and the processes that they start get one thread each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# HYPOTHESIS_PROFILE=thorough draws many more examples, and new ones each time.
settings.register_profile(
    "quick", deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(params=nogo.simd_paths())
def simd(request, monkeypatch):
    """Runs a test on every path that this machine has."""
    monkeypatch.setenv("NOGO_SIMD", request.param)
    return request.param
