"""A fit's values and its score, as they are shown."""

from racer.display import Table
from racer.lab.measured.fit import Fit, Score
from racer.lab.measured.overlay import name_of
from racer.lab.metrics import ERRORS

_STATUSES = (
    "A determined value is known within 3 %, a rough one less well, and an undetermined one hardly "
    "better than before. Each interval takes all that was not fitted as right."
)


def _score(score: Score) -> list[str | Table]:
    rows = []
    for name, error in score.after.items():
        metric, before = ERRORS[name], score.before.get(name)
        sizes = metric.digits(before.rms if before else None), metric.digits(error.rms)
        rows.append(
            (name_of(name).capitalize(), metric.shown_unit, *sizes, f"{100 * error.share:.1f}")
        )
    title = f"RMS errors from {score.start:.1f} to {score.end:.1f} s, which the fit had not seen"
    headings = "Channel", "Unit", "As given", "Fitted", "% of peak"
    lost = f"Times that the fitted car was lost there, and put back: {score.restarts}."
    return [Table("score", title, headings, rows, (2, 3, 4)), *[lost] * bool(score.restarts)]


def shown_fit(fit: Fit) -> list[str | Table]:
    rows = [
        (v.key, v.meaning, f"{v.start:.4g}", f"{v.value:.4g}", v.interval, v.status)
        for v in fit.values
    ]
    headings = "Key", "Is", "Start", "Fitted", "95 % interval", ""
    return [
        Table("values", "Fitted values", headings, rows, (2, 3)),
        *(_score(fit.held_out) if fit.held_out else ()),
        _STATUSES,
        *(f"Note: {said}." for said in fit.notes),
    ]
