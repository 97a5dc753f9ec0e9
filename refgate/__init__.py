"""Reference documents in; approved entries and a review list out."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before anything can load onnxruntime
