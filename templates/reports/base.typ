// What every PDF shares. Import no package here or in a template: Typst would download it.
#let data = json(bytes(sys.inputs.data))
#let images = json(bytes(sys.inputs.images))

#let ink = rgb("#1d2b36")
#let muted = rgb("#55646f")
#let accent = rgb("#0f766e")
#let rule = 0.5pt + rgb("#d3d6d4")

#let picture(key, ..options) = image(bytes(images.at(key)), format: "svg", ..options)
#let quiet(body) = text(size: 0.85em, fill: muted, body)
// Lets a long run without spaces, such as a pasted address, wrap instead of leaving the page.
#let breakable(words) = words.replace(regex("\\S{40,}"), run => run.text.clusters().join("\u{200b}"))

// `one` is an earlylook.presentation.Table.
#let data-table(one, columns: none) = {
  block(sticky: true, below: 0.5em, strong(one.title))
  table(
    columns: if columns == none { (auto,) + (1fr,) * (one.columns.len() - 1) } else { columns },
    stroke: (_, y) => if y > 0 { (top: rule) },
    inset: (left: 0pt, right: 0.8em, y: 0.35em),
    table.header(..one.columns.map(quiet)),
    ..one.rows.flatten(),
  )
  if one.note != "" { block(above: 0.5em, quiet(one.note)) }
}

// `mark` heads every page, as for simulated data.
#let report(title: "", language: "en", size: 9.5pt, mark: none, footer: none, body) = {
  set document(title: title)
  set text(font: "DejaVu Sans", size: size, fill: ink, lang: language)
  set page(
    paper: "us-letter",
    margin: (x: 18mm, top: 17mm, bottom: 20mm),
    header: if mark != none { align(center, text(9pt, rgb("#5b3fa0"), weight: "bold", mark)) },
    footer: text(calc.max(7.5pt, size - 3pt), muted, footer),
  )
  show heading.where(level: 1): set text(size: 1.5 * size)
  show heading.where(level: 2): set text(size: 1.1 * size, fill: accent)
  body
}
