"""A detonation against its exact profile, and Lecoanet's billows against a spectral solution."""

import sys

import numpy as np
import pytest

from bodies import SCHEMES
from program import ROOT
from reference import assert_close

sys.path.append(str(ROOT / "bench"))
import verify  # noqa: E402

# By Reynolds number and time, as `bench/verify.py lecoanet` prints them.
SPECTRAL_ENTROPY = {(300, 2): 0.48260517, (1000, 4): 0.40376626}


def entropy_error(reynolds, end, nx, backend):
    found = verify.dye_entropy(reynolds, end, nx, {"compute.backend": backend})
    return found / SPECTRAL_ENTROPY[reynolds, end] - 1


def test_the_exact_detonation_has_henricks_length_and_pressures():
    wave = verify.znd_wave(np.array([-1e-12, -1, -40]))
    assert_close(wave["fuel"], [1, 0.5, 0], 1e-6)
    assert_close(wave["pressure"][[0, 2]], [42.063, 21.531], 5e-4)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_stable_detonation_keeps_its_speed_and_pressures(backend, scheme):
    """The shock's capture starts a slight pulsation, whose period is 12."""
    speed, peak, end = verify.znd_run(12, {"solver.scheme": scheme, "compute.backend": backend})
    assert_close([speed / 6.80947, end / 21.531], 1, 0.005)
    assert_close(peak / 42.063, 1, 0.01)


@pytest.mark.slow
def test_the_dyes_entropy_converges_at_second_order(backend):
    coarse, fine = (entropy_error(300, 2, nx, backend) for nx in (32, 64))
    assert_close(np.log2(coarse / fine), 2, 0.1)


@pytest.mark.slow
def test_the_dyes_entropy_is_right_after_the_layers_roll_up(backend):
    assert abs(entropy_error(1000, 4, 64, backend)) < 0.002
