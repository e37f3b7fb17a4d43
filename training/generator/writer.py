"""The random choices of one document: its wording, its parties, and how it writes dates and money."""

import tomllib
from collections import ChainMap
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from babel.dates import format_date
from stdnum import iban
from stdnum.iso7064 import mod_11_10

from docmind_assets.text.phrase_index import fold_words
from training.generator.content import Pair, Paragraph, Party

_WORDINGS = Path(__file__).parent / "wordings"
_FIRST_DAY = date(2019, 1, 1)
_DAYS = 8 * 365


@cache
def read_wording(name: str) -> dict[str, Any]:
    return tomllib.loads((_WORDINGS / f"{name}.toml").read_text(encoding="utf-8"))


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def alternatives(entry: str) -> list[str]:
    return [" ".join(option.split()) for option in entry.split("|")]


def fill_pattern(pattern: str, rng: Random) -> str:
    """`#` becomes a digit, `^` a digit other than zero and `@` a capital letter."""
    choices = {"#": "0123456789", "^": "123456789", "@": "ABCDEFGHJKLMNPRSTUVWXYZ"}
    return "".join(rng.choice(choices[mark]) if mark in choices else mark for mark in pattern)


class Writer:
    """`house` makes the choices that stay the same across one issuer's documents; `rng` makes the others."""

    def __init__(self, locale: str, rng: Random, house: Random) -> None:
        self.rng, self.house, self.locale_name = rng, house, locale
        self.language = locale.partition("_")[0]
        self.wording = read_wording(self.language)
        self.locale = ChainMap(read_wording("locales")[locale], self.wording["names"], read_wording("locales")["any"])
        self.currency: str = self.locale["currency"]
        self.today = _FIRST_DAY + timedelta(rng.randrange(_DAYS))
        self.values: dict[str, object] = {"year": self.today.year, "last_year": self.today.year - 1}
        self.values |= {"month": self.month(self.today), "tax": self.local("tax_name", house)}
        self._date_pattern = self.local("dates", house)
        self._money_pattern = self.local("money", house)
        self._separators = str.maketrans(",.", house.choice(self.locale["separators"]))
        self._colon = house.choice(["", ":"])
        self._marks_every_amount = house.random() < 0.5

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def local(self, key: str, rng: Random | None = None) -> str:
        return (rng or self.rng).choice(alternatives(self.locale[key]))

    def entry(self, key: str) -> Any:
        section, name = key.split(".")
        return self.wording[section][name]

    def fill(self, template: str, **values: object) -> str:
        return self.rng.choice(alternatives(template)).format_map(self.values | values)

    def say(self, key: str, **values: object) -> str:
        return self.fill(self.entry(key), **values)

    def paragraph(self, key: str, **values: object) -> Paragraph:
        return Paragraph(self.say(key, **values))

    def pair(self, key: str, value: str, **values: object) -> Pair:
        label = self.say(key, **values)
        return label + self._colon * (not label.endswith("#")), value

    def some(self, pairs: list[Pair], share: float) -> list[Pair]:
        return [pair for pair in pairs if self.chance(share)]

    def columns(self, *keys: str) -> list[str]:
        return [self.say(key) for key in keys]

    def day(self, earliest: int, latest: int) -> date:
        return self.today + timedelta(self.rng.randint(earliest, latest))

    def dated(self, day: date) -> str:
        return format_date(day, self._date_pattern, locale=self.locale_name)

    def month(self, day: date) -> str:
        return format_date(day, "LLLL y", locale=self.locale_name)

    def period(self, start: date, end: date) -> str:
        return self.say("common.period", start=self.dated(start), end=self.dated(end))

    def amount(self, low: float, high: float) -> Decimal:
        """Small amounts are likelier than large ones, and a fifth are round."""
        value = low * (high / low) ** self.rng.random()
        return cents(Decimal(max(round(value), 1) if self.chance(0.2) else value))

    def figure(self, amount: Decimal) -> str:
        return f"{amount:,.2f}".translate(self._separators)

    def money(self, amount: Decimal) -> str:
        return "-" * (amount < 0) + self._money_pattern.format(self.figure(abs(amount)))

    def price(self, amount: Decimal) -> str:
        """An amount other than the total, which many issuers print without its currency."""
        return self.money(amount) if self._marks_every_amount else self.figure(amount)

    def tax_rates(self) -> list[Decimal]:
        return [Decimal(rate) for rate in alternatives(self.locale["tax_rates"])]

    def percent(self, rate: Decimal) -> str:
        return str(rate).translate(self._separators) + self.rng.choice(["%", " %"])

    def code(self, patterns: str) -> str:
        pattern = self.fill(patterns, yy=self.today.year % 100, mm=f"{self.today.month:02}")
        return fill_pattern(pattern, self.rng)

    def reference(self, key: str = "numbers") -> str:
        return self.code(self.locale[key])

    def person(self, rng: Random | None = None) -> Party:
        rng = rng or self.rng
        return self._party(f"{self.local('first_names', rng)} {self._surname(rng)}", rng)

    def firm(self, trades: str, rng: Random | None = None) -> Party:
        rng = rng or self.rng
        parts = {"a": self._surname(rng), "b": self._surname(rng), "first": self.local("first_names", rng)}
        brand = self.local("brand_starts", rng) + self.local("brand_ends", rng)
        name = self.local("firm_names", rng).format(trade=rng.choice(alternatives(trades)), brand=brand, **parts)
        return self._party(f"{name} {self.local('legal_forms', rng)}".strip(), rng)

    def issuer(self, trades: str) -> Party:
        return self.firm(trades, self.house)

    def customer(self) -> Party:
        return self.person() if self.chance(0.5) else self.firm(self.rng.choice(self.wording["trades"])["name"])

    def iban(self, rng: Random) -> str:
        country, account = self.locale_name[-2:], fill_pattern(self.locale["account"], rng)
        return str(iban.format(country + iban.calc_check_digits(f"{country}00{account}") + account))

    def tax_id(self) -> str:
        number = fill_pattern(self.locale["tax_id"], self.house)
        return number + mod_11_10.calc_check_digit(number[2:]) if number.startswith("DE") else number

    def footer(self, sender: Party) -> list[list[str]]:
        """The issuer's address, contacts, bank and registration, as small print."""
        phone = fill_pattern(self.locale["phone"], self.house)
        contact = [f"{self.say('common.phone')} {phone}", f"info@{sender.domain}", f"www.{sender.domain}"]
        bank = [self.local("banks", self.house).format(a=self._surname(self.house))]
        if "account" in self.locale:
            bank += [f"IBAN {self.iban(self.house)}", fill_pattern(f"BIC @@@@{self.locale_name[-2:]}@@", self.house)]
        manager = self.person(self.house).name
        registration = self.local("registration", self.house).format(person=manager)
        legal = [f"{self.local('tax_id_label', self.house)} {self.tax_id()}", fill_pattern(registration, self.house)]
        return [sender.lines, *(column for column in (contact, bank, legal) if self.house.random() < 0.7)]

    def _surname(self, rng: Random) -> str:
        return self.local("surname_starts", rng) + self.local("surname_ends", rng)

    def _party(self, name: str, rng: Random) -> Party:
        street = self.local("streets", rng).format(a=self._surname(rng), n=rng.randint(1, 180))
        town = fill_pattern(self.local("towns", rng), rng)
        return Party(name, street, town, "-".join(fold_words(name)[:2]) + ".example")
