"""Languages by their ISO 639-1 codes."""

import re
import unicodedata

# The English name comes first, then three-letter codes and other names. Every Snowball language is here.
NAMES = {
    "ar": "Arabic, ara, العربية",
    "bg": "Bulgarian, bul, български",
    "bn": "Bengali, ben, বাংলা",
    "ca": "Catalan, cat, català",
    "cs": "Czech, ces, cze, čeština",
    "cy": "Welsh, cym, wel, Cymraeg",
    "da": "Danish, dan, dansk",
    "de": "German, deu, ger, Deutsch, allemand, tedesco",
    "el": "Greek, ell, gre, ελληνικά",
    "en": "English, eng, Englisch, anglais, inglese",
    "eo": "Esperanto, epo",
    "es": "Spanish, spa, español",
    "et": "Estonian, est, eesti",
    "eu": "Basque, eus, baq, euskara",
    "fa": "Persian, fas, per, Farsi, فارسی",
    "fi": "Finnish, fin, suomi",
    "fr": "French, fra, fre, français, francais, Französisch, francese",
    "ga": "Irish, gle, Gaeilge",
    "he": "Hebrew, heb, עברית",
    "hi": "Hindi, hin, हिन्दी",
    "hr": "Croatian, hrv, hrvatski",
    "hu": "Hungarian, hun, magyar",
    "hy": "Armenian, hye, arm",
    "id": "Indonesian, ind, Bahasa Indonesia",
    "is": "Icelandic, isl, ice, íslenska",
    "it": "Italian, ita, italiano, Italienisch, italien",
    "ja": "Japanese, jpn, 日本語",
    "ko": "Korean, kor, 한국어",
    "la": "Latin, lat",
    "lt": "Lithuanian, lit, lietuvių",
    "lv": "Latvian, lav, latviešu",
    "mt": "Maltese, mlt, Malti",
    "nb": "Norwegian Bokmål, nob, bokmål",
    "ne": "Nepali, nep, नेपाली",
    "nl": "Dutch, nld, dut, Nederlands",
    "no": "Norwegian, nor, norsk",
    "pl": "Polish, pol, polski",
    "pt": "Portuguese, por, português",
    "rm": "Romansh, roh, rumantsch, Rätoromanisch, romanche, romancio",
    "ro": "Romanian, ron, rum, română",
    "ru": "Russian, rus, русский",
    "sk": "Slovak, slk, slo, slovenčina",
    "sl": "Slovenian, slv, Slovene, slovenščina",
    "sr": "Serbian, srp, srpski, српски",
    "st": "Sesotho, sot",
    "sv": "Swedish, swe, svenska",
    "sw": "Swahili, swa, Kiswahili",
    "ta": "Tamil, tam, தமிழ்",
    "th": "Thai, tha, ไทย",
    "tr": "Turkish, tur, Türkçe",
    "uk": "Ukrainian, ukr, українська",
    "ur": "Urdu, urd, اردو",
    "vi": "Vietnamese, vie, Tiếng Việt",
    "yi": "Yiddish, yid",
    "zh": "Chinese, zho, chi, 中文",
}
CODES = {name.casefold(): code for code, names in NAMES.items() for name in (code, *names.split(", "))}
SCRIPT_AND_REGION = re.compile(r"([-_](latn|cyrl|hans|hant))?([-_]([a-z]{2}|\d{3}))?\Z")


def language_code(language: str) -> str:
    """Return "de" for "German", "Deutsch", "DE", "deu" or "de-CH". An unknown language stays as typed."""
    typed = unicodedata.normalize("NFC", language.strip())
    return CODES.get(SCRIPT_AND_REGION.sub("", typed.casefold()), typed)


def language_name(code: str) -> str:
    """Return "German" for "de". An unknown language stays as typed."""
    return NAMES[code].partition(",")[0] if code in NAMES else code
