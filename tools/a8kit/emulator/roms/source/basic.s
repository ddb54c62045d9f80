; The patches for Altirra BASIC. Its own statements and functions give up their room to them.

.linecont +
.include "patching.inc"
.include "atari.inc"
.include "basic_places.inc"

; Altirra BASIC's variables
STMTAB        = $88
STMCUR        = $8A
STACK_TOP     = $90             ; of the stack of FOR and GOSUB
OFFSET        = $92             ; in the current line, of the next token
STATEMENT_END = $93
TRAP_LINE     = $95
OPERATORS     = $98             ; 0 if no operator is waiting
TARGET        = $A0             ; points to the value that is being assigned
COMMAND_CHANNEL = $A6           ; these two are times 16
CHANNEL       = $A7
LINE_POINTER  = $A9             ; in the search for a line
VALUES_HIGH   = $AE             ; points to the odd bytes of the stack of values
DATA_LINE     = $B7
STOPLN        = $BA
DEVICE_NAME   = $BF             ; its address's low byte
SCRATCH       = $C0             ; two bytes, for functions
ERROR_NUMBER  = $C2
DATA_POINTER  = $C4             ; to the line that is being read
DATA_OFFSET   = $C6
COLOR         = $C8

CYCLES_PER_WAIT = 32            ; see basic_pace.s

; Makes the statement or the operator with this token run another routine.
.macro set_entry low, high, routine
        patch low, 1
        .byte <(routine - 1)
        patch high, 1
        .byte >(routine - 1)
.endmacro
.macro statement token, routine
        set_entry STATEMENTS_LOW + token, STATEMENTS_HIGH + token, routine
.endmacro
.macro operator token, routine
        set_entry OPERATORS_LOW + token, OPERATORS_HIGH + token, routine
.endmacro

        begin_patches CHECKSUM

; RUN without a file name marks a string as needing its last byte back. The next error or RUN
; would then write that byte over something else.
        patch RUN_WITHOUT_FILE, 2
        beq RUN_LOADED + 2

    .if VARIANT <> REPAIRED
.include "extensions.s"
.include "functions.s"
.include "operators.s"
.include "statements.s"
    .endif
    .if VARIANT = PACED
.include "basic_pace.s"
    .endif
        end_patches
