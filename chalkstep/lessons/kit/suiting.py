"""Which lessons can use a table."""

from collections.abc import Iterable, Iterator, Mapping

from chalkstep.data.dataset import Unsuitable
from chalkstep.data.own import OwnTable
from chalkstep.lessons.kit.data_choice import choose_recipe, choose_table
from chalkstep.lessons.kit.lesson import Lesson, Needs, Timeline
from chalkstep.lessons.kit.link import Link


def suited(
    lessons: Iterable[Lesson],
    texts: Mapping[str, str],
    own: OwnTable | None,
    unless: Timeline | None = None,
) -> Iterator[tuple[Lesson, Timeline]]:
    """The first view of each lesson that takes the data in `texts`, judged by its columns alone."""
    for lesson in lessons:
        for timeline in lesson.timelines:
            if timeline is not unless and timeline.needs and _takes(timeline.needs, texts, own):
                yield lesson, timeline
                break


def _takes(needs: Needs, texts: Mapping[str, str], own: OwnTable | None) -> bool:
    link = Link(texts)
    try:
        source = choose_table(link, needs, own)
        if "data" in link.problems or source.table.empty:
            return False
        recipe = choose_recipe(link, needs, source)
        if recipe.task == "classify" and recipe.label and len(source.classes(recipe.label)) < 2:
            return False
    except Unsuitable:
        return False
    return not needs.categories or bool(set(recipe.features) - set(source.best))
