"""An analysis or a model card as files: a PDF, and SVG and CSV for each item."""

from collections.abc import Iterator

from earlylook.analysis import Analysis, Chart, DataTable
from earlylook_app.exports.writing import File, csv_bytes
from earlylook_app.reports.pdf import render_pdf


def as_csv(item: DataTable | Chart) -> bytes:
    table = item.data if isinstance(item, Chart) else item
    return csv_bytes([[column.key for column in table.columns], *table.rows])


def as_pdf(analysis: Analysis) -> bytes:
    items = [
        item.model_dump(include={"kind", "key", "title", "description"}) | {"narrow": item.narrow}
        if isinstance(item, Chart)
        else item.shown().model_dump() | {"kind": item.kind}
        for item in analysis.items
    ]
    pictures = {item.key: item.svg for item in analysis.items if isinstance(item, Chart)}
    data = analysis.model_dump(exclude={"items"}) | {"items": items}
    return render_pdf("analyses/analysis.typ", data, pictures)


def all_files(analysis: Analysis) -> Iterator[File]:
    yield "report.pdf", [as_pdf(analysis)]
    yield "about.json", [analysis.model_dump_json(exclude={"items"}, indent=1).encode()]
    for item in analysis.items:
        yield f"{item.key}.csv", [as_csv(item)]
        if isinstance(item, Chart):
            yield f"{item.key}.svg", [item.svg.encode()]
