#import "/reports/base.typ": *
#show: report.with(
  title: data.title,
  language: data.language,
  size: 12pt,
  mark: data.mark,
  footer: data.footer,
)
#set par(leading: 0.75em)
#set list(spacing: 1.1em)
#show heading.where(level: 2): set block(above: 2em, below: 1em)

= #data.title
#breakable(data.about)

#block(width: 100%, above: 1.6em, inset: 1.1em, radius: 6pt, fill: rgb("#eef3f2"))[
  #text(size: 1.15em, strong(data.headline))

  #data.meaning
]

#if data.measured != none [
  == #data.measured_title
  #data.measured
]

== #data.next_title
#list(..data.steps)

== #data.questions
#data.contact.map(breakable).join(linebreak())

#v(1em)
#quiet(data.signature)
