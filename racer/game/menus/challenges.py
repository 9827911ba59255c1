"""The challenges: their list, each one's page before and after a try, and your records."""

from functools import partial
from typing import Any

from racer.config.challenge import MEDALS, Challenge
from racer.config.settings import AUTO
from racer.formats.challenges import bundled_challenges
from racer.game.app.drive_screen import DriveScreen
from racer.game.core.titles import title_of
from racer.game.menus.lessons import leaving
from racer.game.storage.records import Listed, Record, best_laps, score_text
from racer.physics.registry import METHODS, MODELS, MODELS_BY_NAME
from racer.render.menus.rows import Button, Choice, Heading, Link, Page, Row, Text

_AUTOMATIC = {"Automatic": AUTO}
_CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "tire_model": ("Tire model", _AUTOMATIC | {title_of(model): model.key for model in MODELS}),
    "method": ("Method", _AUTOMATIC | {title_of(method): method.number for method in METHODS}),
}


def _record_row(record: Record, with_car: bool) -> Row:
    model = MODELS_BY_NAME.get(record.tire_model)
    law = f"{title_of(model) if model else record.tire_model} ({record.method.split(' ')[0]})"
    parts = record.car, record.tire, record.tire_model, f"method {record.method}", record.date
    return Button(
        f"{record.car} · " * with_car + law,
        lambda: None,
        score_text(record.goal, record.score),
        help=" · ".join(parts),
        medal=record.medal,
    )


def records_page(game: DriveScreen) -> Page:
    def section(listed: list[Listed], with_car: bool) -> list[Row]:
        rows: list[Row] = []
        for title in dict.fromkeys(each.of for each in listed):
            rows.append(Heading(f"Best laps of {title}" if with_car else title))
            rows += (_record_row(record, with_car) for of, record in listed if of == title)
        return rows

    def rows() -> list[Row]:
        found = section(game.records.of_challenges(), False) + section(best_laps(), True)
        return found or [Text("None yet. Drive a valid lap, or try a challenge.")]

    return Page("Records", rows)


def challenges_page(game: DriveScreen) -> Page:
    def link(challenge: Challenge) -> Link:
        records, page = game.records.of(challenge), challenge_page(game, challenge)
        medal = max((r.medal for r in records), key=("", *MEDALS).index, default="")
        best = score_text(challenge.goal, records[0].score) if records else ""
        return Link(challenge.name, page, best, help=challenge.description, medal=medal)

    return Page("Challenges", lambda: [*map(link, bundled_challenges()), *leaving(game)])


def challenge_page(game: DriveScreen, challenge: Challenge) -> Page:
    def begin() -> None:
        game.close_menu()
        game.begin_challenge(challenge, game.challenge_setup)

    def choice(key: str) -> Row:
        label, options = _CHOICES[key]
        now = next(name for name, v in options.items() if v == game.challenge_setup.get(key, AUTO))
        about = "Each setup has medals and a record of its own."
        return Choice(label, now, [*options], partial(choose, key), help=about)

    def choose(key: str, name: str) -> None:
        game.challenge_setup[key] = _CHOICES[key][1][name]

    def rows() -> list[Row]:
        contest = game.contest if game.contest and game.contest.challenge == challenge else None
        verdict, records = contest and contest.verdict, game.records.of(challenge)
        medals = (contest.medals if contest else {}).items()
        needed = " · ".join(f"{m.capitalize()} {score_text(challenge.goal, s)}" for m, s in medals)
        return [
            Text(verdict.text if verdict else challenge.description, bright=True),
            *[Text(needed)] * bool(needed),
            Button("Try again" if contest else "Start", begin, help=challenge.description),
            *map(choice, _CHOICES),
            *[Link("All challenges", challenges_page(game))] * bool(contest),
            *leaving(game),
            *[Heading("Your records")] * bool(records),
            *(_record_row(record, False) for record in records),
        ]

    return Page(challenge.name, rows)
