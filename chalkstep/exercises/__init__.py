"""Questions made from the algorithms' real steps. Each module in topics/ defines a TOPIC."""

import importlib.util
import pkgutil
from functools import cache

from chalkstep.exercises import topics
from chalkstep.exercises.kinds import Topic
from chalkstep.lessons import all_lessons


@cache
def all_topics() -> dict[str, Topic]:
    """By page path, in teaching order."""
    names = [module.name for module in pkgutil.iter_modules(topics.__path__)]
    found = [importlib.import_module(f"{topics.__name__}.{name}").TOPIC for name in names]
    by_path = {topic.path: topic for topic in found}
    return {path: by_path[path] for path in all_lessons() if path in by_path}


@cache
def has_topic(path: str) -> bool:
    """Without importing any, which a lesson's page should not wait for."""
    return importlib.util.find_spec(f"{topics.__name__}.{path.replace('-', '_')}") is not None
