"""The paper's method in a small corpus of another language, with the power that it has there.

`piraha` has the analysis. It takes the competing grammars from `sites`, and the simulations from
`power`.
"""
