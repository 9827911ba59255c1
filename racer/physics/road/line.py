"""Finding a point's place along a line of nodes. Segment k runs from node k to the next."""

from racer.physics.jit.kernels import Array, Record, leaf, stage
from racer.physics.jit.maths import clamp


@leaf
def ahead_of(node: Record, x: float, y: float) -> float:
    return (x - node.x) * node.tangent_x + (y - node.y) * node.tangent_y


@leaf
def left_of(node: Record, x: float, y: float) -> float:
    return (y - node.y) * node.tangent_x - (x - node.x) * node.tangent_y


@leaf
def following(nodes: Array, k: int) -> int:
    return k + 1 if k + 1 < len(nodes) else 0


@leaf
def walk(nodes: Array, is_open: int, k: int, x: float, y: float) -> int:
    """From segment k, find the one whose two end normals enclose the point, or an open end."""
    last = len(nodes) - 1 - is_open
    k = min(k, last)
    for _ in range(len(nodes)):
        if ahead_of(nodes[k], x, y) < 0.0 and not (is_open and k == 0):
            k = k - 1 if k > 0 else last
        elif ahead_of(nodes[following(nodes, k)], x, y) >= 0.0 and not (is_open and k == last):
            k = following(nodes, k)
        else:
            break
    return k


@leaf
def grid_place(position: float, size: int) -> tuple[int, float]:
    """Return the nearest inner cell along one axis, and the offset from it in cells."""
    held = min(position, size - 2.0) if position > 1.0 else 1.0  # so written that NaN gives 1
    index = int(held + 0.5)
    return index, held - index


@stage
def _search(road: Record, nodes: Array, cells: Array, k: int, x: float, y: float) -> int:
    if k >= 0:
        k = walk(nodes, road.open, k, x, y)
        node = nodes[k]
        near = abs(ahead_of(node, x, y)) < node.reach[0] + road.spacing  # past an open end
        if -node.reach[1] < left_of(node, x, y) < node.reach[0] and (near or not road.open):
            return k
    column, _ = grid_place((x - road.grid_x) / road.cell_size, cells.shape[1])
    row, _ = grid_place((y - road.grid_y) / road.cell_size, cells.shape[0])
    return walk(nodes, road.open, cells[row, column].node, x, y)


@leaf
def locate(road: Record, nodes: Array, cells: Array, k: int, x: float, y: float) -> int:
    """Return the point's segment: k's own leg while within its verge, else the nearest leg."""
    if 0 <= k < len(nodes) - 1:  # in most steps it is where it was
        node = nodes[k]
        enclosed = ahead_of(node, x, y) >= 0.0 > ahead_of(nodes[k + 1], x, y)
        if enclosed and -node.reach[1] < left_of(node, x, y) < node.reach[0]:
            return k
    return _search(road, nodes, cells, k, x, y)


@leaf
def along_segment(nodes: Array, k: int, x: float, y: float) -> tuple[float, float]:
    """Return how far along segment k the point is (0..1), and 1 over the segment's length there."""
    behind, ahead = ahead_of(nodes[k], x, y), ahead_of(nodes[following(nodes, k)], x, y)
    per_span = 1.0 / max(behind - ahead, 1e-6)
    return clamp(behind * per_span, 0.0, 1.0), per_span
