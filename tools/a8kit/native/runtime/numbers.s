; Moving numbers, and changing them from one form to another.

; FR1 = FR0, and FR0 = the number at A and X.
fetch_left:
        pha
        .repeat 6, n
        lda FR0+n
        sta FR1+n
        .endrepeat
        pla
load:   sta pointer
        stx pointer+1
load_pointed:
        ldy #0
        lda (pointer),y
        sta FR0
        beq @integer
        ldy #5
        lda (pointer),y
        sta FR0+5
        dey
        lda (pointer),y
        sta FR0+4
@integer:
        ldy #3
        lda (pointer),y
        sta FR0+3
        dey
        lda (pointer),y
        sta FR0+2
        dey
        lda (pointer),y
        sta FR0+1
        rts

; FR1 = the number at A and X.
fetch:  sta pointer
        stx pointer+1
fetch_pointed:
        ldy #0
        lda (pointer),y
        sta FR1
        beq @integer
        ldy #5
        lda (pointer),y
        sta FR1+5
        dey
        lda (pointer),y
        sta FR1+4
@integer:
        ldy #3
        lda (pointer),y
        sta FR1+3
        dey
        lda (pointer),y
        sta FR1+2
        dey
        lda (pointer),y
        sta FR1+1
        rts

; As `store`, but as an integer if it can be one.
store_whole:
        sta pointer
        stx pointer+1
        lda FR0
        beq store_pointed
        jsr make_integer
        jmp store_pointed

store:  sta pointer
        stx pointer+1
store_pointed:
        ldy #0
        lda FR0
        sta (pointer),y
        beq @integer
        ldy #5
        lda FR0+5
        sta (pointer),y
        dey
        lda FR0+4
        sta (pointer),y
@integer:
        ldy #3
        lda FR0+3
        sta (pointer),y
        dey
        lda FR0+2
        sta (pointer),y
        dey
        lda FR0+1
        sta (pointer),y
        rts

copy_to_fr1:
        .repeat 6, n
        lda FR0+n
        sta FR1+n
        .endrepeat
        rts

swap:   .repeat 6, n
        lda FR0+n
        ldx FR1+n
        sta FR1+n
        stx FR0+n
        .endrepeat
        rts

load_zero:
        lda #0
from_byte:
        ldx #0
from_word:
        ldy #0
from_integer:
        sta FR0+1
        stx FR0+2
        sty FR0+3
        lda #0
        sta FR0
        rts

; A place in a string is not 0.
check_place:
        cmp #0
        bne :+
        cpx #0
        beq error_5
:       rts

; Rounds the number at A and X to a word, and keeps FR0.
word_at:
        sta pointer
        stx pointer+1
        ldy #0
        lda (pointer),y
        bne @decimal
        ldy #3
        lda (pointer),y
        bne error_3
        dey
        lda (pointer),y
        tax
        dey
        lda (pointer),y
        rts
@decimal:
        jsr copy_to_fr1
        jsr load_pointed
        jsr to_word
        pha
        ldy #5
:       lda FR1,y
        sta FR0,y
        dey
        bpl :-
        pla
        rts

; Rounds FR0.
to_word:
        lda FR0
        bne @decimal
        lda FR0+3
        bne error_3
        ldx FR0+2
        lda FR0+1
        rts
@decimal:
        jsr round_decimal
        bcs error_3
        rts

; Atari BASIC's statements take a byte as they take a line's number, and its functions don't.
check_byte_argument:
    .if !TURBO
        cpx #$80
        bcs error_7
    .endif
check_byte:
        cpx #0
        bne error_3
        rts

; A line's number, or the like, is below 32768.
check_positive:
        cpx #$80
        bcs error_7
        rts

; Returns the carry set if the decimal in FR0 is no word.
round_decimal:
        lda FR0
        cmp #UNITS + 3
        bcs @done
        sbc #UNITS - 2
        bcs :+
    .if TURBO
        lda #0
        tax
        rts
    .else
        lda #0                  ; Atari's OS rounds by the first two digits, however small they are
    .endif
:       tay
        lda FR0+1,y
        pha
        jsr pairs_to_binary
        pla
        ldx whole+2
        beq :+
        sec
        rts
