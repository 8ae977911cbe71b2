"""Viscosity, conduction and diffusion, against exact and published solutions."""

import numpy as np
import pytest

from bodies import BLAST, REST, SCHEMES, SHAPES, assert_conserves, flow
from library import Failure, Run
from program import PRIMITIVE, flowinit, read_table, refusal, sets
from reference import EPSILON, assert_close, centres, sides

PERIODIC = sides("periodic", "periodic")
SUTHERLAND = {"reference_temperature": 1.1, "sutherland_temperature": 0.4}


def manufactured(gas, is_axisymmetric):
    """A flow's formulas, and the sources that make it a solution. These take derivatives by
    central differences of the formulas, which err by far less than the grids do."""

    def state(x, y, t):
        wave = f"(2 * pi * ({x} - {t}))"
        return (
            f"(1 + 0.2 * sin{wave} * cos(pi * {y}))",
            f"(0.3 + 0.2 * cos{wave} * cos(pi * {y}))",
            f"(0.2 * sin{wave} * sin(pi * {y}))",
            f"(1 + 0.2 * cos{wave} * cos(2 * pi * {y}))",
        )

    def values(x, y, t):
        names = {"x": x, "y": y, "t": t, "sin": np.sin, "cos": np.cos, "pi": np.pi}
        return np.array([eval(formula, names) for formula in state("x", "y", "t")])

    def rate(function, axis, at, h=1e-4):
        step = h * np.eye(3)[axis]
        ahead, behind = ([a + sign * s for a, s in zip(at, step, strict=True)] for sign in (1, -1))
        return (function(*ahead) - function(*behind)) / (2 * h)

    def stresses(*at):
        (d, _, v, p), along_x, along_y = values(*at), rate(values, 0, at), rate(values, 1, at)
        names = {
            "density": d,
            "temperature": p / d,
            "x": at[0],
            "y": at[1],
            "cos": np.cos,
            "pi": np.pi,
        }
        mu = eval(str(gas["viscosity"]), names)
        if "reference_temperature" in gas:
            mu = mu * (p / d / 1.1) ** 1.5 * 1.5 / (p / d + 0.4)
        spreading = is_axisymmetric * v / at[1]
        mean = p + 2 / 3 * mu * (along_x[1] + along_y[2] + spreading)
        heat = [-mu * 3.5 / 0.72 * (g[3] - p / d * g[0]) / d for g in (along_x, along_y)]
        normal = [mean - 2 * mu * strain for strain in (along_x[1], along_y[2], spreading)]
        return normal, -mu * (along_y[1] + along_x[2]), heat

    def contents(*at):
        d, u, v, p = values(*at)
        return np.array([d, d * u, d * v, 2.5 * p + d * (u * u + v * v) / 2])

    def flux(axis, *at):
        normal, shear, heat = stresses(*at)
        w, push = values(*at), (shear, normal[1]) if axis else (normal[0], shear)
        work = push[0] * w[1] + push[1] * w[2] + heat[axis]
        return contents(*at) * w[1 + axis] + [0 * work, *push, work]

    def sources(*at):
        total = rate(contents, 2, at) + sum(
            rate(lambda *p, a=a: flux(a, *p), a, at) for a in (0, 1)
        )
        hoop = np.multiply.outer([0, 0, 1, 0], stresses(*at)[0][2])
        return total + is_axisymmetric * (flux(1, *at) - hoop) / at[1]

    # Each source is a short Fourier series in x - t, of polynomials that are even or odd in y.
    x, y = np.meshgrid(np.arange(32) / 32, np.cos(np.pi * (np.arange(40) + 0.5) / 80))
    formulas = []
    for source, is_odd in zip(sources(x, y, 0 * x), (0, 0, 1, 0), strict=True):
        terms = []
        for a, mode in enumerate(np.fft.rfft(source / y**is_odd).T[:10] / 32):
            for wave, part in (("cos", mode.real), ("sin", -mode.imag)):
                if np.abs(part).max() < 2e-6:
                    continue
                fit = np.polynomial.Chebyshev.fit(2 * y[:, 0] ** 2 - 1, part, 14, [-1, 1])
                first, *rest = np.polynomial.chebyshev.cheb2poly(fit.coef)[::-1] * (2 if a else 1)
                horner = "(" * len(rest) + f"{first:.8f}" + "".join(f"*s{c:+.8f})" for c in rest)
                terms.append(f"{horner}*{wave}({2 * a}*pi*(x-t))")
        formulas.append(f"({'+'.join(terms)})" + "*y" * is_odd)
    at_start, exact = (dict(zip(PRIMITIVE, state("x", "y", t), strict=True)) for t in ("0", "t"))
    names = ("density", "momentum_x", "momentum_y", "total_energy")
    return at_start, exact, dict(zip(names, formulas, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    "scheme, law, geometry",
    [
        ("muscl", {}, "planar"),
        ("muscl", SUTHERLAND, "planar"),
        (
            "muscl",
            {"viscosity": "1e-3 * density * temperature * (2 + cos(pi * y))"},
            "axisymmetric",
        ),
        ("weno5", {}, "axisymmetric"),
    ],
)
def test_a_manufactured_solution_converges_in_every_field(backend, scheme, law, geometry):
    gas = {"viscosity": 0.002} | law
    at_start, exact, sources = manufactured(gas, geometry == "axisymmetric")

    def errors(cells):
        grid = {"nx": cells, "ny": cells, "geometry": geometry}
        groups = {"gas": gas, "exact": exact, "sources": sources, "compute": {"backend": backend}}
        groups["constants"] = {"s": "2 * y^2 - 1"}
        solver = {"scheme": scheme, "end_time": 0.1}
        run = flow({}, [at_start], sides("periodic", "wall"), grid, solver=solver, **groups)
        return np.array([norms["l1"] for norms in run.execute().summary()["error"].values()])

    assert (np.log2(errors(32) / errors(64)) >= 1.9).all()


def assert_is_couette_flow(run, s, rows):
    density, u, _, pressure = run.fields(PRIMITIVE)[:, rows]
    heating = 0.72 * 0.5**2 / 7 * s * (1 - s)
    assert_close(u, 0.5 * s, 1e-4)
    assert_close(pressure / density - 1, heating, 0.01 * heating.max())


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("floor", [0, 0.113])
def test_couette_flow_over_a_side_or_a_body(backend, floor, scheme):
    wall = {"type": "no_slip", "temperature": 1}
    boundary = PERIODIC | {"bottom": wall, "top": wall | {"velocity_x": 0.5}}
    bodies = {"floor": {"where": f"y < {floor}", "temperature": 1}} if floor else {}
    groups = {"solver": {"scheme": scheme, "end_time": 30}, "compute": {"backend": backend}}
    run = flow(
        bodies,
        [{"density": 1, "pressure": 1}],
        boundary,
        {"nx": 4, "ny": 32, "y": [0, 1]},
        gas={"viscosity": 0.05},
        **groups,
    )
    gap, rows = 1 - floor, slice(4 if floor else 0, None)
    assert_is_couette_flow(run.execute(), (centres(4, 32)[1][rows] - floor) / gap, rows)
    if floor:
        stress, surface = 0.05 * 0.5 / gap, read_table("out/flow_floor_surface.csv")
        assert_close(run.summary()["forces"]["floor"]["x"] / stress, 1, 0.001)
        assert_close(surface["shear_stress"] / stress, 1, 0.001)
        assert_close(surface["heat_flux"] / (stress * 0.5 / 2), 1, 0.03)


GHIA = {
    0.0547: -0.03717, 0.0625: -0.04192, 0.0703: -0.04775, 0.1016: -0.06434, 0.1719: -0.10150,
    0.2813: -0.15662, 0.4531: -0.21090, 0.5: -0.20581, 0.6172: -0.13641, 0.7344: 0.00332,
    0.8516: 0.23151, 0.9531: 0.68717, 0.9609: 0.73722, 0.9688: 0.78871, 0.9766: 0.84123,
}  # fmt: skip


@pytest.mark.slow
def test_the_cavity_has_ghias_velocities(backend):
    run = Run("cavity.cfg", grid={"nx": 40, "ny": 40}, compute={"backend": backend})
    middle = run.initialize().advance(150).get("velocity_x")[:, 19:21].mean(1) / 0.1
    assert_close(np.interp(list(GHIA), centres(1, 40)[1][:, 0], middle), list(GHIA.values()), 0.01)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize("bodies", [{}, SHAPES["overlapping"]])
def test_adiabatic_walls_keep_the_mass_and_energy(compute, bodies, geometry, scheme):
    groups = {"gas": {"viscosity": 0.003} | SUTHERLAND, "solver": {"scheme": scheme}}
    boundary = sides("no_slip", "no_slip") | {"bottom": "wall"}
    grid = {"nx": 32, "ny": 32, "geometry": geometry}
    run = flow(bodies, BLAST, boundary, grid, compute=compute, **groups).initialize().advance(0.2)
    assert_conserves(run, 64 * EPSILON[compute["precision"]])
    assert run.summary()["recoveries"] == 0


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_tracer_diffuses_at_its_rate(backend, scheme):
    state = REST | {"velocity_x": 1, "dye": "0.5 + 0.5 * sin(2 * pi * (x + y))"}
    groups = {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
    run = flow(
        {},
        [state],
        PERIODIC,
        {"nx": 64, "ny": 64},
        tracers={"dye": {"diffusivity": 0.01}},
        **groups,
    )
    x, y = centres(64, 64)
    exact = 0.5 + 0.5 * np.exp(-0.01 * 8 * np.pi**2 * 0.25) * np.sin(2 * np.pi * (x - 0.25 + y))
    assert_close(run.initialize().advance(0.25).get("dye"), exact, 4e-3)


def test_each_gas_has_its_own_viscosity(backend):
    """Across layers the shear stress is uniform, so the slopes go inversely as the viscosities."""
    gases = {
        name: {"gamma": 1.4, "gas_constant": 1, "viscosity": mu}
        for name, mu in (("thin", 0.05), ("thick", 0.2))
    }
    boundary = {"bottom": "no_slip", "top": {"type": "no_slip", "velocity_x": 1e-4}}
    regions = [REST, {"where": "y > 0.5", "gas": "thick"}]
    run = flow(
        {},
        regions,
        boundary,
        {"nx": 1, "ny": 16, "y": [0, 1]},
        gases=gases,
        compute={"backend": backend},
    )
    exact = np.interp(centres(1, 16)[1], [0, 0.5, 1], [0, 0.8, 1])
    assert_close(run.initialize().advance(25).get("velocity_x") / 1e-4, exact, 1e-3)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("bodies", [{}, SHAPES["sharp edge"]])
@pytest.mark.parametrize("law", [{}, SUTHERLAND])
def test_the_step_allows_for_viscosity_at_a_density_ratio_of_1000(backend, law, bodies, scheme):
    state = {
        "density": "random() < 0.5 ? 1 : 1e-3",
        "velocity_x": "random() - 0.5",
        "pressure": 1e-3,
    }
    solver = {"scheme": scheme, "max_steps": 200}
    run = flow(
        bodies,
        [state],
        PERIODIC,
        gas={"viscosity": 0.1} | law,
        solver=solver,
        compute={"backend": backend},
    )
    run.initialize().advance()
    assert np.abs(run.fields(PRIMITIVE[1:3])).max() < 0.5
    assert run.summary()["repairs"] == run.summary()["recoveries"] == 0


@pytest.mark.parametrize("viscosity, count", [(1e-3, 0), (1, 1)])
def test_a_run_says_once_that_viscosity_sets_its_step(viscosity, count):
    done = flowinit("-c", "cavity.cfg", *sets(f"gas.viscosity={viscosity}", "solver.max_steps=300"))
    assert done.stderr.count("not sound, sets the time step") == count


@pytest.mark.parametrize(
    "setting, words",
    [
        ("gas.viscosity=0", "boundary.left is no_slip, which needs a viscosity"),
        ("gas.viscosity=-1", "gas.viscosity"),
        ("gas.prandtl=0", "gas.prandtl"),
        ("tracers.dye.diffusivity=-1", "tracers.dye.diffusivity"),
        ("gas.reference_temperature=273", "sutherland_temperature"),
        ("gas.sutherland_temperature=110", "reference_temperature"),
        ("boundary.top.velocity_y=1", "boundary.top"),
        ('boundary.top.temperature="x - 0.5"', "boundary.top"),
    ],
)
def test_bad_input_is_named(setting, words):
    assert words in refusal("-c", "cavity.cfg", *sets(setting))


def test_a_walls_formula_is_taken_on_the_wall(backend):
    def heated(temperature):
        boundary = PERIODIC | {
            "bottom": "no_slip",
            "top": {"type": "no_slip", "temperature": temperature},
        }
        groups = {"gas": {"viscosity": 0.1}, "compute": {"backend": backend}}
        run = flow({}, [REST], boundary, {"nx": 4, "ny": 8, "y": [0, 1]}, **groups)
        return run.initialize().advance(0.5).fields()

    assert_close(heated("1 + y"), heated(2), 1e-14)


def test_the_surface_table_adds_up_to_the_force():
    groups = {"gas": {"viscosity": 0.01}, "solver": {"end_time": 0.1}}
    force = flow(SHAPES["disc"], BLAST, **groups).execute().summary()["forces"]["a"]["x"]
    wall = read_table("out/flow_a_surface.csv")
    push = (wall["pressure"] + wall["normal_stress"]) * wall["normal_x"]
    assert_close(wall["area"] @ (wall["shear_stress"] * wall["normal_y"] - push), force, 1e-12)


@pytest.mark.parametrize("named, scheme", [(False, "weno5"), (True, "muscl")])
def test_sutherlands_keys_are_their_formula(backend, named, scheme):
    def fields(law):
        gas = {"gas_constant": 2} | law
        gases = {"gases": {"air": gas, "helium": {"viscosity": 0.001}}} if named else {"gas": gas}
        regions = (
            BLAST + [{"where": "x > 0.8", "gas": "helium", "density": 1, "pressure": 0.7}] * named
        )
        groups = gases | {"solver": {"scheme": scheme}, "compute": {"backend": backend}}
        return flow(SHAPES["disc"], regions, **groups).initialize().advance(0.03).fields(PRIMITIVE)

    formula = "0.01 * (temperature / 1.1)^1.5 * 1.5 / (temperature + 0.4)"
    by_keys = fields({"viscosity": 0.01} | SUTHERLAND)
    assert_close(by_keys, fields({"viscosity": formula}), 1e-11)
    assert np.abs(by_keys - fields({"viscosity": 0.01})).max() > 1e-3


@pytest.mark.parametrize(
    "text, words",
    [
        ("1e-3 * pressure", "may read x, y, density and temperature, but not pressure"),
        ("1e-3 * t", "the time t"),
        ("1e-3 * (x - 0.5)", "gas.viscosity is negative or not finite"),
        ("1 - 2", "gas.viscosity must be"),
    ],
)
def test_a_bad_formula_of_viscosity_is_named(text, words):
    assert words in refusal("-c", "sod.cfg", *sets(f'gas.viscosity="{text}"'))


def test_a_viscosity_that_turns_negative_is_named(backend):
    groups = {"gas": {"viscosity": "1e-3 * (1 - temperature)"}, "compute": {"backend": backend}}
    with pytest.raises(Failure, match="gas.viscosity is negative"):
        flow({}, [REST], sources={"total_energy": 3}, **groups).initialize().advance(1)
