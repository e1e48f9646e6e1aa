import csv
import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from dialoom import Dialogue, DialoomError, Frame, InputError, Turn, read, write
from dialoom.formats import ColumnsError, Report
from dialoom.schema.files import read_kb
from tests.formats.samples import booking, frames_of, read_text, said, trip

CLEAN = 'dialogue,speaker,text\n1,user,"Café, s’il vous plaît"\n1,system,NA\n2,user,007\n'
SAID = [[("user", "Café, s’il vous plaît"), ("system", "NA")], [("user", "007")]]
SEMICOLONS = "Dialogue;Speaker;Text\n1;User;Café, s’il vous plaît\n1;Agent;NA\n2;User;007\n"


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        "Chats, week 3;;\n;;\n" + SEMICOLONS,
        "Text\n" + CLEAN,
        SEMICOLONS.replace(";", "; ").replace("User", "ｕｓｅｒ"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("2,user", "dialogue,speaker,text\n2,user"),
        CLEAN.replace("1,system", ",system"),
    ],
)
def test_a_table_as_spreadsheets_save_it(content, tmp_path):
    assert said(read_text(tmp_path, "chats.csv", content)) == SAID


@pytest.mark.parametrize("text", ["大é", "é", "Ã"])
def test_short_utf8_is_never_taken_for_windows_1252(text, tmp_path):
    assert said(read_text(tmp_path, "a.csv", f"text\n{text}\n")) == [[("user", text)]]


def test_interleaved_chats_are_gathered_and_put_in_order(tmp_path):
    content = "session,turn,from,message\na,2,bot,two\nb,1,user,other\na,1,user,one\n"
    assert said(read_text(tmp_path, "log.csv", content)) == [
        [("user", "one"), ("system", "two")],
        [("user", "other")],
    ]


def test_turn_numbers_tell_the_speaker_where_no_column_does(tmp_path):
    content = "dialogue,turn,text\na,0,one\na,2,two\nb,1,three\n"
    assert said(read_text(tmp_path, "log.csv", content)) == [
        [("user", "one"), ("user", "two")],
        [("system", "three")],
    ]


def test_speakers_known_only_by_name(tmp_path):
    report = Report()
    content = "chat,who,text\n1,Ann,hi\n1,Bo,hello\n2,Agent,hello\n2,Cy,hi\n"
    dialogues = read_text(tmp_path, "log.csv", content, report=report)
    assert [[who for who, _ in one] for one in said(dialogues)] == [
        ["user", "system"],
        ["system", "user"],
    ]
    assert report.counts["Speakers known only by name"] == 3


def test_utterances_with_intents_and_further_columns(tmp_path):
    content = "text,intent,frames,source\nhi,greet,,web\nup north,,inform(area=north),app\nhm,,,\n"
    dialogues = read_text(tmp_path, "nlu.csv", content)
    assert frames_of(dialogues) == [[Frame("greet")], [Frame("inform", "area", "north")], None]
    write(dialogues, tmp_path / "out.csv", "csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["source"] for row in csv.DictReader(file)] == ["web", "app", ""]


def test_unclear_columns_are_asked_for(tmp_path):
    content = "Ref,Role,What was said\n7,user,hi\n7,agent,hello\n"
    with pytest.raises(ColumnsError, match="no column is named text") as caught:
        read_text(tmp_path, "log.csv", content)
    error = caught.value
    assert (error.headers, error.guess) == (["Ref", "Role", "What was said"], {"speaker": "Role"})
    assert error.sample == [["7", "user", "hi"], ["7", "agent", "hello"]]
    columns = {"dialogue": "Ref", "speaker": "Role", "text": "What was said"}
    assert said(read(tmp_path / "log.csv", columns=columns)) == [
        [("user", "hi"), ("system", "hello")]
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,user,well, no", "4 cells but the header has 3"),
        ('1,user,"well" no', "opens with a quote"),
        ('1,user,"well', "opens with a quote"),
        ("1,narrator,hm", "'narrator' is neither user nor system"),
        ("1,,hm", "the speaker is missing"),
    ],
)
def test_a_broken_row_is_named(row, cause, tmp_path):
    rows = ["dialogue,speaker,text", *["1,user,hi", "1,system,ho"] * 449, row, "2,user,hi"]
    with pytest.raises(InputError, match=f"log.csv, line 900: .*{cause}"):
        read_text(tmp_path, "log.csv", "\n".join(rows))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "'=1+1", "\t=1", "#N/A"])
