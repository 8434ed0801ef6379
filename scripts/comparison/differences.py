"""The places where two JSON values differ."""

import json
import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import Any, NamedTuple

WIDTH = 160
ABSENT = object()


class Difference(NamedTuple):
    path: str
    old: str
    new: str

    @property
    def field(self) -> str:
        """The path without its indices. All stored files count as one field."""
        return "stored" if self.path.startswith("stored") else re.sub(r"\[\d+]", "[]", self.path)


def excerpts(old: Any, new: Any) -> list[str]:
    """Both values, cut so that the first character that differs is in view."""
    texts = ["(absent)" if v is ABSENT else json.dumps(v, ensure_ascii=False) for v in (old, new)]
    start = max(0, len(commonprefix(texts)) - WIDTH * 2 // 3)
    return ["…" * (start > 0) + text[start : start + WIDTH] for text in texts]


def differences(old: Any, new: Any, path: str = "") -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            inner = f"{path}.{key}" if path else key
            yield from differences(old.get(key, ABSENT), new.get(key, ABSENT), inner)
    elif isinstance(old, list) and isinstance(new, list):
        for i, pair in enumerate(zip([*old, ABSENT], [*new, ABSENT])):
            found = list(differences(pair[0], pair[1], f"{path}[{i}]"))
            if found and len(old) != len(new):
                # An added or removed element shifts the rest, so only the first is shown.
                yield Difference(f"{path}.length", str(len(old)), str(len(new)))
                yield Difference(f"{path}[{i}]", *excerpts(*pair))
                return
            yield from found
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield Difference(path, *excerpts(old, new))
