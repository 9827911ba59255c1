"""Sparse LU factors, a column at a time, with pivoting among the rows."""

from racer.multibody.kernel.layout import Matrix
from racer.physics.jit.kernels import Array, leaf, stage

_DIAGONAL_BIAS = 20.0  # the diagonal keeps the factors sparse, so it wins unless this much smaller


@leaf
def _touch(m: Matrix, row: int, k: int, count: int) -> int:
    """List a row once among those that column k has."""
    if m.marks[row] == k:
        return count
    m.marks[row], m.touched[count], m.work[row] = k, row, 0.0
    return count + 1


@stage
def factor(m: Matrix, registers: Array) -> None:
    """A singular matrix gives factors that are not finite, and so then is every solution."""
    size, stored = len(m.order), 0
    for row in range(size):
        m.marks[row], m.pivot_steps[row] = -1, size
    for k in range(size):
        column = m.order[k]
        count = _touch(m, column, k, 0)
        m.work[column] = 1.0 - m.active[column]
        earliest = min(k, m.pivot_steps[column])
        for entry in range(m.starts[k], m.starts[k + 1]):
            row, value = m.rows[entry], registers[m.sources[entry]]
            if value != 0.0 and m.active[row] * m.active[column] != 0.0:
                count = _touch(m, row, k, count)
                m.work[row] = value * m.scale[row] * m.scale[column]
                earliest = min(earliest, m.pivot_steps[row])

        m.bounds[k, 0] = stored
        for j in range(earliest, k):
            row = m.pivot_rows[j]
            if m.marks[row] == k and m.work[row] != 0.0:
                value = m.work[row]
                m.factor_rows[stored], m.factors[stored] = row, value
                stored += 1
                for entry in range(m.bounds[j, 1], m.bounds[j + 1, 0]):
                    count = _touch(m, m.factor_rows[entry], k, count)
                    m.work[m.factor_rows[entry]] -= value * m.factors[entry]

        pivot, best = -1, -1.0
        for row in m.touched[:count]:
            merit = abs(m.work[row]) * (_DIAGONAL_BIAS if row == column else 1.0)
            if m.pivot_steps[row] == size and merit > best:
                pivot, best = row, merit
        if pivot < 0:
            pivot = 0
            while m.pivot_steps[pivot] < size:
                pivot += 1
            m.work[pivot] = 0.0
        m.pivot_rows[k], m.pivot_steps[pivot] = pivot, k
        m.inverse_pivots[k], m.bounds[k, 1] = 1.0 / m.work[pivot], stored
        for row in m.touched[:count]:
            if m.pivot_steps[row] == size and m.work[row] != 0.0:
                m.factor_rows[stored], m.factors[stored] = row, m.work[row] * m.inverse_pivots[k]
                stored += 1
    m.bounds[size, 0] = stored


@stage
def solve(m: Matrix) -> None:
    """From m.right_side, write m.solution."""
    size, work = len(m.order), m.work
    for row in range(size):
        work[row] = m.right_side[row] * m.scale[row] if m.active[row] != 0.0 else 0.0
    for k in range(size):
        value = work[m.pivot_rows[k]]
        for entry in range(m.bounds[k, 1], m.bounds[k + 1, 0]):
            work[m.factor_rows[entry]] -= value * m.factors[entry]
    for k in range(size - 1, -1, -1):
        value = work[m.pivot_rows[k]] * m.inverse_pivots[k]
        m.solution[m.order[k]] = value * m.scale[m.order[k]]
        for entry in range(m.bounds[k, 0], m.bounds[k, 1]):
            work[m.factor_rows[entry]] -= value * m.factors[entry]
