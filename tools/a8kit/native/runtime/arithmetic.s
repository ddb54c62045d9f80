; The operators. Each works on FR0 and FR1, and a name that ends in _cell first fetches FR1.
;
; Integers stay integers unless they overflow. Decimal results are cut short, as Atari's are.

SMALLEST = $0F                  ; the range of exponents
LARGEST = $70
GUARD   = FR0 + 6               ; a sixth pair of digits, which moves up if the first is 00

subtract_cell:
        jsr fetch
subtract:
        lda FR0
        ora FR1
        bne @decimal
        sec
        lda FR0+1
        sbc FR1+1
        tay
        lda FR0+2
        sbc FR1+2
        tax
        lda FR0+3
        sbc FR1+3
        bvs @decimal
        sty FR0+1
        stx FR0+2
        sta FR0+3
        rts
@decimal:
        jsr both_to_decimal
subtract_decimals:
        lda FR1
        eor #$80
        sta FR1
        jmp add_decimals

add_cell:
        jsr fetch
add:    lda FR0
        ora FR1
        bne @decimal
        clc
        lda FR0+1
        adc FR1+1
        tay
        lda FR0+2
        adc FR1+2
        tax
        lda FR0+3
        adc FR1+3
        bvs @decimal
        sty FR0+1
        stx FR0+2
        sta FR0+3
        rts
@decimal:
        jsr both_to_decimal
add_decimals:
        lda FR1
        and #$7F
        sta scratch
        lda FR0
        and #$7F
        sec
        sbc scratch
        bcs @ordered
        eor #$FF
        tay
        iny
        jsr swap
        tya
@ordered:
        cmp #5
        bcs @done
        eor #$FF
        tax                     ; an index that wraps round, to read zeros from before FR1's digits
        lda FR1
        ldy #0
        .repeat 4, n
        sty FR1-n
        .endrepeat
        sed
        eor FR0
        bmi @subtract
        .repeat 5, n
        lda FR0+5-n
        adc FR1+6-n,x
        sta FR0+5-n
        .endrepeat
        cld
        bcc @done
        .repeat 4, n
        lda FR0+4-n
        sta FR0+5-n
        .endrepeat
        iny
        sty FR0+1
        inc FR0
        jmp check_exponent
@done:  rts
@subtract:
        sec
        .repeat 5, n
        lda FR0+5-n
        sbc FR1+6-n,x
        sta FR0+5-n
        .endrepeat
        bcs normalize
        sec
        .repeat 5, n
        tya
        sbc FR0+5-n
        sta FR0+5-n
        .endrepeat
        lda FR0
        eor #$80
        sta FR0
normalize:
        lda #0
        sta GUARD
normalize_with_guard:
        cld
        ldy #6
        ldx FR0+1
        bne check_exponent
@shift: lda FR0
        asl
        beq underflow
        dey
        beq underflow
        .repeat 5, n
        lda FR0+2+n
        sta FR0+1+n
        .endrepeat
        stx GUARD
        dec FR0
        lda FR0+1
        beq @shift
check_exponent:
        lda FR0
        and #$7F
        cmp #SMALLEST
        bcc underflow
        cmp #LARGEST + 1
        bcs error_11
        rts
underflow:
        lda #0
        .repeat 6, n
        sta FR0+n
        .endrepeat
        rts

negate: lda FR0
        bne @decimal
        ldx #FR0+1
        jsr negate_at_x
        bvc @done
        jsr to_decimal
        lda FR0
@decimal:
        eor #$80
        sta FR0
@done:  rts

absolute:
        lda FR0
        bne :+
        lda FR0+3
:       bmi negate
        rts

signum: lda FR0
        bne :+
        lda FR0+3
        bmi :+
        ora FR0+2
        ora FR0+1
        beq @done
        lda #0
:       bmi @negative
        lda #1
        jmp from_byte
@negative:
        lda #$FF
        tax
        tay
        jmp from_integer
@done:  rts

multiply_cell:
        jsr fetch
multiply:
        lda FR0
        ora FR1
        bne @decimal
        jsr multiply_integers
        bcs @decimal
        jmp from_integer
@decimal:
        jsr both_to_decimal
        jmp multiply_decimals

