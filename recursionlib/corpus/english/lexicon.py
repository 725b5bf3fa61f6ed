"""The classes of English words that the context rules name, as lemmas. The lists are model-written."""


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("+", " ") for word in text.split())


SUBJECTS = _words("i he she we they")
PERSONAL = SUBJECTS | _words("you it")
DEMONSTRATIVES = _words("this that these those")
ARTICLES = _words("a an the my your his our their its every")
QUANTIFIERS = _words(
    "some any another other all both more much many each enough either neither her one"
)
PREDETERMINERS = _words("all both each such half only")
INDEFINITES = _words("""
    something anything nothing everything somebody anybody nobody everybody someone anyone everyone all
    any one some those
""")
RELATIVES = _words("that who whom whose which where when why")
PLACES = _words("here there")
NUMERALS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
    thousand million
""")
TITLES = _words("mr mrs miss dr doctor")

COMMENTS = _words("thank_you thanks please oh yes hello goodbye")
ADDRESSES = _words("honey dear sweetheart sweetie darling sir silly mommy daddy mother")
ASIDES = _words("""
    see look listen wait remember stop care careful okay alright sure good right here there come i+think
    i+guess i+suppose i+see i+believe i+mean i+know you+know you+see you+mean
""")
ADVERBIALS = _words("""
    this+morning this+afternoon this+evening this+time last+night last+time last+week last+year
    last+summer next+time next+week next+year every+day every+time every+night all+day all+night
    all+the+time all+the+way the+other+day at+all at+once of+course
""")
ADVERBIAL_STARTS = frozenset(adverbial.split()[0] for adverbial in ADVERBIALS)

# Adjectives that the taggers often take for nouns, adverbs or comments.
ADJECTIVES = _words("""
    right alright all_right okay careful silly all_gone fun sure pretty real hard fast round straight
    cold warm quiet safe large brave fine long black white red green blue yellow brown pink purple grey
    gray
""")

PREPOSITIONS = _words("about with of for at from into")
TEMPORALS = _words("before after since until")
PARTICLES = _words("""
    up down out off on in over around through under behind inside outside across along by underneath
""")
PHRASAL_VERBS = _words("""
    put take turn pick knock try blow throw tear pull push wake use eat clean hang fill give
""")

BRIDGE_VERBS = _words(
    "think know say guess suppose mean hope bet believe wish wonder pretend remember"
)
TELLING_VERBS = _words("tell show ask teach remind")
_COGNITION_VERBS = _words("""
    see hear feel find notice forget learn understand decide dream promise imagine realize expect doubt seem
    look
""")
CLAUSE_VERBS = BRIDGE_VERBS | TELLING_VERBS | _COGNITION_VERBS
INVARIANT_VERBS = _words("put hit cut read let hurt set fit shut")
BARE_INFINITIVE_VERBS = _words("let make help see hear watch have")
TO_INFINITIVE_VERBS = _words("want try need like have suppose use ought seem mean how")

# Verbs that the taggers often take for nouns or adjectives.
HOMOGRAPHS = _words("""
    bite blow bounce break brush build call catch change check clean close color come cook count cover
    cry cut dance draw drink drive drop dry fall feed feel fight finish fish fit fix fly fold go guess
    hang help hit hold hop hurt jump keep kick kiss knock leave lift like look love make mean miss move
    need open pack paint park pat pick play point pour press pretend pull push put read rest ride ring
    rock roll run say see set shake shoot show shut sing sit sleep slide smell sound spell spill spin
    squeak squeeze stand start stay step stick stir stop swim swing take talk taste tear think throw
    tickle tie touch try turn twist use visit wait walk want wash watch wear wind wipe wonder work write
""")
