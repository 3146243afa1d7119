"""A row of 32 floats as one Numba value, which the compiler keeps in SIMD registers.

Numba's own loops over so short a row spend most of their time on setting out.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import ir
from numba.extending import intrinsic, models, overload, register_model

from companion.advice.weights import WIDTH, Array
from tuning.fitting import lean

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_FLOATS, None)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def aligned_rows(count: int) -> Array:
    """Return rows of zeros that each start on a cache line."""
    room = np.zeros(count * WIDTH + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: count * WIDTH].reshape(count, WIDTH)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [index])


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _VECTOR:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_ZEROS, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _ZEROS, ir.VectorType(ir.IntType(32), WIDTH)(None))


@intrinsic
def row(typing: Any, rows: Any, index: Any) -> Any:
    """Load a row of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _VECTOR(rows, index), emit


@intrinsic
def put(typing: Any, rows: Any, index: Any, value: Any) -> Any:
    """Store a vector, or a number in every place, as a row of a contiguous float32 array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _as_vector(context, builder, arguments[2], signature.args[2])
        builder.store(vector, _address(context, builder, signature, arguments), align=4)

    return types.void(rows, index, value), emit


def _elementwise(instruction: Callable[[Any, Any, Any], Any]) -> Any:
    """Make a function of two vectors, either of which may be a number."""

    def typed(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(arguments, signature.args, strict=True)
            return instruction(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

        return _VECTOR(left, right), emit

    return intrinsic(typed)


def _define(operators: tuple[Any, ...], name: str) -> None:
    function = _elementwise(lambda builder, a, b: getattr(builder, name)(a, b, flags=["fast"]))
    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: function(a, b)) if _VECTOR in (a, b) else None)


_define((operator.add, operator.iadd), "fadd")
_define((operator.mul,), "fmul")

gate = _elementwise(
    lambda builder, value, by: builder.select(builder.fcmp_ordered(">", by, _ZEROS), value, _ZEROS)
)
"""Keeps its first argument where its second is positive, and gives 0 elsewhere."""


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """Add up a vector's numbers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
        name = f"llvm.vector.reduce.fadd.v{WIDTH}f32"
        function = builder.module.declare_intrinsic(name, fnty=kind)
        return builder.call(function, [ir.FloatType()(0), arguments[0]], fastmath=["fast"])

    return types.float32(vector), emit


@lean
def zeros() -> Any:
    return gate(0, 0)


@lean
def relu(vector: Any) -> Any:
    return gate(vector, vector)


@lean
def add(rows: Array, index: int, vector: Any) -> None:
    put(rows, index, row(rows, index) + vector)


@lean
def dense(weights: Array, matrix: int, rows: Array, index: int) -> Any:
    """Multiply one of `rows` by the square matrix that starts at row `matrix` of the weights."""
    even = odd = zeros()
    for unit in range(0, WIDTH, 2):
        even += row(weights, matrix + unit) * rows[index, unit]
        odd += row(weights, matrix + unit + 1) * rows[index, unit + 1]
    return even + odd


@lean
def dense_back(
    weights: Array, gradient: Array, matrix: int, rows: Array, index: int, slope: Any
) -> Any:
    """Add a `dense` step's share to the gradient, and return the slope of its input.

    The last of `rows` is used as scratch space.
    """
    last = len(rows) - 1
    for unit in range(WIDTH):
        add(gradient, matrix + unit, slope * rows[index, unit])
        rows[last, unit] = total(row(weights, matrix + unit) * slope)
    return row(rows, last)
