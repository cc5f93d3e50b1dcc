"""OCR: reads the text in pictures of pages, offline.

A parser that meets such pages raises `NeedsOcr`. `pool` has them read in workers of their own, and the parser
is called again with the result. In a worker, `pictures` opens a page, `seals` cleans it, and `recognition`
turns it upright and reads it with the two `networks`.
"""
