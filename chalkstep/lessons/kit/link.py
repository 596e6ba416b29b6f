"""Reading a link: its text goes in, and checked values come out, with a word on any that failed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

from chalkstep.lessons.kit.settings import Setting


def parse_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


@dataclass
class Link:
    """Settings are read one at a time, since what a later one allows depends on the earlier."""

    texts: Mapping[str, str]
    settings: dict[str, Setting] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)

    def read(self, setting: Setting) -> Any:
        """Its value here, or its default if it is absent, bad or does not apply."""
        name, value = setting.name, setting.default
        if not setting.when or self.values[setting.when[0]] in setting.when[1:]:
            self.settings[name] = setting
            try:
                value = setting.read(self.texts[name]) if name in self.texts else value
            except ValueError as expected:
                self.problems[name] = (
                    f"“{self.texts[name][:40]}” does not work for {name}, which must be "
                    f"{expected}. Using {setting.write(value) or 'the default'} instead."
                )
        self.values[name] = value
        return value

    def read_all(self, settings: Iterable[Setting]) -> None:
        for setting in settings:
            self.read(setting)

    @property
    def query(self) -> str:
        """Every setting, even at its default, so that the link outlives a change of defaults."""
        texts = {name: setting.write(self.values[name]) for name, setting in self.settings.items()}
        return urlencode({name: text for name, text in texts.items() if text}, safe=",")
