"""The classes of English words that the context rules name. The lists are model-written."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SUBJECTS = _words("i he she we they")
PERSONAL = SUBJECTS | _words("you it")
DEMONSTRATIVES = _words("this that these those")
ARTICLES = _words("a an the my your his our their its every")
QUANTIFIERS = _words("some any another other all both more much many each enough either neither her one")
INDEFINITES = _words(
    "something anything nothing everything somebody anybody nobody everybody someone anyone all"
)
PLACES = _words("here there")

COMMENTS = _words("thank_you thanks please oh yes okay hello goodbye all_right alright")
ADDRESSES = _words("honey dear sweetheart sweetie darling sir silly mommy daddy mother")
PREDICATES = _words("right alright all_right okay careful silly all_gone fun dear")

PREPOSITIONS = _words("about with of for at from into")
PARTICLES = _words(
    "up down out off on in over around through under behind inside outside across along by underneath"
)
PHRASAL_VERBS = _words(
    "put take turn pick knock try blow throw tear pull push wake use eat clean hang fill give"
)

BRIDGE_VERBS = _words(
    "think know say guess suppose mean hope bet believe wish wonder pretend remember sure afraid"
)
TELLING_VERBS = _words("tell show ask teach remind")
BARE_INFINITIVE_VERBS = _words("let make help see hear watch have")
TO_INFINITIVE_VERBS = _words("want try need like have suppose use ought how")

# Verbs that the taggers often take for nouns or adjectives.
HOMOGRAPHS = _words("""
    bite blow bounce break brush build call catch change check clean close color come cook count cover cry cut
    dance draw drink drive drop dry fall feed feel finish fish fit fix fly fold go guess hang help hit hold hop hurt
    jump keep kick kiss knock leave lift like look love make mean miss move need open pack paint park pat pick play
    point pour press pretend pull push put read rest ride ring rock roll run say see set shake shoot show shut sing
    sit sleep slide smell sound spell spill spin squeeze stand start stay step stick stir stop swim swing take talk
    taste tear throw tickle tie touch try turn twist use visit wait walk want wash watch wear wind wipe wonder work
""")
