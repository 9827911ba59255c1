import json
import socket
import struct

import pytest

from racer import Controls, InputError, Simulation
from racer.config.settings import Telemetry
from racer.telemetry.stream import Stream


@pytest.fixture
def listener():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(10)
        yield udp


@pytest.fixture
def now():
    sim = Simulation(track="flat")
    sim.reset(25)
    sim.step(Controls(brake=1, gear=3), 250)
    return sim.channels()


def send(kind, listener, channels, times=1):
    stream = Stream(Telemetry(stream=kind, stream_port=listener.getsockname()[1]))
    for _ in range(times):
        stream.send(channels, 6800)
    stream.close()


def test_it_is_off_and_to_loopback_unless_told_otherwise(listener, now):
    assert (Telemetry().stream, Telemetry().stream_address) == ("off", "127.0.0.1")
    send("off", listener, now)
    send("json", listener, now | {"t": 99.0})
    assert json.loads(listener.recv(65535)) == now | {"t": 99.0}


def test_outgauge_has_live_for_speeds_layout(listener, now):
    send("outgauge", listener, now)
    packet = listener.recv(65535)
    assert len(packet) == 96 and struct.unpack_from("<I", packet) == (250,) and packet[10] == 4
    assert struct.unpack_from("<2f", packet, 12) == pytest.approx((now["speed"], now["rpm"]))
    assert struct.unpack_from("<I3f", packet, 44) == (1024, 0, 1, 0)  # only the ABS light


def test_a_listener_that_never_reads_and_a_wild_state_stop_nothing(listener, now):
    send("json", listener, now, times=3000)
    send("outgauge", listener, now | {"speed": 1e300})
    assert json.loads(listener.recv(65535)) == now


def test_the_address_must_be_a_number():
    with pytest.raises(InputError, match="stream_address: must be a number"):
        Simulation(settings={"telemetry.stream_address": "dashboard"})
