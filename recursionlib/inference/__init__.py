"""What can be asked of a grammar and a corpus.

Read `fitting` first, which runs EM from several starts, and then `comparison`, which adds the prior
to each grammar's likelihood. `counting` says what counts as data, and `pitman_yor` and `two_stage`
are the model between types and tokens. The other modules parse, sample, unroll and explain.
"""
