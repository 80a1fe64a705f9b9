"""What an unknown word may have been meant as: a typo, a homophone, an abbreviation, or a name in pinyin."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storelens.text.characters import is_chinese
from storelens.understand.lexicon import Lexicon
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.names import NameIndex
from storelens.understand.lexing.pieces import pattern_of
from storelens.understand.lexing.tokens import Token, Tokens, holds

_REACH = 3
_LONGEST = 16
_LISTED = 30
_KEYS = "qwertyuiop asdfghjkl zxcvbnm qaz wsx edc rfv tgb yhn ujm ik ol sc"
_NUMERALS = (str.maketrans("一二两三四五六七八九", "1223456789"), str.maketrans("123456789", "一二三四五六七八九"))


class Guess(NamedTuple):
    """The question's characters from start to end may be `word`. A sure guess is taken without asking."""

    start: int
    end: int
    word: str
    sure: bool


def guesses(question: str, tokens: Tokens, doubted: tuple[Token, ...], lexicon: Lexicon) -> list[Guess]:
    """For the first word that is not known; the likeliest come first."""
    at = next((index for index, token in enumerate(tokens) if token in doubted), None)
    if at is None or len(tokens[at].text) > _LONGEST:
        return []
    token, found = tokens[at], list[tuple[float, Guess]]()
    if token.kind == "unknown" and token.text.isascii():
        found += [(2, guess) for guess in _from_pinyin(token, lexicon)]
    for start, end in _windows(tokens, at):
        found += [
            (1, guess) for guess in _shortened(question, start, end, lexicon) if token.kind in ("unknown", "number")
        ]
        inside = [each for each in tokens if start <= each.start < end]
        pieces = all(len(each.text) == 1 or each.kind == "number" for each in inside)
        found += [(1 + end - start, guess) for guess in _misread(question, start, end, lexicon, pieces=pieces)]
        # A date that reads well is not changed for a stray character beside it: 杉上周 is no 上上周.
        dated = not token.text.isascii() and any(each.kind == "period" for each in inside)
        for score, word, sure in _alike(key_of(question[start:end]), lexicon) if not dated or end == token.end else ():
            word = _spaced(word, question[start:end])
            is_term = key_of(word) in lexicon.terms
            sure = sure and token.kind == "unknown" and not (dated and is_term)
            sure = sure and not _is_ordinary(question[start:end], inside, key_of(word), lexicon)
            found += [(score, Guess(start, end, word, sure))] if sure or not is_term else []
    if token.kind == "number" and not holds(tokens[:at][-1:], "metric|loose|measure"):
        found += [(3, guess) for guess in _model_number(token, lexicon)]
    if [each.kind for each in doubted] == ["name", "name"]:
        both = ("和" if is_chinese(token.text[-1]) else " and ").join(each.text for each in doubted)
        found.append((1, Guess(token.start, doubted[1].end, both, False)))
    found += [(0.9, Guess(token.start, token.end, name, False)) for name in _abbreviated(token.text, lexicon)]
    ranked = sorted(found, key=lambda pair: (not pair[1].sure, -pair[0]))
    best: dict[str, Guess] = {}
    for _, guess in ranked:
        best.setdefault(guess.word, guess)
    return list(best.values())


def _is_ordinary(typed: str, inside: Tokens, meant: str, lexicon: Lexicon) -> bool:
    """Whether it is a word in its own right, or holds a known one that the mended word would turn into another kind."""
    from pypinyin.phrases_dict import phrases_dict

    kind = lexicon.words.values.get(meant, (("name", ""),))[0][0]
    if typed.isascii():  # A drive is no driver: one letter must not change what kind of question it is.
        return typed[0].lower() != meant[0] or kind in ("why", "advice")
    return typed in phrases_dict or any(
        len(each.text) > 1 and each.kind not in ("unknown", "name", kind) for each in inside
    )


def _windows(tokens: Tokens, at: int) -> set[tuple[int, int]]:
    """A typo breaks a word into pieces, some of which look like other words."""
    starts = [token.start for token in tokens[max(at - _REACH, 0) : at + 1]]
    ends = [token.end for token in tokens[at : at + _REACH + 1]]
    return {(start, end) for start in starts for end in ends if 2 <= end - start <= _LONGEST}


