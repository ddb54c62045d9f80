; The four operations. Atari's cut a result short where AltirraOS rounds it, so that 2/3 ends in 6.
; Each returns FR0, with the carry set for an overflow.

SMALLEST = $0F                  ; the range of exponents
LARGEST  = $70
GUARD    = FR0 + 6              ; a sixth pair of digits, which moves up if the first pair is 00

        patch FSUB, FADD - FSUB
        lda FR1
        eor #$80
        sta FR1

        patch FADD, ADDITION_END - FADD
add:    lda FR1
        and #$7F
        sta ZTEMP1
        lda FR0
        and #$7F
        sec
        sbc ZTEMP1
        bcs @ordered
        ldx #5
:       lda FR0,x
        ldy FR1,x
        sta FR1,x
        sty FR0,x
        dex
        bpl :-
        bmi add
@ordered:
        cmp #5
        bcs @done
        eor #$FF                ; Y is the last pair of FR1 that lines up with one of FR0
        adc #6
        tay
        ldx #5
        sed
        lda FR0
        eor FR1
        bpl :+
        jmp subtract_pairs
:       clc
@add:   lda FR0,x
        adc FR1,y
        sta FR0,x
        dex
        dey
        bne @add
        jsr carry_up
        bcc @done
        ldx #4
:       lda FR0,x
        sta FR0+1,x
        dex
        bne :-
        inx
        stx FR0+1
        inc FR0
@done:  jmp NORM - 1

        patch NORM - 1, ARITHMETIC_END - NORM + 1
        cld                     ; IFP comes in here too
        lda #0
        sta GUARD
normalize_with_guard:
        ldy #5
@check: lda FR0
        beq keep_zero
        and #$7F
        cmp #SMALLEST
        bcc zero
        ldx FR0+1
        beq @shift
        cmp #LARGEST + 1
        rts
@shift: .repeat 5, pair
        lda FR0+2+pair
        sta FR0+1+pair
        .endrepeat
        stx GUARD
        dec FR0
        dey
        bne @check
zero:   jsr ZFR0
; A zero keeps its digits. LOG(1) has some, which IF can tell.
keep_zero:
        clc
        rts

; Adds the carry to the pairs of FR0 from X up, in decimal mode. Returns what is left of it.
carry_up:
        bcc @done
        txa
        beq @done
        lda FR0,x
        adc #0
        sta FR0,x
        dex
        bpl carry_up
@done:  rts

subtract_pairs:
        sec
:       lda FR0,x
        sbc FR1,y
        sta FR0,x
        dex
        dey
        bne :-
@borrow:
        bcs NORM - 1
        txa
        beq @negate
        lda FR0,x
        sbc #0
        sta FR0,x
        dex
        bpl @borrow
@negate:
        ldx #5
        sec
:       tya
        sbc FR0,x
        sta FR0,x
        dex
        bne :-
        lda FR0
        eor #$80
        sta FR0
        bcc NORM - 1

; Adds FR1 to the product in FR0 as often as the low digit of each pair in FR2 says.
add_multiples:
        sed
        ldx #5
@pair:  lda FR2,x
        and #$0F
        beq @next
        tay
@again: clc
        .repeat 6, pair
        lda FR0+5-pair,x
        adc FR1+5-pair
        sta FR0+5-pair,x
        .endrepeat
        bcc :+
        stx ZTEMP1
        dex
        jsr carry_up
        ldx ZTEMP1
:       dey
        bne @again
@next:  dex
        bne @pair
        cld
        rts

; Shifts the six bytes at X in the zero page by one digit. Keeps the flags.
times_ten:
        php
        ldy #4
:       asl 5,x
        rol 4,x
        rol 3,x
        rol 2,x
        rol 1,x
        rol 0,x
        dey
        bne :-
        plp
        rts

; A is the sum or the difference of the operands' first bytes, signs and all. Unless the exponent
; has overflowed, its top bit is the right sign. Keeps it in EEXP, and returns N set if it is not.
keep_exponent:
        sta EEXP
        eor FR1
        eor FR0
        rts

        patch FMUL, FDIV - FMUL
multiply:
        lda FR0
        bne :+
        jmp keep_zero
:       lda FR1
        bne :+
        jmp zero
:       clc
        adc FR0
        sec
        sbc #UNITS - 1
        jsr keep_exponent
        bmi overflow            ; as on Atari's OS, even where the product is far too small
    .if VARIANT = PACED
        jsr spend_on_product
    .endif
        ldx #5
        ldy #0
        sty FR1
:       lda FR0,x
        sta FR2,x
        sty FR0,x
        sty FR0+5,x
        dex
        bne :-
        jsr add_multiples
        ldx #FR1
        jsr times_ten
        jmp add_tens
overflow:
        sec
        rts

; Long division that never adds the divisor back. After a digit that was found by subtracting once
; too often, the next is found by adding. The remainder is in FR0, and the quotient in FR2.
        patch FDIV, DIVISION_END - FDIV
DIGIT = ZTEMP1
PLACE = ZTEMP1 + 1
divide:
        lda FR1
        beq overflow
        lda FR0
        bne :+
        clc
        rts
:       sec
        sbc FR1
        clc
        adc #UNITS
        jsr keep_exponent
        bmi overflow
        ldx #FR2
        jsr ZF1
        sta FR0
        sta FR1
        sta PLACE
        ldx #FR1
        jsr times_ten
        sed
@pair:  ldy #$FF
:       iny
        sec
        .repeat 6, pair
        lda FR0+5-pair
        sbc FR1+5-pair
        sta FR0+5-pair
        .endrepeat
        bcs :-
        tya
        asl
        asl
        asl
        asl
        sta DIGIT
        jsr find_low_digit
        inc PLACE
        cpx #5
        beq @done
        ldx #FR0
        jsr times_ten
        lda FR0
        ora FR0+1
        ora FR0+2
        ora FR0+3
        ora FR0+4
        ora FR0+5
        bne @pair
@done:  jmp finish_quotient

    .if IS_3_49
; It came into FDIV by an entry that is gone.
        patch XFORM_DIVIDES, 6
        jsr FLD1R
        jmp FDIV

        room DISPLAY
    .else
        room DIVISION_HELPERS
    .endif
; Completes a pair of the quotient, and returns its place in X.
find_low_digit:
        ldx #FR0
        jsr times_ten
        ldy #10
:       dey
        .repeat 6, pair
        lda FR0+5-pair
        adc FR1+5-pair
        sta FR0+5-pair
        .endrepeat
        bcc :-
        tya
        ora DIGIT
        ldx PLACE
        sta FR2,x
        rts

        room ARITHMETIC
add_tens:
        ldx #5
:       lda FR2,x
        lsr
        lsr
        lsr
        lsr
        sta FR2,x
        dex
        bne :-
        jsr add_multiples
        beq set_exponent

finish_quotient:
        cld
        ldx #5
:       lda FR2,x
        sta FR0+1,x
        dex
        bpl :-
    .if VARIANT = PACED
        jsr spend_on_quotient
    .endif
set_exponent:
        lda EEXP
        sta FR0
        jmp normalize_with_guard
