"""Finds the mentions that tell one happening, within and across documents.

`signing` works on a parsed document, `profiling` on an annotated one, and the rest on a collection.
`tellings` gathers the mentions, `blocking` picks the pairs worth comparing, `features` and `scorer`
say how alike those are, `vetoes` what keeps them apart, and `clustering` joins them.
`reusing` takes over what an earlier run found.
"""
