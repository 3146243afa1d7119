from string import Formatter

import pytest

from companion.web.catalogue import sentences
from companion.web.language import read_catalogue
from tests.web.helpers import Phone

JAPANESE = {"Accept-Language": "ja-JP,en;q=0.8"}


def placeholders(template):
    return {(name, form) for _, name, form, _ in Formatter().parse(template) if name is not None}


def test_every_sentence_is_translated_with_the_same_placeholders():
    """If this fails, run `python -m companion.web.catalogue`, and fill in what it lists."""
    catalogue, found = read_catalogue(), set(sentences())
    assert {file.rpartition(".")[2] for _, file in found} == {"py", "js", "html"}
    wrong = {
        text
        for text, file in found
        if not (entry := catalogue.get(text))
        or not entry.string
        or placeholders(entry.string) != placeholders(text)
        # Scripts are sent only the sentences that the catalogue lists as theirs.
        or (file.endswith(".js") and not any(name.endswith(".js") for name, _ in entry.locations))
    }
    assert not wrong


@pytest.mark.parametrize(
    ("liked", "language"),
    [("ja-JP", "ja"), ("fr,ja;q=0.5", "ja"), ("en-US,ja;q=0.9", "en"), ("", "en")],
)
def test_the_language_is_the_browsers(client, liked, language):
    assert f'<html lang="{language}">' in client.get("/", headers={"Accept-Language": liked}).text


def test_the_switch_beats_the_browser_and_leads_nowhere_else(client):
    response = client.get("/language/en", headers={"Referer": "http://other.example/"})
    assert response.location == "/"
    assert '<html lang="en">' in client.get("/", headers=JAPANESE).text


def test_what_was_stored_in_english_is_shown_in_japanese_but_names_stay(client):
    phone = Phone(client, mode="draft", players=["Patience", "{name}"])
    phone.act("line", tiles=[[1, 2], [3, 4]])
    assert phone.act("pick", place=0)["undo"] == "Patience: Picked the 1-2."
    view = client.get(phone.url, headers=JAPANESE).json
    assert (view["title"], view["undo"]) == ("ドミンゴ", "Patience：1-2を取りました。")
    assert [seat["name"] for seat in view["seats"]] == ["Patience", "{name}"]
