import random
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from somviewer import Atlas, Document, SomviewerError
from somviewer.cli import main
from somviewer.settings import LANGUAGES
from somviewer.text.analyser import Analyser
from somviewer.text.languages import stop_words
from tests.samples import read_table, themed_documents, write_folder

GERMAN = ["Die Häuser stehen am Fluss und sind alt.", "Wir haben das Haus mit dem Garten gekauft."]
FRENCH = ["L’élève boit un café dans la cour de l'école.", "Les élèves sont au café avec nous."]


@pytest.mark.parametrize(
    ("texts", "language", "query", "stop_word"),
    [
        (GERMAN, "de", "Haus", "und"),
        (FRENCH, "fr", "élève", "dans"),
        (["我喜欢机器学习", "机器学习很有趣"], "zh", "机器", "的"),
        (["私は機械学習が好きです", "機械学習はとても面白い"], "ja", "学習", "。"),
        (["Too expensive", "Expensive, not worth it"], "en", "expense", "too"),
    ],
)
def test_the_language_is_found_and_used(texts, language, query, stop_word):
    atlas = Atlas.build(texts)
    assert atlas.info()["language"] == language
    assert [bool(hit.words) for hit in atlas.query(query)] == [True, True]
    assert not atlas.query(stop_word)


def test_accents_survive_in_labels():
    assert {"café", "élève", "école"} <= set(Atlas.build(FRENCH).words)


def test_the_language_can_be_set():
    assert "und" in Atlas.build(GERMAN, language="English").words


def test_a_stop_word_file_with_a_byte_order_mark(tmp_path):
    (tmp_path / "stop.txt").write_text("Violins\r\nanchor,tide\r\n", "utf-8-sig")
    notes, output = write_folder(tmp_path / "notes", themed_documents()), tmp_path / "m.somv"
    main(["build", str(notes), "-o", str(output), "--stop-words", str(tmp_path / "stop.txt")])
    atlas = Atlas.open(output)
    assert "piano" in atlas.words and not {"violin", "anchor", "tide"} & set(atlas.words)
    assert not atlas.query("violin")


NAMED = [code for code in LANGUAGES if code != "other"]
# For each language, sentences with two gaps, and the nouns that fill them.
FRAMES = {
    "English": ("The {} was near the {} and we had it|They have a {} but not with their {}",
                "war hat die cabin ticket harbour car wifi"),
    "German": ("Die {} war nicht bei den {}|Er hat die {} und auch das {} für uns",
               "Kabinen Fahrkarten Häuser Gärten Straßen Brücken Wifi"),
    "Spanish": ("Los {} están muy cerca de las {}|Pero el {} es más caro que una {}",
                "barcos puertos billetes playas camarotes"),
    "French": ("Cette {} doit être dans les {}|Nous avons une {} mais pas avec des {}",
               "voiture plage fenêtre église montagne"),
    "Turkish": ("Bu {} için çok {} var ama değil|{} ve {} gibi bir şey daha yok",
                "kitap deniz köprü çiçek pencere"),
    "Russian": ("Это был {} и он не для {}|Там есть {} но нет {}", "корабль билет город поезд"),
    "Chinese": ("我们在{}看到了{}|这个{}和那个{}都是他们的", "图书馆 电脑 医院 银行 学生"),
    "Japanese": ("{}には{}があります|これは{}の{}でした",
                 "図書館 コンピューター 病院 電車 レストラン"),
    "Korean": ("그리고 {}에서 {}까지 있습니다|우리 {}에는 {}도 없다", "학교 도서관 병원 시장 공원"),
}  # fmt: skip


def written(**sizes):
    rng, documents = random.Random(0), []
    for language, size in sizes.items():
        frames, nouns = FRAMES[language]
        for number in range(size):
            text = frames.split("|")[number % 2].format(*rng.sample(nouns.split(), 2))
            documents.append(Document(text, labels=(language,)))
    return documents


def build(documents, **options):
    return Atlas.build(documents, features="latent", **options)


def spoken(atlas):
    names = [LANGUAGES[code] for code in atlas.info()["languages"]]
    return {name: atlas.find(where={"Language": name}).tolist() for name in names}