def test_formulas_stay_text(text, tmp_path):
    dialogues = [Dialogue(id=text.strip(), turns=[Turn("user", text)])]
    assert trip(dialogues, "csv", tmp_path) == trip(dialogues, "xlsx", tmp_path) == dialogues
    with (tmp_path / "trip.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith(tuple("=+-@\t")) for row in csv.reader(file) for cell in row)
    cell = openpyxl.load_workbook(tmp_path / "trip.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_workbook_cells_read_as_they_are_shown(tmp_path):
    cells = [7, 2.5, True, datetime.time(17, 30), datetime.date(2024, 2, 1), "=1+1", "007"]
    path = workbook(tmp_path, Notes=[["Read me"]], Chats=[["text"], *([cell] for cell in cells)])
    report = Report()
    texts = [dialogue.turns[0].text for dialogue in read(path, report=report)]
    assert texts == ["7", "2.5", "TRUE", "17:30", "2024-02-01", "=1+1", "007"]
    assert report.lines() == ["Sheets without a text column skipped: 1", "  book.xlsx: Notes"]


def test_a_cell_too_long_for_excel_is_refused_and_not_cut(tmp_path):
    with pytest.raises(DialoomError, match="32,767"):
        write([Dialogue(turns=[Turn("user", "a" * 40_000)])], tmp_path / "out.xlsx", "xlsx")
    assert list(tmp_path.iterdir()) == []


def test_parquet_has_typed_columns(tmp_path):
    write([booking()], tmp_path / "out.parquet", "parquet")
    turn = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()[0]["turns"][0]
    assert (turn["frames"][0]["start"], turn["frames"][0]["end"]) == (2, 7)
    assert turn["state"][1] == {"domain": "hotel", "slot": "city", "values": ["Zürich", "Zurich"]}


def test_other_parquet_files_are_tables_or_chats(tmp_path):
    path = tmp_path / "other.parquet"
    pyarrow.parquet.write_table(pyarrow.table({"text": ["hi"], "label": [3]}), path)
    assert frames_of(read(path)) == [[Frame("3")]]
    messages = [[{"role": "user", "content": "hi"}]]
    pyarrow.parquet.write_table(pyarrow.table({"messages": messages}), path)
    assert said(read(path)) == [[("user", "hi")]]


def test_a_workbook_of_kb_tables_names_them_by_sheet(tmp_path):
    table = [["name", "stars"], ["Nook", 4]]
    path = workbook(tmp_path, hotel=table, inn=table, notes=[["Read me"], ["From the council"]])
    rows = [{"name": "Nook", "stars": "4"}]
    assert read_kb(path).rows_by_domain() == {"hotel": rows, "inn": rows}


@pytest.mark.parametrize(
    "content",
    [
        "id,role,text\n1,user,a\n1,bot,b\n2,user,c\n",
        "id,turn,role,text\n1,1,user,a\n2,2,bot,b\n3,1,user,c\n",
        "chat,role,text,state,origin\n1,user,a,open,web\n1,bot,b,closed,\n2,user,c,open,app\n",
        "chat,turn,role,text\n1,0,user,a\n1,1,bot,b\n1,0,user,c\n",
        "Customer,Agent\na,b\nc,\n",
        "turn,user,system\n1,a,b\n1,c,\n",
        "chat,customer,agent\n1,a,\n1,,b\n2,c,\n",
    ],
)
def test_other_shapes_of_chat_log(content, tmp_path):
    dialogues = read_text(tmp_path, "log.csv", content)
    assert said(dialogues) == [[("user", "a"), ("system", "b")], [("user", "c")]]
    assert [one.turns for one in trip(dialogues, "csv", tmp_path)] == [d.turns for d in dialogues]


def test_a_note_beside_a_sheets_table_is_kept(tmp_path):
    path = workbook(tmp_path, Chats=[["speaker", "text"], ["user", "hi"], ["bot", "ho", "check"]])
    assert next(read(path)).turns[1].meta == {"columns": {"column 3": "check"}}


def test_parquet_that_unpacks_to_too_much_is_refused(tmp_path):
    column = pyarrow.DictionaryArray.from_arrays([0] * 2_000, ["a" * 50_000])
    table = pyarrow.table({"text": column})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet", store_schema=False)
    with pytest.raises(InputError, match="unpacks to more than"):
        list(read(tmp_path / "a.parquet"))


def test_the_columns_that_a_reading_reports_can_be_given_to_the_next(tmp_path):
    report = Report()
    dialogues = read_text(tmp_path, "log.csv", "Customer,Agent\na,b\n", report=report)
    assert list(read(tmp_path / "log.csv", columns=report.columns)) == dialogues


def test_naming_one_column_leaves_the_others_recognised(tmp_path):
    content = "chat,role,Said,intent\n1,user,a,ask\n1,agent,b,\n"
    [dialogue] = read_text(tmp_path, "log.csv", content, columns={"text": "Said", "intent": ""})
    assert said([dialogue]) == [[("user", "a"), ("system", "b")]]
    assert dialogue.turns[0].frames is None


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Ticket,Sender Name,Sender Type,Message Text\n1,Tom,agent,a\n1,Ann,customer,b\n", {}),
        ("Chat,Direction,Body,Split\n1,outbound,a,A\n1,inbound,b,A\n", {}),
        ("Chat,Author,Text\n1,Sarah (Support),a\n1,john,b\n", {}),
        ("Chat,Author,Text\n1,Sarah,a\n1,john,b\n2,mary,c\n2,Sarah,d\n", {}),
        ("Chat,Author,Text\n1,1,a\n1,0,b\n", {"speakers": {"1": "system"}}),
        ("Chat,Sent,Role,Text\n1,2/3/2024 10:01,user,b\n1,2/3/2024 10:00,bot,a\n", {}),
        ("Chat,Sent,Role,Text\n1,12/1/2024 23:59,bot,a\n1,13/1/2024 00:01,user,b\n", {}),
        ("Chat,Time,Role,Text\n1,23:59,bot,a\n1,00:01,user,b\n", {}),
        ("Answer,Question\na,b\n", {}),
        ("bot,a\nuser,b\n", {"columns": {"text": "column 2"}}),
    ],
)
def test_logs_as_helpdesks_write_them(tmp_path, content, options):
    first, *_ = said(read_text(tmp_path, "log.csv", content, **options))
    assert first == [("system", "a"), ("user", "b")]


