"""Articles 1 to 195 of the Swiss Federal Constitution, read from the Federal Chancellery's PDFs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from seqkern.data.corpora.pdf import BREAK, Line, read_lines
from seqkern.data.dataset import About, Dataset
from seqkern.data.download import Source, fetch_file
from seqkern.data.parallel import parallel_dataset, select_languages

COMMIT = "0855d0d5a6caff29a22f76b36634622a0a82a670"
ARCHIVE = f"https://raw.githubusercontent.com/ZurichNLP/RumantschCorpora/{COMMIT}/parallel/Bundesverfassung"
SOURCES = {
    language: Source(f"{ARCHIVE}/{language}_23.09.2018.pdf", f"swiss/{language}_23.09.2018.pdf", sha256)
    for language, sha256 in {
        "en": "af14831143f081553f959c4ac792d3f87ffae2b037e701203dd816ca55d03e4d",
        "fr": "bdfe40aaf6c8fe6b4e9b32e5b260e45356645bb40ee44381f1e08cddb541a213",
        "de": "3267e0b06da8d903142dae06b11f42701225f07f8eee9b9937a4c7643fe85455",
        "it": "1c651d48fef4f97d72ce19581393456d56281a02593a7811906983f02ed1f00c",
        "rm": "23eab45a17888eff8d14e60b0b8f9d5ef875975a43639b4cb9e4cbd312d6eac0",
    }.items()
}
ABOUT = About(
    "text",
    "Swiss Federal Constitution",
    credit="Swiss Federal Chancellery (SR 101, status 23 September 2018), as archived by the University of Zurich",
)
LANGUAGES = ("en", "fr", "de", "it")
NUMBERS = [str(number) for number in range(1, 196)]
MAX_TITLE_LENGTH = 45  # of a label in a legend

# The layout, in points. Body text is 9 (once 8.5), footnotes 8, and paragraph numbers and note marks 6.5.
MIN_SIZE = 8.25
MARGIN = 45  # holds the running head and the page number
HEADING_INDENT = 40  # the second line of an article's heading is not bold, but lies further in than this
ARTICLE = re.compile(r"1?Art\. (\d+[a-z]?)")  # the Italian Art. 118b has a stray mark in front
LIST_LETTER = re.compile(r"\A[a-z]\. ?")


@dataclass
class Article:
    """The lines under an article's heading. `title` and `chapter` are found in the English text only."""

    title: str
    chapter: str
    lines: list[str] = field(default_factory=list)


def fetch(folder: Path) -> None:
    """Put the verified PDFs of all five languages in the working folder `folder`."""
    for source in SOURCES.values():
        fetch_file(source, folder)


def load(folder: Path, languages: Sequence[str] | None = None) -> Dataset:
    """Return the articles without their headings. `label` is the Title and `chapter` the Chapter, in English."""
    chosen = select_languages(languages or LANGUAGES, list(SOURCES), ABOUT.name)
    articles = {
        language: _articles(list(read_lines(fetch_file(SOURCES[language], folder), MIN_SIZE, MARGIN)))
        for language in {"en", *chosen}
    }
    english, rows = articles["en"], []
    for language in chosen:
        texts = _mend_hyphens([" ".join(articles[language][number].lines) for number in NUMBERS])
        for number, text in zip(NUMBERS, texts, strict=True):
            rows.append((number, language, text, _short(english[number].title), english[number].chapter))
    return parallel_dataset(pd.DataFrame(rows, columns=["id", "language", "text", "label", "chapter"]), ABOUT, chosen)


def _articles(lines: Sequence[Line]) -> dict[str, Article]:
    """Cut the lines at the bold ones, and return the articles by number, such as "5" and "5a"."""
    articles: dict[str, Article] = {}
    title = chapter = ""
    heading, body = lines[0], list[str]()
    for line in lines:
        if line.bold:
            heading, body = line, []
            if match := ARTICLE.match(line.text):
                articles[match[1]] = Article(title, chapter, body)
            elif line.text.startswith("Title "):
                title, chapter = line.text, ""
            elif line.text.startswith("Chapter "):
                chapter = line.text
            elif re.fullmatch(r"Title \d", title):  # its name has a line of its own
                title += f" {line.text}"
        elif body or line.page != heading.page or line.left < heading.left + HEADING_INDENT:
            body.append(line.text if body and body[-1].endswith(BREAK) else LIST_LETTER.sub("", line.text))
    return articles


def _mend_hyphens(texts: Sequence[str]) -> list[str]:
    """Join the words that line ends divide. One keeps its hyphen if the document prints it so elsewhere."""
    document = " ".join(texts)

    def mend(match: re.Match[str]) -> str:
        start, end = match.groups()
        if end in ("und", "oder"):  # as in "Post- und Fernmeldewesen"
            return f"{start}- {end}"
        return f"{start}-{end}" if f"{start}-{end}" in document else start + end

    return [re.sub(rf"\b(\w+){BREAK} (\w+)", mend, text) for text in texts]


def _short(title: str) -> str:
    return title if len(title) <= MAX_TITLE_LENGTH else re.split(", | and ", title)[0]