def holding(atlas, *words):
    return [at for at, d in enumerate(atlas.documents) if set(words) & set(d.text.lower().split())]


@pytest.fixture(scope="module")
def mixed():
    return build(written(English=60, German=25))


@pytest.mark.parametrize("code", NAMED)
def test_each_language_drops_its_function_words_as_they_are_written(code):
    analyser, words = Analyser((code,)), sorted(stop_words(code))
    whole = [own for own in map(analyser.split, words) if len(own) == 1]
    assert len(whole) > 90
    assert [own for own in whole if analyser.terms(own) != [""]] == []


@pytest.mark.parametrize(
    "sizes",
    [{"English": 190, "Spanish": 10}, {"German": 40, "English": 3}, dict.fromkeys(FRAMES, 20)],
)
def test_each_document_is_read_in_its_own_language(sizes):
    atlas = build(written(**sizes))
    assert spoken(atlas) == {name: atlas.find(where={"Label": name}).tolist() for name in sizes}
    shown = {*atlas.words, *" ".join(atlas.names).lower().replace(",", " ").split()}
    foreign = set().union(*(stop_words(code) for code in atlas.info()["languages"] if code != "en"))
    assert shown & foreign <= {"war", "hat", "die", "car"}
    assert len(set(atlas.words)) == len(atlas.words)


def test_a_function_word_of_one_language_is_a_word_in_another(mixed):
    for word in ("war", "hat", "die"):
        assert word in mixed.words
        hits = [hit.position for hit in mixed.query(word, 100) if word in hit.words]
        assert sorted(hits) == [at for at in holding(mixed, word) if at < 60]
        assert mixed.find(word).size == len(holding(mixed, word))


def test_queries_and_marks_follow_each_language(mixed):
    assert sorted(mixed.find("Haus")) == holding(mixed, "häuser")
    assert sorted(mixed.find("wifi")) == holding(mixed, "wifi")
    hit = mixed.query("die Kabine")[0]
    marked = [run for run, mark in hit.highlighter.runs(mixed.documents[hit.position].text) if mark]
    assert (hit.words, marked) == (("kabinen",), ["Kabinen"])
    words = {word for hit in mixed.query("tickets harbours Brücke", 85) for word in hit.words}
    assert words >= {"ticket", "harbour", "brücken"}


def test_equal_stems_of_two_languages_are_two_words():
    atlas = build(written(English=40, Spanish=20))
    assert sorted(atlas.find("car")) == holding(atlas, "car")
    assert sorted(atlas.find("caros")) == holding(atlas, "caro")


def test_quoted_function_words_label_nothing():
    quoting = [
        Document(f"Wir haben nicht nur die Lieder von The {n} gehört") for n in ("Cure", "Doors")
    ]
    atlas = build([*written(English=30, German=30), *quoting])
    assert "cure" in atlas.words and "the" not in atlas.words


def test_short_texts_and_foreign_names_make_no_language():
    odd = ["ok", "Banco de la Nacion", "die cast", "Los Angeles", "café", "per se", "Van der Berg"]
    atlas = build([*written(English=40), *map(Document, odd)])
    assert atlas.info()["languages"] == ["en"]
    with pytest.raises(SomviewerError, match="Language"):
        spoken(atlas)


def test_a_language_that_is_set_holds_for_all():
    atlas = build(written(English=30, German=30), language="en").add(written(French=9))
    assert atlas.info()["languages"] == ["en"] and "und" in atlas.words


def test_the_language_is_searched_saved_and_exported(mixed, tmp_path):
    mixed.save(tmp_path / "m.somv")
    again = Atlas.open(tmp_path / "m.somv")
    assert sorted(again.find("language:German")) == list(range(60, 85))
    assert again.query("wifi Häuser") == mixed.query("wifi Häuser")
    again.export(tmp_path / "m.csv")
    assert [row["som_language"] for row in read_table(tmp_path / "m.csv")] == [
        d.labels[0] for d in mixed.documents
    ]


def test_a_source_keeps_its_own_language_column():
    documents = written(English=20, German=20)
    atlas = build(
        [Document(d.text, fields={"Language": "xy"[n % 2] * 2}) for n, d in enumerate(documents)]
    )
    assert sorted(atlas.find("language:xx")) == list(range(0, 40, 2))
    assert atlas.find(where={"Detected language": "German"}).tolist() == list(range(20, 40))
    assert sorted(atlas.find("detected:German")) == list(range(20, 40))


