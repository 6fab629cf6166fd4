"""Seeded text, and pages in a theme, for the tests that match pages by their content."""

import random

_WORDS = [first + second for first in "bdfgklmnprstvz" for second in ("an", "el", "ix", "or", "um", "ay", "ot")]


def prose(topic, paragraphs=6):
    dice = random.Random(topic)
    return "".join(f"<p>{' '.join(dice.choices(_WORDS, k=25))}.</p>" for _ in range(paragraphs))


def edited(text, share, seed=0):
    """With this share of its words replaced."""
    dice = random.Random(seed)
    return " ".join("edited" if word.isalpha() and dice.random() < share else word for word in text.split(" "))


def themed(theme, heading, body, links=()):
    """The theme's text is longer than most pages' own, and no element marks it as a theme's."""
    menu = "".join(f'<a href="{link}"></a>' for link in links)
    return f"<title>{heading} | {theme}</title><div>{menu}{prose(theme, 8)}</div><h1>{heading}</h1>{body}"
