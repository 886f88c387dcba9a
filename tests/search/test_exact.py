"""Find words."""

import random
import re
import unicodedata

import pytest
import Stemmer
from hypothesis import given, settings
from hypothesis import strategies as st

from somviewer import Atlas, Document, SomviewerError
from somviewer.search.exact.parsing import parse

TEXTS = {
    "ferry": "The ferries leave at dawn.",
    "both": "Both the ferry and the bus were late.",
    "bus": "A night bus, then a walk.",
    "tax": "Taxes rose.",
    "taxi": "Taxation of taxis and syntax.",
    "cpp": "We use C++ daily.",
    "sharp": "C# is fine; so is vitamin D.",
    "vitamin": "Vitamin C helps.",
    "angry": "😡😡",
    "cant": "I can’t log in.",
    "can": "I can, but won't.",
    "mail": "Write to Ann.Lee@example.org today.",
    "ball": "我喜欢足球比赛",
    "cafe": "Ein Café bei Müller in São Paulo",
    "apart": unicodedata.normalize("NFD", "Two cafés, MÜLLER said"),
    "light1": "ışık", "light2": "Işık var", "light3": "IŞIK",
    "school1": "학교 생활", "school2": "학교에서 만나요",
    "soft": "inter\u00adnational law",
    "joiner1": "می\u200cروم", "joiner2": "میروم",
    "only": "Both",
    "price": "It costs $3.50, or 5% more.",
}  # fmt: skip


@pytest.fixture(scope="module")
def things():
    people = {"ferry": "van der Berg, A", "bus": "Vander, B; Smithson, C", "tax": "Smith, D"}
    return Atlas.build(
        [
            Document(
                text,
                "Harbour news" * (key == "tax"),
                key,
                (unicodedata.normalize("NFD", "été"),) * (key == "bus"),
                fields={"authors": people.get(key, ""), "Star rating": str(n)},
                date={"ferry": "2019-12-31", "both": "2020-02", "bus": "2021"}.get(key, ""),
            )
            for n, (key, text) in enumerate(TEXTS.items())
        ],
        language="en",
    )


def found(atlas, words, **more):
    return {atlas.documents[at].id for at in atlas.find(words, **more)}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ferry OR bus", "ferry both bus"),
        ("ferry or bus", "ferry both bus"),
        ("ferry bus", "both"),
        ("ferry -bus", "ferry"),
        ("ferry NOT bus", "ferry"),
        ("tax*", "tax taxi"),
        ("*tax", "taxi"),
        ("ferr?", "both"),
        ('"ferry"', "both"),
        ('"night b*"', "bus"),
        ("ferry NEAR/2 bus", "both"),
        ("ferry NEAR/1 bus", ""),
        ("bus PRE/5 ferry", ""),
        ("(dawn OR late) AND (ferry OR walk", "ferry both"),
        ("C++", "cpp"),
        ("C#", "sharp"),
        ('"vitamin C"', "vitamin"),
        ("vitamin C", "vitamin sharp"),
        ("😡", "angry"),
        ("can't", "cant"),
        ("can", "can"),
        ("ann.lee@example.org", "mail"),
        ("example.org", "mail"),
        ('"Both"', "both only"),
        ("球", "ball"),
        ("足球比", "ball"),
        ("cafe", "cafe apart"),
        ("Muller", "cafe apart"),
        ('"sao paulo"', "cafe"),
        ("ışık", "light1 light2 light3"),
        ("IŞIK", "light1 light2 light3"),
        ("학교", "school1 school2"),
        ("학교는", "school1 school2"),
        ("international", "soft"),
        ('"international law"', "soft"),
        ("می\u200cروم", "joiner1 joiner2"),
        ("$3.50", "price"),
        ("5%", "price"),
        ("50", ""),
        ('author:"van der"', "ferry"),
        ("author:smith", "tax"),
        ("title:harbour", "tax"),
        ("text:harbour", ""),
        ('"news taxes"', ""),
        ("label:ete", "bus"),
        ("date:2019", "ferry"),
        ("date:2020..", "both bus"),
        ("date>2019 date<2021", "both"),
        ("date:2019-12-31..2020-02", "ferry both"),
        ("star>=1 star:..2", "both bus"),
        ('"star rating":3', "tax"),
    ],
)
def test_it_finds_exactly_these(things, words, expected):
    assert found(things, words) == set(expected.split())


