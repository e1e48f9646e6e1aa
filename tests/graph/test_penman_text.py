import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialoom.errors import InputError
from dialoom.projections.penman_text import (
    MAX_DEPTH,
    MAX_GRAPH_LENGTH,
    GraphError,
    check_graph,
    parse,
    write,
)
from tests.graph.samples import WANTING

UNCLOSED_TAXI = """(a / and
   :op1 (t / Taxi-Inform
      :Dest (d / Dest :name (n / name :op1 "golden" :op2 "wok"))
   :op2 (a2 / Attraction-Request :Post (u / unknown)))"""
TWO_N2 = """(t / Train-Inform
   :Dest (d / Dest :name (n2 / name :op1 "cambridge"))
   :Depart (d2 / Depart :name (n2 / name :op1 "norwich")))"""


@pytest.mark.parametrize(
    ("graph", "line", "column", "words"),
    [
        ('(a / Inform :Name "king\'s "arms")', 1, 27, "quote ends the text early"),
        (TWO_N2, 3, 32, "two nodes are named n2"),
        (UNCLOSED_TAXI, 2, 9, "node t is not closed"),
        ("(a / b :c (d / e)", 1, 1, "node a is not closed"),
        ("(a / b\r\n :c (d / e", 2, 5, "node d is not closed"),
        ('(a / b :c "🍕🍕" :d "open)', 1, 19, "quote is not closed"),
        ("(a / b))", 1, 8, "already ended"),
        ("(a / b) (c / d)", 1, 9, "already ended"),
        ("(a / b :c)", 1, 8, "no value"),
        ("(a / )", 1, 6, "expected a concept"),
        ("()", 1, 2, "begins with a variable"),
        ("(a / golden wok)", 1, 13, "needs quotes"),
        ("a / b", 1, 1, "begins with ("),
        ("# ::snt Hello.", 1, 1, "no graph"),
        ("", 1, 1, "no graph"),
    ],
)
def test_a_fault_is_named_with_its_line_and_column(graph, line, column, words):
    with pytest.raises(InputError) as caught:
        check_graph(graph)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert str(caught.value).startswith(f"line {line}, column {column}: ")
    assert words in caught.value.cause


def nested(depth):
    return "".join(f"(n{level} / c :r " for level in range(depth)) + "1" + ")" * depth


def test_nesting_and_length_have_limits():
    assert len(list(parse(nested(MAX_DEPTH)).walk())) == MAX_DEPTH
    with pytest.raises(GraphError, match="nested more than 100"):
        check_graph(nested(5000))
    with pytest.raises(GraphError, match="longer than"):
        check_graph("(" * (MAX_GRAPH_LENGTH + 1))


def test_parts_know_where_they_were_written():
    top = parse(WANTING)
    go = top.edges[1].target
    assert WANTING[slice(*go.place)] == "(g / go-02"
    assert WANTING[slice(*go.edges[0].place)] == ":ARG0 b"
    assert WANTING[: top.place[0]] + write(top) == WANTING


PIECES = ["(a / b", "(c / d", "(e", "(", ")", ")", ":r", ":r 1", "/", '"', '"s"', "~e.1", "#", "\n"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=7))
def test_any_text_is_refused_or_read_as_penman_reads_it(pieces):
    graph = " ".join(["(t / top", *pieces, ")"])
    try:
        top = parse(graph)
    except GraphError as error:
        start, end = error.start, error.end
    else:
        start, end = top.place
        assert penman.parse(write(top)) == penman.parse(graph)
    assert 0 <= start < end <= len(graph)
