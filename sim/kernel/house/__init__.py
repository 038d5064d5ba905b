"""Users' house rules, each file compiled by itself.

`top_level` reads their files, or `source` runs those that are trusted. `rewriter` turns their functions into ones that
the kernel can call, `compiler` makes machine code of those, and `binding` tells the kernel where it is. `views` and
`words` are all that a rule can see.
"""
