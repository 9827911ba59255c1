"""Traction control. It allows the driven wheels the torque that holds the wanted slip:

    T = R ΣFx + brakes + J (a / R + e / τ)

e is how much faster the wheel that slips most may turn, and J the inertia that the torque turns.
With the road's own torque fed forward, e dies away in τ, and the engine cannot ring on the tires.
While the automatic clutch slips the throttle cannot reach the wheels, so the clutch is eased too.
"""

from racer.physics.jit.kernels import Record, leaf, stage
from racer.physics.jit.lanes import Lanes, maximum, where
from racer.physics.jit.maths import TINY, clamp, hypot, sign
from racer.physics.jit.units import unit
from racer.physics.jit.vectors import rotation_of, total
from racer.physics.layout import CAR_PARTS, PATCH
from racer.physics.vehicle.brakes import slip_share
from racer.physics.vehicle.powertrain.engine import engine_friction, full_torque, shaft_speed

_HELD_SLIP = 1.4  # of the car's traction_slip
_LEAST_SPEED = 2.0  # m/s; slip is reckoned against at least this, to allow a launch
_TREAD_LEAD = 2.0  # more slip for the wheel, per slip that the tread still lacks
_ENGINE_RESPONSE, _CLUTCH_RESPONSE = 0.12, 0.01  # s, the τ of each
_SYNCHRONISING = 0.8  # s in which an engine that is too fast for its new gear is slowed
_RELEASE = 0.07  # s; a lag in cutting too would let light wheels spin up in bursts


@leaf
def _least(x: Lanes, counted: Lanes) -> float:
    x = where(counted > 0.0, x, 1e30)
    return min(x[0], x[1], x[2], x[3])


@leaf
def _slack(spec: Record, work: Record, patch: Record, way: float) -> tuple[Lanes, Lanes]:
    """Return how much faster each wheel may turn [rad/s], and the force that it has to spare."""
    slip = _HELD_SLIP * spec.traction_slip * slip_share(work.grip)
    # The tread lags the wheel, and its unused grip counts, or each stab of throttle would be cut.
    unused = clamp(1.0 - way * work.kappa / slip, 0.0, 1.0)
    wanted = slip * (1.0 + _TREAD_LEAD * unused) * maximum(abs(work.forward_speed), _LEAST_SPEED)
    spare = maximum(patch.peak_x - hypot(work.fx, work.fy), 0.0) * patch.touching
    return (
        wanted - way * (work.tread_speed - work.forward_speed)
    ) / work.rolling_radius, spare * unused


@leaf
def slip_room(spec: Record, work: Record, patch: Record, way: float) -> tuple[Lanes, Lanes]:
    """Return e for each wheel by itself, and the torque that the road and its brake can resist."""
    error, spare = _slack(spec, work, patch, way)
    return error, (way * work.fx + spare) * work.rolling_radius + work.holding_torque


@leaf
def gaining_spin(spec: Record, state: Record, work: Record, way: float) -> float:
    """Return a / R."""
    climb = rotation_of(state.attitude)[0][2]
    gaining = way * ((total(work.fx) - way * work.drag) / spec.mass - spec.gravity * climb)
    return gaining / work.rolling_radius[0]


@stage
def _allowed_throttle(spec: Record, state: Record, work: Record, patch: Record) -> float:
    way, ratio, radius = sign(state.gear), spec.ratio[state.gear + 1], work.rolling_radius
    driven, (errors, spares) = (
        where(spec.drive_share > 0.0, 1.0, 0.0),
        _slack(spec, work, patch, way),
    )
    error, spare = _least(errors, driven), _least(spares, driven)
    resisted = (way * work.fx + spare) * radius + work.holding_torque
    road = total(driven * (resisted - way * work.drive_torque_applied))
    gaining = gaining_spin(spec, state, work, way)
    wheels, engine = total(driven * spec.wheel_inertia), spec.engine_inertia * ratio * ratio

    geared = shaft_speed(spec, state) * ratio
    revving = ratio * way * gaining  # rad/s² of the engine, with the clutch shut
    if state.engine_speed > geared + 1.0:
        # The engine begins to speed up as the wheels catch it, so that the cut takes no step.
        closing = max(geared, 0.0) / max(state.engine_speed, 1.0)
        revving *= 0.5 * closing * closing * closing * closing
        if spec.auto_clutch:
            revving -= (
                max(state.engine_speed - max(geared, spec.launch_speed), 0.0) / _SYNCHRONISING
            )
            passed = (road + wheels * (gaining + error / _CLUTCH_RESPONSE)) / abs(ratio)
            work.clutch_capacity = clamp(passed, 0.0, work.clutch_capacity)
    torque = road + wheels * gaining + (wheels + engine) * error / _ENGINE_RESPONSE
    torque += spec.engine_inertia * revving * abs(ratio)
    friction = engine_friction(spec, state.engine_speed)
    needed = torque / abs(ratio) + friction + spec.driveline_loss * max(road, 0.0) / abs(ratio)
    return needed / max(full_torque(spec, state.engine_speed) + friction, TINY)


@leaf
def _release_to(spec: Record, state: Record, work: Record, cut: float) -> None:
    cut = max(cut, work.stability_cut)
    lag = (state.traction_cut - cut) * (1.0 - spec.step / _RELEASE)
    state.traction_cut = cut + (lag if lag > 1e-9 else 0.0)


@unit(*CAR_PARTS, PATCH)
def control_traction(spec: Record, state: Record, work: Record, patch: Record) -> None:
    if spec.traction_control and work.throttle > 0.0 and work.clutch_capacity > 0.0:
        allowed = _allowed_throttle(spec, state, work, patch)
        if allowed < work.throttle:  # a branch, so that the engine need not wait for the answer
            _release_to(spec, state, work, clamp(1.0 - allowed / work.throttle, 0.0, 1.0))
            return
    _release_to(spec, state, work, 0.0)
