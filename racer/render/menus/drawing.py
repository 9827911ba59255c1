"""How a menu looks. It stands along the window's left edge, laid out in 720p pixels."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from racer.render.menus.rows import Button, Choice, Heading, Link, Row, Slider, Text, Toggle
from racer.render.overlays import style
from racer.render.overlays.panel import Pen

WIDTH = 400
TITLE_HEIGHT, FOOT_HEIGHT = 62, 112
TRACK = 186, 296  # x of a slider's two ends
_LEFT, _RIGHT = 22, WIDTH - 22
_ROW, _HEADING, _LINE = 30, 34, 19
_PICTURED, _PICTURE_WIDTH = 58, 112  # the height of a row with a picture
_LINE_LENGTH = 48  # characters of a Text that are sure to fit a line
_HELP_LINES = 4
_PAPER, _FOCUS = (*style.BACKING[:3], 244), (38, 62, 88, 255)


class View(NamedTuple):
    """All that decides a menu's pixels."""

    title: str
    rows: Sequence[Row]
    focus: int
    first: int  # the top row that shows
    nested: bool
    footer: str


def height_of(row: Row) -> int:
    if isinstance(row, Text):
        return _LINE * (len(row.label) // _LINE_LENGTH + 1) + 12
    return _HEADING if isinstance(row, Heading) else _PICTURED if row.picture else _ROW


def placed(rows: Sequence[Row], first: int, height: float) -> Iterator[tuple[int, int]]:
    """Yield the number and the top of each row that shows in a menu of this height."""
    top = TITLE_HEIGHT
    for number in range(first, len(rows)):
        if top + height_of(rows[number]) > height - FOOT_HEIGHT and number > first:
            return
        yield number, top
        top += height_of(rows[number])


def draw(pen: Pen, view: View) -> None:
    pen.surface.fill(_PAPER)
    if view.nested:
        _chevron(pen, _LEFT + 4, 32, -1, style.MUTED, 7)
    indent = 22 * view.nested
    pen.text(view.title, _LEFT + indent, 32, 24, room=_RIGHT - _LEFT - indent)
    shown = list(placed(view.rows, view.first, pen.height))
    for number, top in shown:
        if number == view.focus:
            pen.fill(_FOCUS, 10, top, WIDTH - 20, height_of(view.rows[number]), corner=6)
        _draw_row(pen, view.rows[number], top)
    foot = pen.height - FOOT_HEIGHT
    if len(shown) < len(view.rows):
        each = (foot - TITLE_HEIGHT) / len(view.rows)
        start, length = TITLE_HEIGHT + each * view.first, max(each * len(shown), 8)
        pen.fill(style.RULE, WIDTH - 7, start, 3, length)
    pen.fill(style.WELL, _LEFT, foot + 3, _RIGHT - _LEFT, 1)
    if view.focus >= 0:
        _paragraph(pen, view.rows[view.focus].help, foot + 8, _HELP_LINES, 14, style.TEXT)
    pen.text(view.footer, _LEFT, pen.height - 16, 12, style.MUTED, room=_RIGHT - _LEFT)


def _draw_row(pen: Pen, row: Row, top: int) -> None:
    y, room = top + height_of(row) / 2, _RIGHT - _LEFT
    if isinstance(row, Heading):
        pen.text(row.label.upper(), _LEFT, top + _HEADING - 11, 12, style.GRIPPING, room=room)
        return
    if isinstance(row, Text):
        colour = style.TEXT if row.bright else style.MUTED
        _paragraph(pen, row.label, top + 4, height_of(row) // _LINE, style.NORMAL, colour)
        return
    taken, left = _draw_value(pen, row, y) + 10, _LEFT
    if row.medal:
        pen.dot(style.MEDALS[row.medal], (_RIGHT - taken - 5, y), 6)
        taken += 20
    if row.picture:
        picture = row.picture(round(pen.scale * (_PICTURED - 6)))
        middle = pen.scale * (_LEFT + _PICTURE_WIDTH / 2), pen.scale * y
        pen.surface.blit(picture, picture.get_rect(center=middle))
        left += _PICTURE_WIDTH + 14
    pen.text(row.label, left, y, room=_RIGHT - left - taken)
    if row.level is not None:
        pen.fill(style.WELL, _LEFT, top + _ROW - 4, room, 3)
        start, end = sorted((0.5, (1 + row.level) / 2)) if row.centred else (0.0, row.level)
        pen.fill(style.GOOD, _LEFT + room * start, top + _ROW - 4, room * (end - start), 3)


def _draw_value(pen: Pen, row: Row, y: float) -> float:
    """Draw a row's right side, and return its width."""
    match row:
        case Slider():
            _draw_slider(pen, row, y)
            return _RIGHT - TRACK[0]
        case Toggle(on=on):
            pen.fill(style.GRIPPING if on else style.RULE, _RIGHT - 34, y - 9, 34, 18, corner=9)
            pen.dot(style.TEXT, (_RIGHT - (9 if on else 25), y), 6.5)
            return 42 + pen.text("On" if on else "Off", _RIGHT - 42, y, 14, style.MUTED, "right")
        case Choice(value=value):
            _chevron(pen, TRACK[0] + 3, y, -1, style.MUTED)
            _chevron(pen, _RIGHT - 3, y, 1, style.MUTED)
            text = ("on" if value else "off") if isinstance(value, bool) else str(value)
            pen.text(text, (TRACK[0] + _RIGHT) / 2, y, 14, style.GRIPPING, "centre", room=160)
            return _RIGHT - TRACK[0]
        case Link(value=value):
            _chevron(pen, _RIGHT - 3, y, 1, style.MUTED)
            return 16 + pen.text(value, _RIGHT - 16, y, 14, style.MUTED, "right", room=200)
        case Button(chosen=True):
            pen.line(style.GOOD, (_RIGHT - 14, y), (_RIGHT - 9, y + 5), 2)
            pen.line(style.GOOD, (_RIGHT - 9, y + 5), (_RIGHT, y - 6), 2)
            return 16
        case Button(value=value):
            return pen.text(value, _RIGHT, y, 14, style.MUTED, "right", room=190)
    return 0


def _draw_slider(pen: Pen, row: Slider, y: float) -> None:
    left, length = TRACK[0], TRACK[1] - TRACK[0]
    moved = row.usual is not None and row.value != row.usual
    colour, x = style.SLIDING if moved else style.GRIPPING, left + length * row.share_of(row.value)
    pen.fill(style.RULE, left, y - 2, length, 4)
    pen.fill(colour, left, y - 2, x - left, 4)
    if row.usual is not None:
        pen.fill(style.MUTED, left + length * row.share_of(row.usual) - 1, y - 7, 2, 14)
    pen.dot(style.TEXT, (x, y), 6)
    pen.text(row.text, _RIGHT, y, 13, colour, "right", room=_RIGHT - TRACK[1] - 7)


def _chevron(pen: Pen, x: float, y: float, side: int, colour: style.Colour, size: int = 5) -> None:
    for end in (-size, size):
        pen.line(colour, (x - side * size / 2, y + end), (x + side * size / 2, y), 2)


def _paragraph(pen: Pen, text: str, top: float, most: int, size: int, colour: style.Colour) -> None:
    room, lines = _RIGHT - _LEFT, [""]
    font = style.font(round(size * pen.scale))
    for word in text.split()[:100]:
        longer = f"{lines[-1]} {word}".lstrip()
        if font.size(longer)[0] > room * pen.scale and lines[-1] and len(lines) < most:
            lines.append(word)
        else:
            lines[-1] = longer
    for number, line in enumerate(lines):
        pen.text(line, _LEFT, top + _LINE * (number + 0.5), size, colour, room=room)
