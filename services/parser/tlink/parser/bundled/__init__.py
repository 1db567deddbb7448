"""The engine that ships in the package: one small encoder on ONNX Runtime."""
