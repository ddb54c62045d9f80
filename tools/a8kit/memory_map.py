"""The addresses of the Atari that a8kit reads or writes, under their names in Atari's manuals."""

MEMORY_SIZE = 0x10000

# The operating system's variables
DOSVEC = 0x0A  # Where the DOS command goes.
POKMSK = 0x10  # Which of POKEY's interrupts are on.
BRKKEY = 0x11  # 0 once BREAK has been pressed.
RTCLOK = 0x12  # Counts frames in three bytes, the highest first.
ICHIDZ = 0x20  # The start of CIO's working copy of a channel: its handler.
CRITIC = 0x42  # Not 0 during a transfer on the serial bus.
LMARGN, RMARGN = 0x52, 0x53  # The editor's first and last columns.
COLCRS = 0x55  # The cursor's column.
DINDEX = 0x57  # The graphics mode.
SAVMSC = 0x58  # The address of the screen's memory.
OLDCHR = 0x5D  # The character under the cursor.
OLDADR = 0x5E  # The address of the cursor.
RAMTOP = 0x6A  # The first page above RAM.
VKEYBD = 0x208  # The keyboard's interrupt vector.

SRTIMR = 0x22B  # Counts down to the repeat of a key, and is 0 while none is down.
SDMCTL = 0x22F  # The shadow of DMACTL.
SDLSTL = 0x230  # The address of the display list.
VBRKKY = 0x236  # The BREAK key's interrupt vector.
COLDST = 0x244  # Not 0 while the machine boots.
KEYDIS = 0x26D  # Not 0 if the keyboard is off.
GPRIOR = 0x26F  # The shadow of PRIOR.
PADDL0, STICK0, PTRIG0, STRIG0 = 0x270, 0x278, 0x27C, 0x284  # The controllers' shadows.
TXTMSC = 0x294  # The address of the text window's memory.
TXTOLD = 0x296  # The text window's copy of $5A to $5F, with its OLDCHR and OLDADR.
INVFLG = 0x2B6  # Not 0 if keys type inverse characters.
SHFLOK = 0x2BE  # The caps lock.
BOTSCR = 0x2BF  # The number of rows of text.
PCOLR0, COLOR0 = 0x2C0, 0x2C4  # The colours of the players, and of the playfield.
HELPFG = 0x2DC  # Set by the HELP key.
CRSINH = 0x2F0  # Not 0 if the cursor is hidden.
KEYDEL = 0x2F1  # The keyboard's debounce timer.
CH1 = 0x2F2  # The code of the key before the last.
CHACT = 0x2F3  # How inverse characters look, and whether all are upside down.
CHBAS = 0x2F4  # The page of the character set.
CH = 0x2FC  # The code of the last key, or NO_KEY.
DSPFLG = 0x2FE  # Not 0 if control characters are shown, and not obeyed.
DDEVIC = 0x300  # The device that was last called on the serial bus.
HATABS = 0x31A  # The table of device handlers.
IOCB0 = 0x340  # The first of the eight channels.

NO_KEY = 0xFF

# BASIC's variables, which are in the same places in every supported dialect
LOMEM = 0x80  # The start of BASIC's memory.
VNTP, VNTD = 0x82, 0x84  # The start and the end of the table of names.
VVTP = 0x86  # The table of variables.
STMTAB = 0x88  # The stored lines.
STMCUR = 0x8A  # The current line.
STARP = 0x8C  # The strings and arrays.
RUNSTK = 0x8E  # The stack of FOR and GOSUB.
STACK_TOP = 0x90  # Its top, which is the end of BASIC's memory.
DATAD = 0xB6  # The place of the next DATA item in its line, followed by that line's number.
TSLNUM = 0xA0  # The line that Atari BASIC last searched for.
STOPLN = 0xBA  # The line of the last stop or error.
TRAPLN = 0xBC  # The line that TRAP goes to.
SAVCUR = 0xBE  # STMCUR, as it was before Atari BASIC's last search for a line.
ERRSAV = 0xC3  # The number of the last error.
RADFLG = 0xFB  # Not 0 after DEG.

DIRECT_MODE = 0x8000
"""The line number of a command that is typed at the prompt."""

# ROMs and chips
BASIC_ROM = range(0xA000, 0xC000)
OS_ROM = 0xC000
CHIPS = range(0xD000, 0xD800)
CHIP_PAGES = (0xD0, 0xD2, 0xD3, 0xD4)  # GTIA, POKEY, PIA and ANTIC. The others read as $FF.
TRIG0, PRIOR, CONSOL = 0xD010, 0xD01B, 0xD01F
SOUND_REGISTERS = range(0xD200, 0xD209)  # AUDF1 to AUDCTL.
KBCODE, RANDOM = 0xD209, 0xD20A
SKSTAT = SKCTL = 0xD20F  # One is read, and the other is written.
PORTA = 0xD300
PMBASE, CHBASE = 0xD407, 0xD409
