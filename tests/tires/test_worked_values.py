"""Values worked out from the published equations, apart from our code."""

import math

import numpy as np
import pytest

from racer import InputError, Tire
from tests.support import elastic_tire, shared_file, worked_tire, write_toml
from tests.tires.brush import analytic_brush

FOUR, TEN = math.radians(4), math.radians(10)


@pytest.fixture
def tire(tmp_path):
    return Tire.load(worked_tire(tmp_path))


def triple(forces):
    return np.array([forces.fx, forces.fy, forces.mz])


def test_peaks_stiffnesses_and_camber_thrust(tire):
    f = tire.forces(4000)
    found = f.peak_x, f.peak_y, f.stiffness_x, f.stiffness_y
    assert found == pytest.approx((4235.2, 3690.4, 128816.1, 60752.3), abs=0.06)
    assert tire.forces(4000, gamma=math.radians(3)).fy == pytest.approx(-260.78, abs=0.006)


@pytest.mark.parametrize(
    ("method", "braking", "locked"),
    [
        (0, (-3823.68, -1351.70, 19.69), (-2898.60, -2687.53, -4.13)),
        (1, (-3080.51, -2532.57, 36.89), (-2393.92, -3044.30, -4.68)),
        (2, (-3823.68, -3143.56, 45.79), (-2898.60, -3686.09, -5.66)),
        (3, (-3089.88, -2347.48, 13.26), (-2878.18, -367.72, -3.07)),
        (8, (-2504.20, -3000.84, 17.10), (-2858.45, -504.02, -2.78)),
        (100, (-2449.80, -2769.65, 28.01), (-2846.25, -592.54, -4.77)),
        (101, (-2504.20, -3000.84, 17.10), (-2858.45, -504.02, -2.78)),  # falls back to 8
    ],
)
def test_each_method_at_two_points(tire, method, braking, locked):
    forces = tire.forces(4000, [-0.05, -1], [FOUR, TEN], method=method)
    assert pytest.approx(np.array([braking, locked]), abs=0.006) == triple(forces).T


def test_psi_and_driving_under_method_8(tire):
    f = tire.forces(4000, -0.05, FOUR, method=8)
    assert (f.psi_x, f.psi_y, f.psi) == pytest.approx((0.533607, 0.403913, 0.669240), abs=1e-6)
    driving = tire.forces(4000, 0.05, FOUR, method="gafvert")
    assert triple(driving) == pytest.approx([2554.31, -2877.11, 22.54], abs=0.006)


@pytest.mark.parametrize("degrees", [0.5, 3])
def test_method_8_has_no_step_where_psi_passes_1(tire, degrees):
    """Racer's first fix: each axis saturates on its own."""
    lx, ly, t = 0.098634, 0.182235, math.tan(math.radians(degrees))
    (kappa,) = [k for k in np.roots([1 / lx**2 - 1, -2, (t / ly) ** 2 - 1]) if k < 0]
    f = tire.forces(4000, kappa * np.linspace(0.9999, 1.0001, 2001), math.atan(t), method=8)
    assert f.psi[0] < 1 < f.psi[-1]
    assert abs(np.diff(triple(f))).max() < 1e-3


def test_method_8_slides_straight_against_the_sliding_velocity_far_past_the_limit(tire):
    """Racer's second fix: unclamped, the shares turn back and go negative beyond ψ = 1.5."""
    kappa, t = np.meshgrid([-1, -0.6, -0.3, 0.5, 3], [-2, -0.4, 0.1, 0.9])
    f = tire.forces(4000, kappa, np.arctan(t), method=8)
    assert f.psi.min() > 2
    assert np.arctan2(f.fy, f.fx) == pytest.approx(np.arctan2(-t, kappa), abs=1e-9)


@pytest.mark.parametrize(
    ("method", "worst"), [(0, 46), (1, 45), (2, 45), (3, 8.3), (8, 0), (100, 6.4)]
)
def test_direction_error_of_a_locked_wheel(tire, method, worst):
    alpha = np.radians(np.linspace(0.5, 89, 300))
    f = tire.forces(4000, -1, alpha, method=method)
    error = np.degrees(abs(np.arctan2(-f.fy, -f.fx) - alpha)).max()
    assert error == pytest.approx(worst, abs=0.1 * worst + 1e-6)


@pytest.mark.parametrize(("load", "most"), [(4000, 1.03), (8000, 1.14)])
def test_method_8_may_leave_the_ellipse(tire, load, most):
    kappa, alpha = np.meshgrid(np.linspace(-1, 1, 401), np.linspace(0, 0.6, 121))
    f = tire.forces(load, kappa, alpha, method=8)
    assert np.hypot(f.fx / f.peak_x, f.fy / f.peak_y).max() == pytest.approx(most, abs=0.01)


def test_magic_formula_52():
    tire = Tire.load(shared_file("tir/MagicFormula52_Parameters.tir"))
    pure, f = (tire.forces(8000, -0.05, FOUR, 0.02, method) for method in ("none", "native"))
    assert (pure.fx, pure.fy) == pytest.approx((-4866.53, -3935.59), abs=0.006)
    assert (*triple(f), f.mx) == pytest.approx((-3807.76, -3965.57, -11.79, -82.77), abs=0.006)


