from math import comb, factorial

from torch import Tensor


def evaluate_spline(x: Tensor, order: int) -> Tensor:
    """Evaluates the centred B-spline of polynomial degree `order` as a sum of truncated powers."""
    distance = x.abs()
    terms: list[Tensor] = []
    for k in range(order // 2 + 1):
        power = base = ((order + 1) / 2 - k - distance).relu()
        # Multiplies repeatedly, since Pow is slow in some execution providers.
        for _ in range(order - 1):
            power = power * base
        terms.append(power * ((-1) ** k * comb(order + 1, k) / factorial(order)))
    return sum(terms[1:], terms[0])
