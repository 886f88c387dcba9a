"""The page's jobs in a real browser, at desktop and phone size."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from somviewer import Atlas, Document
from tests.page.conftest import SCREENS
from tests.samples import books, dated_documents

RISKY = "<b>x</b> & y </script><!-- $title"
ROWS, COLUMNS = 6, 8

pytestmark = pytest.mark.parametrize("screen", SCREENS)


@pytest.fixture(scope="module")
def atlas():
    odd = Document("The quokka plays a violin. <img src=x onerror=alert(1)>", RISKY, "odd")
    book = replace(books(1)[0], title="Handbook", pages=())
    book = replace(book, pages=(0, *(at + 1 for at, sign in enumerate(book.text) if sign == "\f")))
    atlas = Atlas.build([odd, book, *dated_documents()], size=(ROWS, COLUMNS))
    atlas.tag(range(2, 60), "checked")
    atlas.rename_region(0, "<i>R</i> & D")
    return atlas


@pytest.fixture(scope="module")
def path(atlas, tmp_path_factory):
    atlas.export(path := tmp_path_factory.mktemp("page") / "p.html", text="full")
    return path


@pytest.fixture
def page(visit, path, screen):
    return visit(path, screen)


def lists(page, positions):
    expect(page.locator("#list h2")).to_contain_text(f"{len(positions)} document")
    while page.locator(".more").count():
        page.click(".more")
    shown = page.locator(".entry").evaluate_all("all => all.map(each => +each.dataset.document)")
    assert sorted(shown) == sorted(positions)
    return shown


def place_of(page, atlas, cell):
    return page.evaluate(
        """([x, y]) => { const at = new DOMPoint(x, y).matrixTransform(map.getScreenCTM());
        return [at.x, at.y]; }""",
        atlas.passage_map.lattice.positions[cell].tolist(),
    )


def width_seen(page):
    return float(page.get_attribute("#map", "viewBox").split()[2])


def test_regions_have_shares_and_quotations_and_list_their_documents(page, atlas):
    table = atlas.themes()
    assert dict(
        zip(
            page.locator(".region b").all_inner_texts(),
            page.locator(".share").all_inner_texts(),
            strict=True,
        )
    ) == {
        theme.name: f"{count} · {count / table.total:.1%}"
        for theme, count in zip(table.themes, table.counts, strict=True)
    }
    page.locator("#names a", has_text="<i>R</i> & D").click()
    lists(page, atlas.numbered_regions[0].positions)
    quotation = page.locator(".quotation").first
    words = quotation.inner_text().strip("“”")
    quotation.click()
    expect(page.locator("#reader")).to_contain_text(words)


def test_a_cell_lists_its_documents_the_most_typical_first(page, atlas, screen):
    cell = int(atlas.passage_map.counts.argmax())
    page.uncheck("#named")
    (page.touchscreen.tap if screen == "phone" else page.mouse.click)(*place_of(page, atlas, cell))
    expected = atlas.model.documents_in(cell).tolist()
    assert lists(page, expected) == expected


def test_a_search_is_ranked_marked_and_explained(page, atlas):
    page.fill("[name=q]", "Violins")
    first = lists(page, atlas.find("violin"))
    expect(page.locator(".note")).to_contain_text(
        "the titles and the full texts for Violins (or violin)"
    )
    assert set(page.locator("mark").all_inner_texts()) == {"violin"}
    uses = [atlas.documents[at].text.count("violin") for at in first if at > 1]
    assert uses[0] == max(uses) > uses[-1] == 1


def test_search_filters_and_regions_combine(page, atlas):
    region = atlas.numbered_regions[atlas.division.of_row[atlas.model.passages.first_rows[3]]]
    page.locator(".region", has_text=region.name).click()
    page.fill("[name=q]", "morning")
    left = np.intersect1d(atlas.find("morning"), region.positions)
    assert page.wait_for_selector("mark")
    for name, value, field in ("label", "sailing", "Label"), ("tag", "checked", "Tag"):
        page.select_option(f"[name={name}]", value)
        lists(page, left := np.intersect1d(left, atlas.find(where={field: value})))
    page.select_option("[name=to]", "2020-03")
    assert len(lists(page, left)) > 0
    page.select_option("[name=from]", "2020-06")
    lists(page, [])
    page.click("text=Search and filters")
    lists(page, region.positions)


def test_a_match_opens_at_its_passage(page):
    page.fill("[name=q]", "zeppelin")
    expect(page.locator(".entry small").last).to_contain_text("p. 7")
    page.click(".entry p")
    expect(page.locator("#reader .chosen")).to_be_in_viewport()
    expect(page.locator("#reader .chosen mark")).to_have_text("zeppelin")


def test_users_text_stays_text(page):
    page.fill("[name=q]", "quokka violin -handbook")
    expect(page.locator(".entry b").first).to_have_text(RISKY)
    page.click(".entry b")
    expect(page.locator("#reader p")).to_contain_text("<img src=x")
    assert page.locator("img").count() == 0


def test_back_and_reload_keep_each_view_and_a_new_list_starts_at_its_top(page, atlas):
    page.locator("[name=q]").press_sequentially("the", delay=250)
    expect(page.locator(".note")).to_contain_text("for the.")
    entry = page.locator(".entry b").nth(40)
    title = entry.inner_text()
    entry.click()
    expect(page.locator("#reader h2")).to_have_text(title)
    page.go_back()
    expect(entry).to_be_in_viewport()
    page.go_forward()
    page.reload()
    expect(page.locator("#reader h2")).to_have_text(title)
    page.click("#back")
    entry.scroll_into_view_if_needed()
    page.evaluate("location.hash = 'region=1'")
    expect(page.locator("#list h2")).to_contain_text(atlas.names[1])
    expect(page.locator("#list h2")).to_be_in_viewport()
    for _ in range(4):  # all the typing was one step
        page.go_back()
    expect(page.locator("#list h2")).to_contain_text("by region")


def test_back_returns_to_the_last_search_and_to_the_place_in_a_list(page):
    for words in "the", "harbour":
        page.fill("[name=q]", words)
        page.press("[name=q]", "Enter")
        expect(page.locator(".note")).to_contain_text(f"for {words}")
    page.keyboard.press("Escape")  # which changes nothing, and so is no step
    page.go_back()
    expect(page.locator(".note")).to_contain_text("for the.")
    (entry := page.locator(".entry").nth(40)).scroll_into_view_if_needed()
    page.evaluate("location.hash = 'region=1'")
    expect(page.locator("#list h2")).to_be_in_viewport()
    page.go_back()
    expect(entry).to_be_in_viewport()


def test_zoom_stays_in_the_address_and_names_stay_readable(page, screen):
    whole, (x, y) = width_seen(page), (150, 300)
    if screen == "phone":
        touches = page.context.new_cdp_session(page)
        for kind, gap in ("Start", 20), ("Move", 40), ("Move", 60):
            points = [{"x": x + side * gap, "y": y} for side in (-1, 1)]
            touches.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(x, y)
        page.mouse.wheel(0, -100)
    page.wait_for_url("**/*zoom=*")
    page.reload()
    assert width_seen(page) < 0.9 * whole
    page.click("#fit")
    assert width_seen(page) == pytest.approx(whole)
    size = page.locator("#names a").first.evaluate("name => getComputedStyle(name).fontSize")
    assert float(size.removesuffix("px")) >= 11
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_keyboard_reaches_a_cell_and_a_document(page, atlas):
    cell = int(atlas.passage_map.counts.argmax())
    while not page.evaluate("document.activeElement === map"):
        page.keyboard.press("Tab")
    keys = (
        ["Up"] * ROWS
        + ["Left"] * COLUMNS
        + ["Down"] * (cell // COLUMNS)
        + ["Right"] * (cell % COLUMNS)
    )
    for key in keys:
        page.keyboard.press(f"Arrow{key}")
    expect(page.locator("#legend")).to_contain_text(f"{atlas.passage_map.counts[cell]} passages")
    page.keyboard.press("Enter")
    while not page.evaluate("document.activeElement.closest('.entry')"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#reader h2")).to_have_text(atlas.documents_in(cell)[0].title)
    page.keyboard.press("Escape")
    expect(page.locator(".entry a").first).to_be_focused()


def test_a_page_without_text_and_a_wrong_address_still_show_the_map(visit, atlas, tmp_path, screen):
    atlas.export(tmp_path / "p.html", text="none")
    page = visit(tmp_path / "p.html", screen, "region=99&cell=x&doc=length&zoom=1_a")
    expect(page.locator("[name=q]")).to_be_hidden()
    page.locator(".region").first.click()
    expect(page.locator(".entry b").first).to_contain_text("Document ")
