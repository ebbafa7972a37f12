"""Trains on the handwritten digits that scikit-learn ships, and writes the samples."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits

from samples.flatbuffer_formats import write_mslite, write_tosa
from samples.network import OUTPUT, Array, Values, forward, gradients, initial_parameters
from samples.openvino_format import write_openvino
from samples.xmodel_format import write_xmodel

ROOT = Path(__file__).resolve().parents[2]
TRAINING_IMAGES = 1500


def train(images: Array, labels: NDArray[np.int64], random: np.random.Generator) -> Values:
    parameters = initial_parameters(random)
    momenta = {name: np.zeros_like(value) for name, value in parameters.items()}
    for rate in np.linspace(0.05, 0.002, 25).tolist():
        for batch in np.array_split(random.permutation(len(images)), len(images) // 32):
            slopes = gradients(forward(parameters, images[batch]), labels[batch])
            for name, momentum in momenta.items():
                momentum *= 0.9
                momentum += slopes[name] + 1e-3 * parameters[name]
                parameters[name] -= rate * momentum
    return parameters


def main() -> None:
    digits = load_digits()
    images, labels = (digits.images[..., None] / 16).astype(np.float32), digits.target
    parameters = train(images[:TRAINING_IMAGES], labels[:TRAINING_IMAGES], np.random.default_rng(0))
    unseen, answers = images[TRAINING_IMAGES:], labels[TRAINING_IMAGES:]
    correct = np.sum(forward(parameters, unseen)[OUTPUT].argmax(axis=1) == answers)
    print(f"{correct} of {len(answers)} unseen digits are right")

    seven = unseen[answers == 7][:1]
    values = forward(parameters, seven)
    samples = ROOT / "web" / "samples"
    np.save(samples / "digit-7.npy", seven)
    np.save(ROOT / "tests" / "fixtures" / "digit-7-scores.npy", values[OUTPUT])
    write_tosa(values, ROOT / "schemas", samples / "digits.tosa")
    write_mslite(values, ROOT / "schemas", samples / "digits.ms")
    write_openvino(values, samples / "digits.xml")
    write_xmodel(values, forward(parameters, images[:TRAINING_IMAGES]), samples / "digits.xmodel")


main()
