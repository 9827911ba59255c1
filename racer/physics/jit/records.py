"""How a kernel sees a record that it has `opened`.

Four numbers read and write as `Lanes`, and three as a tuple: `work.fx = 0.0`,
`state.position = add(state.position, step)`. A field of shape (3, 4) is a vector of lanes. Any
other array takes one index at a time. A number of a tuple of four opened records reads as lanes.
"""

import math
import operator
import zlib
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from racer.physics.jit.lanes import LANES, gathered, llvm_call

FETCHED_PARTS = 10
_CACHE_LINE = 64  # bytes
_TUPLES = {(3,): types.UniTuple(types.float64, 3), (3, 4): types.UniTuple(LANES, 3)}


class Opened(types.Type):
    """The address of a record, or of an array in one."""

    def __init__(self, stored: Any) -> None:
        self.stored = stored
        super().__init__(f"opened {zlib.crc32(str(stored).encode()):x}")  # the whole is long

    @property
    def key(self) -> Any:
        return self.stored

    @property
    def mangling_args(self) -> Any:
        return "opened", (self._code,)

    def can_convert_to(self, context: Any, other: types.Type) -> Any:
        """A model sees the tire's records with fields of its own laid over them."""
        is_alike = isinstance(other, Opened) and other.stored.size == self.stored.size
        return Conversion.safe if is_alike else None

    @property
    def element(self) -> Any:
        rest = self.stored.shape[1:]
        return types.NestedArray(self.stored.dtype, rest) if rest else self.stored.dtype


register_model(Opened)(models.OpaqueModel)
lower_cast(Opened, Opened)(lambda context, builder, given, wanted, address: address)


def _seen_as(stored: Any) -> types.Type:
    if isinstance(stored, types.NestedArray) and stored.dtype == types.float64:
        return LANES if stored.shape == (4,) else _TUPLES.get(stored.shape, Opened(stored))
    return stored if isinstance(stored, types.Number) else Opened(stored)


def _numbers_at(context: Any, builder: Any, address: Any, kind: Any) -> list[Any]:
    """Return a pointer to each part of a tuple, or the one to a number or lanes."""
    parts = kind.types if isinstance(kind, types.UniTuple) else (kind,)
    first = builder.bitcast(address, context.get_value_type(parts[0]).as_pointer())
    return [builder.gep(first, [ir.IntType(32)(n)], inbounds=True) for n in range(len(parts))]


def _read(context: Any, builder: Any, address: Any, kind: types.Type) -> Any:
    if isinstance(kind, Opened):
        return address
    parts = [builder.load(part, align=8) for part in _numbers_at(context, builder, address, kind)]
    return context.make_tuple(builder, kind, parts) if len(parts) > 1 else parts[0]


def _write(context: Any, builder: Any, address: Any, kind: types.Type, value: Any) -> Any:
    places = _numbers_at(context, builder, address, kind)
    parts = cgutils.unpack_tuple(builder, value) if len(places) > 1 else [value]
    for place, part in zip(places, parts, strict=True):
        if isinstance(part.type, ir.VectorType):  # or `where` may become a slow masked store
            part = llvm_call("arithmetic.fence")(builder, part)
        builder.store(part, place, align=8)
    return context.get_dummy_value()


def _field(builder: Any, record: Opened, address: Any, name: str) -> tuple[Any, types.Type]:
    place = builder.gep(address, [cgutils.intp_t(record.stored.offset(name))], inbounds=True)
    return place, _seen_as(record.stored.typeof(name))


def _item(context: Any, builder: Any, array: Opened, address: Any, index: Any) -> tuple[Any, Any]:
    count, *rest = array.stored.shape
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, index.type(count))
    offset = builder.mul(index, index.type(array.stored.size * math.prod(rest)))
    return builder.gep(address, [offset], inbounds=True), _seen_as(array.element)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Opened

    def generic_resolve(self, record: Opened, name: str) -> Any:
        return _seen_as(record.stored.typeof(name)) if name in record.stored.fields else None


