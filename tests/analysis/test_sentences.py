import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.sentences import split_sentences

# A ¦ marks each place where a reader sees a new sentence.
CASES = """
I feel overwhelmed today. ¦I tried to reach out for help. ¦Nobody is responding.
what?! ¦no way. ¦ok then
Dr. Smith and Mrs. Jones met Mr. T. Brown at St. Mary's. ¦They talked.
Bring fruit, e.g. Apples, i.e. food, etc. and come. ¦Cats vs. Dogs.
We need pens, paper, etc. ¦Bob has the rest.
The U.S. Army left at 5 p.m. Tuesday. ¦Good.
I live in the U.S. ¦It is big.
See you at 5p.m. tomorrow or 9 a.m. ¦I will wait.
J. K. Rowling wrote it. ¦So did I. ¦Bob did not.
Go with plan B. ¦It works.
my ping is 200 ms. ¦this is awful
wait a sec. ¦you are wrong
It took 5 min. or so.
I said no. ¦He left.
See No. 5 on p. 12, from Jan. 3 on.
It costs $3.50, or 2.5 times v1.2.3. ¦I have 3. ¦You have 4.
1. Open it. ¦2. Close it.
Read https://example.com/a.Then?x=Yes!no now. ¦It is on example.com. ¦Mail a.b@example.com today.
Look at https://example.com/page. ¦It is good.
Open main.py or Node.js or System.Out first.
Well... maybe not.
Well... I guess so.
I waited… ¦Nothing happened.
I waited all day... ¦I give up.
hmm . . . maybe not
what ? ? ? ¦no
I love it 😀 ¦You are great
that was great 😂😂 but long
Great! 😀 🎉 ¦now what?
Thanks ❤️ ¦See you
Nice 👍🏽 ¦Go team 🇫🇷 ¦Bye
Good job! <:pog:123456> ¦Next one :tada: ¦Done
ok :) ¦See you <3
😀 Hello there
I won. ¦😡You cheated.
We met at 10:30 Monday, score 2:3 Bob.
"Stop!" he said. ¦She said “go away.” ¦Then she left.
It broke (again!) today. ¦(I told you.) ¦Fix it.
**Stop it.** ¦||You lose.|| ¦Bye
I am done.¦You can go!¦really?¦yes
""".strip().split("\n")


@pytest.mark.parametrize("case", CASES)
def test_splits_as_a_reader_would(case):
    assert split_sentences(case.replace("¦", "")) == [part.strip() for part in case.split("¦")]


def test_bare_line_breaks_split():
    assert split_sentences("hi all\r\n\r\n  so bored\nDr.\nok") == [
        "hi all",
        "so bored",
        "Dr.",
        "ok",
    ]


def test_blank_text_has_no_sentences():
    assert split_sentences(" \n\t") == []


@given(
    st.lists(st.sampled_from([*' \n.!?…"*)😀Ia1', "Dr.", "The", "no", ":)"])).map("".join)
    | st.text()
)
def test_only_white_space_is_lost(text):
    sentences = split_sentences(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
