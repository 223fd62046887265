"""Labels, groups, splits and folds, settled an item at a time."""

from collections.abc import Iterable, Sequence

from seqkern.data.readers.checks import misspelt_error, settle_split, spelling_key, tidied, unmarked_error
from seqkern.data.readers.entry import MARKS, Entry


class Marker:
    """Holds items to the `marks` and the spellings of the settled `head` of their corpus.

    A group or fold that the head lacks is folded to lower case, so that all parts spell it alike.
    """

    def __init__(self, marks: Sequence[str], head: Sequence[Entry]) -> None:
        self._marks, self._first = marks, head[0].id
        self._usual = {
            mark: {spelling_key(cell, mark): cell for cell in {getattr(entry, mark) for entry in head}}
            for mark in marks
        }

    def settle(self, cells: Sequence[str], split: str, name: str, where: object) -> list[str]:
        """Return the corpus's marks, given a cell for each of `MARKS` and the `split` of the item's file."""
        settled = []
        for mark, cell in zip(MARKS, map(tidied, cells), strict=True):
            cell = settle_split(cell, split, where) if mark == "split" else cell
            if cell and mark in self._marks:
                settled.append(self._spelt(cell, mark, where))
            elif cell:
                raise unmarked_error(where, self._first, mark, name)
            elif mark in self._marks:
                raise unmarked_error(where, name, mark, self._first)
        return settled

    def _spelt(self, cell: str, mark: str, where: object) -> str:
        key = spelling_key(cell, mark)
        if mark != "label":
            return self._usual[mark].get(key, key or cell)
        if (usual := self._usual[mark].setdefault(key, cell)) != cell:
            raise misspelt_error(where, cell, usual)
        return cell


def check_spellings(labels: Iterable[str], where: object) -> None:
    """Refuse labels that differ only in case or a full stop. No part can, if each holds one of the spellings."""
    usual: dict[str, str] = {}
    for label in labels:
        if (first := usual.setdefault(spelling_key(label, "label"), label)) != label:
            raise misspelt_error(where, label, first)
