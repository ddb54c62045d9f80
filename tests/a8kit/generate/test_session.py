from a8kit.files.launch import prepare_basic_launch
from a8kit.generate.sessions.session import Session, State
from a8kit.script.steps import START, Step


def test_a_loop_that_a_key_leads_to_is_not_taken_to_read_only_keys(listing):
    program = listing(
        "10 IF PEEK(764)=255 THEN 10",
        "20 POKE 764,255",
        "30 IF PEEK(764)=255 AND STRIG(0) THEN 30",
    )
    with Session(prepare_basic_launch(program, (), (), {})) as session:
        session.switch_on()
        moves = START, Step("fire"), Step("press", "A"), Step("fire")
        states = [session.make(move).state for move in moves]
    assert states == [State.WAITING, State.REFUSED, State.WAITING, State.ENDED]
