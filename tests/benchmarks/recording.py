"""What recording and verifying cost. Run: python -m tests.benchmarks.recording (Linux only)

The drive is the game's: new controls every 10 steps, and 60 frames to a second.
"""

import math
import os
import tempfile
import time
from pathlib import Path

import racer


def drive(sim, seconds):
    """Return the CPU time of a frame [ms]."""
    start = time.process_time()
    for _ in range(100 * seconds):
        t = sim["t"]
        sim.step(racer.Controls(steer=0.05 * math.sin(t), throttle=0.3 + 0.2 * math.sin(t / 7)), 10)
    return (time.process_time() - start) / (60 * seconds) * 1000


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    with tempfile.TemporaryDirectory() as folder:
        path, sim = Path(folder, "drive.racer"), racer.Simulation(track="flat")
        without, recorded = [], []
        for _ in range(5):
            without.append(drive(sim, 20))
            sim.record(path)
            recorded.append(drive(sim, 20))
            sim.stop_recording()
        print(f"Recording adds {min(recorded) - min(without):.3f} ms to a frame")

        sim.reset()
        sim.record(path)
        memory = []
        for _ in range(6):
            drive(sim, 600)
            memory.append(f"{resident_megabytes():.0f}")
        sim.stop_recording()
        print(f"An hour takes {path.stat().st_size / 60e6:.2f} MB a minute")
        print(f"Resident memory after each ten minutes: {', '.join(memory)} MB")

        sim.reset()
        sim.record(path)
        drive(sim, 600)
        sim.stop_recording()
        start = time.process_time()
        racer.verify(path, exact=True)
        print(f"Verifying ten minutes exactly takes {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
