"""The unit of a metric, which follows from its name."""

import re

_UNITS = (  # the first pattern that is found in the name decides
    (r"_deg_per_g$", "deg/g"),
    (r"_g$", "g"),
    (r"_hz$", "Hz"),
    (r"^time_|_time$|^duration$|_t$", "s"),
    (r"speed", "m/s"),
    (r"distance|^path_deviation$", "m"),
    (r"yaw_rate", "rad/s"),
    (r"^yaw_gain$", "1/s"),
    (r"sideslip|angle|alpha", "rad"),
    (r"^drag_area$", "m²"),
    (r"_mz", "N m"),
    (r"_f[xyz]|force", "N"),
    (r"energy", "J"),
)


def with_unit(metric: str) -> str:
    return f"{metric} [{unit}]" if (unit := unit_of(metric)) else metric


def unit_of(metric: str) -> str:
    """Return "" for a ratio, a count or a yes or no."""
    return next((unit for pattern, unit in _UNITS if re.search(pattern, metric)), "")