:       cmp #$50
        lda whole
        adc #0
        tay
        lda whole+1
        adc #0
        tax
    .if !TURBO
        clc                     ; and it rounds 65535.5 to 0
    .endif
        tya
@done:  rts

; Makes FR0 an integer if it can be one. Keeps `pointer`.
make_integer:
        lda FR0
        asl
        bpl @done
        lsr
        sbc #UNITS - 2
        cmp #5
        bcs @done
        tay
        tax
:       lda FR0+1,x
        bne @done
        inx
        cpx #5
        bne :-
        cpy #4
        bne :+
        lda FR0+1
        cmp #9
        bcs @done
:       jsr pairs_to_binary
        lda FR0
        bpl :+
        ldx #whole
        jsr negate_at_x
:       lda whole+2
        eor FR0
        bmi @done
        lda whole
        ldx whole+1
        ldy whole+2
        jmp from_integer
@done:  rts

; `whole` = the first Y pairs of FR0's digits.
pairs_to_binary:
        lda #0
        sta whole+1
        sta whole+2
        sta whole
        dey
        bmi @done
        ldx FR0+1
        lda binary_of_pair,x
        sta whole
        sty count
        ldy #0
@pair:  cpy count
        beq @done
        lda whole+1
        ora whole+2
        bne @large
        ldx whole
        cpx #8
        bcs @large
        lda hundreds_high,x
        sta whole+1
        lda hundreds_low,x
        jmp @add
@large: jsr times_five
        jsr times_five
        lda whole
        .repeat 2, n
        asl
        rol whole+1
        rol whole+2
        .endrepeat
@add:   iny
        ldx FR0+1,y
        clc
        adc binary_of_pair,x
        sta whole
        bcc @pair
        inc whole+1
        bne @pair
        inc whole+2
        bne @pair
@done:  rts

; Keeps Y.
times_five:
        lda whole+2
        sta factor+2
        lda whole+1
        sta factor+1
        lda whole
        .repeat 2, n
        asl
        rol factor+1
        rol factor+2
        .endrepeat
        adc whole
        sta whole
        lda factor+1
        adc whole+1
        sta whole+1
        lda factor+2
        adc whole+2
        sta whole+2
        rts

; Negates the three bytes at X in page 0. Keeps X and Y, and returns V set for an overflow.
negate_at_x:
        sec
        .repeat 3, n
        lda #0
        sbc n,x
        sta n,x
        .endrepeat
        rts

both_to_decimal:
        lda FR1
        bne to_decimal
        ldx #FR1
        jsr decimal_at_x
to_decimal:
        lda FR0
        beq :+
        rts
:       ldx #FR0
; Keeps `pointer`.
decimal_at_x:
        lda #0
        sta 4,x
        sta 5,x
        lda 2,x
        ora 3,x
        bne @large
        ldy 1,x
        beq @done
        cpy #100
        bcs @large
        lda pair_of_binary,y
        sta 1,x
        lda #UNITS
        sta 0,x
@done:  rts
@large: lda 3,x
        and #$80
        ora #UNITS + 3
        sta 0,x
        bpl :+
        inx
        jsr negate_at_x
        dex
:       ldy #0
        .repeat 3, n
        lda 1+n,x
        sta whole+n
        sty 1+n,x
        .endrepeat
        sed
@bit:   lsr whole+2
        ror whole+1
        ror whole
        bcs @add
        iny
        bne @bit
@add:   clc
        .repeat 4, n
        lda 4-n,x
        adc bit_values+24*n,y
        sta 4-n,x
        .endrepeat
        iny
        lda whole
        ora whole+1
        ora whole+2
        bne @bit
        cld
@shift: lda 1,x
        bne @done
        .repeat 4, n
        lda 2+n,x
        sta 1+n,x
        .endrepeat
        dec 0,x
        bne @shift
        rts

binary_of_pair:
        .table $9A, (n >> 4) * 10 + (n & 15)
pair_of_binary:
        .table 100, bcd(n)
hundreds_low:
        .table 8, n * 100
hundreds_high:
        .table 8, n * 100 >> 8
; The digits of each power of two, in four tables from the last pair to the first.
bit_values:
        .table 96, bcd(2 ** (n % 24) // 100 ** (n // 24) % 100)
one:    .hex 400100000000
