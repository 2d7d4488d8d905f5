"""Encoders with 8-bit weights, served by ONNX Runtime on a CPU."""
