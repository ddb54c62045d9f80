; Numbers from text and to text, and to whole numbers.

; Atari's OS reads only nine digits of a number.
        patch AFP_DIGITS_READ, 4
        jsr drop_tenth_digit
        nop

        room TABLES_GAP
drop_tenth_digit:
    .if VARIANT = PACED
        jsr spend_on_text
    .endif
        lda FR0+5
        and #$F0
        sta FR0+5
        rol AFP_SIGN            ; these two made way for the call
        ror FR0
        rts

; A zero keeps its minus sign, so VAL("-0") prints as -0E-<8, and is no subscript.
        replace AFP_NORMALIZES, {jmp normalize_with_sign}

        room ARITHMETIC
normalize_with_sign:
        lda FR0
        and #$80
        pha
        jsr NORM
        pla
        ora FR0
        sta FR0
        rts

; FASC. A program can tell where in LBUFF the text lies, by comparing one STR$ with another. All ten
; digits are written with their point, and then the two ends are trimmed.
        patch FASC, IFP - FASC
POINT    = ZTEMP1               ; how many digits come before it
EXPONENT = ZTEMP1 + 1           ; of ten, or 0 if none is shown
        lda #>LBUFF
        sta INBUFF+1
        lda #<LBUFF
        sta INBUFF
        lda #'0'
        sta LBUFF-1
        sta LBUFF
        ldy #0
        sty EXPONENT
        lda FR0
        beq @end
        asl
        sec
        sbc #2 * (UNITS - 1)
        cmp #11
        bcc @plain
        sbc #2
        ldx FR0+1
        cpx #$10
        adc #0
        sta EXPONENT
        lsr
        lda #1
        bcs @plain
        lda #2                  ; the first digit is a 0, which is trimmed
@plain: sta POINT
        tax
        bne :+
        dec INBUFF
        jsr put_point
:       ldx #<-5
@pair:  lda FR0+6,x
        lsr
        lsr
        lsr
        lsr
        jsr put_digit
        lda FR0+6,x
        and #$0F
        jsr put_digit
        inx
        bne @pair
@trim:  dey
        lda LBUFF,y
        cmp #'0'
        beq @trim
        cmp #'.'
        bne @trimmed
        dey
        bne @trimmed
        iny                     ; a point after one digit keeps a 0, as in 1.0E+11
        iny
@trimmed:
        lda EXPONENT
        beq :+
        jsr put_exponent
:       lda LBUFF
        cmp #'0'
        bne :+
        inc INBUFF
:       bit FR0
        bpl @end
        dec INBUFF
        lda #'-'
        ldx #0
        sta (INBUFF,x)
@end:   lda LBUFF,y
        ora #$80
        sta LBUFF,y
        rts

; These put a character at LBUFF + Y, and count Y up.
put_digit:
        ora #'0'
        sta LBUFF,y
        iny
        cpy POINT
        beq put_point
        rts
put_point:
        lda #'.'
        sta LBUFF,y
        iny
        rts

; Atari's FPI rounds a fraction by its first pair of digits, however small that is: 0.005 gives 1.
; It also rounds 65535.5 to 0. This lies in what is left of the room of FASC.
to_whole_number:
    .if VARIANT = PACED
        jsr spend_on_whole_number
    .endif
        lda FR0
        cmp #UNITS + 3
        bcs @done
        sbc #UNITS - 2          ; with the borrow, this leaves the number of whole pairs
        bcs :+
        lda #0
:       jsr FPI_WITH_PAIRS
        bcc @done
        lda FR0
        ora FR0+1
        bne @done
        lda FR0+3
        cmp #$36
@done:  rts

        replace FPI, {jmp to_whole_number}

        room DISPLAY
; Puts the exponent in A after the character at LBUFF + Y, and moves Y on to its last digit.
put_exponent:
        ldx #'+'
        cmp #$80
        bcc :+
        ldx #'-'
        eor #$FF
        adc #0
:       pha
        lda #'E'
        sta LBUFF+1,y
        txa
        sta LBUFF+2,y
        pla
        ldx #'0'
@ten:   cmp #10
        bcc :+
        sbc #10
        inx
        bne @ten
:       ora #'0'
        sta LBUFF+4,y
        txa
        sta LBUFF+3,y
        .repeat 4
        iny
        .endrepeat
        rts

; FPI's tables made way for other things.
        replace FPI_READS_TABLE, {adc ten_thousands - 1,y}

        room TABLES_GAP
ten_thousands:
        .hibytes 10000, 20000, 30000, 40000, 50000, 60000

    .if IS_3_49
        replace FPI_READS_THOUSANDS, {adc thousands_low,y}
        replace FPI_READS_THOUSANDS + 5, {lda thousands_high,y}
        replace FPI_READS_HUNDREDS, {adc hundreds_high,y}

        room DIVISION_HELPERS
thousands_low:
        .repeat 10, digit
        .byte <(1000 * digit)
        .endrepeat
thousands_high:
        .repeat 10, digit
        .byte >(1000 * digit)
        .endrepeat
hundreds_high:
        .repeat 10, digit
        .byte >(100 * digit)
        .endrepeat
    .endif
