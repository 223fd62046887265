"""The names of a table's columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

LONGEST_NAME = 200


@dataclass(frozen=True)
class Columns:
    """The lower-case names that a reader knows. A header has all of `required`, and one or more of any `one_of`.

    `renamed` maps those names to the ones that the user has instead.
    """

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)

    def known(self, cell: str) -> str | None:
        """Return the name that a header cell spells, if any."""
        name = column_key(cell)
        for ours, theirs in self.renamed.items():
            if column_key(theirs) == name:
                return ours
        return name if name in (*self.required, *self.optional, *self.one_of) else None

    def missing(self, names: set[str]) -> list[str]:
        either = [" or ".join(self.one_of)] if self.one_of and names.isdisjoint(self.one_of) else []
        return [self.renamed.get(name, name) for name in self.required if name not in names] + either

    def names(self, header: Sequence[str]) -> list[str]:
        """Name the columns. One that has our name gives way to the column that the user named in its place."""
        keys = set(map(column_key, header))
        taken = {ours for ours, theirs in self.renamed.items() if column_key(theirs) in keys}
        taken -= set(map(column_key, self.renamed.values()))
        return [f"{cell} (unused)" if column_key(cell) in taken else self.known(cell) or cell for cell in header]


def column_key(cell: str) -> str:
    """Return a column's name without the differences of case and spacing."""
    if len(cell) > LONGEST_NAME and len(cell := cell.strip()) > LONGEST_NAME:
        return cell  # a text, which would be slow to fold
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", cell).strip().casefold())


def repeated_name(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if name and count > 1), None)
