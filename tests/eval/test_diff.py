import csv
import shlex
import shutil
from pathlib import Path

import pytest
from thicket_eval.relevance.inputs import Inputs
from thicket_eval.relevance.pool import pooled

from .conftest import ANSWERS, PASSAGES, QUESTIONS, gaps, mean, write_texts

MARKUP = "</script><img src=x onerror=document.title='run'><!--"
AWKWARD = f'=1+1 is the "rent", late?\n# {MARKUP}\n--\nZoë'
ASKED = {text: ANSWERS[key] for key, text in QUESTIONS.items()} | {AWKWARD: "-rent"}
DIFF = "diff --corpus faq.jsonl --queries log.csv --output out"


def write_rows(path, rows, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, **dialect).writerows(rows)


def sheet(path="out/to-judge.csv"):
    with open(path, newline="", encoding="utf-8-sig") as stream:
        return list(csv.reader(stream))


@pytest.fixture
def logged(command):
    write_texts(
        Path("faq.jsonl"), PASSAGES | {"-rent": f"@Late rent costs nothing at the office.\0 {MARKUP}"}
    )
    write_rows("log.csv", [["query", "count"], *([text, n] for n, text in enumerate(ASKED, 1)), ["xyzzy", 1]])


@pytest.fixture
def page(command, logged):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    assert command(DIFF).status == 0
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_context().new_page()
        faults, url = [], Path("out/diff.html").resolve().as_uri()
        page.on("request", lambda request: request.url == url or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(url)
        yield page
        assert faults == []


def showing(page):
    return page.text_content("#question"), page.text_content("#place").partition(": ")[2]


def downloaded(page):
    with page.expect_download() as download:
        page.keyboard.press("d")
    download.value.save_as(download.value.suggested_filename)
    return sheet("grades.csv")


def test_the_pool_puts_the_frequent_and_changed_first_and_hides_the_systems():
    old = dict.fromkeys(["same", "swap", "new", "often"], dict.fromkeys("abc", 0))
    new = {"same": "abc", "swap": "acb", "new": "xya", "often": "bac"}
    searches = {"same": 900, "swap": 1, "new": 1, "often": 50, "empty": 5}
    pool = pooled({"old": old, "new": new}, searches, 2, seed=0)
    assert [each.question for each in pool] == ["often", "new", "swap", "same"]
    assert [sorted(each.passages) for each in pool] == [list(ids) for ids in ("ab", "abxy", "abc", "ab")]
    many = dict.fromkeys(map(str, range(200)), 1)
    pool = pooled({"old": dict.fromkeys(many, "ab"), "new": dict.fromkeys(many, "xy")}, many, 2, seed=0)
    assert 70 < sum(next(iter(each.orders)) == "old" for each in pool) < 130
    assert 70 < sum(each.passages[0] in "ab" for each in pool) < 130


@pytest.mark.parametrize("delimiter", ",;")
def test_run_takes_the_sheet_back_whole_as_a_spreadsheet_saves_it(command, logged, delimiter):
    ended = command(DIFF)
    assert "neither system has a result: 1 ('xyzzy')" in ended.out
    header, *rows = sheet()
    assert header[:3] == ["question", "passage id", "grade"]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
    for row in rows:
        row[2] = int(ASKED[row[0].removeprefix("'")] == row[1].removeprefix("'"))
    write_rows("grades.csv", [header, *reversed(rows)], delimiter=delimiter)
    report = command("", *shlex.split(ended.out.splitlines()[-1])[1:], "--json").json
    assert (report["questions"], report["gaps"]) == (4, [])
    assert [mean(report, name, "Judged@10") for name in ("bm25", "thicket")] == [1, 1]
    assert mean(report, "thicket", "R@10") == 1
    Path("raw.csv").write_text("query,count\nrent,1\n,7\n")
    assert set(Inputs(qrels="grades.csv", queries="raw.csv").read_judgments()[0].values()) == set(ASKED)
    assert set(Inputs(qrels="grades.csv").read_judgments()[0].values()) == set(ASKED)


def test_train_takes_the_sheet_too(command):
    from thicket_eval.relevance.dataset import EXAMPLE

    corpus = f"--corpus {EXAMPLE} --depth 5 --store store"
    assert command(f"diff {corpus} --queries {EXAMPLE} --max-questions 14 --output out").status == 0
    questions, qrels = Inputs("example").read_judgments()
    grades = {text: qrels[key] for key, text in questions.items()}
    header, *rows = sheet()
    write_rows("out/to-judge.csv", [header, *([q, p, grades[q].get(p, 0), *more] for q, p, _, *more in rows)])
    assert command(f"train {corpus} --qrels out/to-judge.csv --json").json["questions"] == 14


def test_a_sheet_with_grades_is_never_replaced(command, logged):
    assert command(DIFF).status == command(DIFF).status == 0
    text = Path("out/to-judge.csv").read_text()
    before, _, after = text.rpartition(',"",')
    Path("out/to-judge.csv").write_text(graded := f"{before},2,{after}")
    assert "may hold your grades" in command(DIFF).status
    assert Path("out/to-judge.csv").read_text() == graded


def test_the_most_frequent_are_run_and_the_rest_counted(command, logged):
    out = command(f"{DIFF} --max-questions 2 --top 1").out
    assert "2 of 5 distinct questions were run: 64% of the log's 11 searches" in out
    assert "past --max-questions, left out: 3" in out and "--measure nDCG@1 " in out
    assert {row[4] for row in sheet()[1:]} == {"3", "4"}


def test_a_faq_without_ids_needs_nothing_more(command, logged):
    write_rows("faq.csv", [["question", "answer"], *PASSAGES.items()])
    line = command("diff --corpus faq.csv --queries log.csv --output out").out.splitlines()[-1]
    write_rows("grades.csv", [sheet()[0][:3], [QUESTIONS["2"], "2", "2"]])
    assert mean(command("", *shlex.split(line)[1:], "--json").json, "thicket") == 1


def test_a_least_score_empties_lists_and_the_report_counts_them(command, desk):
    (desk / "qrels" / "dev.tsv").write_text("1 0 boiler 1\n2 0 keys 1\n3 0 pets 0\n")
    for _ in range(2):  # The second time from the checkpoint.
        report = command("run desk --min-score 1 --json --output out").json
        assert list(report["systems"]["thicket"]["silence"].values()) == [2, 2, 1, 1]
        assert (mean(report, "thicket"), gaps(report)) == (0, {"no_relevant": ["3"]})
    assert "nothing for 0 of the 2 questions" in command("run desk --min-score 1e-12 --output out").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--queries log.csv", "Name them with --corpus, or give --solr"),
        ("--queries log.csv --corpus faq.jsonl --solr x", "only one of --corpus and --solr"),
        ("--queries log.csv --corpus faq.jsonl --min-score 2", "--min-score"),
        ("--queries log.csv --corpus faq.jsonl --param fq=a", "needs all of --solr"),
        ("--queries nothing.txt --corpus faq.jsonl", "Nothing was found for any question"),
        ("--queries gone.txt --corpus faq.jsonl", "Check the path"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(command, logged, arguments, message):
    Path("nothing.txt").write_text("xyzzy\n")
    ended = command(f"diff {arguments} --output out")
    assert message in ended.status and "\n" not in ended.status
    assert not ended.out and not Path("out").exists()


def test_a_person_grades_by_keyboard_and_run_takes_the_download(command, page):
    rows, seen = sheet()[1:], []
    for number in range(len(rows)):
        if number == 3:
            page.reload()
        seen.append(showing(page))
        assert not {"bm25", "thicket"} & set(page.inner_text("body").lower().split())
        page.keyboard.press("2" if ASKED[seen[-1][0]] == seen[-1][1] else "0")
    assert seen == [(row[0].removeprefix("'"), row[1].removeprefix("'")) for row in rows]
    assert "Everything is graded" in page.inner_text("#notice")
    assert page.locator("img").count() == 0 and page.title() != "run"
    assert [row[:2] for row in downloaded(page)[1:]] == [row[:2] for row in rows]
    report = command("run --corpus faq.jsonl --qrels grades.csv --json").json
    assert (report["questions"], report["gaps"], mean(report, "thicket", "R@10")) == (4, [], 1)


def test_naming_the_systems_shows_their_true_orders_and_stops_the_grading(page, reranker):
    assert page.locator("#orders h3").all_inner_texts() == ["Order A", "Order B"]
    left, right = (side.bounding_box() for side in page.locator("#orders section").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    page.get_by_role("button", name=QUESTIONS["1"]).click()
    for key in "r2":
        page.keyboard.press(key)
    assert page.inner_text("#progress").startswith("0 grades")
    for system in ("bm25", "thicket"):
        column = page.locator("#orders section", has=page.get_by_role("heading", name=system))
        assert column.locator(".excerpt").first.text_content() == PASSAGES["boiler"]
    for key in "ro":
        page.keyboard.press(key)
    assert page.is_hidden("#orders")


def test_grades_can_be_changed_and_outlive_a_second_tab_and_a_new_diff(command, page):
    first = showing(page)
    page.keyboard.down("1")
    page.keyboard.down("1")  # Held.
    page.keyboard.up("1")
    for key in ("Control+2", "0", "k", "x", "ArrowUp"):
        page.keyboard.press(key)
    assert showing(page) == first
    other = page.context.new_page()
    other.goto(page.url)
    for key in "n2":
        other.keyboard.press(key)
    page.get_by_text("2 grades").wait_for()
    assert command(f"{DIFF} --seed 5").status == 0
    page.reload()
    assert sorted(row[2] for row in downloaded(page)[1:]) == ["1", "2"]
    assert not any("rent" in text for text in page.evaluate("Object.entries(localStorage).flat()"))


def test_a_browser_that_keeps_nothing_says_so_and_still_grades(page):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied') }})"
    )
    page.reload()
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Partly answers").click()
    assert "does not keep your grades" in page.inner_text("#notice")
    assert [row[2] for row in downloaded(page)] == ["grade", "1"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
