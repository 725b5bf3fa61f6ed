"""The kernels' arithmetic: two more kinds of number, so that inside-outside is written once.

`in_lanes(matrix, lanes)` sees each row of a matrix as one number: a vector with a *lane* for each
fit, which the processor adds or multiplies in one instruction. `in_logs(array)` sees an array of
logarithms as the probabilities that they stand for, so that a product cannot underflow.

With either, `values[i] += values[j] * values[k]` means what it says. The rest of this file tells
the compiler so, and ends with a quick `dot` and `log`. None of it is needed to follow the parser.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from recursionlib.parser.native import Floats, inline, intrinsic

Numbers = Any  # what `in_lanes` and `in_logs` give; it exists only inside a kernel
Lanes = tuple[int, ...]  # only its length counts: the compiler knows that, and so a vector's width

_CONTRACT = ["contract"]  # a * b + c may be one instruction


class _Vector(types.Type):
    def __init__(self, width: int) -> None:
        self.llvm = ir.VectorType(ir.DoubleType(), width)
        super().__init__(f"Vector{width}")


class _Logarithm(types.Type):
    def __init__(self) -> None:
        self.llvm = ir.DoubleType()
        super().__init__("Logarithm")


class _View(types.Type):
    """A contiguous array of doubles, seen as a row of vectors or of logarithms."""

    def __init__(self, array: Any, number: _Vector | _Logarithm) -> None:
        self.array = array
        self.number = number
        super().__init__(f"View({array}, {number})")


@register_model(_Vector)
@register_model(_Logarithm)
class _NumberModel(models.PrimitiveModel):
    def __init__(self, manager: Any, number: _Vector | _Logarithm) -> None:
        super().__init__(manager, number, number.llvm)


@register_model(_View)
class _ViewModel(models.StructModel):
    def __init__(self, manager: Any, view: _View) -> None:
        super().__init__(manager, view, [("array", view.array)])


@intrinsic
def in_lanes(typing: Any, matrix: Any, lanes: Any) -> Any:
    """View a matrix [row, lane] as one vector for each row."""
    view = _View(matrix, _Vector(len(lanes)))
    return view(matrix, lanes), _make_view


@intrinsic
def in_logs(typing: Any, array: Any) -> Any:
    """View an array of logarithms as probabilities."""
    view = _View(array, _Logarithm())
    return view(array), _make_view


def _make_view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    context.nrt.incref(builder, signature.args[0], args[0])  # the view keeps its array alive
    view = cgutils.create_struct_proxy(signature.return_type)(context, builder)
    view.array = args[0]
    return view._getvalue()


@type_callable(operator.getitem)
def _type_of_item(typing: Any) -> Any:
    return lambda view, index: view.number if isinstance(view, _View) else None


@type_callable(operator.setitem)
def _type_of_assignment(typing: Any) -> Any:
    return lambda view, index, number: types.none if isinstance(view, _View) else None


@type_callable(operator.add)
@type_callable(operator.iadd)
@type_callable(operator.mul)
def _type_of_result(typing: Any) -> Any:
    return lambda a, b: a if isinstance(a, _Vector | _Logarithm) and a == b else None


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where `view[index]` is in memory."""
    view, index = signature.args[:2]
    array = context.make_array(view.array)(context, builder, builder.extract_value(args[0], 0))
    first = builder.bitcast(array.data, view.number.llvm.as_pointer())
    offset = context.cast(builder, args[1], index, types.intp)
    return builder.gep(first, [offset])


@lower_builtin(operator.getitem, _View, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args), align=8)


@lower_builtin(operator.setitem, _View, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _address(context, builder, signature, args), align=8)
    return context.get_dummy_value()


@lower_builtin(operator.add, _Vector, _Vector)
def _add_vectors(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fadd(*args, flags=_CONTRACT)


@lower_builtin(operator.mul, _Vector, _Vector)
def _multiply_vectors(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fmul(*args, flags=_CONTRACT)


@lower_builtin(operator.add, _Logarithm, _Logarithm)
def _add_in_logs(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    of_doubles = types.float64(types.float64, types.float64)
    return context.compile_internal(builder, lambda a, b: np.logaddexp(a, b), of_doubles, args)


@lower_builtin(operator.mul, _Logarithm, _Logarithm)
def _multiply_in_logs(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.fadd(*args)


@intrinsic
def repeat(typing: Any, number: Any, lanes: Any) -> Any:
    """The vector that has this number in every lane."""
    vector = _Vector(len(lanes))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        in_first_lane = builder.insert_element(vector.llvm(None), args[0], ir.IntType(32)(0))
        all_first = ir.VectorType(ir.IntType(32), len(lanes))(None)
        return builder.shuffle_vector(in_first_lane, in_first_lane, all_first)

    return vector(types.float64, lanes), emit


@intrinsic
def sum_of_lanes(typing: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        double = ir.DoubleType()
        name = f"llvm.vector.reduce.fadd.v{vector.llvm.count}f64"
        kind = ir.FunctionType(double, [double, vector.llvm])
        reduce = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(reduce, [double(-0.0), args[0]], fastmath=("reassoc", "contract"))

    return types.float64(vector), emit


@inline
def clear(matrix: Floats) -> None:
    matrix.reshape(-1)[:] = 0  # as one flat run, which compiles to a single call


@inline
def dot(a: Floats, b: Floats) -> float:
    """The dot product, in four partial sums, because each addition must wait for the last."""
    first = second = third = fourth = 0.0
    fours = len(a) // 4
    for i in range(fours):
        first += a[4 * i] * b[4 * i]
        second += a[4 * i + 1] * b[4 * i + 1]
        third += a[4 * i + 2] * b[4 * i + 2]
        fourth += a[4 * i + 3] * b[4 * i + 3]
    for i in range(4 * fours, len(a)):
        first += a[i] * b[i]
    return first + second + third + fourth


_MANTISSA_BITS = 52
_ROOT_OF_A_HALF = 0x3FE6A09E667F3BCD  # as the bits of a double


@inline
def log(x: float) -> float:
    """The natural log. Unlike the C library's, the compiler can take it of several x at once."""
    # Write x as mantissa * 2^exponent, with the mantissa between 1/sqrt(2) and sqrt(2).
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_OF_A_HALF) >> _MANTISSA_BITS
    mantissa = np.int64(bits - (exponent << _MANTISSA_BITS)).view(np.float64)
    # Then log(mantissa) is 2 (z + z^3 / 3 + z^5 / 5 + ...), which is summed by Horner's rule.
    z = (mantissa - 1) / (mantissa + 1)
    s = z * z
    tail = 1 / 11 + s * (1 / 13 + s * (1 / 15 + s * (1 / 17 + s * (1 / 19))))
    series = 1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * (1 / 9 + s * tail))))
    return float(np.int32(exponent) * math.log(2) + 2 * z * series)
