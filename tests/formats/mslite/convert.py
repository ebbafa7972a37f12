"""Converts an ONNX or TFLite file with MindSpore Lite's own converter. Like runtime.py, it needs Python 3.7.

usage: convert.py MODEL.onnx [fp16]    writes MODEL.ms, with the settings in MODEL.cfg if there is one
"""

import sys
from pathlib import Path

import mindspore_lite as lite

if __name__ == "__main__":
    source = Path(sys.argv[1])
    settings = source.with_suffix(".cfg")
    converter = lite.Converter()
    converter.save_type = lite.ModelType.MINDIR_LITE
    converter.weight_fp16 = "fp16" in sys.argv[2:]
    converter.convert(
        lite.FmkType.TFLITE if source.suffix == ".tflite" else lite.FmkType.ONNX,
        str(source),
        str(source.with_suffix("")),
        config_file=str(settings) if settings.exists() else "",
    )