@lower_getattr_generic(Opened)
def _read_field(context: Any, builder: Any, record: Opened, address: Any, name: str) -> Any:
    return _read(context, builder, *_field(builder, record, address, name))


@lower_setattr_generic(Opened)
def _write_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> Any:
    place, kind = _field(builder, signature.args[0], values[0], name)
    return _write(
        context, builder, place, kind, context.cast(builder, values[1], signature.args[1], kind)
    )


def _is_four_records(kind: types.Type) -> bool:
    return isinstance(kind, types.UniTuple) and len(kind) == 4 and isinstance(kind[0], Opened)


@infer_getattr
class _FieldsOfFour(AttributeTemplate):
    key = types.UniTuple

    def generic_resolve(self, four: Any, name: str) -> Any:
        return LANES if _is_four_records(four) and name in four[0].stored.fields else None


@lower_getattr_generic(types.UniTuple)
def _gather_field(context: Any, builder: Any, four: Any, addresses: Any, name: str) -> Any:
    each = cgutils.unpack_tuple(builder, addresses)
    return gathered(builder, [_read_field(context, builder, four[0], one, name) for one in each])


@type_callable(operator.getitem)
def _type_reading(context: Any) -> Any:
    def typer(array: Any, index: Any) -> Any:
        return _seen_as(array.element)(array, types.intp) if isinstance(array, Opened) else None

    return typer


@type_callable(operator.setitem)
def _type_writing(context: Any) -> Any:
    def typer(array: Any, index: Any, value: Any) -> Any:
        if not isinstance(array, Opened):
            return None
        return types.none(array, types.intp, _seen_as(array.element))

    return typer


@lower_builtin(operator.getitem, Opened, types.intp)
def _read_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _read(context, builder, *_item(context, builder, signature.args[0], *values))


@lower_builtin(operator.setitem, Opened, types.intp, types.Any)
def _write_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place, kind = _item(context, builder, signature.args[0], *values[:2])
    return _write(context, builder, place, kind, values[2])


@intrinsic
def opened(_: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], cgutils.voidptr_t)

    return Opened(record)(record), generate


@intrinsic
def fetch_ahead(_: Any, record: Any, part: Any) -> Any:
    """Ask the processor's cache for one of a record's FETCHED_PARTS. It changes no value."""
    lines = -(-record.size // (_CACHE_LINE * FETCHED_PARTS))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start, number = builder.bitcast(values[0], cgutils.voidptr_t), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [start.type, number, number, number])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = builder.mul(values[1], cgutils.intp_t(lines * _CACHE_LINE))
        for line in range(lines):
            place = builder.gep(start, [builder.add(first, first.type(line * _CACHE_LINE))])
            builder.call(fetch, [place, number(0), number(2), number(1)])  # read; level 2; data
        return context.get_dummy_value()

    return types.none(record, types.intp), generate


class Reference(types.Type):
    """The address of a named tuple. Its members read as the tuple's do."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"reference to {target}")

    @property
    def mangling_args(self) -> Any:
        return "reference", (self._code,)


register_model(Reference)(models.OpaqueModel)


@infer_getattr
class _Members(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(Reference)
def _read_member(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    whole = builder.bitcast(address, context.get_value_type(reference.target).as_pointer())
    return builder.load(
        cgutils.gep_inbounds(builder, whole, 0, reference.target.fields.index(name))
    )


@intrinsic
def reference(_: Any, members: Any) -> Any:
    """Return the address of a named tuple, which holds until the caller returns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)

    return Reference(members)(members), generate


@intrinsic
def of_wheel(_: Any, record: Any, wheel: Any) -> Any:
    """Return a record of four numbers a field as one of plain numbers: those of one wheel."""
    fields = [
        (name, {"type": types.float64, "offset": record.stored.offset(name)})
        for name in record.stored.fields
    ]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [builder.mul(values[1], cgutils.intp_t(8))])

    return Opened(types.Record(fields, record.stored.size, True))(record, types.intp), generate
