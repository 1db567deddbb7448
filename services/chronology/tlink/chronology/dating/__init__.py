"""Chooses each event's date among the times of its document.

1. `story` lays the document out: its sentences, their blocks and their times.
2. `anchors` reads the times in order. Each takes one of its `readings`, which may complete it or
   count it from an earlier one, and so becomes an `anchor`: a time with a place on a timeline.
3. `candidates` lists, for each event, the anchors at which its period could start or end. They come
   from its sentence and from `offers`, within the `constraints` that its words set.
4. `network` gives each choice a probability, and `choice` takes the narrowest period that is sure.

Rules do the arithmetic, and the network, which `training/chronology` fits, makes the choices.
"""
