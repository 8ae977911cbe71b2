"""Independent answers in NumPy, and comparisons that no NaN passes. Arrays are (field, y, x)."""

import numpy as np

from program import SIDES

EPSILON = {"double": 2.0**-52, "single": 2.0**-23}
WEIGHTS = {
    "neighbors": np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]]) / 8,
    "box": np.ones((3, 3)) / 9,
    "binomial": np.outer([1, 2, 1], [1, 2, 1]) / 16,
}


def assert_close(actual, expected, tolerance):
    assert np.shape(actual) == np.shape(expected) or np.ndim(expected) == 0
    assert np.max(np.abs(np.subtract(actual, expected))) <= tolerance


def assert_same(actual, expected):
    if isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        actual, expected = list(actual.values()), [expected[name] for name in actual]
    assert_close(actual, expected, 0)


def sides(x, y):
    return dict(zip(SIDES, (x, x, y, y), strict=True))


def random_state(nx, ny, seed=0):
    """Primitive variables, which single precision holds exactly."""
    low, high = np.reshape([[0.5, -0.5, -0.5, 0.5], [1.5, 0.5, 0.5, 1.5]], (2, 4, 1, 1))
    return np.random.default_rng(seed).uniform(low, high, (4, ny, nx)).astype("f4").astype(float)


def centres(nx, ny, x=(0, 1), y=(0, 1)):
    along = [a + (np.arange(n) + 0.5) * (b - a) / n for n, (a, b) in ((nx, x), (ny, y))]
    return np.meshgrid(*along)


def conserved(w, gamma=1.4):
    density, u, v, pressure = w
    energy = pressure / (gamma - 1) + density * (u * u + v * v) / 2
    return np.stack([density, density * u, density * v, energy])


def primitive(q, gamma=1.4):
    u, v = q[1] / q[0], q[2] / q[0]
    return np.stack([q[0], u, v, (gamma - 1) * (q[3] - q[0] * (u * u + v * v) / 2)])


def all_fields(w, gamma=1.4):
    """In the order of program.FIELDS."""
    return np.concatenate([conserved(w, gamma), w[1:], [np.sqrt(gamma * w[3] / w[0])]])


def transposed(state):
    return state[[0, 2, 1, 3]].transpose(0, 2, 1)


def mirrored(state):
    return state[:, :, ::-1] * np.reshape([1, -1, 1, 1], (4, 1, 1))


def padding_at(side):
    return "wrap" if side == "periodic" else "symmetric"


def filtered(state, passes, stencil="neighbors", x="outflow", y="outflow"):
    """`stencil` is a name, or weights."""
    _, ny, nx = state.shape
    weights = WEIGHTS[stencil] if isinstance(stencil, str) else stencil / np.sum(stencil)
    r = len(weights) // 2
    for _ in range(passes):
        wide = np.pad(state, ((0, 0), (0, 0), (r, r)), padding_at(x))
        wide = np.pad(wide, ((0, 0), (r, r), (0, 0)), padding_at(y))
        state = sum(
            weight * wide[:, j : j + ny, i : i + nx] for (j, i), weight in np.ndenumerate(weights)
        )
    return state


def with_ghost_columns(w, kind):
    wide = np.pad(w, ((0, 0), (0, 0), (2, 2)), "wrap" if kind == "periodic" else "symmetric")
    if kind == "wall":
        wide[1][:, [0, 1, -2, -1]] *= -1
    return wide


def slope(a, b, limiter):
    least = np.minimum(abs(a), abs(b))
    size = {
        "mc": np.minimum(2 * least, abs(a + b) / 2),
        "van_leer": 2 * abs(a * b) / (abs(a + b) + 1e-300),
        "minmod": least,
        "first_order": 0,
    }[limiter]
    return np.where(a * b > 0, np.sign(a) * size, 0)


def flux_in_x(left, right, kind, gamma, spread=None, is_hybrid=False):
    """Toro's (10.21) and (10.71) to (10.73), with the wave speeds of docs/numerics.md."""
    if spread is None:
        hotter = np.sqrt(np.maximum(left[3] / left[0], right[3] / right[0]))
        sound, closing = np.sqrt(gamma) * hotter, left[1] - right[1]
        oncoming = is_hybrid * (left[1] * (left[3] < right[3]) - right[1] * (left[3] > right[3]))
        spread = np.max([sound, hotter + closing, sound + closing - abs(oncoming - sound)], 0)
    slow, fast = left[1] - spread, right[1] + spread
    ql, qr = conserved(left, gamma), conserved(right, gamma)
    fl, fr = (
        w[1] * q + [0 * w[3], w[3], 0 * w[3], w[3] * w[1]] for w, q in [(left, ql), (right, qr)]
    )
    ml, mr = left[0] * (slow - left[1]), right[0] * (fast - right[1])
    star = (right[3] - left[3] + ml * left[1] - mr * right[1]) / (ml - mr)

    def star_flux(w, q, f, wave, mass):
        energy = q[3] / w[0] + (star - w[1]) * (star + w[3] / mass)
        return f + wave * (mass / (wave - star) * np.stack([1 + 0 * star, star, w[2], energy]) - q)

    between = (fast * fl - slow * fr + slow * fast * (qr - ql)) / (fast - slow)
    if kind != "hll":
        between = np.where(
            star >= 0, star_flux(left, ql, fl, slow, ml), star_flux(right, qr, fr, fast, mr)
        )
    return np.where(slow >= 0, fl, np.where(fast <= 0, fr, between))


