"""The kernel as machine code. numba makes it once, and after that it loads without numba's slow start."""

import ctypes
import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

from houserule.lab.traced import translating
from houserule.lab.traced.translating import ENTRIES, PREFIX, signature_of

_DIGEST = hashlib.sha256().digest_size
# An engine frees its code when it goes.
_engines: list[Any] = []


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@cache
def _machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_processor(), opt=3, reloc="pic", codemodel="jitdefault", jit=True)


@cache
def _path() -> Path:
    """It names the processor too, as the folder may be shared between machines."""
    made_from = hashlib.sha256(f"{llvmlite.__version__} {llvm.get_process_triple()} {_processor()}".encode())
    for module in (translating, *translating.MODULES):
        made_from.update(Path(str(module.__file__)).read_bytes())
    return user_cache_path("houserule", appauthor=False) / f"kernel-{made_from.hexdigest()[:24]}.bin"


def is_at_hand() -> bool:
    return bool(_engines) or Path(_path()).exists()


@cache
def compiled() -> dict[Any, Any]:
    """By the function, its compiled form, which takes the addresses of arrays."""
    code = _kept() or _keep(translating.translate(_machine()))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    kinds: dict[Any, Any] = {int: ctypes.c_int64, None: None}
    return {
        entry: ctypes.CFUNCTYPE(*(kinds.get(each, ctypes.c_void_p) for each in signature_of(entry)))(
            engine.get_function_address(PREFIX + entry.__name__)
        )
        for entry in ENTRIES
    }


def _kept() -> bytes:
    """A file that is damaged is made anew."""
    with suppress(OSError):
        data = _path().read_bytes()
        if hashlib.sha256(code := data[_DIGEST:]).digest() == data[:_DIGEST]:
            return code
    return b""


def _keep(code: bytes) -> bytes:
    """Where nothing can be written, each process compiles for itself."""
    with suppress(OSError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        _path().write_bytes(hashlib.sha256(code).digest() + code)
    return code
