"""onnxruntime with its telemetry off. Import it from here only."""

import os

__all__ = ["onnxruntime"]

# The API's own switch comes too late for the first event and the device id. The variable is read once, at import, so
# it can be put back at once: the environment belongs to the program that uses us.
_SWITCH = "ORT_DISABLE_TELEMETRY"
_before = os.environ.get(_SWITCH)
os.environ[_SWITCH] = "1"
try:
    import onnxruntime
finally:
    if _before is None:
        del os.environ[_SWITCH]
    else:
        os.environ[_SWITCH] = _before
