// The page that pdf.py fills. The data are strings, which Typst never reads as markup.
#let data = json(bytes(sys.inputs.data))

#set document(title: data.title, keywords: data.mark)
#set page(
  paper: "a4",
  flipped: true,
  margin: (x: 22mm, y: 20mm),
  footer: context align(right, counter(page).display(
    (page, last) => [Page #page of #last],
    both: true,
  )),
)
// Without ligatures, a search for "office" finds it in every viewer.
#set text(font: "Libertinus Serif", size: 10pt, lang: "en", ligatures: false)
// A long file name or address may break anywhere, rather than run into the next column.
#show regex("[!-~]{26,}"): word => word.text.clusters().join(box())
#show heading: set block(below: 0.9em)

#heading(data.title)
#for line in data.preamble { par(line) }

#let fact(row) = {
  row.fact
  for remark in row.remarks { linebreak() + text(size: 9pt, style: "italic", remark) }
}

#for (title, rows) in data.sections {
  if title != "" { heading(level: 2, title) }
  table(
    columns: (14mm, 42mm, 1fr, 52mm, 33mm),
    stroke: 0.4pt,
    fill: (_, y) => if y == 0 { luma(231) },
    table.header(..data.header.map(strong)),
    ..rows.map(row => (
      // Only a row that could be taller than a page may be split.
      table.cell(breakable: row.is_long, str(row.number)),
      table.cell(breakable: row.is_long, row.date),
      table.cell(breakable: row.is_long, fact(row)),
      table.cell(breakable: row.is_long, row.sources.join(linebreak())),
      table.cell(breakable: row.is_long, row.status),
    )).flatten(),
  )
}

#if data.unread.lines != () {
  heading(level: 2, data.unread.heading)
  list(..data.unread.lines)
}
