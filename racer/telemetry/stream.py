"""Live channels over UDP: JSON for plotting tools, or Live for Speed's OutGauge for dashboards."""

import contextlib
import ipaddress
import socket
import struct
from collections.abc import Mapping

import msgspec

from racer.config.errors import InputError, reason
from racer.config.settings import Telemetry

# Time [ms], car, flags, gear, player; speed, rpm, turbo, temperature, fuel, oil pressure and oil
# temperature; the lights that exist, and those that are on; throttle, brake, clutch; two displays;
# and an identifier.
_OUTGAUGE = struct.Struct("<I4sHBB7f2I3f16s16si")
_PREFERS_KM, _PREFERS_BAR = 16384, 32768
_SHIFT, _HANDBRAKE, _TRACTION, _ABS = 1 << 0, 1 << 2, 1 << 4, 1 << 10


def outgauge_packet(now: Mapping[str, float], limit_rpm: float) -> bytes:
    lights = {
        _SHIFT: now["rpm"] > 0.94 * limit_rpm,
        _HANDBRAKE: now["handbrake"] > 0,
        _TRACTION: now["traction_cut"] > 0.01,
        _ABS: now["abs_cut"] > 0.01,
    }
    return _OUTGAUGE.pack(
        round(1000 * now["t"]) % 2**32, b"RCR", _PREFERS_KM | _PREFERS_BAR,
        round(now["gear_engaged"]) + 1, 0,
        now["speed"], now["rpm"], 0, 0, 1, 0, 0,  # we simulate no turbo, heat, fuel or oil
        sum(lights), sum(light for light, on in lights.items() if on),
        now["throttle"], now["brake"], now["clutch"], b"", b"", 1,
    )  # fmt: skip


class Stream:
    """Never waits: a packet that cannot go at once is dropped."""

    def __init__(self, settings: Telemetry) -> None:
        self._kind, self._target = settings.stream, (settings.stream_address, settings.stream_port)
        self._socket = None
        if self._kind != "off":
            is_v6 = ipaddress.ip_address(settings.stream_address).version == 6
            try:
                self._socket = socket.socket(
                    socket.AF_INET6 if is_v6 else socket.AF_INET, socket.SOCK_DGRAM
                )
            except OSError as error:
                raise InputError(f"telemetry.stream_address: {reason(error)}") from None
            self._socket.setblocking(False)

    def send(self, channels: Mapping[str, float], limit_rpm: float) -> None:
        if self._socket:
            with contextlib.suppress(OSError, OverflowError):
                as_json = self._kind == "json"
                packet = (
                    msgspec.json.encode(dict(channels))
                    if as_json
                    else outgauge_packet(channels, limit_rpm)
                )
                self._socket.sendto(packet, self._target)

    def close(self) -> None:
        if self._socket:
            self._socket.close()
