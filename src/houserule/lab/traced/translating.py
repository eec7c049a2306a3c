"""Turn the kernel's Python into one object file that needs nothing of numba's to run."""

import importlib
import os
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from houserule.lab.traced import kernel
from houserule.lab.traced.kernel import (
    arrays,
    days,
    hashing,
    lanes,
    learning,
    lots,
    moves,
    packing,
    positions,
    recalling,
    rounds,
    turns,
)

MODULES = (
    kernel,
    arrays,
    lots,
    hashing,
    turns,
    moves,
    days,
    positions,
    packing,
    lanes,
    recalling,
    learning,
    rounds,
)
ENTRIES = (days.sample, rounds.hurry, positions.explore, positions.position_of, positions.count_ends)
PREFIX = "houserule_"
# These keep the processor's registers to themselves. All else is inlined.
_STAGES = (
    lanes.recount,
    recalling.recall,
    learning.learn,
    rounds.open_fight,
    rounds.begin_turns,
    rounds.gather,
    rounds.take_turns,
)


def signature_of(function: Any) -> list[Any]:
    """What it returns, and then what it takes."""
    *takes, returns = function.__annotations__.values()
    return [returns, *takes]


def translate(machine: Any) -> bytes:
    """The kernel's loops are too short to gain by being unrolled or vectorized, as numba would have them."""
    from unittest.mock import patch

    with patch.dict(os.environ, NUMBA_OPT="0", NUMBA_LOOP_VECTORIZE="0"):
        module = _linked(importlib.import_module("numba"))
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_unrolling = options.loop_interleaving = False
    options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    # LLVM would turn choices by arithmetic back into branches.
    llvm.set_option("", "--x86-cmov-converter=false")
    return bytes(machine.emit_object(module))


def _linked(numba: Any) -> Any:
    types, pointer = numba.types, numba.types.CPointer
    kinds = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}
    kinds |= {kernel.Ints: pointer(types.int64), kernel.Floats: pointer(types.float64)}
    made, module = _twins(numba), llvm.parse_assembly("")
    for source in MODULES:
        for function in vars(source).values():
            if not isinstance(function, FunctionType) or function in made:
                continue
            returns, *takes = (kinds[each] for each in signature_of(function))
            # A copy that calls the compiled forms of the others. With this error model, nothing can raise.
            others = {
                name: made[each] for name, each in vars(source).items() if callable(each) and each in made
            }
            copy, signature = FunctionType(function.__code__, vars(source) | others), returns(*takes)
            if function in ENTRIES:
                module.link_in(
                    _exported(numba.cfunc(signature, error_model="numpy")(copy), function.__name__)
                )
            if function not in ENTRIES or function is positions.position_of:
                options = {"no_cpython_wrapper": True, "forceinline": function not in _STAGES}
                made[function] = numba.njit(signature, error_model="numpy", **options)(copy)
    return module


def _exported(entry: Any, name: str) -> Any:
    module = llvm.parse_assembly(entry.inspect_llvm())
    # As numba spells them.
    names = ((stage.__module__.rpartition(".")[2], stage.__name__) for stage in _STAGES)
    stages = [f"{len(source)}{source}{len(name)}{name}B" for source, name in names]
    for each in (*module.functions, *module.global_variables):
        if each.name == entry.native_name:
            each.name = PREFIX + name
        elif not each.is_declaration:
            each.linkage = "internal"
            if each.is_function and any(stage in each.name for stage in stages):
                each.add_function_attribute("noinline")
    return module


def _twins(numba: Any) -> dict[Any, Any]:
    """Those of `arrays`."""

    def part(typing: Any, array: Any, start: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.gep(values[0], values[1:])

        return array(array, numba.int64), build

    def copy(typing: Any, cells: Any, others: Any, count: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            numba.core.cgutils.raw_memcpy(builder, *values, itemsize=8)

        return numba.void(cells, others, count), build

    def expect(typing: Any, array: Any, start: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
            # To be read, kept in the nearest cache, and as data.
            words = [builder.gep(values[0], values[1:]), *map(ir.IntType(32), (0, 3, 1))]
            kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
            builder.call(
                numba.core.cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), words
            )

        return numba.void(array, numba.int64), build

    return {getattr(arrays, twin.__name__): numba.extending.intrinsic(twin) for twin in (part, copy, expect)}
