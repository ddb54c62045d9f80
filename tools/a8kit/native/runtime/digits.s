; Numbers from text, and text from numbers.

; Reads a number at (INBUFF),CIX into FR0, and moves CIX past it. Returns the carry set for none.
parse_number:
        ldy CIX
:       lda (INBUFF),y
        cmp #ord(" ")
        bne :+
        iny
        bne :-
:       sty CIX
        ldx #0                  ; most are a byte, which needs no decimals
@digit: jsr next_digit
        bcs @ended
        cpx #25
        bcc :+
        bne parse_decimal
        cmp #6
        bcs parse_decimal
:       stx scratch
        sta count
        txa
        asl
        asl
        adc scratch
        asl
        adc count
        tax
        iny
        bne @digit
@ended: cpy CIX
        beq parse_decimal
        lda (INBUFF),y
        cmp #ord(".")
        beq parse_decimal
        cmp #ord("E")
        beq parse_decimal
        sty CIX
        txa
        clc
        jmp from_byte

; Returns the carry set if the character at (INBUFF),Y is no digit.
next_digit:
        lda (INBUFF),y
        eor #ord("0")
        cmp #10
        rts

; Returns the character at (INBUFF),Y, with Y past it if it is a sign.
skip_sign:
        lda (INBUFF),y
        cmp #ord("+")
        beq :+
        cmp #ord("-")
        bne :++
:       iny
:       rts

DIGITS_READ = 9
power_read = factor             ; of ten
after_point = factor + 1
has_digit = factor + 2
typed_power = remainder
parse_decimal:
        jsr underflow
        sta power_read
        sta after_point
        sta has_digit
        sta count
        ldy CIX
        jsr skip_sign
        sta sign
        dey
@next:  iny
        jsr next_digit
        bcc @digit
        cmp #ord(".") ^ ord("0")
        bne @ended
        lda after_point
        bne @ended
        dec after_point
        bne @next
@digit: inc has_digit
        tax
        ora count
        beq @place
        lda count
        cmp #DIGITS_READ
        bcc @take
        inc power_read
        bcs @place
@take:  inc count
        jsr shift_digit_in
@place: lda after_point
        beq @next
        dec power_read
        jmp @next
@ended: lda has_digit
        beq @refuse
        sty CIX
        lda (INBUFF),y
        cmp #ord("E")
        bne @pack
        iny
        jsr skip_sign
        sta typed_power+1
        jsr next_digit
        bcs @pack
        iny
        sta typed_power
        jsr next_digit
        bcs :+
        iny
        sta scratch
        lda typed_power
        asl
        asl
        adc typed_power
        asl
        adc scratch
        sta typed_power
:       lda typed_power+1
        cmp #ord("-")
        bne :+
        lda #0
        sbc typed_power
        sta typed_power
:       lda power_read
        bpl :+
        lda #0
:       clc
        adc typed_power
        beq :+                  ; Atari's OS takes a sum of 0 for no exponent
        sty CIX
:       lda power_read
        clc
        adc typed_power
        sta power_read
@pack:  lda count
        beq @done
        lda power_read
        eor #$80
        lsr
        pha
        bcc :+
        ldx #0
        jsr shift_digit_in
:       pla
        clc
        adc #4
        sta FR0
        ldy count               ; the exponent that it will have, once its zeros are gone
        lda power_read
        lsr
        tya
        adc #1
        lsr
        clc
        adc FR0
        cmp #LARGEST + 6
        bcs @refuse
        lda sign
        cmp #ord("-")
        bne :+
        lda FR0
        ora #$80
        sta FR0
:       jsr normalize
        jsr make_integer
@done:  clc
        rts
@refuse:
        sec
        rts

; Shifts the digit in X into FR0. Keeps Y.
shift_digit_in:
        txa
        pha
        ldx #4
:       asl FR0+5
        rol FR0+4
        rol FR0+3
        rol FR0+2
        rol FR0+1
        dex
        bne :-
        pla
        ora FR0+5
        sta FR0+5
        rts

