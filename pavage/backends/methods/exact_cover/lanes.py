"""Eight 64-bit integers as one value, for compiled loops.

Numba vectorises only long loops, and the search's loops are a few words long. These operations go
straight to LLVM's vector type, which it maps to the widest instructions that the processor has.
Importing this module imports Numba.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function

from pavage.backends.methods.exact_cover.state import LANES

intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    """Numba's name for the vector."""


_LANES = _Lanes("Lanes")
extending.register_model(_Lanes)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), arguments)


def _emitting(signature: Any, emit: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _address(context: Any, builder: Any, signature: Any, array: Any, at: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, words: Any, at: Any) -> Any:
    """`words.flat[at : at + LANES]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, *arguments)
        return builder.load(address, align=8, typ=_VECTOR)

    return _LANES(words, types.int64), emit


@intrinsic
def store(_: Any, words: Any, at: Any, lanes: Any) -> Any:
    """`words.flat[at : at + LANES] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, *arguments[:2]), align=8)

    return types.void(words, types.int64, _LANES), emit


@intrinsic
def spread(_: Any, word: Any) -> Any:
    """The same word in every lane."""

    def emit(builder: Any, word: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), word, _WORD(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _emitting(_LANES(types.int64), emit)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, 2 and so on."""
    return _emitting(_LANES(), lambda builder: _VECTOR(list(range(LANES))))


def _lane_by_lane(emit: Callable[[Any, Any, Any], Any]) -> Any:
    return intrinsic(lambda _, left, right: _emitting(_LANES(_LANES, _LANES), emit))


both = _lane_by_lane(lambda builder, left, right: builder.and_(left, right))
without = _lane_by_lane(lambda builder, left, right: builder.and_(left, builder.not_(right)))
plus = _lane_by_lane(lambda builder, left, right: builder.add(left, right))
times = _lane_by_lane(lambda builder, left, right: builder.mul(left, right))
lesser = _lane_by_lane(lambda builder, *pair: _llvm(builder, "smin.v8i64", _VECTOR, *pair))


@intrinsic
def select(_: Any, bits: Any, chosen: Any, otherwise: Any) -> Any:
    """Lane i comes from `chosen` if bit i is set."""

    def emit(builder: Any, bits: Any, chosen: Any, otherwise: Any) -> Any:
        low = builder.trunc(bits, ir.IntType(LANES))
        flags = builder.bitcast(low, ir.VectorType(ir.IntType(1), LANES))
        return builder.select(flags, chosen, otherwise)

    return _emitting(_LANES(types.int64, _LANES, _LANES), emit)


def _unary(name: str, signature: Any, result: Any, *flags: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        return _llvm(builder, name, result, value, *flags)

    return intrinsic(lambda _, value: _emitting(signature, emit))


bit_counts = _unary("ctpop.v8i64", _LANES(_LANES), _VECTOR)
least = _unary("vector.reduce.smin.v8i64", types.int64(_LANES), _WORD)
total = _unary("vector.reduce.add.v8i64", types.int64(_LANES), _WORD)
lowest_bit = _unary("cttz.i64", types.int64(types.int64), _WORD, ir.IntType(1)(0))
