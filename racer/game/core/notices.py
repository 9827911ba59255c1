"""Messages that stay on screen for a few seconds."""

import sys

_SHORTEST, _A_CHARACTER = 2.0, 0.05  # s on screen, and more for each character
_MOST = 3


def say(note: str) -> None:
    """Write a note on the terminal, which must not obey any escape codes from a file."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in note)
    print(f"racer: note: {text}.", file=sys.stderr, flush=True)


class NoticeBoard:
    def __init__(self) -> None:
        self._notices: dict[str, tuple[str, float]] = {}  # text and seconds left, by topic
        self._complaint = ""  # the latest, which others do not push off the screen

    def post(self, text: str, topic: str | None = None) -> None:
        """Show a message, in place of the last one on the same topic."""
        self.withdraw(topic or text)
        self._notices[topic or text] = text, _SHORTEST + _A_CHARACTER * len(text)

    def complain(self, text: str) -> None:
        """Show a message that must not be missed, on the terminal too."""
        self.post(text)
        self._complaint = text
        say(text)

    def withdraw(self, topic: str) -> None:
        self._notices.pop(topic, None)

    def age(self, seconds: float) -> None:
        self._notices = {
            topic: (text, left - seconds)
            for topic, (text, left) in self._notices.items()
            if left > seconds
        }

    @property
    def shown(self) -> list[str]:
        texts = [text for text, _ in self._notices.values()]
        if self._complaint in texts[:-_MOST]:
            return [self._complaint, *texts[1 - _MOST :]]
        return texts[-_MOST:]
