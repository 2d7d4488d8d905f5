"""Encoders with 8-bit weights, served by ONNX Runtime on a CPU."""

import os

# ONNX Runtime reports to Microsoft, from the moment that it is imported, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
