"""A search over grammars for the greatest posterior: propose a move, refit, prune, and keep what
pays.
"""
