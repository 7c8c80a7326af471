"""What a fit has learned, as values that JSON holds exactly. Nothing in it can run as code."""

import base64
import io
from typing import Any

import numpy as np

_ARRAY = "array in .npy, base64"


def pack_arrays(value: Any) -> Any:
    """With each numpy array, at any depth, written as text."""
    if isinstance(value, np.ndarray):
        file = io.BytesIO()
        np.save(file, value, allow_pickle=False)
        return {_ARRAY: base64.b64encode(file.getvalue()).decode()}
    if isinstance(value, dict):
        return {key: pack_arrays(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [pack_arrays(part) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def unpack_arrays(value: Any) -> Any:
    if isinstance(value, dict) and _ARRAY in value:
        return np.load(io.BytesIO(base64.b64decode(value[_ARRAY])), allow_pickle=False)
    if isinstance(value, dict):
        return {key: unpack_arrays(part) for key, part in value.items()}
    return [unpack_arrays(part) for part in value] if isinstance(value, list) else value
