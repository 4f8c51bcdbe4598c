"""A trail's rows, for reading."""

from collections.abc import Iterable

from libhypo.capabilities.trail.references import Rows
from libhypo.capabilities.trail.table import COLUMNS, Row
from libhypo.views.document import Strong, Table, Text
from libhypo.views.labels import ENGLISH, Labels


def rows_table(rows: Rows, listed: Iterable[Row], tr: Labels = ENGLISH) -> Table:
    def cells(row: Row) -> tuple[Text, ...]:
        if row.number not in rows.successor:
            return (str(row.number), *row.cells)
        mark = Strong(tr("[superseded by row {n}]", n=rows.successor[row.number]), "moot")
        return (str(row.number), row.ts, row.phase, [mark, " ", row.decision], *row.cells[3:])

    return Table((tr("row"), *COLUMNS), map(cells, listed))


def row_facts(rows: Rows, row: Row) -> dict[str, object]:
    cells = dict(zip(COLUMNS, row.cells, strict=True))
    return {"row": row.number, "line": row.line, **cells, "supersededBy": rows.successor.get(row.number)}
