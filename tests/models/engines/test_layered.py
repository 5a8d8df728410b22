from dataclasses import replace

from models.engines.layered import LayeredScorer, plain_text


class Fixed:
    def __init__(self, name, **fields):
        self.name, self.fields, self.seen = name, fields, []

    def signals(self, texts):
        self.seen += texts
        return [self.fields] * len(texts)


def test_an_engine_replaces_only_its_own_signal(pool):
    text = "you are a complete idiot"
    engines = [Fixed("a", anger=0.123), Fixed("v", valence=9.0, valence_interval=None)]
    expected = replace(pool.score([text])[0], anger=0.123, valence=9.0, valence_interval=None)
    assert LayeredScorer(pool, engines).score([text]) == [expected]


def test_engines_read_cleaned_text_and_unscored_texts_stay_so(pool):
    engine = Fixed("a", anger=0.5)
    texts = ["", "**WHY** is this <@123> so slow?!", "https://example.com", "\ud800 good morning"]
    results = LayeredScorer(pool, [engine]).score(texts)
    assert [signals and signals.anger for signals in results] == [None, 0.5, None, 0.5]
    assert engine.seen == ["WHY is this @user so slow?!", "good morning"]


def test_punctuation_keeps_its_length():
    assert plain_text("**WHAT**????? go to hell!!!!!!") == "WHAT????? go to hell!!!!!!"
    assert plain_text("> you said!!!!!!\nI did not!!!") == "I did not!!!"


def test_the_name_covers_every_engine_in_any_order(pool):
    a, b = Fixed("a"), Fixed("b")
    names = [LayeredScorer(pool, engines).name for engines in ([a, b], [b, a], [a], [b])]
    assert names[0] == names[1]
    assert len({pool.name, *names}) == 4
