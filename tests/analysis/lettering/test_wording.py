import pytest

from tailslate.lettering.wording import Wording, wording

EXAMPLES = {
    Wording.ROLE: [
        "Directed by",
        "DIRECTOROFPHOTOGRAPHY",
        "Written and Directed by",
        "Key Grip ........ Tall Grass",
        "Réalisation",
        "KOSTÜMBILD",
        "作画監督",
        "导演",
    ],
    Wording.NAME: ["Morning Wind", "SLOW RIVER", "Jean-Loup de la Rivière", "山川 海"],
    Wording.SENTENCE: [
        "She became a film director in the end.",
        "The music was never played again",
        "Where were you?",
        "THE HILLS ARE STILL THERE",
        "Il n'est jamais revenu dans la ville",
        "彼女は二度と戻らなかった。",
    ],
    Wording.PHRASE: ["THE END", "Three Years Later", "COMING SOON", "$ make test", "Paris, 1954"],
    Wording.UNKNOWN: ["", "Hm", "balloon"],
}


@pytest.mark.parametrize(
    ("text", "kind"), [(text, kind) for kind, texts in EXAMPLES.items() for text in texts]
)
def test_lines_are_told_apart(text, kind):
    assert wording(text) == kind
