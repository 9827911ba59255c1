"""A first screen that leaves the road clear."""

import pygame

from racer.render.overlays.hud import Hud
from racer.render.scenery import braking_boards
from racer.roads.corners import turns_of
from tests.game.playing import holding, tap

SIZE = 1280, 720


def covered(game):
    layers = Hud().layers(game._picture()[1], game.page, SIZE)
    return sum(pygame.mask.from_surface(layer.surface).count() for layer in layers) / (1280 * 720)


def hints(game):
    return [words for _, words in game._picture()[1].hints]


def test_the_first_page_covers_under_a_fifth_and_none_covers_nothing(start_game):
    game = start_game({"track": "club"})
    assert game.page == "compact"
    assert 0.1 < covered(game) < 0.2
    game.page = "none"
    assert covered(game) == 0


def test_a_hint_retires_for_good_once_its_key_is_used_and_a_pause_brings_all_back(start_game):
    game = start_game()
    assert {"drive", "camera", "recover"} < {*hints(game)}
    holding(game, 4, pygame.K_UP)
    tap(game, pygame.K_b)
    game = start_game()
    assert {"drive", "camera", "recover"} & {*hints(game)} == {"recover"}
    holding(game, 62, pygame.K_UP)
    assert not (hints(game) or game._picture()[1].explains)
    tap(game, pygame.K_p)
    assert "camera" in hints(game)


def test_braking_boards_count_down_to_a_turn_on_its_outside(start_game):
    road = start_game({"track": "club"}).sim.road
    turn, boards = turns_of(road)[0], braking_boards(road)[:3]
    assert [board.metres for board in boards] == [50, 100, 150]
    for board in boards:
        node = road.nodes[board.node]
        assert abs(turn.entry - board.node * road.spacing - board.metres) < 1
        left = (board.y - node["y"]) * node["tangent_x"] - (board.x - node["x"]) * node["tangent_y"]
        assert left * turn.angle < 0 < abs(left) - node["edge"].max()