def test_added_documents_bring_their_language(tmp_path):
    build(written(English=40)).add(written(German=6, Korean=6)).save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv").remove([0])
    assert spoken(atlas)["German"] == list(range(39, 45))
    assert sorted(atlas.find("Haus")) == holding(atlas, "häuser") != []
    assert not atlas.query("und") and atlas.query("학교가")[0].words == ("학교",)


def test_a_subset_keeps_its_languages(mixed):
    assert mixed.subset(range(60, 85)).info()["languages"] == ["de"]
    assert spoken(mixed.subset(range(50, 85)))["English"] == list(range(10))


def test_turkish_has_two_letters_i():
    texts = [
        "Bu ışık çok güzel",
        "Işık için değil",
        "IŞIK ve ışıklar",
        "İstanbul'da ve İstanbul'un bir günü",
        "Istanbul için",
    ]
    atlas = build(texts)
    assert {word for word in atlas.words if word[0] in "iı"} == {"ışık", "istanbul"}
    assert [sorted(atlas.find(word)) for word in ("ışık", "IŞIK", "İstanbul")] == [
        [0, 1, 2], [0, 1, 2], [3, 4]
    ]  # fmt: skip


def test_korean_nouns_lose_their_particles_and_nothing_else():
    nouns = "국가 사과 전문가 떡볶이 강원도 마을"
    texts = [
        "학교는 학교에서 학교를 학교가",
        "학교들이 책을 책이 파일이 파일을 파일이라는",
        nouns,
        "강원 강원도에서 떡볶이가",
    ]
    assert set(build(texts).words) == {"학교", "책", "파일", "강원", *nouns.split()}


@pytest.mark.parametrize("language", ["Chinese", "Japanese", "Korean"])
def test_maps_and_names_show_whole_words(language):
    atlas, nouns = build(written(**{language: 60})), set(FRAMES[language][1].split())
    assert nouns <= set(atlas.words) <= nouns | {"看到"}
    assert all(re.fullmatch(f"({'|'.join(nouns)}|看到|, )+", name) for name in atlas.names)


def test_traditional_and_simplified_signs_are_one_word():
    atlas = build(["我們的圖書館與醫院以後", "圖書館", "我们的图书馆", "這個醫院"])
    assert set(atlas.words) == {"圖書館", "醫院"}
    assert sorted(hit.position for hit in atlas.query("图书馆") if "圖書館" in hit.words) == [
        0,
        1,
        2,
    ]


def test_a_transcripts_markers_are_found_but_name_nothing():
    notes = ["{disfmarker} so {vocalsound}", "[inaudible] and (Laughter)"]
    documents = [Document(f"{d.text} {notes[n % 2]}") for n, d in enumerate(written(English=30))]
    atlas = build(documents, find_boilerplate=False)
    shown = " ".join([*atlas.words, *atlas.names]).lower()
    assert not any(word in shown for word in ("disfmarker", "vocalsound", "inaudible", "laughter"))
    assert sorted(atlas.find("inaudible")) == list(range(1, 30, 2))


def test_tags_are_not_found_but_companies_are():
    atlas = build(
        ["A <strong>big</strong> <em>ferry</em>", "A strong tide", "Shares of <SUB> rose"]
    )
    assert [atlas.find(q).tolist() for q in ("strong", '"big ferry"', '"sub"')] == [[1], [0], [2]]


@pytest.fixture(scope="module")
def unspaced():
    more = ["我喜欢足球比赛", "地球の環境を守りたい", "籃球與網球"]
    return build([*written(English=10, Chinese=12, Japanese=12), *map(Document, more)])


@seed(0)
@settings(max_examples=150, deadline=None)
@given(st.integers(10, 36), st.integers(0, 30), st.integers(1, 5))
def test_any_string_of_signs_finds_exactly_its_documents(unspaced, position, start, length):
    text = unspaced.documents[position].text
    wanted = text[start % len(text) :][:length]
    holders = [at for at, d in enumerate(unspaced.documents) if wanted in d.text]
    assert sorted(unspaced.find(wanted)) == holders
