; Operators, subscripts and DIM.

NOT_TOKEN = $28

; NOT binds as tightly as a sign, so NOT A=B is (NOT A)=B.
        patch PRECEDENCES + NOT_TOKEN, 1
        .byte 26 + $80

; NOT looks at a number's exponent, and IF at its digits.
        replace NOT_TESTS, {lda FR0}
        replace IF_TESTS, {lda FR0+1}

; AND is true if the two exponents share a bit. So 0.5 AND 2 is 0.
        operator $2A, both
        room FILE_COMMANDS
both:   jsr POP_RIGHT
        and FR0
        jmp TO_TRUTH

; The left factor goes in FR0, as in Atari BASIC. Its digits decide the time at the original pace,
; and outlive the product if it is a zero.
        operator $24, multiply
        room HEXADECIMAL
multiply:
        jsr POP_LEFT
        jmp MULTIPLY

; Atari BASIC compares by subtracting, which overflows or underflows at the ends of the range.
        replace COMPARISON, {jsr compare}

        room BLOCK_IF
RELATION = FR0 + 6              ; which one is asked for
; Returns the flags as CMP would, for FR0 against FR1.
compare:
        lda FR0
        asl
        bne :+
        lda FR1                 ; two zeros are subtracted too, since one may have a sign
        asl
:       cmp #2 * $14
        bcc @subtract
        cmp #2 * $6B
        bcs @subtract
@plain: jmp COMPARE
@subtract:
        lda RELATION
        pha
        jsr FSUB
        pla
        sta RELATION
        bcs overflow
        lda FR0
        beq :+
        eor #$80
        asl
:       rts
overflow:
        jmp ERROR_11

; A power is 10^(y*log(x)). If x and y are whole and y is positive, that is rounded away from 0.
        operator $23, power
        room PLAYERS
IS_ODD   = SCRATCH              ; bit 0, if the result is negative
IS_EXACT = SCRATCH + 1          ; bit 7
EXPONENT = FPSCR1
power:  store_fr0 EXPONENT
        jsr FMOVE
        jsr find_fraction
        sta IS_ODD
        lda FR1
        eor #$80
        bcs :+
        lda #0
:       sta IS_EXACT
        php
        jsr POP_NUMBER
        lda FR1
        bne :+
        plp
        jmp LOAD_ONE
:       plp
        ldx FR0
        bmi @negative
        bne @positive
        tax
        bmi @refuse
        rts
@negative:
        bcs @raise
@refuse:
        jmp ERROR_3
@positive:
        asl IS_ODD
@raise: jsr absolute
        jsr find_fraction
        bcs :+
        lsr IS_EXACT
:       jmp raise

        room POWER_ROOM
raise:  jsr LOG10
        load_fr1 EXPONENT
        jsr MULTIPLY
        jsr EXP10
        bcc :+
        jmp ERROR_11
:       jsr NEGATE
        bit IS_EXACT
        bpl :+
        jsr FLOOR
:       asl FR0
        lsr IS_ODD
        ror FR0                 ; even a zero gets the sign
        rts

; Returns the carry set if FR0 is whole. A is then its last pair of digits, or 0 past ten digits.
find_fraction:
        lda FR0
        and #$7F
        sec
        sbc #UNITS
        bcc @done
        cmp #30                 ; from 1E+60, Atari BASIC takes no number for whole
        bcc :+
        clc
        rts
:       tax
        lda #0
        cpx #5
        bcs @done
        lda FR0+1,x
:       inx
        cpx #5
        bcs @done
        ldy FR0+1,x
        beq :-
@done:  rts

; A place in a string that is over 32767 is error 5, like any other that is too large.
        replace STRING_END, {jsr to_place}
        replace STRING_START, {jsr TO_INTEGER}

        room FILE_COMMANDS
to_place:
        jsr TO_INTEGER
        bne :+
        cpx #0
        bne :+
        jmp ERROR_5
