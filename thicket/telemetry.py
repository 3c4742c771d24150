"""Nothing leaves the machine. onnxruntime would keep a device id and report to its maker."""

import logging
import os
import sys

_SWITCH = "ORT_DISABLE_TELEMETRY"


def switch_off() -> None:
    """onnxruntime reads the switch once, when it is imported. Child processes inherit it."""
    if (runtime := sys.modules.get("onnxruntime")) and os.environ.get(_SWITCH) != "1":
        runtime.disable_telemetry_events()
        logging.getLogger(__name__).warning(
            "onnxruntime was imported first and has started its telemetry, which now gets no more events. "
            f"To keep it from starting, import thicket before it or set {_SWITCH}=1."
        )
    os.environ[_SWITCH] = "1"
