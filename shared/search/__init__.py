"""From a query to results. `searcher` runs the steps.

`query_parser`, `query_analysis` and `expansion` read what was typed; `query` makes a tree of it by `matching`
and `scoring`; `ranker` runs that; `hits` and `faceting` fill the page.
"""