def test_method_8_on_brush_curves_is_the_analytic_brush(tmp_path):
    brush = Tire.load(elastic_tire(tmp_path), "brush")
    worked = triple(brush.forces(4000, -0.05, FOUR, method=8))
    assert worked == pytest.approx([-2210.09, -2735.26, 18.15], abs=0.006)
    rng = np.random.default_rng(0)
    kappa, t = rng.uniform(-1, 1, (2, 5000)) * 10 ** rng.uniform(-3, 0, (2, 5000))
    for share in (0.5, 1, 2):
        expected = analytic_brush(
            kappa, t, 80000 * share, 60000 * share, 4000 * share, 0.075 * share**0.5
        )
        found = triple(brush.forces(4000 * share, kappa, np.arctan(t), method=8))
        assert found == pytest.approx(expected, abs=1e-8)


def test_the_spring(tmp_path):
    spring = Tire.load(elastic_tire(tmp_path), "spring3d")
    assert triple(spring.forces(4000, -0.01, math.atan(0.02))) == pytest.approx(
        [-808.08, -1212.12, 0], abs=0.006
    )
    locked = spring.forces(4000, -1, 0.4)
    assert (locked.fx, locked.fy) == pytest.approx(
        (-4000 * math.cos(0.4), -4000 * math.sin(0.4)), abs=0.1
    )


def magic(x, slope, c, d, e, sh, sv):
    x, b = x + sh, slope / (c * d)
    return (
        d * np.sin(c * np.arctan(b * x - np.minimum(e(np.sign(x)), 1) * (b * x - np.arctan(b * x))))
        + sv
    )


def test_pacejka_94_follows_its_published_equations(tmp_path):
    a = [
        1.4,
        -30,
        1100,
        1100,
        6,
        0.01,
        -0.2,
        -0.5,
        0.02,
        -0.05,
        0.03,
        8,
        -15,
        0.7,
        9,
        0.002,
        0.03,
        0.2,
    ]
    b = [1.6, -20, 1150, 20, 230, 0.03, -0.005, 0.05, 0.3, 0.01, -0.06, 7, 12, 0.25]
    c = [2.3, -2.7, -2.3, -1.9, -2.7, 0.11, 0.03, -0.07, 0.6, -4, 0.04, 0.02, -0.1, 0.05, 0.3, -0.8]
    c += [-0.07, 0.9, 0.003, 0.02, 0.3]
    table = {
        f"{n}{i}": v
        for n, values in zip("abc", (a, b, c), strict=True)
        for i, v in enumerate(values)
    }
    path = write_toml(
        tmp_path / "94.toml", {"radius": 0.3, "nominal_load": 4000, "pacejka94": table}
    )
    f, k, angle, g = np.random.default_rng(0).uniform((1, -60, -20, -5), (8, 60, 20, 5), (300, 4)).T
    fx = magic(
        k, (b[3] * f * f + b[4] * f) * np.exp(-b[5] * f), b[0], f * (b[1] * f + b[2]),
        lambda s: (b[6] * f * f + b[7] * f + b[8]) * (1 - b[13] * s),
        b[9] * f + b[10], b[11] * f + b[12],
    )  # fmt: skip
    fy = magic(
        angle, a[3] * np.sin(2 * np.arctan(f / a[4])) * (1 - a[5] * abs(g)), a[0],
        f * (a[1] * f + a[2]) * (1 - a[15] * g * g),
        lambda s: (a[6] * f + a[7]) * (1 - (a[16] * g + a[17]) * s),
        a[8] * f + a[9] + a[10] * g, a[11] * f + a[12] + (a[13] * f + a[14]) * g * f,
    )  # fmt: skip
    curvature = (c[7] * f * f + c[8] * f + c[9]) / (1 - c[10] * abs(g))
    mz = magic(
        angle, (c[3] * f * f + c[4] * f) * (1 - c[6] * abs(g)) * np.exp(-c[5] * f), c[0],
        (c[1] * f * f + c[2] * f) * (1 - c[18] * g * g),
        lambda s: curvature * (1 - (c[19] * g + c[20]) * s),
        c[11] * f + c[12] + c[13] * g, c[14] * f + c[15] + (c[16] * f + c[17]) * g * f,
    )  # fmt: skip
    found = Tire.load(path).forces(1000 * f, k / 100, np.radians(angle), np.radians(g), "none")
    assert triple(found) == pytest.approx(np.array([fx, -fy, -mz]), abs=1e-6)


def test_a_true_sae_set_gives_the_same_side_force(tire, tmp_path):
    sae = Tire.load(tmp_path / "worked.toml", settings={"tire.a3": -1078})
    assert sae.forces(4000, 0, FOUR).fy == pytest.approx(tire.forces(4000, 0, FOUR).fy)


def test_guards_hold_a_set_in_range_unless_raw(tmp_path):
    tire = Tire.load(worked_tire(tmp_path), settings={"tire.b4": -60})
    assert tire.forces(500, 0.05, raw=True).fx < 0 < tire.forces(500, 0.05).fx
    best_load = 1000 * 1011 / (2 * 22.1)
    assert tire.forces(60000, 0, FOUR).fy == pytest.approx(tire.forces(best_load, 0, FOUR).fy)
    assert tire.forces(35000, raw=True).peak_y == pytest.approx(35 * (1011 - 22.1 * 35))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"fz": float("nan")}, "fz must be"),
        ({"fz": 4000, "alpha": 4}, "alpha must be from .* rad, not 4"),
        ({"fz": [1, 2], "kappa": [1, 2, 3]}, "broadcast"),
        ({"fz": 4000, "method": 5}, "reserved.*8 gafvert"),
    ],
)
def test_bad_arguments(tire, arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        tire.forces(**arguments)
