from lab.responses import responses


def test_the_games_answer_within_their_limits(atari):
    delays = list(responses(atari))
    assert [limit for *_, limit in delays] == [120, 120, 15, 300, 10, 90, 90]
    assert [(name, frames) for name, frames, limit in delays if not 0 < frames <= limit] == []