def shocked_in_x(w):
    """Of all but the outermost cells."""
    _, u, _, p = w[:, 1:-1]
    return (abs(p[:, 2:] - p[:, :-2]) > p[:, 1:-1] / 3) & (u[:, 2:] < u[:, :-2])


def either(cells):
    """For each face in x."""
    return np.maximum(cells[1:-1, 1:], cells[1:-1, :-1])


def slow_pressure(left, right, wide, kind, gamma, excess, aspect, inland):
    """As docs/numerics.md has it. `excess` is the jump before the predictor."""
    density, u, v, pressure = wide
    limit = {"hybrid": 0.2, "low_mach": 1}[kind]
    sound = np.sqrt(gamma * pressure / density)
    is_slow = either(inland & ((np.hypot(u, v) > 0) & (np.hypot(u, v) < limit * sound))[1:-1, 1:-1])
    sound = either(sound[1:-1, 1:-1])
    rest = aspect * (v[3:-1] - v[1:-3]) / 2
    u = u[2:-2]
    excess = excess - np.diff(u, 3) / 4 - np.diff(rest[:, 1:] + rest[:, :-1], 2) / 8
    normal = np.diff(u)[:, 1:-1]
    rest = (rest[:, 1:-2] + rest[:, 2:-1]) / 2
    squares = normal**2 + rest**2
    solenoidal = np.maximum(squares - (normal + rest) ** 2, 0) / (squares + 1e-280)
    speeds = ((left[1:3] + right[1:3]) ** 2).sum(0) / 2
    slowness = np.clip(2 - speeds / (limit * sound) ** 2, 0, 1) * is_slow
    return -sound * left[0] * right[0] / (left[0] + right[0]) * excess * solenoidal * slowness


def hybrid_flux_in_x(left, right, wide, kind, gamma, excess, aspect, inland):
    """With an `aspect` of None, no face counts as slow."""
    sound = either(np.sqrt(gamma * wide[3] / wide[0])[1:-1, 1:-1])
    jumps = abs(left[1] - right[1]) + abs(left[3] - right[3]) / (left[0] + right[0]) / sound
    with np.errstate(divide="ignore", invalid="ignore"):
        usual = flux_in_x(left, right, kind, gamma, sound)
    if aspect is not None:
        push = slow_pressure(left, right, wide, kind, gamma, excess, aspect, inland)
        push = push * ~either(shocked_in_x(wide))
        usual = usual + np.stack([0 * push, push, 0 * push, push * (left[1] + right[1]) / 2])
    is_sonic = abs(abs(left[1] + right[1]) / 2 - sound) < left[1] - right[1]
    along = np.where(
        (jumps > sound / 2) | is_sonic, flux_in_x(left, right, "hllc", gamma, None, True), usual
    )
    across = either(shocked_in_x(transposed(wide)).T)
    return np.where(across, flux_in_x(left, right, "hll", gamma, None, True), along)


