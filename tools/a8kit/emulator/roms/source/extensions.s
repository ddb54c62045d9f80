; Takes out what Atari BASIC doesn't have. Its words become names again, so that MOVES=1 can be
; typed, and its tokens give error 17.

FIRST_STATEMENT = $38
LAST_STATEMENT  = $51
FIRST_OPERATOR  = $55
LAST_OPERATOR   = $63

        patch STATEMENT_NAMES - 1, 1
        .byte 0
        patch FUNCTION_NAMES - 1, 1
        .byte 0

; Blanks have been skipped by the time that these signs are looked for.
        patch GRAMMAR_OF_HEX, 1
        .byte ' '
    .repeat 3, sign
        patch GRAMMAR_OF_BITS + 4 * sign, 1
        .byte ' '
    .endrepeat

.macro refuse_tokens low, high, first, last
        patch low + first, last - first + 1
        .res last - first + 1, <(ERROR_17 - 1)
        patch high + first, last - first + 1
        .res last - first + 1, >(ERROR_17 - 1)
.endmacro
        refuse_tokens STATEMENTS_LOW, STATEMENTS_HIGH, FIRST_STATEMENT, LAST_STATEMENT
        refuse_tokens OPERATORS_LOW, OPERATORS_HIGH, FIRST_OPERATOR, LAST_OPERATOR

; An IF without THEN comes here.
        room BLOCK_IF
        jmp ERROR_17

; LIST comes here for a hexadecimal number.
        room HEXADECIMAL
        jmp ERROR_17

; Ending a program, and GRAPHICS, switch off the players of PMGRAPHICS here.
        room PLAYERS
        rts
