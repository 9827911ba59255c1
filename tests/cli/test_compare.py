import pytest

from racer import run


def test_json_has_both_sides_and_the_first_divergence(racer, tmp_path):
    words = "compare", "brake_in_turn", "-a", "method=8", "--json"
    assert racer(*words, "-b", "method=8").json["first_divergence"] is None
    found = racer(*words, "-b", "method=3", "-b", "car.body.mass=1200", "--out", "ab.html").json
    assert found["a"] == run("brake_in_turn").metrics != found["b"]
    assert {"t", "channel"} <= found["first_divergence"].keys()
    assert found["differences"].keys() == {"physics.friction_circle_method", "car.body.mass"}
    assert (tmp_path / "ab.html").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize("mode", ["inputs", "line", "slip"])
def test_a_csv_and_its_recording_take_common_options_and_keep_names_as_text(racer, tmp_path, mode):
    (tmp_path / "turn.csv").write_text("t,steer,brake\n0,0,0\n1,0.1,0.2\n2,0.1,0.2\n")
    setup = "--track", "flat", "--speed", 20
    racer("run", "turn.csv", *setup, "--out", "turn.racer")
    sides = "--mode", mode, "--tire-model", "brush", "-b", "car.name='[bold]'", "-b", "method=3"
    for what in (("turn.csv", *setup), ("turn.racer",)):
        out = racer("compare", *what, *sides).out
        assert "[bold]" in out and out.count("brush") >= 2 and "First divergence" in out


def test_bad_input_gets_one_message(racer):
    assert "must end in .html" in racer("compare", "lap", "--out", "ab.pdf", status=2).err
    assert "takes no speed" in racer("compare", "a.racer", "--speed", 3, status=2).err
    assert "a.racer" in racer("compare", "a.racer", status=2).err
    assert "KEY=VALUE" in racer("compare", "lap", "-b", "method", status=2).err


@pytest.mark.parametrize("what", ["envelope", "yaw_moment", "optimal_lap", "ride"])
def test_what_nobody_drives_cannot_be_watched(racer, what):
    assert "nothing to watch" in racer("compare", what, "-b", "method=3", "--watch", status=2).err


def test_watch_opens_the_viewer_on_both_drives(racer, tmp_path, monkeypatch):
    from racer.game.replay import open

    watch, shown = open.watch, []

    def briefly(drives, settings, choices):
        shown.extend(label for label, _, _ in drives)
        watch(drives, settings, frames=3, screenshot=tmp_path / "both.png")

    monkeypatch.setattr(open, "watch", briefly)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    racer("compare", "braking", "-b", "method=3", "--watch", "--set", "graphics.view=plan")
    assert shown == ["A: unchanged", "B: method=3"] and (tmp_path / "both.png").exists()
