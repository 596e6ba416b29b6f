"""One module or package for each topic. Any that defines LESSON is a page of the app."""

import importlib
import pkgutil
from functools import cache

from chalkstep.lessons.kit.lesson import Lesson


@cache
def all_lessons() -> dict[str, Lesson]:
    """By page path, in teaching order."""
    modules = [
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    ]
    lessons = [module.LESSON for module in modules if hasattr(module, "LESSON")]
    return {lesson.path: lesson for lesson in sorted(lessons, key=lambda lesson: lesson.order)}
