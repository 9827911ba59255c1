"""The keys of a .tir file that Racer does not use, so that none is dropped in silence."""

import re
from collections.abc import Collection, Iterator, Mapping

from racer.config.errors import nearest
from racer.formats.text import DECIMAL

# Parts of the standard that are not modelled at all. Nearly every real file has some.
_GROUPS = {
    "turn slip": r"[PQ][A-Z]{2}P\d|LMPHI",
    "belt dynamics": r"BELT_\w+|FREQ_\w+|DAMP_\w+|MBELT|QTZ1|LGYR|PCMZ1|Q_BV[XT]",
    "Q_FZ1, and the vertical force's terms of camber": r"Q_?(FZ[13]|FCY2|CAM\d?|FYS\d)",
    "the patch's width and contour": r"Q_?RB\d|ENV_C\d|MC_CONTOUR_[AB]",
    "bottoming on the rim": r"BOTTOM\w+",
    "ranges of validity but FZMAX": r"(KPU|ALP|CAM|PRES)M(IN|AX)|FZMIN",
    "pressure terms, which only mf61 has": r"PP(X|Y|Z|MX)\d|QP[XZ]\d|QPFZ\d|PTX4|PTY3",
}
_COEFFICIENT = re.compile(r"[PQRS][A-Z]{2,3}\d{1,2}|L[A-Z]{1,5}|\w+AL_STIFFNESS")
_NEUTRAL = {"LMUV": 0.0, "PKY4": 2.0}  # other scale factors are 1, and other coefficients 0


def _group_of(key: str) -> str | None:
    return next((title for title, keys in _GROUPS.items() if re.fullmatch(keys, key)), None)


def _active(unused: Mapping[str, str]) -> Iterator[str]:
    """Yield the keys whose numbers would have had an effect."""
    for key, text in unused.items():
        digits = text.lower().replace("d", "e")
        neutral = _NEUTRAL.get(key, float(key.startswith("L") and "_" not in key))
        if DECIMAL.fullmatch(digits) and float(digits) != neutral:
            yield key


def dropped_keys(unused: Mapping[str, str], absent: Collection[str]) -> list[str]:
    """Return the coefficients that have no effect, and what look like slips for `absent` keys."""
    found = []
    for key in (key for key in _active(unused) if not _group_of(key)):
        shuffled = [name for name in absent if sorted(name) == sorted(key)]
        meant = shuffled[0] if shuffled else nearest(key, absent, 0.88)
        if meant or _COEFFICIENT.fullmatch(key):
            found.append(f"{key} (did you mean {meant}?)" if meant else key)
    return found


def groups_not_modelled(unused: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_group_of, _active(unused)))))
