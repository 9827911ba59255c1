"""Aero maps, ride heights and the heave spring, against closed forms."""

import itertools

import numpy as np
import pytest

import racer
from racer import Controls, InputError, Simulation
from racer.lab.file_checks import check_file
from tests.support import ENCODINGS

DENSITY, REST = 1.2, 0.14
HEIGHTS = 0.06, 0.1, 0.16
PLAIN = {
    "environment.air_density": DENSITY,
    "car.body.ride_height": REST,
    "tire.vertical_stiffness": 250_000,
    **{
        f"car.{axle}.{key}": value
        for axle in ("front", "rear")
        for key, value in {
            "spring": 30_000, "motion_ratio": 1, "anti_pitch_deg": 0, "roll_center_height": 0,
            "camber_deg": 0, "camber_gain_deg_per_m": 0, "toe_deg": 0, "toe_gain_deg_per_m": 0,
            "bump_travel": 0.13,
        }.items()
    },
}  # fmt: skip


def areas(front, rear, yaw=0):
    """ClA on each axle."""
    fade = 1 - 0.02 * yaw
    return fade * (1 + 8 * (REST - front) - 2 * (REST - rear)), fade * (1.2 + 6 * (REST - rear))


def rows(heights=HEIGHTS, yaws=(0, 10)):
    return [
        [*place, sum(split), 0.01, split[0] / sum(split)]
        for place in itertools.product(heights, heights, yaws)
        for split in [areas(*place)]
    ]


def in_a_tunnel(wind, settings=None, table=None):
    """The car stands in neutral, and the air moves."""
    table = {"car.aero.map": table or {"rows": rows()}, "environment.wind": [*wind, 0]}
    sim = Simulation(track="flat", settings=PLAIN | table | (settings or {}))
    sim.run(Controls(gear=0), 4)
    return sim


@pytest.mark.parametrize(
    ("spring", "gap"), [(0, None), (40_000, None), (40_000, 0.01)], ids=["none", "heave", "gap"]
)
def test_a_mapped_car_settles_where_springs_and_downforce_agree(spring, gap):
    heave = {"heave_spring": spring} | ({"heave_gap": gap} if gap else {})
    sim = in_a_tunnel(
        (-45, 0), {f"car.{axle}.{k}": v for axle in ("front", "rear") for k, v in heave.items()}
    )
    pressure, rate = DENSITY * 45**2 / 2, 30_000 + spring
    give, slack = (1 / rate + 1 / 250_000) / 2, spring * (gap or 0) / rate
    by_sinking = np.eye(2) - give * pressure * np.array([[8, -2], [0, 6]])
    sinking = np.linalg.solve(by_sinking, give * pressure * np.array([1, 1.2]) + slack)
    found = REST - np.array([sim["ride_height_front"], sim["ride_height_rear"]])
    assert found == pytest.approx(sinking, rel=0.02)
    assert sim["downforce"] == pytest.approx(pressure * sum(areas(*REST - sinking)), rel=0.02)


def test_a_heave_spring_adds_no_roll_stiffness():
    def roll(spring):
        settings = {f"car.{axle}.heave_spring": spring for axle in ("front", "rear")}
        return racer.run("step_steer", settings=PLAIN | settings).metrics["roll_gradient_deg_per_g"]

    assert roll(100_000) == pytest.approx(roll(0), rel=0.01)


@pytest.mark.parametrize("yaw", [-6, 6, 25])
def test_yaw_is_mirrored_and_held_at_the_edge(yaw):
    sim = in_a_tunnel((-30, 30 * np.tan(np.radians(yaw))))
    wanted = areas(sim["ride_height_front"], sim["ride_height_rear"], min(abs(yaw), 10))
    assert sim["downforce"] == pytest.approx(DENSITY * 30**2 / 2 * sum(wanted), rel=0.01)


def test_below_its_map_a_car_keeps_the_edges_values():
    sim = in_a_tunnel((-45, 0), table={"rows": rows((0.13, 0.16))})
    assert max(sim["ride_height_front"], sim["ride_height_rear"]) < 0.12
    assert sim["downforce"] == pytest.approx(DENSITY * 45**2 / 2 * sum(areas(0.13, 0.13)), rel=0.01)


def test_the_maps_drag_slows_the_car():
    table = {"rows": [[0.1, 0.1, 0, 1.0, 0.9, 0.5]]}
    found = racer.run("coastdown", settings={"car.aero.map": table}).metrics["drag_area"]
    assert found == pytest.approx(0.9, rel=0.02)


def as_text(table):
    lines = [f"{1000 * f:g},{1000 * r:g},{y},{a!r},{d},{100 * b!r}" for f, r, y, a, d, b in table]
    return "\n".join(["FRH [mm],RRH [mm],Yaw [°],ClA [m²],CdA,Balance [%]", *lines])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_table_gives_what_its_rows_give_in_any_order(tmp_path, encoding):
    (table := tmp_path / "map.csv").write_bytes(ENCODINGS[encoding](as_text(rows()[::-1])))
    (car := tmp_path / "car.toml").write_text('extends = "roadster"\naero.map.table = "map.csv"')
    found = Simulation(car, "flat").setup.car.aero.map.rows
    assert np.array(sorted(found)) == pytest.approx(np.array(rows()))
    assert check_file(table)[0] == "table for an aero map"


def test_a_recording_carries_the_table(tmp_path):
    (table := tmp_path / "map.csv").write_text(as_text(rows()), "utf-8")
    sim = Simulation(track="flat", settings={"car.aero.map.table": str(table)})
    sim.reset(40)
    sim.run(Controls(throttle=1), 1).save(tmp_path / "drive.racer")
    table.unlink()
    assert racer.verify(tmp_path / "drive.racer", exact=True)["downforce"][-1] == sim["downforce"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_text(rows()[:3] + rows()[4:]), "no rows are for front 0.06 m, rear 0.1 m and yaw 10°"),
        (as_text(rows() + rows()[:1]), "2 rows are for front 0.06 m"),
        (as_text(rows()).replace(",0.01,", ",,", 1), "map.csv.*2"),
        (as_text(rows()).replace(" [mm]", ""), "Are its units SI"),
        (as_text(rows()).replace(" [°]", ""), "is yaw in degrees"),
        (as_text(rows()).replace(" [%]", ""), "It is a share"),
        (as_text(rows() * 30), "400"),
    ],
    ids=["hole", "twice", "blank", "mm", "yaw", "percent", "too long"],
)
def test_a_faulty_table_is_refused_with_the_place(tmp_path, text, message):
    (table := tmp_path / "map.csv").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message) as refusal:
        Simulation(track="flat", settings={"car.aero.map.table": str(table)})
    assert "map.csv" in str(refusal.value)
