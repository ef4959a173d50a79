"""The languages that Whisper knows, and the tags by which files name them."""

# In the order of the model's tokens. Each has its code, then its other codes in ISO 639.
_CODES = """
en eng, zh zho chi cmn, de deu ger, es spa, ru rus, ko kor, fr fra fre, ja jpn, pt por, tr tur,
pl pol, ca cat, nl nld dut, ar ara, sv swe, it ita, id ind, hi hin, fi fin, vi vie, he heb, uk ukr,
el ell gre, ms msa may, cs ces cze, ro ron rum, da dan, hu hun, ta tam, no nor nb nob, th tha,
ur urd, hr hrv, bg bul, lt lit, la lat, mi mri mao, ml mal, cy cym wel, sk slk slo, te tel,
fa fas per, lv lav, bn ben, sr srp, az aze, sl slv, kn kan, et est, mk mkd mac, br bre, eu eus baq,
is isl ice, hy hye arm, ne nep, mn mon, bs bos, kk kaz, sq sqi alb, sw swa, gl glg, mr mar, pa pan,
si sin, km khm, sn sna, yo yor, so som, af afr, oc oci, ka kat geo, be bel, tg tgk, sd snd, gu guj,
am amh, yi yid, lo lao, uz uzb, fo fao, ht hat, ps pus, tk tuk, nn nno, mt mlt, sa san, lb ltz,
my mya bur, bo bod tib, tl tgl fil, mg mlg, as asm, tt tat, haw, ln lin, ha hau, ba bak, jv jav jw,
su sun
"""

_ALIASES = {code: each.split()[0] for each in _CODES.split(",") for code in each.split()}

LANGUAGES = tuple(dict.fromkeys(_ALIASES.values()))

UNSPACED = frozenset({"bo", "ja", "km", "lo", "my", "th", "zh"})
"""Those that put no spaces between words."""


def language_code(tag: str | None) -> str | None:
    """`en` for `eng`, `EN` or `en-US`. A language that Whisper lacks keeps its own code."""
    code = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(code, code) or None
