"""Writes a stand-in for your own classifier: python make_model.py OUT.onnx

Like most, it takes normalised float32 [N, 3, H, W]. It calls a picture night if it is dark.
"""

import sys

import onnx

MODEL = """
<ir_version: 9, opset_import: ["" : 17]>
daylight (float[N, 3, H, W] image) => (float[N, 2] probabilities)
<float[3, 2] weights = {1, -1, 1, -1, 1, -1}, float[2] bias = {4, -4}>
{
    pooled = GlobalAveragePool(image)
    colour = Flatten(pooled)
    logits = Gemm(colour, weights, bias)
    probabilities = Softmax(logits)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(MODEL), sys.argv[1])
