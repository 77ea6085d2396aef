"""What pruning knows about English words: a few closed lists, and counts from the corpus."""

from collections import Counter
from collections.abc import Iterable

from ancestors.parsing import Word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PERSON = _words("""
    man woman boy girl child kid person guy lady baby toddler male female adult teenager teen player
    worker athlete rider biker cyclist bicyclist skateboarder surfer skier snowboarder musician
    singer performer dancer artist chef cook vendor officer policeman soldier student teacher mother
    father mom dad friend gentleman runner climber hiker swimmer driver racer doctor customer
    photographer cowboy fisherman guitarist gymnast infant skater tourist son daughter wife husband
    brother sister waiter waitress bride groom nurse jockey boxer pitcher batter goalie blond blonde
    brunette youth elder businessman fireman firefighter clown drummer painter owner someone
    somebody he she
""")
PEOPLE = frozenset(f"{word}s" for word in PERSON) | _words("""
    people men women children ladies babies gentlemen policemen firemen fishermen firefighters
    businessmen spectators pedestrians individuals crowd couple family team band audience others
""")
PLACE = _words("""
    street sidewalk road beach park field room kitchen city forest woods yard backyard store market
    restaurant stage path trail area court lake river ocean pool mountain mountains hill desert
    garden playground gym office classroom station town track shore alley shop bar mall library lot
    plaza square meadow arena stadium home house hallway neighborhood village site lawn grass
    alleyway walkway highway bridge course rink building church school cafe supermarket subway bed
    courtyard countryside farm warehouse factory lab laboratory bathroom bedroom hall airport zoo
    festival concert party parade fair museum pond stream creek hillside slope pier dock boardwalk
    water snow sand dirt mud streets
""")
TIME_OR_MANNER = _words("""
    day night time morning evening afternoon sunset fire way own feet knees back side top front
    display fun work break vacation look smile face air water snow sand rain sun ground floor
    camera distance background hand hands
""")
# Dropping a word from under one of these can make a true sentence false.
NEGATING = _words("no not n't never nobody nothing none neither nor only least few empty alone")
# Adjectives that do not leave a noun phrase with the same meaning.
BINDING_ADJECTIVES = _words("""
    other same several many few more most various fake stuffed hot high next opposite opposing own
    different right left first second last upper lower martial german golden mini roller mid middle
    parallel uneven rhythmic bowling parking shopping swimming living dining fishing bathing wading
    cutting sewing washing climbing boxing wrestling marching walking teddy traffic ice good great
    toy sea sand
""")
BARE_IS_ODD = _words("""
    day attire clothing clothes outfit outfits shirt shirts top pants area skin hair head eyes light
    expression look
""")
LIGHT_VERBS = _words("""
    take takes taking took have has having had make makes making made give gives giving get gets
    getting got put puts putting keep keeps keeping spend spends spending strike strikes striking
    pay pays paying enjoy enjoys enjoying shake shakes shaking go goes going set sets setting
    work works working walk walks walking turn turns turning
""")
INCOMPLETE_VERBS = _words("""
    is are was were be being been 's look looks looking go goes going get gets getting come comes
    coming appear appears appearing seem seems try tries trying attempt attempts attempting lean
    leans leaning head heads heading hang hangs hanging lay lays laying lie lies lying want wants
    prepare prepares preparing participate participates participating engage engages engaging
    reach reaches reaching gaze gazes gazing stare stares staring peer peers peering step steps
    stepping live lives living begin begins beginning like likes
""")
INTENSIFIERS = _words("""
    very really pretty quite extremely super absolutely incredibly totally fairly rather always
""")
FEELINGS = _words("""
    happy sorry glad sure good great nice hard easy difficult possible important ready impressed
    disappointed pleased satisfied surprised afraid busy perfect
""")
REPORTING_VERBS = _words("say says said know knows knew hear heard notice noticed learn learned")
TWO_PLACE_VERBS = _words("put puts putting place places placing keep keeps keeping spend spends")
LOCATIVES = _words("in on at through across along down up around inside near into")
RELATIONS = _words("""
    at to with on onto over under behind into off against from around toward towards near by beside
    through for past
""")


class Usage:
    """How the corpus uses each word."""

    def __init__(self, sentences: Iterable[list[Word]], is_prose: bool = False) -> None:
        self.is_prose = is_prose  # rather than captions alone
        self._counts: Counter[tuple[str, str]] = Counter()
        for words in sentences:
            self._counts[words[-2].text, "last"] += 1
            for word in words:
                self._counts.update((word.text, fact) for fact in _facts(word))

    def _share(self, word: Word, fact: str, among: str) -> float:
        return self._counts[word.text, fact] / max(self._counts[word.text, among], 1)

    def is_mostly_verb(self, word: Word) -> bool:
        return self._share(word, "verb", "any") > 0.5

    def is_countable(self, noun: Word) -> bool:
        return self._share(noun, "with a", "noun") > 0.15

    def needs_adjective(self, noun: Word) -> bool:
        """People write "long hair" and "a sunny day", hardly ever the noun alone."""
        if noun.text in BARE_IS_ODD:
            return True
        return self._counts[noun.text, "noun"] > 20 and self._share(noun, "modified", "noun") > 0.8

    def is_whole_alone(self, noun: Word) -> bool:
        """A "kitchen table" is a table, and people say so; "ice cream" is seldom just cream."""
        common = self._counts[noun.text, "noun"] > 100 and noun.text not in BARE_IS_ODD
        return common and self._share(noun, "compound", "noun") < 0.55

    def can_stand_alone(self, verb: Word) -> bool:
        if verb.text in INCOMPLETE_VERBS or verb.tag in ("VBN", "VB"):
            return False
        often_last = self._share(verb, "last", "any") > 0.06
        return often_last or (not self.is_prose and self._share(verb, "with object", "verb") < 0.3)


def _facts(word: Word) -> list[str]:
    noun, verb = word.tag.startswith("NN"), word.tag.startswith("VB")
    holds = {
        "any": True,
        "noun": noun,
        "verb": verb,
        "with a": noun and any(child.text in ("a", "an") for child in word.children),
        "modified": noun and bool(word.having("amod", "compound")),
        "compound": noun and bool(word.having("compound")),
        "with object": verb and bool(word.having("dobj", "ccomp")),
    }
    return [fact for fact, true in holds.items() if true]
