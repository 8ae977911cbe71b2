"""Flow about an axis."""

import numpy as np
import pytest

from bodies import BLAST, BOX, REST, SCHEMES, SHAPES, assert_conserves, flow
from library import Run
from program import datasets, read_table, refusal, sets, snapshots
from reference import EPSILON, assert_close, centres, sides

GRID = {"nx": 32, "ny": 32, "geometry": "axisymmetric"}


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("speed, bodies", [(0, {}), (0.7, {}), (0, SHAPES["across a corner"])])
def test_rest_and_axial_flow_stay_so(compute, speed, bodies, scheme):
    groups = {"solver": {"scheme": scheme}, "compute": compute}
    run = flow(bodies, [REST | {"velocity_x": speed}], sides("periodic", "wall"), GRID, **groups)
    at_start = run.initialize().fields()
    assert_close(run.advance(2).fields(), at_start, 64 * EPSILON[compute["precision"]])


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("bodies", [{}, SHAPES["across a corner"]])
@pytest.mark.parametrize("y", [[0, 1], [0.02, 1]])
def test_a_blast_keeps_its_mass_and_energy(compute, y, bodies, scheme):
    run = flow(bodies, BLAST, BOX, GRID | {"y": y}, solver={"scheme": scheme}, compute=compute)
    assert_conserves(run.initialize().advance(1), 64 * EPSILON[compute["precision"]])


def test_totals_and_forces_are_those_of_the_revolution(backend):
    cone = {"cone": {"points": [[0.5, 0], [1, 0], [1, 0.25]]}}
    run = flow(cone, [REST], BOX, GRID, compute={"backend": backend}).execute()
    volume = np.pi * (1 - 0.25**2 * 0.5 / 3)
    assert_close(run.summary()["totals"]["final"]["mass"], 1.3 * volume, 1e-13)
    assert_close(list(run.summary()["forces"]["cone"].values()), [0.7 * np.pi / 16, 0], 1e-13)
    slant = np.pi * 0.25 * np.hypot(0.5, 0.25)
    assert_close(read_table("out/flow_cone_surface.csv")["area"].sum(), slant, 1e-13)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_spherical_sound_wave_converges_up_to_the_axis(backend, scheme):
    def errors(cells):
        bump = "(1 + 1e-7 * exp(-(x^2 + y^2) / 0.04))"
        state = {"density": bump, "pressure": f"{bump}^gamma / gamma"}
        groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
        run = flow({}, [state], BOX, GRID | {"nx": cells, "ny": cells}, **groups)
        r = np.hypot(*centres(cells, cells))
        exact = sum(s * np.exp(-s * s / 0.04) for s in (r - 0.3, r + 0.3)) / (2 * r)
        error = np.abs((run.initialize().advance(0.3).get("density") - 1) / 1e-7 - exact)
        return np.array([error.mean(), error[0].mean()])

    # In the row beside the axis, the error goes as h^2 log h.
    assert (np.log2(errors(48) / errors(96)) >= [1.9, 1.6]).all()


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_sedovs_sphere_is_round_and_of_the_right_radius(backend, scheme):
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = Run(
        "sedov_sphere.cfg",
        grid={"nx": 100, "ny": 100, "x": [0, 0.5]},
        boundary={"left": "wall"},
        **groups,
    )
    energy = 2 * run.initialize().summary()["totals"]["initial"]["energy"]
    density = run.advance(0.1).get("density")
    along = (np.arange(100) + 0.5) / 200
    for ray, radii in (
        (density[0], along),
        (density[:, 0], along),
        (np.diag(density), 2**0.5 * along),
    ):
        halfway = (1 + 6) / 2  # of the jump across a strong shock
        last = np.flatnonzero(ray > min(halfway, ray.max() - 1e-9))[-1]
        front = np.interp(halfway, ray[[last + 1, last]], radii[[last + 1, last]])
        assert_close(front, 1.033 * (energy * 0.1**2) ** 0.2, 1 / 200)


@pytest.mark.parametrize(
    "settings, words",
    [
        (["grid.y=[-1, 1]"], "grid.y cannot start below 0"),
        (["boundary.bottom=periodic", "boundary.top=periodic"], "cannot be periodic"),
        (["boundary.bottom=open"], "boundary.bottom lies on the axis"),
    ],
)
def test_sides_that_make_no_sense_are_named(settings, words):
    assert words in refusal("-c", "sedov_sphere.cfg", *sets(*settings))


def test_the_divergence_counts_the_spreading_from_the_axis(backend):
    swelling = REST | {"velocity_x": "2 * x", "velocity_y": "3 * y"}
    groups = {"derived": {"twice": "2 * divergence"}, "compute": {"backend": backend}}
    output = {"fields": ["divergence", "twice"]}
    Run({"grid": GRID, "initial": {"regions": [swelling]}}, output=output, **groups).execute()
    found = datasets(snapshots()[0])
    assert_close([found["divergence"], found["twice"] / 2], 8, 1e-12)
