"""A small car of our own in Racer's syntax, with numbers that are easy to work with."""

from racer.formats.ini import convert_ini

CAR = """\
; Made up, at 20 °C
car
{
  name=Coupé
  wheels=4
  cg
  {
    y=-0.1
    z=0.25
  }
}
body
{
  mass=900\t; without the engine
  width=1.7
  length=4
  inertia
  {
    x=1200
    y=1400
    z=300
  }
  model
  {
    file=shell.dof
  }
}
steer
{
  lock=450
}
engine
{
  mass=100
  max_torque=200
  curve_torque=torque.crv
  idle_rpm=900
  max_rpm=7000
  braking_coeff=1.2
  sample=growl.wav
  inertia
  {
    engine=.2
  }
  shifting
  {
    time_to_declutch=100
    time_to_clutch=200
  }
}
gearbox
{
  gears=3
  gear0
  {
    ratio=-3.2
  }
  gear1
  {
    ratio=3
  }
  gear2
  {
    ratio=1.5
  }
}
clutch
{
  max_torque=400
}
differential
{
  type=1
  locking_coeff=30
  ratio=4
}
handbrakes
{
  wheels=23
}
aero
{
  body
  {
    center=0 0 0
    cx=0.4
    area=2
  }
  wings=1
  wing0
  {
    span=1.5
    cord=0.2
    coeff_down=4
    coeff_drag=1
    angle=8
    angle_offset=2
    center=0 0.5 -1.5
  }
}
antirollbar
{
  count=1
  arb0
  {
    susp_left=0
    susp_right=1
    k=12000
  }
}
spring
{
  y=0
  restlen=0.4
  minlen=0.2
  maxlen=0.42
  bump_rate=2000
  rebound_rate=3000
  roll_center
  {
    y=-0.5
  }
}
front~spring
{
  z=1.25
  k=29419.95
}
rear~spring
{
  z=-1.25
  k=19613.3
}
susp0~front
{
  x=0.75
}
susp1~front
{
  x=-0.75
}
susp2~rear
{
  x=0.7
}
susp3~rear
{
  x=-0.7
}
tire_model
{
  relaxation_length_lat=0.6
  relaxation_length_long=0.2
}
pacejka
{
  a0=1.3
  a1=-20
  a2=1100
  a3=1200
  a4=6
  a112=12
  b0=1.6
  b1=-20
  b2=1200
  b4=250
  optimal_slipratio=0.12
  optimal_slipangle=0.15
}
wheel
{
  mass=25
  inertia=1
  radius=0.3
  tire_rate=200000
  rolling_coeff=0.01
  max_braking=1000
  pacejka~pacejka
}
steered~wheel
{
  steering=1
  lock=60
  camber=-1
  braking_factor=0.9
}
driven~wheel
{
  powered=1
  braking_factor=0.3
  max_handbrake_torque=700
  pacejka~pacejka
  {
    a2=1300
  }
}
wheel0~steered
{
  toe=-0.2
  ackerman=1.2
}
wheel1~steered
{
  toe=0.2
  ackerman=-1.2
}
wheel2~driven
wheel3~driven
"""
TORQUE = ((1000, 0.5), (4000, 1), (7000, 0.75))


def curve_text(points):
    blocks = "".join(f"point{n}\n{{\nx={x}\ny={y}\n}}\n" for n, (x, y) in enumerate(points))
    return f"curve\n{{\npoints={len(points)}\n{blocks}}}\n"


def edited(*changes):
    """Return the car with each (old, new) replaced once."""
    text = CAR
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def write_car(folder, text=CAR, torque=TORQUE):
    folder.mkdir(exist_ok=True)
    (folder / "torque.crv").write_text(curve_text(torque))
    (folder / "car.ini").write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / "car.ini"


def convert(folder, *changes, torque=TORQUE):
    return convert_ini(write_car(folder, edited(*changes), torque))


def line_of(words):
    return CAR[: CAR.index(words)].count("\n") + 1