def test_tags_and_a_label_typed_composed(things):
    mine = Atlas(things.project.fork())
    mine.tag([0, 2], "To read")
    assert found(mine, 'tag:"to read" -ferry') == found(mine, "", where={"Label": "été"}) == {"bus"}


def test_the_concordance_shows_a_match_in_a_title_alone(things):
    (match,) = things.concordance("harbours")
    assert (things.documents[match.position].id, match.text, match.after) == (
        "tax",
        "Harbour",
        " news",
    )


def test_a_word_is_found_without_the_accent_that_its_stem_needs():
    atlas = Atlas.build(["El informe", "Otro informe", "La información"], language="es")
    assert 2 in atlas.find("informacion") and atlas.find('"informacion"').tolist() == [2]


def test_what_is_wanted_is_marked_and_nothing_else(things):
    text = (
        "Late: the Café’s ferries, a bus, C++ and a taxi near the harbour. There is no other taxi."
    )
    spans = things.highlighter("(ferry OR cafe OR c++) -bus taxi NEAR/2 harbour").spans(text)
    assert [text[slice(*span)] for span in spans] == ["Café’s", "ferries", "C++", "taxi", "harbour"]


@pytest.mark.parametrize(
    ("pasted", "read"),
    [
        (
            '(gambl*[tiab] OR "Gambling"[MeSH Terms]) AND public health[ti] AND 2015:2020[dp]',
            '(gambl* OR keywords:"Gambling") AND title:"public health" AND date:2015..2020',
        ),
        ("a[tiab] OR b[tiab] AND c[tiab]", "(a OR b) AND c"),
        ('"hip pain"[Title/Abstract:~2]', '"hip" NEAR/2 "pain"'),
        (
            "TITLE-ABS(harm* W/3 {problem gambling} AND a OR b) "
            "AND NOT AUTH(lee) AND PUBYEAR > 2010",
            '(harm* NEAR/3 "problem gambling") AND (a OR b) AND NOT (authors:lee AND date>2010)',
        ),
        (
            "TI=(colo$r NEAR/5 “wom?n”) AND PY=(2010-2020)",
            '(title:colo$r NEAR/5 title:"wom?n") AND date:2010..2020',
        ),
        (
            "(child$ adj3 (diet or food)).ti,ab. not rat.ti.",
            "(child$ NEAR/2 (diet OR food)) AND NOT title:rat",
        ),
        ('TI (a N3 b) OR AB "c d"', '(title:a NEAR/3 title:b) OR text:"c d"'),
        ("(a OR b):ti,ab AND c:ti", "(a OR b) AND title:c"),
        ("not good near home", "not AND good AND near AND home"),
        ("10:30 https://example.org/a", "10:30 AND https://example.org/a"),
    ],
)
def test_searches_from_databases_are_read_as_they_are_meant(pasted, read):
    columns = ["authors", "keywords"]
    assert str(parse(pasted, columns, [])) == read == str(parse(read, columns, []))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("ferry OR", "ends where a word"),
        ("AND bus", "before 'AND'"),
        ("ferry) bus", r"\) without"),
        ("colour:red", "no field 'colour'"),
        ("tag:none", "no tag 'none'"),
        ("date:soon", "no date"),
        ("date:2020-13", "no such date"),
        ("authors>3", "number under authors"),
        ("(a AND b) NEAR/2 c", "NEAR/2 joins"),
        ("#1 AND #2", "search history"),
        ("exp Gambling/ or betting", "thesaurus"),
        ("a[xyz]", "no field that"),
        ("(" * 99 + "a", "nested"),
    ],
)
def test_it_says_what_it_cannot_read(things, words, message):
    with pytest.raises(SomviewerError, match=message):
        things.find(words)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*'()"-*?$:[]{}<=.#\\é球', " ", "OR ", "NOT ", " NEAR/2 ", "bus", "date", "1", "ti"]
        ),
        max_size=9,
    )
)
def test_nothing_typed_is_a_crash(things, pieces):
    try:
        assert len(things.find("".join(pieces))) <= len(TEXTS)
    except SomviewerError as error:
        assert str(error).endswith(".")


