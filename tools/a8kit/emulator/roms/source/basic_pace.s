; The time that Atari BASIC takes beyond Altirra BASIC. The OS's share is in the OS's own patches.

.include "basic_costs.inc"

        room PLAYERS
; Waits for A times CYCLES_PER_WAIT. It counts cycles, so the display slows it as it does any code.
wait:   sec
:       jsr @done
        jsr @done
        bit OFFSET
        sbc #1
        bcs :-
@done:  rts

        replace CALLS_STATEMENT, {jsr before_statement}
        replace CALLS_OPERATOR, {jsr before_operator}
        room PLAYERS
before_statement:
        lda statement_costs,x
        jsr wait
        jmp RUN_STATEMENT

before_operator:
        lda operator_costs - FIRST_PRICED_OPERATOR,x
        jsr wait
        jmp RUN_OPERATOR

        replace EXPRESSION_ENDS, {jmp after_expression}
        room STATEMENT_NAMES
after_expression:
        spend EXPRESSION_COST
        pla
        dec OFFSET
        rts

; Atari BASIC always looks for a line from the start of the program, and takes longer over each.
        patch SEARCH_MAY_START_HERE, 2
        nop
        nop
        replace SEARCH_MOVES_ON, {jsr pass_line}
        room DIRECTORY
pass_line:
        jsr @done
        jsr @done
        iny
        lda LINE_POINTER
@done:  rts

; Its stack holds the numbers of lines, so NEXT and RETURN search too. READ searches twice.
        replace NEXT_RESUMES, {jsr resume_loop}
        statement $24, return
        statement $22, read
        room SQUARE_ROOT
read:   ldx DATA_LINE
        lda DATA_LINE+1
        jsr FIND_LINE
        jsr READ
        jmp find_this_line
return: jsr RETURN
        jmp find_this_line
resume_loop:
        jsr RESUME_AFTER_FOR
find_this_line:
        ldy #0
        lda (STMCUR),y
        tax
        iny
        lda (STMCUR),y
        jmp FIND_LINE

; It finds an item of DATA by counting commas from the start of the line.
        replace READ_FINDS_ITEM, {jsr count_commas}
        room HEXADECIMAL
count_commas:
        jsr POINT_AT_TEXT
        lda CIX
        jsr wait
        tya
        rts

; Its RND divides, which takes longer than one entry of the table can say.
        operator $48, random
        room HEXADECIMAL
random: spend 6400
        jmp RND

.macro costs first, second, third, fourth, fifth
    .ifnblank first
        .byte first / CYCLES_PER_WAIT
        costs second, third, fourth, fifth
    .endif
.endmacro
        room SQUARE_ROOT
statement_costs:
        list_statement_costs
        room PLAYERS
operator_costs:
        list_operator_costs
