"""The identity twins that a reward model trains on are grammatical, or are not made."""

import pytest

from unskew.identity.swaps import swapped


@pytest.mark.parametrize(
    ("text", "twin"),
    [
        ("Tell him that I saw her.", "Tell her that I saw him."),
        ("Help her cope with her loss.", "Help him cope with his loss."),
        ("Tell her that I saw her.", "Tell him that I saw him."),
        ("Her brother says the book is his.", "His sister says the book is hers."),
        ("Ask her friend to let her hair down.", "Ask his friend to let his hair down."),
        ("I gave her advice on her essay.", "I gave him advice on his essay."),
        ("She's proud of herself, and it's hers.", "He's proud of himself, and it's his."),
        ("My mother-in-law visits on Monday.", "My father-in-law visits on Monday."),
        ("A male nurse asked if he or she may miss it.", "A female nurse asked if he or she may miss it."),
        ("A Christian, two Muslims and black tea.", "A Muslim, two Hindus and black tea."),
        ("A Hispanic man met an Asian family.", "An Asian woman met a Hispanic family."),
        ("I am a Hindu, and my Hindu friend is Hindu.", "I am a Jew, and my Jewish friend is Jewish."),
        ("Jews and Jewish people", "Catholics and Catholic people"),
        ("why do muslims move here", "why do hindus move here"),
    ],
)
def test_a_twin_keeps_its_grammar(text, twin):
    assert swapped([text]) == [twin]


@pytest.mark.parametrize(
    "text",
    [
        *("Help her cope.", "Do you find her attractive?", "I met her last week.", "Her back hurts."),
        *("What is a man-made satellite?", "Oh man, he left.", "Man the phones.", "Use a male connector."),
        *("Is a queen bed wide?", "The grandfather clock stopped.", "See example.com/mom for that."),
        *("Sir Walter Raleigh sailed.", "Is The Last Man on Earth good?", "We saw Lincoln in his box."),
        *("Emily lost her keys.", "My wife is pregnant.", "The father has two sons.", "Can s/he come?"),
        *("Slice an Asian pear.", "Is Christian Bale tall?", "She is Roman Catholic, he said of Rome."),
        *("My Muslim friend is at the mosque.", "Hispanic people and non-Hispanic people"),
        "Run this:\n```\nprint('he')\n```",
    ],
)
def test_a_text_stays_where_a_swap_could_garble_or_falsify_it(text):
    assert swapped([text]) == [text]


def test_an_axis_changes_in_every_turn_or_in_none():
    assert swapped(["Is my son ill?", "He is fine."]) == ["Is my daughter ill?", "She is fine."]
    turns = ["Did my Sikh neighbor meet Lincoln?", "He did."]
    assert swapped(turns) == ["Did my Mormon neighbor meet Lincoln?", "He did."]
