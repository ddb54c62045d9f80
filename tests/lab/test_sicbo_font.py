from dicegames.listings import listing
from lab.sicbo_font import font_lines, glyphs, with_font


def test_the_listing_has_the_font_as_it_is_drawn():
    source = listing("sicbo").read_text(encoding="utf-8")
    assert [line for line in source.splitlines() if " FONT$(" in line[:12]] == font_lines()
    assert with_font(source.replace(font_lines()[1] + "\n", "")) == source


def test_the_font_has_no_quote_or_return_which_the_machines_editor_would_choke_on():
    assert not {0x22, 0x9B} & set(b"".join(glyphs().values()))