:       rts

; Both subscripts are made whole, which can give error 3, before either is compared with its DIM.
        patch CHECKS_SECOND_INDEX, 6
        jsr check_second_subscript
        jmp CHECKS_SECOND_INDEX + 6

        room FILE_COMMANDS
check_second_subscript:
        lda FR0+1
        bmi @refuse
        sbc (VALUES_HIGH),y
        bcs :+
        rts
:       jsr POP_INTEGER
@refuse:
        jmp ERROR_9

; DIM works out an array's size in 16 bits, and refuses what then looks negative.
        patch DIM_MULTIPLIES, DIM_ALLOCATES - DIM_MULTIPLIES
        jsr find_array_size
        jmp DIM_ALLOCATES
        replace DIM_STRING_SIZE, {jsr to_size}

; A second DIM is an error.
        patch DIM_CHECKS, 6
        jsr check_undimensioned
        jmp DIM_CHECKS + 6

        room BIT_FUNCTIONS
check_undimensioned:
        ldy #<-2                ; the variable's type is two bytes before its value
        dec TARGET+1
        lda (TARGET),y
        inc TARGET+1
        lsr
        bcc :+
        jmp ERROR_9
:       rts

        room BLOCK_IF
; The two dimensions are the words at FR0+2 and FR0+4. Returns the size's high byte in A.
find_array_size:
        ldx #2
:       lda FR0+3,x
        bmi refuse_size
        ora FR0+2,x
        beq refuse_size
        dex
        dex
        beq :-
        lda #0
        sta FR0
        sta FR0+1
        lda #16
        sta SCRATCH
@bit:   asl FR0
        rol FR0+1
        asl FR0+2
        rol FR0+3
        bcc :+
        ldy #FR0+4
        jsr ADD_TO_FR0
:       dec SCRATCH
        bne @bit
        lda FR0
        asl
        sta FR0+2
        lda FR0+1
        rol
        sta FR0+3
        ldy #FR0+2
        jsr ADD_TO_FR0
        asl FR0
        rol
        jmp check_size

refuse_size:
        jmp ERROR_9

        room HEXADECIMAL
to_size:
        jsr TO_INTEGER
check_size:
        bmi :+
        rts
:       jmp ERROR_9

; An array or a string that has no DIM is only refused after its subscripts have been worked out.
        patch REFUSES_UNDIMENSIONED, 3
        jmp undimensioned

        room FILE_COMMANDS
STRING_BRACKET = $37
ARRAY_BRACKET  = $38
undimensioned:
        ldy OFFSET
        lda (STMCUR),y
        cmp #STRING_BRACKET
        beq :+
        cmp #ARRAY_BRACKET
        beq :+
        jmp ERROR_9
:       jmp NEXT_TOKEN

; Atari BASIC checks the left side of an assignment last, so an error on the right comes first.
; A device's error on channel 7 closes it.
        patch ERROR_BEGINS, 3
        jmp before_error

        room STATEMENT_NAMES
ASSIGN_NUMBER = $2D
before_error:
        lda ERROR_NUMBER
        cmp #129
        bcs @device
        cmp #10
        bcs @report
        ldy OFFSET
        ldx OPERATORS
        bne @report
        cpy STATEMENT_END
        bcs @report
        lda (STMCUR),y
        sbc #ASSIGN_NUMBER - 1
        cmp #2                  ; the token for strings is the next
        bcs @report
        lda ERROR_NUMBER
        pha
        inx
        stx ERROR_NUMBER        ; errors count up from 1
        jsr EVALUATE_NEXT
        pla
        sta ERROR_NUMBER
        bne @report
@device:
        ldx CHANNEL
        cpx #$70
        bne @report
        lda #0
        sta COMMAND_CHANNEL
        jsr CLOSE_CHANNEL
@report:
        ldx #$FF
        txs
        jmp ERROR_BEGINS + 3
