"""Magic Formula 5.2 and 6.1 in plain Python, one point at a time, sharing no code with Racer.

After Pacejka, Tire and Vehicle Dynamics, 2nd and 3rd editions, 4.3.2: steady state, forward
travel, no turn slip. It is fed tan α and sin γ, and has no guard but E ≤ 1.
"""

import re
from math import atan, copysign, cos, exp, hypot, pi, sin, tan


class Coefficients(dict):
    def __getattr__(self, name):
        return self.get(name, 1.0 if name.startswith("L") else 2.0 if name == "PKY4" else 0.0)


def read(text):
    pairs = re.findall(r"(?m)^\s*(\w+)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*(?:[$!]|$)", text)
    return Coefficients({name.upper(): float(value) for name, value in pairs})


def _sign(x):
    return copysign(1.0, x)


def _phase(b, c, e, x):
    return c * atan(b * x - min(e, 1.0) * (b * x - atan(b * x)))


def _weight(b, c, e, x, shift):
    return cos(_phase(b, c, e, x + shift)) / cos(_phase(b, c, e, shift))


def _side_force(c, six, fz, t, camber, dp):
    """Return Fy in pure slip, with its B C, D, stiffness and two shifts."""
    fz0 = c.FNOMIN * c.LFZO
    dfz, g = fz / fz0 - 1, camber if six else camber * c.LGAY
    d = (c.PDY1 + c.PDY2 * dfz) * (1 - c.PDY3 * g**2) * c.LMUY * fz
    sv = fz * (c.PVY1 + c.PVY2 * dfz) * c.LVY * c.LMUY
    sv_camber = fz * (c.PVY3 + c.PVY4 * dfz) * g * c.LMUY
    sh = (c.PHY1 + c.PHY2 * dfz) * c.LHY
    if six:
        d *= 1 + c.PPY3 * dp + c.PPY4 * dp**2
        k = sin(c.PKY4 * atan(fz / fz0 / ((c.PKY2 + c.PKY5 * g**2) * (1 + c.PPY2 * dp))))
        k *= c.PKY1 * fz0 * (1 + c.PPY1 * dp) * (1 - c.PKY3 * abs(g)) * c.LKY
        sv_camber *= c.LKYC
        k_camber = fz * (c.PKY6 + c.PKY7 * dfz) * (1 + c.PPY5 * dp) * c.LKYC
        sh += (k_camber * g - sv_camber) / k
    else:
        k = c.PKY1 * fz0 * sin(2 * atan(fz / (c.PKY2 * fz0))) * (1 - c.PKY3 * abs(g)) * c.LKY
        sh += c.PHY3 * g
    shape, x = c.PCY1 * c.LCY, t + sh
    e = 1 + six * c.PEY5 * g**2 - (c.PEY3 + c.PEY4 * g) * _sign(x)
    e *= (c.PEY1 + c.PEY2 * dfz) * c.LEY
    fy = d * sin(_phase(k / (shape * d), shape, e, x)) + sv + sv_camber
    return fy, k / d, d, k, sh, sv + sv_camber


def forces(c, fz, kappa, alpha, gamma, pressure=None):
    """Return Fx, Fy and Mz in combined slip."""
    six, t, camber = c.FITTYP in (61, 62), tan(alpha), sin(gamma)
    dfz, r0 = fz / (c.FNOMIN * c.LFZO) - 1, c.UNLOADED_RADIUS
    dp = (pressure or c.INFLPRES) / c.NOMPRES - 1 if six and c.NOMPRES else 0.0

    g = camber if six else camber * c.LGAX
    d = (c.PDX1 + c.PDX2 * dfz) * (1 - c.PDX3 * g**2) * c.LMUX * fz
    d *= 1 + c.PPX3 * dp + c.PPX4 * dp**2
    kx = fz * (c.PKX1 + c.PKX2 * dfz) * exp(c.PKX3 * dfz) * c.LKX
    kx *= 1 + c.PPX1 * dp + c.PPX2 * dp**2
    shape, x = c.PCX1 * c.LCX, kappa + (c.PHX1 + c.PHX2 * dfz) * c.LHX
    e = (c.PEX1 + c.PEX2 * dfz + c.PEX3 * dfz**2) * (1 - c.PEX4 * _sign(x)) * c.LEX
    fx = d * sin(_phase(kx / (shape * d), shape, e, x))
    fx += fz * (c.PVX1 + c.PVX2 * dfz) * c.LVX * c.LMUX
    b = (c.RBX1 + six * c.RBX3 * camber**2) * cos(atan(c.RBX2 * kappa)) * c.LXAL
    fx *= _weight(b, c.RCX1, c.REX1 + c.REX2 * dfz, t, c.RHX1)

    pure, bc, dy, ky, shy, svy = _side_force(c, six, fz, t, camber, dp)
    b = (c.RBY1 + six * c.RBY4 * camber**2) * cos(atan(c.RBY2 * (t - c.RBY3))) * c.LYKA
    weight = _weight(b, c.RCY1, c.REY1 + c.REY2 * dfz, kappa, c.RHY1 + c.RHY2 * dfz)
    induced = dy * (c.RVY1 + c.RVY2 * dfz + c.RVY3 * camber) * cos(atan(c.RVY4 * t))
    fy = pure * weight + induced * sin(c.RVY5 * atan(c.RVY6 * kappa)) * c.LVYKA

    def equivalent(angle):
        return atan(hypot(tan(angle), kx / ky * kappa))

    g = camber if six else camber * c.LGAZ
    x = t + c.QHZ1 + c.QHZ2 * dfz + (c.QHZ3 + c.QHZ4 * dfz) * g
    b = (c.QBZ1 + c.QBZ2 * dfz + c.QBZ3 * dfz**2) * (1 + c.QBZ4 * g + c.QBZ5 * abs(g))
    b *= c.LKY / c.LMUY
    e = 1 + (c.QEZ4 + c.QEZ5 * g) * 2 / pi * atan(b * c.QCZ1 * x)
    e *= c.QEZ1 + c.QEZ2 * dfz + c.QEZ3 * dfz**2
    trail = fz * r0 / c.FNOMIN * (c.QDZ1 + c.QDZ2 * dfz) * (1 + c.QDZ3 * g + c.QDZ4 * g**2) * c.LTR
    trail *= (1 - c.PPZ1 * dp) * cos(_phase(b, c.QCZ1, e, equivalent(x))) * cos(alpha)
    leaning = (c.QDZ8 + c.QDZ9 * dfz) * (1 + c.PPZ2 * dp) * g
    if six:
        leaning = (leaning + (c.QDZ10 + c.QDZ11 * dfz) * abs(g) * g) * c.LKZC
    residual = fz * r0 * ((c.QDZ6 + c.QDZ7 * dfz) * c.LRES + leaning) * c.LMUY * cos(alpha)
    b = c.QBZ9 * c.LKY / c.LMUY + c.QBZ10 * bc
    residual *= cos(atan(b * equivalent(t + shy + svy / ky)))
    arm = r0 * (c.SSZ1 + c.SSZ2 * fy / c.FNOMIN + (c.SSZ3 + c.SSZ4 * dfz) * camber) * c.LS
    upright = _side_force(c, six, fz, t, 0.0, dp)[0] if six else pure
    return fx, fy, -trail * upright * weight + residual + arm * fx
