"""Compiles users' house rules into the kernel.

`loading` runs their files, `rewriting` turns their functions into ones that the kernel can call, and `binding` joins
those into the one function that stands in for `points.ask_house`. `views` and `words` are all that a rule can see.
"""
