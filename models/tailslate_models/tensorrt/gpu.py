"""Finds the GPU through the CUDA driver, which unlike nvidia-smi obeys CUDA_VISIBLE_DEVICES."""

import ctypes
from dataclasses import dataclass

# CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR.
_MAJOR, _MINOR = 75, 76


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: str
    """Its CUDA compute capability, such as "7.5"."""


def find_gpu() -> Gpu | None:
    """The first visible GPU, if there is one."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    failed = (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(device), 0)
        or cuda.cuDeviceGetName(name, len(name), device)
        or cuda.cuDeviceGetAttribute(ctypes.byref(major), _MAJOR, device)
        or cuda.cuDeviceGetAttribute(ctypes.byref(minor), _MINOR, device)
    )
    return None if failed else Gpu(name.value.decode(), f"{major.value}.{minor.value}")


def nvdec_problem() -> str | None:
    """Why NVDEC, the GPU's video decoder, is out of this process's reach. None if it is not."""
    if not find_gpu():
        return "no GPU is visible"
    try:
        ctypes.CDLL("libnvcuvid.so.1")
    except OSError:
        return "libnvcuvid.so.1 is missing; add `video` to NVIDIA_DRIVER_CAPABILITIES"
    return None