double: jsr copy_to_fr1
        jmp add

square: jsr copy_to_fr1
        jmp multiply

; Returns the product of the integers in FR0 and FR1 in A, X and Y, or else the carry set. Keeps both.
multiply_integers:
        .repeat 3, n
        lda FR0+1+n
        sta whole+n
        lda FR1+1+n
        sta factor+n
        .endrepeat
        eor whole+2
        sta sign
        lda whole+2
        bpl :+
        ldx #whole
        jsr negate_at_x
:       lda factor+2
        bpl :+
        ldx #factor
        jsr negate_at_x
:       lda whole               ; the smaller is to be the factor, which is shifted right
        cmp factor
        lda whole+1
        sbc factor+1
        lda whole+2
        sbc factor+2
        bcs @ordered
        .repeat 3, n
        lda whole+n
        ldx factor+n
        sta factor+n
        stx whole+n
        .endrepeat
@ordered:
        lda factor+2
        bne @overflow
        tax
        tay
        sta remainder
@bit:   lsr factor+1
        ror factor
        bcc @shift
        clc
        lda remainder
        adc whole
        sta remainder
        txa
        adc whole+1
        tax
        tya
        adc whole+2
        tay
        bmi @overflow
@shift: lda factor
        ora factor+1
        beq @signed
        asl whole
        rol whole+1
        rol whole+2
        bcs @overflow
        bpl @bit
@overflow:
        sec
        rts
@signed:
        lda sign
        bpl :+
        stx remainder+1
        sty remainder+2
        ldx #remainder
        jsr negate_at_x
        tay
        ldx remainder+1
:       lda remainder
        clc
        rts

; Two pairs of digits are multiplied by a*b = (a+b)^2/4 - (a-b)^2/4, in one table. A row of the long
; multiplication points into it at a and at -a, and Y holds each b in turn.
SQUARES = 298
LOW_PAIRS = $E6
HIGH_PAIRS = $EB
sum_low = $F5
difference_low = $F7
sum_high = $F9
difference_high = $FC
exponent = $FE
multiply_decimals:
        lda FR0
        beq underflow
        lda FR1
        beq underflow
        clc
        adc FR0
        sec
        sbc #UNITS - 1
        sta exponent
        eor FR0                 ; the top bit is the sign, unless the exponent has overflowed
        eor FR1
        bmi error_11
        lda FR1+3               ; rows cost more than columns, so the shorter number makes them
        ora FR1+4
        bne :+
        lda FR0+3
        ora FR0+4
        beq :+
        jsr swap
:       lda #>quarter_squares
        sta sum_low+1
        sta difference_low+1
        lda #>quarter_squares + SQUARES
        sta sum_high+1
        sta difference_high+1
        ldy #0
        .repeat 5, n
        ldx FR1+1+n
        lda binary_of_pair,x
        sta FR1+1+n
        lda FR0+1+n
        sta rows+n
        sty FR0+1+n
        sty FR0+6+n
        sty LOW_PAIRS+n
        sty HIGH_PAIRS+n
        .endrepeat
        ldx #4
@row:   ldy rows,x
        bne @digits
        dex
        bpl @row
        jmp @done
@digits:
        lda binary_of_pair,y
        clc
        adc #99
        sta sum_low
        adc #SQUARES - 256
        sta sum_high
        lda #99 + 1
        sbc binary_of_pair,y
        sta difference_low
        adc #SQUARES - 256 - 1
        sta difference_high
        sed
        sec
        .repeat 5, n
        ldy FR1+1+n
        beq :+
        lda (sum_low),y
        sbc (difference_low),y
        sta LOW_PAIRS+n
        lda (sum_high),y
        sbc (difference_high),y
        sta HIGH_PAIRS+n
:
        .endrepeat
        clc
        .repeat 5, n
        lda FR0+6-n,x
        adc LOW_PAIRS+4-n
        sta FR0+6-n,x
        .endrepeat
        lda #0
        rol
        tay
        .repeat 4, n
        lda FR0+5-n,x
        adc HIGH_PAIRS+4-n
        sta FR0+5-n,x
        .endrepeat
        tya
        adc HIGH_PAIRS
        sta FR0+1,x
        cld
        dex
        bmi @done
        jmp @row
