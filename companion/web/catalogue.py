"""`python -m companion.web.catalogue` brings the Japanese catalogue up to date with the source.

It lists what is still untranslated, and exits with 1 if anything is.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from companion.web.language import CATALOGUE, read_catalogue

PACKAGE = Path(__file__).parent.parent
_EXTRACTORS = {".py": "python", ".js": "javascript", ".html": "jinja2.ext:babel_extract"}
_OPTIONS = {"silent": "false", "parse_template_string": True, "template_string": True}


def sentences() -> Iterator[tuple[str, str]]:
    """Each sentence in the source, with its file."""
    for path in sorted(PACKAGE.rglob("*")):
        if method := _EXTRACTORS.get(path.suffix):
            keyword = "say" if path.suffix == ".py" else "t"
            for _, text, *_ in extract_from_file(method, path, {keyword: None}, options=_OPTIONS):
                yield str(text), path.relative_to(PACKAGE).as_posix()


def updated() -> Catalog:
    old = read_catalogue()
    new = Catalog("ja", project="domino-companion", header_comment="", fuzzy=False)
    new.creation_date = new.revision_date = old.creation_date
    new.last_translator = new.language_team = new.msgid_bugs_address = new.version = ""
    for text, file in sentences():
        known = old.get(text)
        new.add(text, known.string if known else "", locations=[(file, 0)]).flags.clear()
    return new


def write(catalogue: Catalog) -> None:
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)


def main() -> None:
    catalogue = updated()
    write(catalogue)
    missing = [entry.id for entry in catalogue if entry.id and not entry.string]
    for text in missing:
        print(text)
    print(f"{len(missing)} of {len(catalogue)} untranslated in {CATALOGUE.name}", file=sys.stderr)
    sys.exit(bool(missing))


if __name__ == "__main__":
    main()
