; The time that Atari's math pack takes beyond ours, where that depends on the number.

        room SPARE
; Waits for A times CYCLES_PER_WAIT. It counts cycles, so the display slows it as it does any code.
wait:   sec
:       sbc #1
        php
        plp
        nop
        nop
        bcs :-
        rts

; Atari's OS multiplies and divides by adding or subtracting once for each unit of each digit.
spend_on_quotient:
        spend 3400
        ldy #48 / CYCLES_PER_WAIT
        bne spend_by_digits
spend_on_product:
        spend 720
        ldy #112 / CYCLES_PER_WAIT
spend_by_digits:
        ldx #5
@pair:  lda FR0,x
        and #$0F
        sta ZTEMP1
        lda FR0,x
        lsr
        lsr
        lsr
        lsr
        sec
        adc ZTEMP1
        sta ZTEMP1
@unit:  dec ZTEMP1
        beq :+
        tya
        sbc #2                  ; for this loop itself
        jsr wait
        jmp @unit
:       dex
        bne @pair
        rts

spend_on_whole_number:
        spend 160
        lda FR0
        sec
        sbc #UNITS
        cmp #3
        bcs @done
        tax
:       spend 560
        dex
        bpl :-
@done:  rts

spend_on_text:
        spend 800
        rts

        replace IFP_SETS_EXPONENT, {jmp spend_on_float}
        room ARITHMETIC
spend_on_float:
        cld
        spend 440
        lda #IFP_EXPONENT
        sta FR0
        jmp NORM
