"""Vectors of any number type and width, for the string loops. `vector` has the float64 arithmetic.

An array's last axis is the vector: `row(array, i, width)` loads `array[i]`, whose length is the constant `width`.
Integer arithmetic wraps around. Bounds are not checked.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from seqkern.compute.jit import cpu_features, intrinsic


class _Packed(types.Type):
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"packed_{dtype}x{width}")


@register_model(_Packed)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.width))


def _define_operator(symbol: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        real = isinstance(signature.return_type.dtype, types.Float)
        return getattr(builder, "f" * real + instruction)(*arguments)

    type_callable(symbol)(lambda context: lambda a, b: a if isinstance(a, _Packed) and a == b else None)
    lower_builtin(symbol, _Packed, _Packed)(emit)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")

BYTES = 256
"""The size of a vector whose width is left out: eight AVX registers."""

OPEN, SHUT = 0x70, 0xFF  # the gates of `looked_up`
_BYTE_SHUFFLES = [
    ("avx512bw", 64, "avx512.pshuf.b.512"),
    ("avx2", 32, "avx2.pshuf.b"),
    ("ssse3", 16, "ssse3.pshuf.b.128"),
]


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(builder.module.declare_intrinsic(f"llvm.{name}", fnty=kind), values)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, kind: _Packed) -> Any:
    assert array_type.layout == "C" and array_type.dtype == kind.dtype, (array_type, kind)
    data = context.make_array(array_type)(context, builder, array).data
    first = builder.gep(data, [builder.mul(index, index.type(kind.width))])
    return builder.bitcast(first, context.get_value_type(kind).as_pointer())


@intrinsic(prefer_literal=True)
def row(typing: Any, array: Any, index: Any, width: Any) -> Any:
    """The vector `array[index]`. With a width of None, a row has `BYTES` bytes."""
    kind = _Packed(array.dtype, 8 * BYTES // array.dtype.bitwidth if width == types.none else width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments[0], arguments[1], kind), align=1)

    return kind(array, types.intp, width), emit


@intrinsic
def set_row(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments[0], arguments[1], value), align=1)

    return types.void(array, types.intp, value), emit


@intrinsic
def filled(typing: Any, like: Any, number: Any) -> Any:
    """A vector of the type of `like`, with `number` in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, index = context.cast(builder, arguments[1], number, like.dtype), ir.IntType(32)
        first = builder.insert_element(arguments[0].type(ir.Undefined), value, index(0))
        return builder.shuffle_vector(first, first, ir.VectorType(index, like.width)(None))

    return like(like, number), emit


@intrinsic
def fused(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where the target has it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if not isinstance(a.dtype, types.Float):
            return builder.add(builder.mul(*arguments[:2]), arguments[2])
        return _call(builder, f"fmuladd.v{a.width}f{a.dtype.bitwidth}", *arguments)

    return a(a, b, c), emit


@intrinsic
def if_equal(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where the integers a and b are equal, and `otherwise` elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.icmp_unsigned("==", *arguments[:2]), *arguments[2:])

    return then(a, b, then, otherwise), emit


@intrinsic
def widened(typing: Any, a: Any, like: Any) -> Any:
    """The unsigned integers of a, in the wider type of `like`."""
    return like(a, like), lambda context, builder, signature, arguments: builder.zext(arguments[0], arguments[1].type)


@intrinsic
def paired(typing: Any, a: Any) -> Any:
    """The bytes of a as 16-bit numbers, whose low halves are the even lanes."""
    kind = _Packed(types.uint16, a.width // 2)
    return kind(a), lambda context, builder, _, arguments: builder.bitcast(*arguments, context.get_value_type(kind))


@intrinsic
def looked_up(typing: Any, table: Any, index: Any, gate: Any) -> Any:
    """`table[index]` in the lanes where the index is below 16 and the gate is `OPEN`, and 0 in the others.

    All three are bytes, and the table repeats its 16 entries across the vector.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def lanes(a: Any, b: Any, count: int, start: int = 0) -> Any:
            return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), count)([*range(start, start + count)]))

        features = cpu_features()
        _, size, name = next((entry for entry in _BYTE_SHUFFLES if entry[0] in features), (None, 16, None))
        entries = lanes(arguments[0], arguments[0], size)
        places = _call(builder, f"uadd.sat.v{index.width}i8", *arguments[1:])  # the top bit now marks a zero
        parts = [lanes(places, places, size, start) for start in range(0, index.width, size)]
        parts = [_call(builder, f"x86.{name}", entries, at) if name else _pick(builder, entries, at) for at in parts]
        while len(parts) > 1:
            parts = [lanes(a, b, 2 * a.type.count) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    return table(table, index, gate), emit


def _pick(builder: Any, entries: Any, places: Any) -> Any:
    """x86's byte shuffle, for any processor."""
    if builder.module.triple.startswith(("aarch64", "arm64")):  # its own shuffle gives 0 for any place from 16 on
        return _call(builder, "aarch64.neon.tbl1.v16i8", entries, builder.and_(places, places.type([0x8F] * 16)))
    picked = zero = places.type(None)
    for lane in map(ir.IntType(32), range(16)):
        place = builder.and_(builder.extract_element(places, lane), ir.IntType(8)(15))
        picked = builder.insert_element(picked, builder.extract_element(entries, place), lane)
    return builder.select(builder.icmp_signed("<", places, zero), zero, picked)
