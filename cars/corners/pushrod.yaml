# The left front corner of a Formula Student car: two wishbones, a pushrod, a rocker and a rack.
# Change only the points, here or from a CSV of name, x, y, z. All that is below follows them.
#
#   racer model rig  THIS.yaml --plot curves.png     camber, toe, roll centre and the rest
#   racer model view THIS.yaml                       watch it move
model: pushrod

# In metres, at ride height: x forward, y to the left of the car's middle, z up from the road.
points:
  wheel_center:   [ 0.000, 0.610, 0.254]
  lower_front:    [ 0.160, 0.200, 0.117]
  lower_rear:     [-0.160, 0.200, 0.129]
  lower_outer:    [ 0.006, 0.570, 0.135]
  upper_front:    [ 0.130, 0.260, 0.308]
  upper_rear:     [-0.130, 0.260, 0.304]
  upper_outer:    [-0.010, 0.548, 0.365]
  tie_inner:      [ 0.060, 0.215, 0.156]    # the end of the rack
  tie_outer:      [ 0.072, 0.591, 0.180]
  pushrod_outer:  [ 0.000, 0.530, 0.160]    # on the lower wishbone
  pushrod_inner:  [ 0.000, 0.290, 0.520]    # on the rocker
  rocker_pivot:   [ 0.000, 0.220, 0.480]
  rocker_axis:    [ 0.040, 0.220, 0.480]    # any other point on the rocker's axis
  damper_rocker:  [ 0.000, 0.235, 0.575]
  damper_chassis: [ 0.000, 0.040, 0.560]

parameters:
  wheelbase: 1.55       # [m] for the rig's Ackermann curve. A car uses its own
  # The rest are for `racer model run` and `view`. A car has its own spring and damper.
  travel: 0.025         # [m] each way
  rack_travel: 0.025    # [m] each way
  spring_rate: 22000    # [N/m]
  spring_load: 600      # [N] at ride height
  damping: 1500         # [N s/m]

gravity: [0, 0, -9.81]

frames:
  lower_axis: {origin: lower_rear, z: [lower_rear, lower_front]}
  upper_axis: {origin: upper_rear, z: [upper_rear, upper_front]}
  rocker_hinge: {origin: rocker_pivot, z: [rocker_pivot, rocker_axis]}
  # With no camber or toe: a car file's camber_deg and toe_deg add those, as shims do.
  axle: {origin: wheel_center, z: [0, 1, 0]}
  slide: {origin: tie_inner, z: [0, 1, 0]}

# Each link's mass sits at one of its joints. The chassis is the ground.
bodies:
  lower_wishbone: &link
    mass: 0.5
    inertia: [0.004, 0.004, 0.004]
    position: lower_outer
    shapes: [{type: sphere, radius: 0.013}]
  upper_wishbone: {<<: *link, position: upper_outer}
  tie_rod: {<<: *link, mass: 0.2, position: tie_outer}
  pushrod: {<<: *link, mass: 0.2, position: pushrod_outer}
  rocker: {<<: *link, mass: 0.2, position: rocker_pivot}
  rack:
    mass: 0.6
    inertia: [0.004, 0.004, 0.0001]
    position: slide
    orientation: slide
    shapes: [{type: cylinder, radius: 0.011, length: 0.2, frame: body, position: [0, 0, -0.1]}]
  upright:
    mass: 1.8
    inertia: [0.01, 0.01, 0.01]
    position: axle
    orientation: axle
    shapes: [{type: cylinder, radius: 0.035, length: 0.05}]
  wheel:
    mass: 6.5
    inertia: [0.13, 0.13, 0.22]
    position: axle
    orientation: axle
    shapes: [{type: cylinder, radius: 0.254, length: 0.18, color: "#aab4c4", opacity: 0.3}]

joints:
  # A wishbone's rear bearing is free along the axis, so that no constraint repeats another.
  lower_front: {type: spherical, body1: lower_wishbone, location: lower_front}
  lower_rear: {type: generic, fix: [dx, dy], body1: lower_wishbone, location: lower_axis, orientation: lower_axis}
  lower_outer: {type: spherical, body1: lower_wishbone, body2: upright, location: lower_outer}
  upper_front: {type: spherical, body1: upper_wishbone, location: upper_front}
  upper_rear: {type: generic, fix: [dx, dy], body1: upper_wishbone, location: upper_axis, orientation: upper_axis}
  upper_outer: {type: spherical, body1: upper_wishbone, body2: upright, location: upper_outer}
  rack: {type: prismatic, body1: rack, location: slide, orientation: slide}
  tie_inner: {type: spherical, body1: tie_rod, body2: rack, location: tie_inner}
  tie_outer: {type: spherical, body1: tie_rod, body2: upright, location: tie_outer}
  # For a rod on the upright, or a pullrod on the upper wishbone, change this body2.
  pushrod_outer: {type: spherical, body1: pushrod, body2: lower_wishbone, location: pushrod_outer}
  pushrod_inner: {type: spherical, body1: pushrod, body2: rocker, location: pushrod_inner}
  rocker: {type: revolute, body1: rocker, location: rocker_hinge, orientation: rocker_hinge}
  hub: {type: revolute, body1: wheel, body2: upright, location: axle, orientation: axle}

forces:
  spring:
    type: spring_damper
    body1: rocker
    point1: damper_rocker
    point2: damper_chassis
    stiffness: =spring_rate
    damping: =damping
    preload: =-spring_load

measures:
  rise: {type: displacement, body1: upright, component: z, offset: initial}
  slide: {type: displacement, body1: rack, component: y, offset: initial}
  axle_x: {type: direction, body1: upright, vector: [1, 0, 0], component: z}
  axle_y: {type: direction, body1: upright, vector: [0, 1, 0], component: z}
  axle_z: {type: direction, body1: upright, vector: [0, 0, 1], component: z}

# Two bounces, and then once from lock to lock.
drivers:
  post: {measure: rise, motion: "travel * sin(pi * t)^3 * (t < 4)"}
  steering: {measure: slide, motion: "rack_travel * sin(pi * t / 2)^3 * (t > 4)"}

outputs:
  camber_deg: -asin(axle_z) * 180 / pi
  toe_deg: atan2(axle_x, axle_y) * 180 / pi

solver: {type: HHT, end_time: 8, step: 0.002, output_step: 0.01}
