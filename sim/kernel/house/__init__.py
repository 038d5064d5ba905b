"""Compiles users' house rules into the kernel.

`top_level` reads their files, or `source` runs those that are trusted. `rewriter` turns their functions into ones that
the kernel can call, and `binding` joins those into the one function that stands in for `points.ask_house`. `views` and
`words` are all that a rule can see.
"""
