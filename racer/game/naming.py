"""Asking for the name under which to keep a drive."""

from collections.abc import Callable

import pygame

from racer.config.errors import InputError
from racer.game.drives import LONGEST_NAME, DriveFile
from racer.render.overlays.panel import Prompt


class Naming:
    def __init__(self, file: DriveFile, notify: Callable[[str], None]) -> None:
        self._file, self._notify = file, notify
        self.prompt = Prompt("Keep this drive as", file.usual_name(), selected=True)
        pygame.key.start_text_input()
        pygame.key.set_repeat(400, 40)

    def handle(self, event: pygame.Event) -> bool:
        """Take an event, and say whether the question is settled."""
        key = event.key if event.type == pygame.KEYDOWN else None
        text = "" if self.prompt.selected else self.prompt.text
        if event.type == pygame.TEXTINPUT:
            self._edit(text + event.text)
        elif key == pygame.K_BACKSPACE:
            self._edit(text[:-1])
        elif key in (pygame.K_RIGHT, pygame.K_END):
            self._edit(self.prompt.text)
        elif key == pygame.K_ESCAPE or (
            key in (pygame.K_RETURN, pygame.K_KP_ENTER) and self._keep()
        ):
            pygame.key.stop_text_input()
            pygame.key.set_repeat()
            return True
        return False

    def _edit(self, text: str) -> None:
        self.prompt = Prompt(self.prompt.question, text[:LONGEST_NAME], selected=False)

    def _keep(self) -> bool:
        try:
            self._notify(f"Kept as {self._file.keep(self.prompt.text)}")
        except InputError as error:
            self.prompt = self.prompt._replace(complaint=str(error))
            return False
        return True