def test_a_name_keeps_its_role_through_a_file(tmp_path):
    content = "chat,speaker,text\n1,A,a\n1,B,b\n2,B,c\n2,A,d\n"
    assert said(read_text(tmp_path, "log.csv", content))[1] == [("system", "c"), ("user", "d")]


def test_a_third_speaker_is_asked_about(tmp_path):
    content = "chat,speaker,text\n1,bot,a\n1,Ann,b\n1,Tom,c\n"
    with pytest.raises(InputError, match="--speaker"):
        read_text(tmp_path, "log.csv", content)
    [turns] = said(read_text(tmp_path, "log.csv", content, speakers={"tom": "system"}))
    assert [speaker for speaker, _ in turns] == ["system", "user", "system"]


def test_a_table_with_no_header_keeps_its_first_row(tmp_path):
    with pytest.raises(ColumnsError) as caught:
        read_text(tmp_path, "log.csv", "1,customer,Hello\n1,agent,Hi\n")
    assert caught.value.sample[0] == ["1", "customer", "Hello"]


def test_label_studios_csv_gives_spans(tmp_path):
    content = 'label,text\n"[{""start"":6,""end"":11,""labels"":[""LOC""]}]",Go to Paris\n'
    [frame] = read_text(tmp_path, "tasks.csv", content)[0].turns[0].frames
    assert (frame.intent, frame.slot, frame.value, frame.span) == (None, "LOC", "Paris", (6, 11))


def test_a_log_is_turned_round_as_a_whole(tmp_path):
    content = """chat,time,name,text
1,05/01/2026 10:01,Tom,b
1,05/01/2026 10:00,Ann,a
2,01/02/2026 00:01,Tom,b
2,31/01/2026 23:58,Bea,a
3,09/01/2026 10:00,Tom,b
3,09/01/2026 10:00,Cy,a
"""
    assert said(read_text(tmp_path, "log.csv", content)) == [[("user", "a"), ("system", "b")]] * 3
