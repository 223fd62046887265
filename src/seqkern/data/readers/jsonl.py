"""JSON Lines: an object a line, whose keys are a table's columns."""

import functools
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from seqkern.data.dataset import Kind
from seqkern.data.readers.columns import Columns, repeated_name
from seqkern.data.readers.entry import MARKS, Entry, File, Request, no_id_error, no_items_error
from seqkern.data.readers.spans import Place, Span, line_start, placed_lines
from seqkern.data.readers.strings import Record, kind_of_column, read_strings, string_column
from seqkern.errors import InputError

_DECODER = json.JSONDecoder(  # numbers stay as typed, except that 1.0 is 1
    parse_int=str, parse_float=functools.partial(re.compile(r"\.0+$").sub, ""), parse_constant=lambda _: None
)
_RETURN = re.compile(r"\r\n?")


@dataclass(frozen=True)
class JsonLines:
    """The first object tells the `column` of the strings, and whether the items are `named` by ids."""

    path: Path
    columns: Columns
    column: str
    named: bool
    marked: bool

    @classmethod
    def open(cls, file: File, request: Request) -> Self:
        columns = Columns((), ("id", *MARKS), ("text", "sequence"), request.columns)
        if (first := next(_objects(Span(file.path)), None)) is None:
            raise no_items_error(file.path)
        place, values = first
        names = columns.names(list(values))
        column = string_column(names, request)
        required = () if request.predicting or file.listed else ("id", "text", "sequence", *MARKS)
        missing = [typed for name, typed in request.columns.items() if name in required and name not in names]
        if missing or not column:
            raise InputError(
                f"{place}: the object has no key {missing[0] if missing else 'text or sequence'}, only "
                f"{', '.join(values)[:200]}. Add it, or name yours, as `columns: {{text: review}}`."
            )
        return cls(file.path, columns, column, "id" in names, marked=not request.predicting)

    @property
    def kind(self) -> Kind:
        return kind_of_column(self.column)

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[Record]:
        wanted = (self.column, *["id"] * self.named, *MARKS * self.marked)
        names_of = functools.lru_cache(maxsize=256)(self._names)
        for place, values in _objects(Span(self.path, start, stop)):
            names, repeated = names_of(tuple(values))
            if repeated in wanted:
                raise InputError(f"{place}: two keys are named {repeated}. Rename or remove one.")
            pairs = zip(names, values.values(), strict=True)
            cells = {name: _cell(value, name, place) for name, value in pairs if name in wanted}
            if self.column not in cells:
                key = self.columns.renamed.get(self.column, self.column)
                raise InputError(f"{place}: the object has no key {key}. Add it, or remove the line.")
            if self.named and not cells.get("id"):
                raise no_id_error(place)
            yield Record(place, cells.get("id", ""), cells[self.column], tuple([cells.get(m, "") for m in MARKS]))

    def record_start(self, offset: int) -> int:
        return line_start(self.path, offset)

    def _names(self, keys: tuple[str, ...]) -> tuple[list[str], str | None]:
        names = self.columns.names(keys)
        return names, repeated_name(names)


def read_jsonl(file: File, request: Request) -> Iterator[Entry]:
    return read_strings(file, JsonLines.open(file, request))


def _objects(span: Span) -> Iterator[tuple[Place, dict[str, Any]]]:
    for place, line in placed_lines(span, nfc=False):  # an accent could join the letter of an escape, such as \n
        if line.isspace():
            continue
        try:
            values = _DECODER.decode(line)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = f"{error.msg} at character {error.pos + 1}" if isinstance(error, ValueError) else "nested too deep"
            raise _no_object_error(place, f" ({cause.replace(' at at ', ' at ')})") from None
        if not isinstance(values, dict):
            raise _no_object_error(place, "")
        yield place, values


def _no_object_error(place: Place, cause: str) -> InputError:
    return InputError(
        f'{place} is no JSON object{cause}. Write one a line, as {{"text": "Just right", "label": "good"}}, with no '
        "brackets around them or commas between. If the file is cut off, copy it again."
    )


def _cell(value: Any, name: str, place: Place) -> str:
    """Return a value as a table's cell would be read."""
    if not isinstance(value, str):
        if isinstance(value, list | dict):
            raise InputError(f"{place}: the {name} is a list or an object. Make it one string or number.")
        return "" if value is None else json.dumps(value)
    if not value.isascii():
        try:
            value.encode("latin-1")  # these characters are NFC as they stand
        except UnicodeEncodeError:
            value = unicodedata.normalize("NFC", _paired(value, name, place))
    if "\0" in value:
        raise InputError(f"{place}: the {name} holds \\u0000, which is no text. Remove it.")
    return (_RETURN.sub("\n", value) if "\r" in value else value).strip()


def _paired(value: str, name: str, place: Place) -> str:
    try:
        value.encode("utf-16-le")
    except UnicodeEncodeError as error:
        half = f"\\u{ord(value[error.start]):04x}"
        raise InputError(f"{place}: the {name} holds {half}, which is half of a character. Remove it.") from None
    return value
