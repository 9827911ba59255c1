"""How long commands take, by the clock on the wall. Run: python -m tests.benchmarks.commands"""

import tempfile
import time

from tests.benchmarks.turns import machine
from tests.support import run_python


def seconds(home, words):
    before = time.perf_counter()
    result = run_python("-m", "racer", *words.split(), RACER_HOME=home, PYTHONDONTWRITEBYTECODE="")
    assert result.returncode == 0, result.stderr
    return time.perf_counter() - before


def main():
    print(machine())
    with tempfile.TemporaryDirectory() as home:
        print(f"{seconds(home, 'run braking'):6.2f} s  racer run braking, compiling the car")
        for words in ("--help", "run braking", "run step_steer"):
            print(f"{min(seconds(home, words) for _ in range(7)):6.2f} s  racer {words}")


if __name__ == "__main__":
    main()
