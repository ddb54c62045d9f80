"""`dicegames odds`."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction

import click

from dicegames.listings import GAMES

_SOLVED = {
    **{f"turns_from_{it}": f"Fewest expected turns alone, from {it}" for it in (0, 2900, 2950)},
    "first_of_two_perfect_players": "The first of two perfect players wins",
    "fewest_turns_against_perfect": "Fewest turns wins, against perfect play",
    "fewest_turns_against_best_reply": "Fewest turns wins, against its best reply",
    "banking_at_once_against_perfect": "Banking at once wins, against perfect play",
}


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)))
@click.option("--bank", type=int, metavar="POINTS", help="Ask: roll or bank, with this bank?")
@click.option("--turn", type=int, metavar="POINTS", help="And with this turn so far?")
@click.option("--opponent", type=int, metavar="POINTS", help="Against a player with this bank.")
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
def odds(
    game: str, bank: int | None, turn: int | None, opponent: int | None, as_json: bool
) -> None:
    """Work out a game's odds from its rules. The options are for highrollers."""
    if game == "sicbo":
        if (bank, turn, opponent) != (None, None, None):
            raise click.UsageError("--bank, --turn and --opponent are for highrollers only")
        _sic_bo(as_json)
    elif bank is None and turn is None:
        _high_rollers(opponent, as_json)
    else:
        _advice(bank or 0, turn or 0, opponent, as_json)


def _sic_bo(as_json: bool) -> None:
    from dicegames.sicbo.odds import bet_odds
    from dicegames.sicbo.rules import BETS

    by_bet = {name: bet_odds(bet) for name, bet in BETS.items()}
    if as_json:
        _echo_json(
            [
                {"bet": name, "winning_rolls": rolls, "chance_percent": _percent(chance)}
                | {
                    pay_table: {"pays": pays, "edge_percent": _percent(edge)}
                    for pay_table, (pays, edge) in terms.items()
                }
                for name, (rolls, chance, terms) in by_bet.items()
            ]
        )
        return
    rows = []
    for name, (rolls, chance, terms) in by_bet.items():
        row = [name, str(rolls), f"{_percent(chance):.2f}"]
        for pays, edge in terms.values():
            row += [", ".join(map(str, pays)), f"{_percent(edge):.2f}"]
        rows.append(row)
    _echo_table(["Bet", "Of 216", "Chance %", "Standard", "Edge %", "Macau", "Edge %"], rows)


def _high_rollers(opponent: int | None, as_json: bool) -> None:
    from dicegames.highrollers.odds import chart, highest_safe_total, roll_odds, solution, strategy
    from dicegames.highrollers.solver import ROLLS, ROLLS_BY_SCORE

    banks_at = strategy(opponent)
    scores = {points: Fraction(rolls, ROLLS) for points, rolls in ROLLS_BY_SCORE.items()}
    endings = {total: roll_odds(total) for total in (2750, 2800, 2850, 2900, 2950)}
    if as_json:
        _echo_json(
            {
                "scores": scores,
                "scoring": 1 - scores[0],
                "highest_safe_total": highest_safe_total(),
                "one_roll": {total: odds._asdict() for total, odds in endings.items()},
                "solution": {what: round(value, 6) for what, value in solution().items()},
                "banks_at": banks_at,
            }
        )
        return

    def both(chance: Fraction) -> str:
        return f"{chance * ROLLS}/{ROLLS} = {chance}"

    _echo_table(["Points", "Chance"], [[str(points), both(it)] for points, it in scores.items()])
    click.echo(f"A roll scores with a chance of {both(1 - scores[0])}.")
    click.echo(f"No roll goes over from a total of {highest_safe_total()} or less.\n")
    _echo_table(
        ["One roll from", "Wins", "Goes on", "Busts"],
        [[str(total), *map(both, odds)] for total, odds in endings.items()],
    )
    _echo_table(
        ["Solved", ""], [[_SOLVED[key], f"{value:.6f}"] for key, value in solution().items()]
    )
    aim = "finish in the fewest turns" if opponent is None else f"beat a bank of {opponent}"
    click.echo(f"To {aim}:\n{chart(opponent)}")


def _advice(bank: int, turn: int, opponent: int | None, as_json: bool) -> None:
    from dicegames.highrollers.odds import advise

    move, one_roll, turns, chances = advise(bank, turn, opponent)
    choices = {"turns_to_finish": turns} | ({"chance_to_win": chances} if chances else {})
    if as_json:
        rounded = {
            name: {move: it and round(it, 6) for move, it in choice._asdict().items()}
            for name, choice in choices.items()
        }
        _echo_json({"move": move, "one_roll": one_roll._asdict(), **rounded})
        return
    click.echo(f"{move.capitalize()}.\n")
    _echo_table(
        ["", "If you roll", "If you bank"],
        [
            [name.replace("_", " ").capitalize()]
            + ["illegal" if value is None else f"{value:.6f}" for value in choice]
            for name, choice in choices.items()
        ],
    )
    click.echo("The next roll wins {}, goes on {}, and busts {} of the time.".format(*one_roll))


def _percent(share: Fraction) -> float:
    return float(round(100 * share, 2))


def _echo_json(report: object) -> None:
    """Print a report as JSON, in which a fraction becomes a string such as "13/18"."""
    click.echo(json.dumps(report, indent=2, default=str))


def _echo_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (
        Column(it, justify="right" if index else "left") for index, it in enumerate(headings)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console = Console(width=80)
    with console.capture() as captured:
        console.print(table)
    click.echo(captured.get())
