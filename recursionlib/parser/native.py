"""What the kernels need of the compiler: caching, bit counts and vectors of doubles.

A kernel's `lanes` argument is a tuple whose length is the width of its vectors. A tuple's length is part of
its type, so one source compiles to scalar code and to SIMD code that round alike.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Nodes = NDArray[np.uint32]  # unsigned, so that indexing does not test for negative numbers
Bits = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Lanes = tuple[int, ...]
F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use. numba caches beside the source, or else in the user's cache folder."""
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither is writable
        user = (
            os.getuid() if hasattr(os, "getuid") else 0
        )  # Windows has a temporary folder for each user, and owner 0
        folder = Path(tempfile.gettempdir()) / f"recursionlib-{user}"
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != user:  # another user's cache could hold any code
            return cast(F, numba.njit(**options)(function))
        numba.config.CACHE_DIR = str(folder)
        return cast(F, numba.njit(cache=True, **options)(function))


def inline(function: F) -> F:
    """A part of a kernel. Inlining spares the reference counting of its array arguments."""
    return cast(F, numba.njit(inline="always")(function))


def aligned_zeros(rows: int, width: int) -> Floats:
    """A matrix that starts on a cache line, so that no vector straddles two."""
    buffer = np.zeros(rows * width + 8)
    skip = -buffer.ctypes.data // 8 % 8
    return buffer[skip : skip + rows * width].reshape(rows, width)


def _primitive(typing: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typing))


@_primitive
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(
        args[0]
    )


@_primitive
def lowest_bit(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda c, builder, s, args: builder.cttz(
        args[0], cgutils.true_bit
    )


class Vector(types.Type):
    def __init__(self, width: int) -> None:
        self.llvm = ir.VectorType(ir.DoubleType(), width)
        super().__init__(f"Vector{width}")


register_model(Vector)(lambda manager, vector: models.PrimitiveModel(manager, vector, vector.llvm))


def _row(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    offset = builder.mul(row, row.type(vector.llvm.count))
    return builder.bitcast(builder.gep(data, [offset]), vector.llvm.as_pointer())


def _call(
    builder: Any, name: str, result: Any, args: list[Any], flags: tuple[str, ...] = ()
) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(
        builder.module, kind, f"llvm.{name}.v{args[-1].type.count}f64"
    )
    return builder.call(function, args, fastmath=flags)


@_primitive
def load(_: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    """`matrix[row]`, for a contiguous matrix with a column for each lane."""
    vector = Vector(len(lanes))
    return vector(matrix, row, lanes), lambda c, b, s, args: b.load(
        _row(c, b, s, args, vector), align=8
    )


@_primitive
def store(_: Any, matrix: Any, row: Any, vector: Any) -> Any:
    """`matrix[row] = vector`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, signature, args, vector), align=8)

    return types.none(matrix, row, vector), emit


@_primitive
def repeat(_: Any, number: Any, lanes: Any) -> Any:
    """The number in every lane."""
    vector = Vector(len(lanes))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(vector.llvm(None), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), len(lanes))(None))

    return vector(types.float64, lanes), emit


@_primitive
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`."""
    return a(a, b, c), lambda _, builder, s, args: _call(builder, "fmuladd", a.llvm, list(args))


@_primitive
def dot(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        terms = [ir.DoubleType()(-0.0), builder.fmul(*args, flags=["contract"])]
        return _call(builder, "vector.reduce.fadd", ir.DoubleType(), terms, ("reassoc", "contract"))

    return types.float64(a, b), emit