@done:  lda exponent
        sta FR0
        jmp normalize_with_guard

rows:   .res 6

; A quarter of the square of each number from -99 to 198: all the low pairs, and then the high ones.
; It is linked at the start of a page.
quarter_squares:
        .table SQUARES, bcd((n - 99) ** 2 // 4 % 100)
        .table SQUARES, bcd((n - 99) ** 2 // 400)

divide_cell:
        jsr fetch
divide: jsr both_to_decimal
; Long division. The remainder is in FR0, with its exponent's place for a sixth pair. It is compared
; with the divisor times 1, 2, 4, 8, 10, 20, 40 and 80, each of which gives one bit of a pair.
divide_decimals:
        lda FR1
        beq error_11
        lda FR0
        beq underflow
        sec
        sbc FR1
        clc
        adc #UNITS
        sta exponent
        eor FR0
        eor FR1
        bmi error_11
        lda FR1+2
        ora FR1+3
        ora FR1+4
        ora FR1+5
        beq divide_by_pair
        ldx #0
        stx FR0
        stx multiples
        stx rows+5
        .repeat 5, n
        lda FR1+1+n
        sta multiples+8+8*n
        stx rows+n
        .endrepeat
        sed
@multiple:
        txa
        tay
        cpx #3
        bne :+
        ldy #1                  ; ten is eight and two
:       clc
        .repeat 6, n
        lda multiples+40-8*n,x
        adc multiples+40-8*n,y
        sta multiples+41-8*n,x
        .endrepeat
        inx
        cpx #7
        bne @multiple
        ldx #0
@pair:  ldy #7
@bit:   lda FR0
        cmp multiples,y
        bcc @next
        bne @fits
        .repeat 5, n
        lda FR0+1+n
        cmp multiples+8+8*n,y
        bne @known
        .endrepeat
@known: bcc @next
@fits:  .repeat 6, n
        lda FR0+5-n
        sbc multiples+40-8*n,y
        sta FR0+5-n
        .endrepeat
@next:  rol rows,x
        dey
        bpl @bit
        inx
        cpx #5
        bcc :+
        bne @done
        lda rows                ; a sixth pair is needed only if the first is 00
        bne @done
:       .repeat 5, n
        lda FR0+1+n
        sta FR0+n
        .endrepeat
        iny
        sty FR0+5
        ora FR0+3
        ora FR0+2
        ora FR0+1
        ora FR0
        bne @pair
@done:  ldx #5
:       lda rows,x
        sta FR0+1,x
        dex
        bpl :-
        lda exponent
        sta FR0
        jmp normalize_with_guard

; Most divisors have one pair of digits. Short division, in binary, then takes a third of the time.
divide_by_pair:
        ldx FR1+1
        lda binary_of_pair,x
        sta factor
        lda #0
        sta GUARD
        ldx #-6
@pair:  sta remainder           ; 100 times it is 25/64 of 256 times it
        ldy #0
        sty whole
        .repeat 3, n
        lsr
        ror whole
        .endrepeat
        adc remainder
        lsr
        ror whole
        adc remainder
        .repeat 2, n
        lsr
        ror whole
        .endrepeat
        sta remainder
        ldy GUARD+1,x
        lda binary_of_pair,y
        adc whole
        sta whole
        lda remainder
        adc #0
        bne :+
        ldy whole
        beq @digits
:       ldy #8
@bit:   asl whole
        rol
        cmp factor
        bcc :+
        sbc factor
        inc whole
:       dey
        bne @bit
@digits:
        sta remainder
        ldy whole
        lda pair_of_binary,y
        sta GUARD+1,x
        lda remainder
        inx
        bne @pair
        lda exponent
        sta FR0
        jmp normalize_with_guard

multiples:
        .res 48

; Divides the positive integer in FR0 by the word in A and X, which is not 0. The quotient is in
; FR0, and what is left in `remainder`.
divide_integer:
        sta factor
        stx factor+1
        lda #0
        sta remainder+1
        sta remainder+2
        ldy #24
@skip:  ldx FR0+3
        bne @start
        ldx FR0+2
        stx FR0+3
        ldx FR0+1
        stx FR0+2
        sta FR0+1
        tya
        sec
        sbc #8
        tay
        beq @done
        lda #0
        beq @skip
@start: ldx factor+1
        bne @wide
@narrow:
        asl FR0+1
        rol FR0+2
        rol FR0+3
        rol
        bcs :+
        cmp factor
        bcc :++
:       sbc factor
        inc FR0+1
:       dey
        bne @narrow
@done:  sta remainder
        rts
@wide:  asl FR0+1
        rol FR0+2
        rol FR0+3
        rol
        rol remainder+1
        tax
        bcs :+
        cmp factor
        lda remainder+1
        sbc factor+1
        txa
        bcc :++
:       sbc factor
        tax
        lda remainder+1
        sbc factor+1
        sta remainder+1
        inc FR0+1
        txa
:       dey
        bne @wide
        sta remainder
        rts

; Returns the flags as CMP would, for FR0 against FR1.
compare_cell:
        jsr fetch
compare:
        lda FR0
        ora FR1
        bne @decimal
        lda FR0+3
        eor #$80
        sta scratch
        lda FR1+3
        eor #$80
        sta sign
        lda scratch
        cmp sign
        bne @done
        lda FR0+2
        cmp FR1+2
        bne @done
        lda FR0+1
        cmp FR1+1
@done:  rts
@decimal:
        jsr both_to_decimal
    .if !TURBO
        lda FR0                 ; Atari BASIC subtracts, which shows at the ends of the range
        asl
        beq @plain
        sec
        sbc #2 * (SMALLEST + 5)
        cmp #2 * (LARGEST - SMALLEST - 9)
        bcc @plain
        jsr subtract_decimals
        lda FR0
        eor #$80
        cmp #$80
        rts
    .endif
@plain: lda FR0
        eor FR1
        bpl :+
        lda FR1
        asl
        lda #1
        rts
:       ldx #$FF
:       inx
        lda FR0,x
        cmp FR1,x
        bne @differs
        cpx #5
        bne :-
        rts
@differs:
        ror
        eor FR0
        sec
        rol
        rts

; These return Z set for false.
is_true:
        lda FR0
        ora FR0+1
        ora FR0+2
        ora FR0+3
        rts

; AND is true if the two exponents share a bit. So 0.5 AND 2 is false.
are_both_true:
        jsr both_to_decimal
        lda FR0
        and FR1
    .if TURBO
        asl
    .endif
        rts

floor:  lda FR0
        bpl truncate
        jsr drop_fraction
        beq :+
        lda #<one
        ldx #>one
        jsr subtract_cell
:       jmp make_integer

quotient:
        jsr divide
truncate:
        lda FR0
        bne :+
        rts
:       jsr drop_fraction
        jmp make_integer

; Returns Z clear if the decimal in FR0 had a fraction.
drop_fraction:
        lda FR0
        and #$7F
        sec
        sbc #UNITS
        bcs :+
        jsr underflow
        lda #1
        rts
:       tax
        lda #0
        tay
@pair:  cpx #4
        bcs @done
        ora FR0+2,x
        sty FR0+2,x
        inx
        bne @pair
@done:  tay
        rts

fraction:
        lda FR0
        beq underflow
        and #$7F
        sec
        sbc #UNITS
        bcc @done
        cmp #4
        bcs underflow
        tax
        lda #0
:       sta FR0+1,x
        dex
        bpl :-
        jmp normalize
@done:  rts

modulo: ldx #5
:       lda FR0,x
        sta kept,x
        lda FR1,x
        sta kept+6,x
        dex
        bpl :-
        jsr quotient
        lda #<kept + 6
        ldx #>kept + 6
        jsr multiply_cell
        lda #<kept
        ldx #>kept
        jsr fetch_left
        jmp subtract

kept:   .res 24

bit_and:
        jsr two_words
        and remainder
        pha
        txa
        and remainder+1
        jmp from_pushed_word

bit_or: jsr two_words
        ora remainder
        pha
        txa
        ora remainder+1
        jmp from_pushed_word

bit_exor:
        jsr two_words
        eor remainder
        pha
        txa
        eor remainder+1
from_pushed_word:
        tax
        pla
        jmp from_word

two_words:
        jsr to_word
        sta remainder
        stx remainder+1
        jsr swap
        jmp to_word