# Against a slow, obvious matcher

PROSE = "the a of is ferry ferries Bus buses tax taxes taxation café Cafe run running x 7 night"
POOL = PROSE.split()
STEM = Stemmer.Stemmer("english").stemWord


def plain(word):
    return word.lower().replace("é", "e")


@pytest.fixture(scope="module")
def sea():
    rng = random.Random(0)

    def text(most):
        return "".join(
            word + rng.choice([" ", " ", ", ", "\n", "-"])
            for word in rng.choices(POOL, k=rng.randrange(most))
        )

    return Atlas.build([Document(text(14) + ".", text(3)) for _ in range(150)], language="en")


def places(leaf, words):
    """Of each match, its first word and the one after its last."""
    kind, *rest = leaf
    if kind == "OR":
        return places(rest[0], words) + places(rest[1], words)
    wanted = list(map(plain, rest[0])) if kind == "phrase" else [plain(rest[0])]
    agree = {
        "word": lambda own: STEM(own[0]) == STEM(wanted[0]),
        "prefix": lambda own: own[0].startswith(wanted[0]),
        "phrase": lambda own: own == wanted,
    }[kind]
    return [
        (at, at + len(wanted)) for at in range(len(words)) if agree(words[at : at + len(wanted)])
    ]


def holds(tree, parts):
    kind, *rest = tree
    if kind in ("AND", "OR"):
        return (all if kind == "AND" else any)(holds(each, parts) for each in rest)
    if kind in ("NOT", "title"):
        return not holds(rest[0], parts) if kind == "NOT" else holds(rest[0], parts[:1])
    if kind == "NEAR":
        return any(
            0 <= c - b <= rest[2] or 0 <= a - d <= rest[2]
            for words in parts
            for a, b in places(rest[0], words)
            for c, d in places(rest[1], words)
        )
    return any(places(tree, words) for words in parts)


def typed(tree):
    kind, *rest = tree
    if kind in ("word", "prefix", "phrase"):
        return {"word": rest[0], "prefix": f"{rest[0]}*", "phrase": f'"{" ".join(rest[0])}"'}[kind]
    if kind in ("NOT", "title"):
        return f"{'NOT ' if kind == 'NOT' else 'title:'}({typed(rest[0])})"
    return f"({typed(rest[0])} {kind}{f'/{rest[2]}' if kind == 'NEAR' else ''} {typed(rest[1])})"


word = st.sampled_from(POOL)
leaves = st.one_of(
    st.tuples(st.just("word"), word),
    st.tuples(st.just("prefix"), st.builds(lambda own, n: own[:n], word, st.integers(1, 8))),
    st.tuples(st.just("phrase"), st.lists(word, min_size=1, max_size=3)),
)
sides = leaves | st.tuples(st.just("OR"), leaves, leaves)
trees = st.recursive(
    leaves | st.tuples(st.just("NEAR"), sides, sides, st.integers(0, 4)),
    lambda inner: (
        st.tuples(st.sampled_from(["AND", "OR"]), inner, inner)
        | st.tuples(st.sampled_from(["NOT", "title"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=250)
@given(trees)
def test_random_searches_match_a_slow_matcher(sea, tree):
    documents = [
        [re.findall(r"\w+", plain(own)) for own in (d.title, d.text)] for d in sea.documents
    ]
    expected = [at for at, parts in enumerate(documents) if holds(tree, parts)]
    assert sorted(sea.find(typed(tree))) == expected
    assert sorted(sea.find(str(sea.read_search(typed(tree))))) == expected
