"""Settings in combinations that no one chose give sound frames, or a plain message."""

from urllib.parse import urlencode

import pytest

from tests.lessons.test_every_lesson import frames_or_message
from tests.lessons.walk import walk


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_raises_nothing(seed):
    drawn = []
    for lesson, texts in walk(seed):
        print(f"{lesson.path}?{urlencode(texts)}")  # A failure's output ends with its link.
        drawn.append(bool(frames_or_message(lesson, texts)))
    assert sum(drawn) > len(drawn) / 2
