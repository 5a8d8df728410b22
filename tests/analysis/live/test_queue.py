from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from analysis.live.queue import Arrival, FairQueue
from analysis.messages import Message


def arrival(number, server, length=5):
    return Arrival(Message(str(number), server, "c", "a", 0, "x" * length))


def test_a_raid_sheds_only_its_own_messages_and_delays_no_other_server():
    queue = FairQueue(server_load=100, total_load=100)
    for number in range(1000):
        queue.put(arrival(number, "raided"))
    queue.put(arrival(0, "calm"))
    assert [taken.message.server for taken in queue.take(2)] == ["raided", "calm"]
    assert queue.shed == {"raided": 901}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 4000)), max_size=60))
def test_it_is_bounded_keeps_order_and_accounts_for_every_message(sent):
    queue = FairQueue(server_load=30, total_load=50)
    for number, (server, length) in enumerate(sent):
        queue.put(arrival(number, server, length))
    taken = queue.take(10**6)
    assert sum(entry.load for entry in taken) <= 50
    assert Counter(e.message.server for e in taken) + queue.shed == Counter(s for s, _ in sent)
    for server in "abc":
        numbers = [int(entry.message.id) for entry in taken if entry.message.server == server]
        assert numbers == sorted(numbers)
