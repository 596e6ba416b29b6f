"""Slips that several topics share, each as the sentence that the student is told."""

from collections.abc import Mapping

NATURAL_LOG = "That uses the natural logarithm. Entropy in bits needs log₂."
UNWEIGHTED = "That is the plain average of the children. Weight each by its share of the rows."
SQUARED = "That is the squared distance. Take its square root."
UNSQUARED = "That uses the distances themselves. Square each one before adding."
SUMMED = "That is the sum over the rows. Divide by their number to get the mean."
NOT_ITSELF = "That leaves out the point itself, which counts in its own neighbourhood."


def telling[T](right: T, slips: Mapping[str, T]) -> dict[str, T]:
    """The slips that make a difference here. Of two with one result, the first is kept."""
    kept: dict[str, T] = {}
    for says, result in slips.items():
        if result != right and result not in kept.values():
            kept[says] = result
    return kept
