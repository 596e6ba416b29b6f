"""Questions on a bootstrap sample."""

from chalkstep.lessons.kit.asking import Amount


def miss_chance(n: int, size: int) -> Amount:
    """That `size` draws from n rows all miss a given one."""
    chance = (1 - 1 / n) ** int(size)
    slips = {
        "That is the chance that it is drawn at least once.": 1 - chance,
        "That is the chance that one draw misses it. All the draws must.": 1 - 1 / n,
    }
    return Amount(chance, slips)