value_of_text:
        jsr end_text
        lda #0
        sta CIX
        jsr parse_number
        jsr mend_text
        bcs error_18
        rts

; Puts a line end after the string for a while, and points INBUFF at it.
end_text:
        clc
        lda text
        sta INBUFF
        adc length
        sta other_text
        lda text+1
        sta INBUFF+1
        adc length+1
        sta other_text+1
        ldy #0
        lda (other_text),y
        sta other_length
        lda #EOL
        sta (other_text),y
        rts

; Keeps Y and the carry.
mend_text:
        lda other_length
        sty scratch
        ldy #0
        sta (other_text),y
        ldy scratch
        rts

; STR$. The digits are laid out one to a byte, and those between two places are then copied.
text_of_number:
        jsr to_decimal
        ldx #0
        lda FR0
        bpl :+
        lda #ord("-")
        jsr add_character
:       lda FR0
        asl
        bne :+
        jsr add_digit
        jmp made_text
:       sta sign                ; twice the exponent
        stx scratch
        ldx #4
        ldy #9
:       lda FR0+1,x
        and #$0F
        sta digits,y
        dey
        lda FR0+1,x
        lsr
        lsr
        lsr
        lsr
        sta digits,y
        dey
        dex
        bpl :-
        ldy #10
:       sty count               ; past the last digit that is not 0
        dey
        lda digits,y
        beq :-
        ldx scratch
        ldy #0
        lda digits
        bne :+
        iny
:       lda sign
        sec
        sbc #2 * UNITS - 2
        cmp #12
        bcs @scientific
        sta scratch             ; the digits before the point
        cmp #0
        bne :+
        tay
        jsr add_digit
:       jsr add_digits
        jmp made_text
@scientific:
        sty whole
        iny
        sty scratch
        dey
        bne :+
        lda count               ; Atari's OS shows both digits of the first pair
        cmp #2
        bcs :+
        inc count
:       jsr add_digits
        lda #ord("E")
        jsr add_character
        lda sign
        ora #1
        sec
        sbc whole
        ldy #ord("+")
        eor #$80
        bpl :+
        ldy #ord("-")
        eor #$FF
        clc
        adc #1
:       sta scratch
        tya
        jsr add_character
        ldy scratch
        lda pair_of_binary,y
        jsr add_hex_byte
        jmp made_text

; Adds the digits from Y on, with a point before the one at `scratch`.
add_digits:
        cpy scratch
        bcc @digit
        php
        cpy count
        bcs @done
        plp
        bne @digit
        lda #ord(".")
        jsr add_character
@digit: lda digits,y
        jsr add_digit
        iny
        bne add_digits
@done:  plp
        rts

add_hex_byte:
        pha
        lsr
        lsr
        lsr
        lsr
        jsr add_digit
        pla
        and #$0F
add_digit:
        cmp #10
        bcc :+
        adc #ord("A") - ord("0") - 10 - 1
:       adc #ord("0")
add_character:
        sta made,x
        inx
        rts

; The string is the X characters that have been added.
made_text:
        stx length
        lda #0
        sta length+1
        lda #<made
        sta text
        lda #>made
        sta text+1
        rts

digits: .res 10
made:   .res 18

hex_of_word:
        pha
        txa
        ldx #0
        tay
        beq :+
        jsr add_hex_byte
:       pla
        jsr add_hex_byte
        jmp made_text

word_of_hex:
        lda #0
        sta whole
        sta whole+1
        tay
@next:  cpy length
        bne :+
        lda length+1
        beq @done
:       lda (text),y
        eor #ord("0")
        cmp #10
        bcc :+
        sbc #ord("A") ^ ord("0")
        cmp #6
        bcs @done
        adc #10
:       ldx #4
:       asl whole
        rol whole+1
        dex
        bne :-
        ora whole
        sta whole
        iny
        bne @next
@done:  lda whole
        ldx whole+1
        rts