def stepped(w, dt_over_dx, dt_over_dy, flux, limiter, x, y, gamma=1.4, fallback=True, marks=None):
    """One MUSCL-Hancock step from primitive to conserved variables. With `fallback`, a cell shows
    its own state on all faces unless each has a positive density and pressure. The faces of
    `marks` take HLL at first order."""
    wide = transposed(with_ghost_columns(transposed(with_ghost_columns(w, x)), y))

    is_fast = np.hypot(w[1], w[2]) >= 0.2 * np.sqrt(gamma * w[3] / w[0])
    is_mostly_fast = flux == "hybrid" and is_fast.mean() >= 0.75

    def slope_and_change(wide, dt_over_dx):
        jumps = np.diff(wide[:, 1:-1])
        (d, u, _, p), s = wide[:, 1:-1, 1:-1], slope(jumps[..., :-1], jumps[..., 1:], limiter)
        return s, -dt_over_dx / 2 * (u * s + [d * s[1], s[3] / d, 0 * d, gamma * p * s[1]])

    def net_flux(centre, s, limited, wide, marks, inland, own, other):
        east, west = (centre + s / 2)[:, 1:-1, :-1], (centre - s / 2)[:, 1:-1, 1:]
        if flux in ("hllc", "hll"):
            fluxes = flux_in_x(east, west, flux, gamma)
        else:
            u, slope = wide[1, 2:-2, 1:-1], limited[1, 1:-1]
            excess = (u + slope / 2)[:, :-1] - (u - slope / 2)[:, 1:]
            aspect = (
                None if limiter == "first_order" or is_mostly_fast else other / own if own else 0
            )
            fluxes = hybrid_flux_in_x(east, west, wide, flux, gamma, excess, aspect, inland)
        first_order = flux_in_x(
            wide[:, 2:-2, 1:-2],
            wide[:, 2:-2, 2:-1],
            "hll",
            gamma,
            None,
            flux in ("hybrid", "low_mach"),
        )
        return np.diff(np.where(either(marks), first_order, fluxes))

    slope_x, change_x = slope_and_change(wide, dt_over_dx)
    slope_y, change_y = slope_and_change(transposed(wide), dt_over_dy)
    centre = wide[:, 1:-1, 1:-1] + change_x + transposed(change_y)
    limited_x, limited_y = slope_x, slope_y
    if fallback:
        lowest = centre - np.maximum(abs(slope_x), abs(transposed(slope_y))) / 2
        positive = (lowest[0] > 0) & (lowest[3] > 0)
        centre = np.where(positive, centre, wide[:, 1:-1, 1:-1])
        slope_x, slope_y = slope_x * positive, slope_y * positive.T
    marks = np.zeros(w[0].shape, bool) if marks is None else marks
    marks = np.pad(marks, ((0, 0), (1, 1)), "wrap" if x == "periodic" else "edge")
    marks = np.pad(marks, ((1, 1), (0, 0)), "wrap" if y == "periodic" else "edge")

    def is_inland(count, kind):
        places = np.arange(-1, count + 1)
        return (kind != "outflow" or count == 1) | ((places >= 4) & (places < count - 4))

    inland = np.outer(is_inland(w.shape[1], y), is_inland(w.shape[2], x))
    sideways = net_flux(centre, slope_x, limited_x, wide, marks, inland, dt_over_dx, dt_over_dy)
    upward = transposed(
        net_flux(
            transposed(centre),
            slope_y,
            limited_y,
            transposed(wide),
            marks.T,
            inland.T,
            dt_over_dy,
            dt_over_dx,
        )
    )
    return conserved(w, gamma) - dt_over_dx * sideways - dt_over_dy * upward


def sod_density(speed):
    """At speeds x/t, from Toro's star values."""
    sound, velocity, behind, ahead = np.sqrt(1.4), 0.92745262, 0.42631943, 0.26557371
    fan = np.clip((5 - speed / sound) / 6, behind**0.2, 1) ** 5
    shock = velocity * ahead / (ahead - 0.125)
    return np.select([speed < velocity, speed < shock], [fan, ahead], 0.125)


def sod_density_behind_the_fan(gamma):
    """Bisects Toro's (4.5) for the star pressure. The left gas expands to it isentropically."""
    low, high = 0.1, 1.0
    for _ in range(60):
        p = (low + high) / 2
        fan = 2 * np.sqrt(gamma) / (gamma - 1) * (p ** ((gamma - 1) / (2 * gamma)) - 1)
        shock = (p - 0.1) * np.sqrt(2 / 0.125 / ((gamma + 1) * p + (gamma - 1) * 0.1))
        low, high = (p, high) if fan + shock < 0 else (low, p)
    return p ** (1 / gamma)


def sedov_constants(gamma, steps=1000):
    """Sedov's cylindrical blast in gas of density 1. Returns R / (E t^2)^(1/4) for the shock's
    radius R, and the integral of (density - 1) r^2 over the plane, divided by R^4.

    With s = r / R, the velocity is R' f(s), the density g(s) and the pressure R'^2 h(s). Since
    R ~ sqrt(t), the equations of mass, momentum and entropy become
        (f - s) g'/g + f' + f/s = 0,   (f - s) f' - f + h'/g = 0,   (f - s) (h'/h - gamma g'/g) = 2.
    Runge-Kutta steps take them, and the two integrals, from the strong shock to the centre."""

    def rates(s, unknowns):
        f, g, h, _, _ = unknowns
        df = (f * (f - s) - h / g * (2 - gamma * f / s)) / ((f - s) ** 2 - gamma * h / g)
        dg, dh = -g * (df + f / s) / (f - s), g * (f - (f - s) * df)
        return np.array([df, dg, dh, -(g * f * f / 2 + h / (gamma - 1)) * s, -g * s**3])

    unknowns = np.array([2, (gamma + 1) ** 2 / (gamma - 1), 2, 0, 0]) / (gamma + 1)
    ds = -1 / steps
    for s in 1 + ds * np.arange(steps - 5):  # the centre is singular, and holds next to nothing
        a = rates(s, unknowns)
        b = rates(s + ds / 2, unknowns + ds / 2 * a)
        c = rates(s + ds / 2, unknowns + ds / 2 * b)
        unknowns = unknowns + ds / 6 * (a + 2 * b + 2 * c + rates(s + ds, unknowns + ds * c))
    energy, moment = unknowns[3:]
    return (np.pi / 2 * energy) ** -0.25, 2 * np.pi * (moment - 1 / 4)
