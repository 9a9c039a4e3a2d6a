"""These are the English words that the code needs to know."""

import re

FUNCTION_WORDS = frozenset(
    """a about above across after again against all along also am among an and another any are
    around as at be because been before being below between both but by can could did do does down
    during each either even ever every few for from had has have having he her here hers herself
    him himself his how i if in into is it its itself just least less many may me might more most
    much must my neither no nor not now of off on once one only onto or other others our out over
    own per same shall she should since so some still such than that the their them themselves then
    there these they this those though through to too toward towards under until up upon us very
    via was we were what when where whether which while who whom whose why will with within without
    would yet you your""".split()  # noqa: SIM905  (a list would take a line for each word)
)
REPORTING_WORDS = frozenset(
    """according add added adds said say saying says stated tell telling tells told report
    reported reports noted""".split()  # noqa: SIM905
) | {"according to"}
DAY = re.compile(r"(mon|tues|wednes|thurs|fri|satur|sun)day")
MONTH = re.compile(
    r"jan|feb|apr|aug|sept?|oct|nov|dec|(janu|febru)ary|march|april|june|july|august"
    r"|(septem|octo|novem|decem)ber"
)

_SMALL_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBERS = {word: n for n, word in enumerate(_SMALL_NUMBERS, 1)}
NUMBERS |= {word: 10 * n for n, word in enumerate(TENS, 2)}
DIGITS = {word: str(n) for word, n in NUMBERS.items() if 2 <= n <= 12}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakhs": 10**5, "lakh": 10**5}
SCALES |= {"million": 10**6, "crores": 10**7, "crore": 10**7, "billion": 10**9}
MONEY_SCALES = {"mln": 10**6, "m": 10**6, "bn": 10**9, "trillion": 10**12}
CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
# The least that each of these words can mean. A longer phrase comes before one that it ends with.
VAGUE_NUMBERS = {
    **{"hundreds of thousands": 200_000, "tens of thousands": 20_000, "millions": 2_000_000},
    **{"thousands": 2000, "hundreds": 200, "scores": 40, "dozens": 24, "tens": 20},
    **{"several thousand": 3000, "several hundred": 300, "several dozen": 36, "several": 3},
    **{"quadruple": 4, "triple": 3, "trio": 3, "double": 2, "pair": 2, "couple": 2, "both": 2},
    **{"no one": 0, "no-one": 0, "nobody": 0, "none": 0, "no": 0},
}

# Words for a kind of area, which news and GeoNames put around its name in different ways.
AREA_WORDS = re.compile(
    r"^(?:the |(?:city|county|state|province|provincia|department|departamento|region|republic"
    r"|municipality|municipio|borough|town) (?:of|de|del) )+"
    r"| (?:state|province|region|department|governorate|oblast|krai|district|prefecture|county"
    r"|parish|municipality|division|township|borough|raion|rayon|shi|sheng|republic|city)$",
    re.IGNORECASE,
)
SHORT_FORMS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "twp": "township"}
# What news calls the countries that GeoNames lists by another name.
COUNTRY_NAMES = {
    "US": ("U.S.", "U.S.A.", "America", "United States of America"),
    "GB": ("U.K.", "Britain", "Great Britain"),
    "NL": ("Netherlands", "Holland"),
    "CZ": ("Czech Republic",),
    "AE": ("U.A.E.",),
    "MM": ("Burma",),
    "PS": ("Palestine", "Palestinian Territories"),
    "CD": ("Congo", "DR Congo", "D.R.C.", "Democratic Republic of Congo"),
    "CG": ("Congo", "Republic of Congo"),
    "CI": ("Côte d'Ivoire",),
    "TR": ("Türkiye",),
    "TL": ("East Timor",),
}
# A word for a country's people mostly starts as its name does. These are the ones that do not.
PEOPLES = {
    **{"american": "US", "british": "GB", "english": "GB", "scottish": "GB", "welsh": "GB"},
    **{"french": "FR", "dutch": "NL", "swiss": "CH", "spanish": "ES", "greek": "GR", "irish": "IE"},
    **{"danish": "DK", "polish": "PL", "finnish": "FI", "thai": "TH", "filipino": "PH"},
    **{"norwegian": "NO", "salvadoran": "SV", "congolese": "CD", "emirati": "AE", "burmese": "MM"},
}
# The Associated Press's short forms for US states, by their postal codes.
US_STATES = dict(
    pair.split(":")
    for pair in """Ala:AL Ariz:AZ Ark:AR Calif:CA Cal:CA Colo:CO Conn:CT Del:DE Fla:FL Ill:IL Ind:IN
    Kan:KS Kans:KS Mass:MA Mich:MI Minn:MN Miss:MS Mont:MT Neb:NE Nebr:NE Nev:NV Okla:OK Ore:OR
    Penn:PA Tenn:TN Tex:TX Wash:WA WVa:WV Wis:WI Wisc:WI Wyo:WY""".split()  # noqa: SIM905
)
