"""Asking for the name under which to save a drive or a car."""

from collections.abc import Callable

import pygame

from racer.config.errors import InputError
from racer.game.storage.paths import LONGEST_NAME
from racer.render.overlays.panel import Prompt

_ANSWERS = {pygame.K_ESCAPE: "back", pygame.K_RETURN: "accept", pygame.K_KP_ENTER: "accept"}


class SaveDialog:
    """`save` gets the name. If it raises InputError, that shows and the name is asked again."""

    def __init__(self, question: str, name: str, save: Callable[[str], None]) -> None:
        self._save = save
        self.prompt = Prompt(question, name, selected=True)
        pygame.key.start_text_input()
        pygame.key.set_repeat(400, 40)

    def handle(self, event: pygame.Event) -> bool:
        """Take an event, and say whether the question is settled."""
        key = event.key if event.type == pygame.KEYDOWN else 0
        text = "" if self.prompt.selected else self.prompt.text
        if event.type == pygame.TEXTINPUT:
            self._edit(text + event.text)
        elif key == pygame.K_BACKSPACE:
            self._edit(text[:-1])
        elif key in (pygame.K_RIGHT, pygame.K_END):
            self._edit(self.prompt.text)
        return key in _ANSWERS and self.answer(_ANSWERS[key])

    def answer(self, command: str) -> bool:
        """Take a menu's command, and say whether the question is settled."""
        settled = command == "back" or (command == "accept" and self._keep())
        if settled:
            pygame.key.stop_text_input()
            pygame.key.set_repeat()
        return settled

    def _edit(self, text: str) -> None:
        self.prompt = Prompt(self.prompt.question, text[:LONGEST_NAME], selected=False)

    def _keep(self) -> bool:
        try:
            self._save(self.prompt.text)
        except InputError as error:
            self.prompt = self.prompt._replace(complaint=str(error))
            return False
        return True
