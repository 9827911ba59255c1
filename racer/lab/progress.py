"""A bar in the terminal for long work."""

import contextlib
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(
    name: str, total: int, done: int, shown: bool
) -> Iterator[Callable[[int, str], None]]:
    """Yield a function of how much more is done, and of a note to show beside it."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[note]}"),
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, disable=not shown, redirect_stdout=False
    ) as bar:
        task = bar.add_task(repr(name)[1:-1], total=total, completed=done, note="")
        yield lambda more, note: bar.update(
            task, completed=min(bar.tasks[0].completed + more, total), note=note
        )
