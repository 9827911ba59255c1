"""A tire's heat, pressure and wear, and water under it. docs/tire-condition.md has the equations.

It steps with the computer driver's decisions, and leaves the tread its factors for any tire model.
"""

import math

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, lanes, maximum, minimum, where
from racer.physics.jit.maths import TINY, clamp, exp, log
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import Vector, add, add_scaled, dot, scale, subtract
from racer.physics.layout import CAR_PARTS
from racer.physics.road.shapes import water_at
from racer.physics.road.tables import ROAD
from racer.physics.tire.carcass import spring_energy

KELVIN, ATMOSPHERE = 273.15, 101_325.0
RUBBER_CAPACITY, _CONDUCTIVITY = 1130.0 * 1900.0, 0.21  # J/m³K; W/mK
SKIN = 0.0005  # m of the tread that are its surface
_INTO_TIRE = 0.6  # of the slip's heat; the road takes the rest
_MOST_POWER, _FASTEST = 2e6, 200.0  # W; m/s. A crash must not make the heat run away
_HOTTEST = 400.0  # °C


@leaf
def _power(x: Lanes, exponent: float) -> Lanes:
    return exp(exponent * log(x))


@leaf
def _each(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@leaf
def _sum(a: Vector) -> Lanes:
    return a[0] + a[1] + a[2]


@leaf
def _less(a: Vector, b: Lanes) -> Vector:
    return a[0] - b, a[1] - b, a[2] - b


@leaf
def zone_area(tire: Record) -> Lanes:
    return (0.6 * math.pi) * tire.radius * tire.width


@leaf
def pressure_of(rubber: Record, condition: Record) -> Lanes:
    """It was filled at the air's temperature."""
    warmer = (condition.gas + KELVIN) / (rubber.air + KELVIN)
    return maximum((rubber.cold_pressure + ATMOSPHERE) * warmer - ATMOSPHERE, 1000.0)


@leaf
def _capacities(rubber: Record, area: Lanes, worn: Vector) -> Vector:
    """Return each zone's bulk's [J/K]."""
    per_depth = RUBBER_CAPACITY * area
    new = per_depth * (rubber.fill * (rubber.tread - SKIN) + rubber.base)
    return add_scaled((new, new, new), worn, -per_depth * rubber.fill)


@leaf
def heat_held(tire: Record, rubber: Record, condition: Record) -> Lanes:
    """Return it [J] above 0 °C."""
    area = zone_area(tire)
    tread = RUBBER_CAPACITY * area * rubber.fill * SKIN * _sum(condition.surface)
    tread += dot(_capacities(rubber, area, condition.worn), condition.bulk)
    return tread + rubber.carcass_capacity * condition.carcass + rubber.gas_capacity * condition.gas


@leaf
def _shares(tire: Record, work: Record, excess: Lanes) -> Vector:
    """Return the zones' shares of the load: camber and side force lean it, pressure crowns it."""
    load = maximum(work.fz, 100.0)
    lean = (0.3 * tire.width * tire.vertical_stiffness * work.sin_camber + 0.15 * work.fy) / load
    edge = 1.0 - 0.25 * excess
    shares = (
        maximum(edge - lean, 0.05),
        maximum(1.0 + 0.5 * excess, 0.05),
        maximum(edge + lean, 0.05),
    )
    return scale(shares, 1.0 / _sum(shares))


@leaf
def _off_best(rubber: Record, condition: Record) -> Vector:
    """Return the square of how far each zone is from its best, in windows."""
    off = scale(
        _less(scale(add(condition.surface, condition.bulk), 0.5), rubber.best), 1.0 / rubber.window
    )
    return _each(off, off)


@leaf
def _grip_of(rubber: Record, off: Lanes, worn: Lanes) -> Lanes:
    used = worn / rubber.tread
    fourth = used * used * used * used
    return (1.0 - rubber.drop * off / (1.0 + off)) * (1.0 - 0.02 * used - 0.18 * fourth * fourth)


@stage
def flow_heat(
    tire: Record, rubber: Record, c: Record, u: Vector, speed: Lanes, load: Lanes,
    slip: Lanes, rolling: Lanes, wetness: Lanes, h: float,
) -> None:  # fmt: skip
    """Step the temperatures and the wear. `u` are the zones' shares; the powers are in W."""
    area, rim, air = zone_area(tire), rubber.rim_radius, rubber.air
    ring, pressure = math.pi * (tire.radius * tire.radius - rim * rim), pressure_of(rubber, c)
    breeze = _power(maximum(speed, 1e-9), 0.6)
    outside, inside = 8.0 + 4.0 * breeze, 10.0 + 5.0 * breeze  # W/m²K
    patch = minimum(load / pressure, 3.0 * area) * (1000.0 + 0.003 * pressure + 1440.0 * wetness)
    to_gas = inside * (3.0 * area + 2.0 * ring) * (c.carcass - c.gas)
    to_rim = math.tau * rim * tire.width * (c.gas - air) / (1.0 / outside + 1.0 / inside)
    to_air = 2.0 * ring * (c.carcass - air) / (1.0 / outside + 0.003 / _CONDUCTIVITY)

    surface, bulk, worn, whole = c.surface, c.bulk, c.worn, rubber.tread + rubber.base
    depth = whole - worn[0], whole - worn[1], whole - worn[2]
    k = _CONDUCTIVITY * area
    down = _each(
        subtract(surface, bulk), (4.0 * k / depth[0], 4.0 * k / depth[1], 4.0 * k / depth[2])
    )
    through = (
        k / (0.5 * depth[0] + 0.001),
        k / (0.5 * depth[1] + 0.001),
        k / (0.5 * depth[2] + 0.001),
    )
    deep = _each(_less(bulk, c.carcass), through)
    across = _CONDUCTIVITY * math.tau * tire.radius * rubber.base / (0.3 * tire.width)
    left, right = across * (bulk[1] - bulk[0]), across * (bulk[2] - bulk[1])
    away = add_scaled(
        scale(_less(surface, air), outside * area), _each(u, _less(surface, rubber.road)), patch
    )

    into_surface = subtract(scale(u, _INTO_TIRE * slip), add(down, away))
    surface = add_scaled(surface, into_surface, h / (RUBBER_CAPACITY * area * rubber.fill * SKIN))
    into_bulk = add(
        add_scaled(subtract(down, deep), u, 0.5 * rolling), (left, right - left, -right)
    )
    held = _capacities(rubber, area, worn)
    bulk = add(bulk, _each(into_bulk, (h / held[0], h / held[1], h / held[2])))
    off = _off_best(rubber, c)
    rubbed = add_scaled(
        worn, add(u, _each(u, off)), h * rubber.abrasion * slip / (area * rubber.fill)
    )
    most = rubber.tread
    c.worn = minimum(rubbed[0], most), minimum(rubbed[1], most), minimum(rubbed[2], most)
    c.surface = (
        minimum(surface[0], _HOTTEST),
        minimum(surface[1], _HOTTEST),
        minimum(surface[2], _HOTTEST),
    )
    c.bulk = bulk
    c.carcass += h * (0.5 * rolling + _sum(deep) - to_gas - to_air) / rubber.carcass_capacity
    c.gas += h * (to_gas - to_rim) / rubber.gas_capacity
    # Worn rubber takes its heat with it, and so does that which goes up in smoke.
    shed = dot(subtract(c.worn, worn), bulk) + SKIN * _sum(subtract(surface, c.surface))
    c.heat_in += h * (slip + rolling)
    c.heat_out += h * ((1.0 - _INTO_TIRE) * slip + _sum(away) + to_air + to_rim)
    c.heat_out += RUBBER_CAPACITY * area * rubber.fill * shed


@stage
def _warm(spec: Record, state: Record, work: Record, wetness: Lanes, h: float) -> None:
    tire, rubber, c, tread = spec.tire, spec.rubber, state.condition, state.tread
    pressure = pressure_of(rubber, c)
    excess = clamp(pressure / rubber.usual_pressure - 1.0, -0.9, 1.0)
    u = _shares(tire, work, excess)
    if h > 0.0:
        slip = work.fx * (work.tread_speed - work.forward_speed) - work.fy * work.side_speed
        rolling = (work.rolling_torque / tire.radius - work.road_drag * work.fz) * abs(
            work.tread_speed
        )
        damper = minimum(tire.vertical_damping * abs(work.deflection_rate), work.fz)
        rolling = maximum(rolling, 0.0) + damper * abs(work.deflection_rate)
        speed = minimum(abs(work.tread_speed), _FASTEST)
        slip, rolling = clamp(slip, 0.0, _MOST_POWER), minimum(rolling, _MOST_POWER)
        flow_heat(tire, rubber, c, u, speed, work.fz, slip, rolling, wetness, h)

    off, worn = _off_best(rubber, c), c.worn
    grips = (
        _grip_of(rubber, off[0], worn[0]),
        _grip_of(rubber, off[1], worn[1]),
        _grip_of(rubber, off[2], worn[2]),
    )
    generic = where(rubber.set_pressure > 0.0, 0.0, excess)  # or else the model has its own terms
    tread.pressure = rubber.set_pressure * (1.0 + excess)
    tread.more_grip = dot(u, grips) * (1.0 - 0.3 * generic * generic) - 1.0
    softer = maximum(1.0 + 0.004 * (dot(u, c.bulk) - rubber.best), 0.6)
    tread.more_stiffness = (1.0 - 0.4 * generic) / softer - 1.0
    tread.more_rolling = _power(1.0 + excess, -0.4) / maximum(0.7 + 0.006 * c.carcass, 0.3) - 1.0
    more = 0.8 * excess
    # The gas does work on the tire's spring as it changes its rate.
    added = tire.vertical_stiffness * (more - tread.more_vertical)
    state.ledger.dampers -= spring_energy(tire, added, work.deflection)
    tread.more_vertical = more


@leaf
def contact_share(speed: Lanes, pressure: Lanes, groove: Lanes, depth: Lanes) -> Lanes:
    """Return the share of the patch that water leaves on the road. All are in SI."""
    planing_squared = 2.25e-3 * pressure * (1.0 + (1e-4 + 0.1 * groove) / maximum(depth, TINY))
    lift = speed * speed / planing_squared
    fourth = lift * lift * (1.0 / 0.85**4)
    return 0.05 + 0.95 / (1.0 + lift + fourth * fourth)


@leaf
def wetness_of(rubber: Record, depth: Lanes) -> Lanes:
    return clamp(depth * 1e4, rubber.wetness, 1.0)


@leaf
def _puddles(road: Record, work: Record) -> Lanes:
    x, y, _ = work.bottom_in_world
    return lanes(
        water_at(road, x[0], y[0]),
        water_at(road, x[1], y[1]),
        water_at(road, x[2], y[2]),
        water_at(road, x[3], y[3]),
    )


@unit(*CAR_PARTS, ROAD, float)
def condition_tires(spec: Record, state: Record, work: Record, road: Record, h: float) -> None:
    """Step them by `h` [s]; with 0, only their factors follow the present motion."""
    rubber, tread, c = spec.rubber, state.tread, state.condition
    depth = lanes(0.0, 0.0, 0.0, 0.0) + rubber.water_depth
    if rubber.puddles:
        depth += _puddles(road, work)
    work.water_depth = depth
    wetness = wetness_of(rubber, depth)
    pressure, groove = rubber.usual_pressure, rubber.tread
    if rubber.heats:
        _warm(spec, state, work, wetness, h)
        pressure, groove = pressure_of(rubber, c), groove - _sum(c.worn) / 3.0
    else:
        tread.more_grip = tread.more_stiffness = 0.0
    groove = where(rubber.fill < 1.0, groove, 0.0)
    contact = contact_share(minimum(abs(work.forward_speed), _FASTEST), pressure, groove, depth)
    tread.more_grip = (1.0 + tread.more_grip) * contact * (1.0 - wetness * rubber.wet_loss) - 1.0
    tread.more_stiffness = (1.0 + tread.more_stiffness) * contact - 1.0
