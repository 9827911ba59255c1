"""The Gymnasium environment on a Simulation, and its vector form on a Fleet."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from racer.common import Numbers
from racer.config.errors import InputError, number, quoted
from racer.config.setup import Setup
from racer.lab.gym.task import OBSERVATION_LIMIT, OBSERVATION_SIZE, Actions, Task
from racer.sim.controls import Controls
from racer.sim.fleet import Fleet
from racer.sim.simulation import Simulation
from racer.sim.stopping import NotFiniteError

if TYPE_CHECKING:
    from racer.render.offscreen import Offscreen

Settings = Mapping[str, Any]
Picture = NDArray[np.uint8]

_METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}


def _spaces(actions: Actions) -> tuple[Box, Box]:
    """Return new spaces of observations and actions, since each holds its own seed."""
    seen = Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (OBSERVATION_SIZE,))
    return seen, Box(-1, 1, (actions.size,))


def _steps_an_action(control_rate: float, setup: Setup) -> int:
    step = setup.settings.physics.step
    return round(1 / (step * number("control_rate", control_rate, 0.1, 1 / step)))


class _Camera:
    """Opens OpenGL and pygame only when a picture is first asked for."""

    def __init__(self, mode: str | None, size: tuple[int, int]) -> None:
        if mode not in (None, *_METADATA["render_modes"]):
            raise InputError(f"render_mode must be 'rgb_array' or None, not {quoted(mode)}")
        width, height = (int(number("render_size", side, 16, 8192)) for side in size)
        self._size, self._screens = (width, height), list["Offscreen"]()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_screens": []}

    def picture(self, sim: Simulation, index: int = 0) -> Picture:
        from racer.render.offscreen import Offscreen

        if index == len(self._screens):  # one for each car, since a chase camera has a memory
            graphics = sim.setup.settings.graphics
            self._screens.append(Offscreen(self._size, view=graphics.view, camera=graphics.camera))
        return self._screens[index].picture(sim.road, sim.setup, sim.channels(), sim.cones)

    def close(self) -> None:
        while self._screens:
            self._screens.pop().close()


class RacerEnv(gymnasium.Env[Any, Any]):
    """`control_rate` is actions in a simulated second. Other arguments are Simulation's."""

    metadata = _METADATA

    def __init__(
        self,
        control_rate: float = 20,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 360),
        wheel_torque: float | None = None,
        **setup: Any,
    ) -> None:
        self.render_mode, self._camera = render_mode, _Camera(render_mode, render_size)
        self._actions = Actions(wheel_torque)
        self.sim = Simulation(**setup)
        self._task = Task(self.sim.road, 1)
        self._steps = _steps_an_action(control_rate, self.sim.setup)
        self.metadata = _METADATA | {"render_fps": control_rate}
        self.observation_space, self.action_space = _spaces(self._actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.sim.reset(**self._task.start(self.np_random, options or {}))
        self._task.begin(self._read)
        return self._task.observe(self._read)[0], self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        controls, failed = Controls(**self._actions.controls(action)), False
        try:
            self.sim.step(controls, self._steps)
        except NotFiniteError:
            failed = True
        reward, terminated = self._task.judge(self._read, np.array([failed]))
        observation = self._task.observe(self._read)[0]
        return observation, float(reward[0]), bool(terminated[0]), False, self._info()

    def render(self) -> Any:
        return self._camera.picture(self.sim) if self.render_mode else None

    def close(self) -> None:
        self._camera.close()
        self.sim.stop_recording()

    def _read(self, channel: str) -> Numbers:
        return np.array([self.sim[channel]])

    def _info(self) -> dict[str, Any]:
        return {name: float(values[0]) for name, values in self._task.report(self._read).items()}


class RacerVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what as many RacerEnvs give in a SyncVectorEnv. `cars` has each one's own settings."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        cars: Sequence[Settings] | None = None,
        threads: int | None = None,
        max_episode_steps: int | None = None,
        control_rate: float = 20,
        render_mode: str | None = None,
        render_size: tuple[int, int] = (640, 360),
        wheel_torque: float | None = None,
        **setup: Any,
    ) -> None:
        self.render_mode, self._camera = render_mode, _Camera(render_mode, render_size)
        self._actions = Actions(wheel_torque)
        if cars is not None and len(cars) != num_envs:
            raise InputError(f"cars has {len(cars)} entries, but num_envs is {num_envs}")
        common = Simulation(**setup)
        self.fleet = Fleet(cars or [{}] * num_envs, config=common.sources, threads=threads)
        if any(tables.spec["step"] != common.build.spec["step"] for tables in self.fleet.builds):
            raise InputError("physics.step must be the same for all cars. Give it in settings")
        self._task = Task(self.fleet.road, num_envs)
        self._steps = _steps_an_action(control_rate, common.setup)
        self.num_envs, self._longest = num_envs, max_episode_steps or np.inf
        self.metadata = self.metadata | {"render_fps": control_rate}
        self.single_observation_space, self.single_action_space = _spaces(self._actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._randoms = [np_random()[0] for _ in range(num_envs)]
        self._lengths, self._ended = np.zeros(num_envs, int), np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Settings | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """One seed gives the cars seed, seed + 1 and so on."""
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} booleans, not {quoted(mask)}")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise InputError(f"give one seed, or {self.num_envs}, not {len(seed)}")
        for n, own in enumerate(() if seed is None else seed):
            if mask[n] and own is not None:
                self._randoms[n] = np_random(int(own))[0]
        self._restart(mask, options)
        return self._task.observe(self.fleet.__getitem__), self._infos()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self.fleet.step(self._actions.controls(actions, self.num_envs), self._steps)
        rewards, terminated = self._task.judge(self.fleet.__getitem__, self.fleet.failed)
        self._lengths += 1
        if (ended := self._ended.copy()).any():
            self._restart(ended, {})
            rewards[ended], terminated[ended] = 0, False
        truncated = self._lengths >= self._longest
        self._ended = terminated | truncated
        observations = self._task.observe(self.fleet.__getitem__)
        return observations, rewards, terminated, truncated, self._infos()

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return tuple(
            self._camera.picture(self.fleet.simulation(n), n) for n in range(self.num_envs)
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._camera.close()

    def _restart(self, mask: NDArray[np.bool_], options: Settings) -> None:
        chosen = np.flatnonzero(mask)
        if starts := [self._task.start(self._randoms[n], options) for n in chosen]:
            self.fleet.reset(**{key: [s[key] for s in starts] for key in starts[0]}, which=chosen)
        self._task.begin(self.fleet.__getitem__)
        self._lengths[chosen], self._ended[chosen] = 0, False

    def _infos(self) -> dict[str, Any]:
        report = self._task.report(self.fleet.__getitem__)
        return report | {f"_{name}": np.ones(self.num_envs, bool) for name in report}