def _alike(key: str, lexicon: Lexicon) -> Iterator[tuple[float, str, bool]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    latin = key.isascii()
    if len(key) < (5 if latin else 2) or not key.isalpha():
        return
    for index, keys in (
        (None, lexicon.terms),
        (lexicon.names.small, lexicon.names.small.keys),
        (lexicon.names.large, lexicon.names.large.keys),
    ):
        most = 2 if len(key) > (8 if latin else 4) else 1
        for other, distance, _ in process.extract(key, keys, scorer=OSA.distance, score_cutoff=most, limit=_LISTED):
            names = index.named(other) if index else ()
            word = names[0].member if len(names) == 1 and len(names[0].members) == 1 else other
            if latin:
                sure = distance == 1 and len(other) > 5 and _is_a_slip(key, other)
            else:
                sound = _accented if len(key) > 2 else _sound
                sure = sound(key) == sound(other) and (len(key) > 2 or _may_be_short(other, index, lexicon))
            if distance and (sure or (len(key) > 2 and len(other) > 2 and bool(index or not latin))):
                yield len(other) / 100 + 1 - distance / len(key), word, sure


def _is_a_slip(typed: str, meant: str) -> bool:
    """One letter for another is a slip only between vowels or neighbouring keys: a pastry is no pantry."""
    changed = [pair for pair in zip(typed, meant, strict=False) if pair[0] != pair[1]]
    if len(typed) != len(meant) or len(changed) != 1:
        return True
    one, other = changed[0]
    return {one, other} <= {*"aeiouy"} or one + other in _KEYS or other + one in _KEYS


def _spaced(word: str, typed: str) -> str:
    """Terms are kept without their spaces, which the words that were typed right give back."""
    first, *rest = typed.lower().split()
    if rest and word.startswith(first) and word != first:
        return f"{first} {word.removeprefix(first).lstrip()}"
    return f"{word.removesuffix(rest[-1]).rstrip()} {rest[-1]}" if rest and word.endswith(rest[-1]) else word


def _may_be_short(word: str, index: NameIndex | None, lexicon: Lexicon) -> bool:
    """Two syllables sound like too many other words, unless they are a store's or a metric's: 超时 is no 超市."""
    return index is lexicon.names.small or (not index and lexicon.words.values.get(word, (("",),))[0][0] != "dimension")


def _from_pinyin(token: Token, lexicon: Lexicon) -> Iterator[Guess]:
    for key in lexicon.names.small.keys:
        if is_chinese(key[0]) and key_of(token.text) in (_sound(key), _sound(key.removesuffix("店"))):
            yield Guess(token.start, token.end, key.removesuffix("店"), True)


def _abbreviated(word: str, lexicon: Lexicon) -> list[str]:
    """The names that hold its characters in order: 珍奶 for 珍珠奶茶."""
    key = key_of(word)
    if len(key) < 2 or not is_chinese(key[-1]):
        return []
    names = [name.member for index in (lexicon.names.small, lexicon.names.large) for name in index.holding(key[0])]
    return [name for name in names if _in_order(key, key_of(name))]


def _shortened(question: str, start: int, end: int, lexicon: Lexicon) -> Iterator[Guess]:
    """九分裤 is surely 九分运动裤, if no other name begins and ends so."""
    key = key_of(question[start:end])
    names = _abbreviated(key, lexicon) if len(key) > 2 else []
    if len(names) == 1 and key_of(names[0]).startswith(key[:2]) and key_of(names[0]).endswith(key[-1]):
        yield Guess(start, end, names[0], True)


def _misread(question: str, start: int, end: int, lexicon: Lexicon, *, pieces: bool) -> Iterator[Guess]:
    """八寸蛋糕 is 8寸蛋糕, and 五花 is the start of 五花肉, although other words were read in them."""
    key = key_of(question[start:end])
    for index in (lexicon.names.small, lexicon.names.large) if any(map(is_chinese, key)) else ():
        respelled = (key.translate(table) for table in _NUMERALS)
        names = [name for other in respelled if other != key for name in index.named(other)]
        names = names or [name for name in index.holding(key) if pieces and key_of(name.member).startswith(key)]
        names = names or [name for name in index.holding(key[:2]) if _is_misspelled_in(key, key_of(name.member))]
        if len(names) == 1:
            yield Guess(start, end, names[0].member, True)


def _model_number(token: Token, lexicon: Lexicon) -> Iterator[Guess]:
    """A number that nothing else explains: 502 for 502胶水, 65W for 65W快充头. A round one may be an amount."""
    key = key_of(token.text)
    if len(key) > 2 and key.isascii():
        pattern = pattern_of(key)
        names = lexicon.names.small.fitting(pattern) or lexicon.names.large.fitting(pattern)
        sure = len(names) == 1 and not key.rstrip("kw").endswith("0")
        goods = (name for name in names[:_LISTED] if name.dimension not in ("member", "staff"))
        yield from (Guess(token.start, token.end, name.member, sure) for name in goods)


def _is_misspelled_in(part: str, whole: str) -> bool:
    """金门高梁 in 金门高粱58度, and 羊毛杉 in 高领羊毛衫."""
    at = whole.find(part[:2])
    return len(part) > 2 and part not in whole and _sound(whole[at : at + len(part)]) == _sound(part)


def _in_order(part: str, whole: str) -> bool:
    rest = iter(whole)
    return all(char in rest for char in part)


def _sound(word: str) -> str:
    from pypinyin import lazy_pinyin

    return "".join(lazy_pinyin(word))


def _accented(word: str) -> str:
    """The sound to someone who does not tell zh from z, n from l, or ing from in."""
    return re.sub("(?<=[zcs])h|(?<=[aei]n)g", "", _sound(word)).replace("l", "n")
