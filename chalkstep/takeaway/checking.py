"""A page falls back on a default and says so. A file cannot say so, and so it is refused."""

import re

from chalkstep.data.dataset import Unsuitable
from chalkstep.lessons.kit.data_choice import SHARED
from chalkstep.lessons.kit.setup import Setup, set_up
from chalkstep.sharing import Moment

_FALLBACK = re.compile(r"\. Using .* instead\.$|, so it shows .*|\. It shows .*", re.DOTALL)


def checked(moment: Moment) -> Setup:
    """Raises Unsuitable if any setting is bad, or is none of this view's."""
    setup = set_up(moment.lesson, moment.texts, moment.own)
    for problem in setup.link.problems.values():  # The first may explain the others.
        raise Unsuitable(_FALLBACK.sub(".", problem))
    unknown = sorted(set(moment.texts) - {*setup.link.values, *SHARED, "step"})
    if unknown and not setup.refusal:
        raise Unsuitable(f"This view has no setting called {', '.join(unknown)[:80]}.")
    return setup
