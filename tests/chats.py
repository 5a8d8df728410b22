"""Model-written chat for the live bot's tests: blatant, so that no tuning changes its outcome."""

CALM = [
    "good morning everyone, how was your weekend?",
    "I finally finished painting the kitchen yesterday",
    "that looks lovely, thanks for sharing the photos",
    "does anyone know when the next update comes out?",
    "I think it is planned for next Tuesday afternoon",
    "great, I am really looking forward to it",
]
FIGHT = [
    "you are a fucking idiot and everyone here knows it",
    "shut the fuck up, you worthless moron",
    "you are a pathetic loser, nobody wants you here",
    "fuck you, you stupid piece of shit",
]
WORSE = [
    "you are a brainless disgusting asshole",
    "go fuck yourself, you useless dumbass",
    "you are such a pathetic fucking clown",
    "shut your mouth, you ignorant piece of trash",
]
THREAT = "I am going to find you and I will kill you"
