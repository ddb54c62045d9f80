; Powers, logarithms, trigonometry and chance.
;
; Programs round these results to pixels, where 0.4999999999 is not 0.5. So the methods, and the
; order of their steps, are those that give the interpreters' last digits.

ARGUMENT = 0                    ; places in `kept`
SAVED   = 6
ESTIMATE = 12
EXPONENT = 18

quarters:
        .res 1
wanted: .res 1
steps:  .res 1
terms:  .res 2

; These take a place in `kept`, in X.
keep:   ldy #0
:       lda FR0,y
        sta kept,x
        inx
        iny
        cpy #6
        bne :-
        rts

multiply_by_saved:
        ldx #SAVED
        jsr fetch_kept
        jmp multiply_decimals

; FR1 = FR0, and FR0 = the one that was kept.
recall: jsr fetch_kept
        jmp swap

fetch_kept:
        ldy #0
:       lda kept,x
        sta FR1,y
        inx
        iny
        cpy #6
        bne :-
        rts

; FR0 times the polynomial in its square.
odd_polynomial:
        sta terms
        stx terms+1
        sty steps
        ldx #SAVED
        jsr keep
        jsr square
        jsr evaluate_terms
        jmp multiply_by_saved

; The polynomial in FR0 whose Y terms are at A and X, from the highest power down.
polynomial:
        sta terms
        stx terms+1
        sty steps
evaluate_terms:
        ldx #ARGUMENT
        jsr keep
        lda terms
        ldx terms+1
        jsr load
@term:  dec steps
        beq @done
        ldx #ARGUMENT
        jsr fetch_kept
        jsr multiply_decimals
        clc
        lda terms
        adc #6
        sta terms
        bcc :+
        inc terms+1
:       ldx terms+1
        jsr add_cell
        jsr to_decimal
        jmp @term
@done:  rts

; FR0 = (FR0-C)/(FR0+C), for the C at A and X.
near_zero:
        sta terms
        stx terms+1
        ldx #ARGUMENT
        jsr keep
        lda terms
        ldx terms+1
        jsr add_cell
        ldx #SAVED
        jsr keep
        ldx #ARGUMENT
        jsr recall
        lda terms
        ldx terms+1
        jsr subtract_cell
        ldx #SAVED
        jsr fetch_kept
        jmp divide

; The interpreters give error 3 where the square of FR0 is too small to be worked out.
refuse_tiny:
        lda FR0
        asl
        beq :+
        cmp #UNITS
        bcc error_3
:       rts

cosine: jsr to_decimal
        lda #1
        jmp quarter_turns_on
sine:   jsr to_decimal
        lda FR0                 ; a negative angle is half a turn on
        asl
        lda #0
        rol
        asl
quarter_turns_on:
        sta quarters
        asl FR0
        lsr FR0
        lda #<sine_terms + 30
        ldx #>sine_terms + 30
        ldy RADFLG
        beq :+
        lda #<ninety
        ldx #>ninety
:       jsr divide_cell
        lda FR0
        cmp #UNITS + 4
        bcs error_3
        sbc #UNITS - 1
        bcc @within
        tax
        ldy FR0+1,x
        lda binary_of_pair,y
        clc
        adc quarters
        sta quarters
    .if !TURBO
        cpx #3                  ; Atari BASIC loses the last two digits with the whole part
        bcs :+
        lda #0
        sta FR0+5
    .endif
:       jsr fraction
@within:
        lsr quarters
        bcc :+
        lda #<one
        ldx #>one
        jsr fetch_left
        jsr subtract_decimals
:       jsr refuse_tiny
        lda #<sine_terms
        ldx #>sine_terms
        ldy #6
        jsr odd_polynomial
        lsr quarters
        bcs negate
        rts

; From 1 up, it is an eighth of a turn more than the arctangent of (x-1)/(x+1).
arctangent:
        jsr to_decimal
        lda FR0
        sta quarters
        asl
        bpl :+
        lsr
        sta FR0
        lda #<arctangent_terms + 60
        ldx #>arctangent_terms + 60
        jsr near_zero
:       jsr refuse_tiny
        lda #<arctangent_terms
        ldx #>arctangent_terms
        ldy #11
        jsr odd_polynomial
        bit quarters
        bvc :+
        lda #<eighth_turn
        ldx #>eighth_turn
        jsr add_cell
        bit quarters
        bpl :+
        jsr negate
:       lda RADFLG
        beq :+
        lda #<one_degree
        ldx #>one_degree
        jmp divide_cell
:       rts

; Newton's method, from x*(2-x), where x is the number's digits as a fraction.
square_root:
        jsr to_decimal
        lda FR0
        bmi error_3
        bne :+
        rts
:       sta quarters
        lda #UNITS - 1
        sta FR0
        ldx #SAVED
        jsr keep
        lda #<two
        ldx #>two
        jsr fetch_left
        jsr subtract_decimals
        jsr multiply_by_saved
        lda #7
        sta steps
@step:  ldx #ESTIMATE
        jsr keep
        ldx #SAVED
        jsr recall
        jsr divide_decimals
        ldx #ESTIMATE
        jsr fetch_kept
        jsr subtract_decimals
        lda #<half
        ldx #>half
        jsr multiply_cell
        lda FR0
        pha
        ldx #ESTIMATE
        jsr fetch_kept
        jsr add_decimals
        pla
        beq :+
        dec steps
        bne @step
:       lda quarters
        sec
        sbc #UNITS - 1
; Multiplies FR0 by ten to the power of A, which has a sign.
scale:  jsr fetch_power_of_ten
        jmp multiply_decimals

fetch_power_of_ten:
        eor #$80
        lsr
        sta FR1
        lda #$01
        bcc :+
        lda #$10
:       sta FR1+1
        lda #0
        .repeat 4, n
        sta FR1+2+n
        .endrepeat
        rts

natural_logarithm:
        jsr logarithm
        lda #<log_of_e
        ldx #>log_of_e
        jsr divide_cell
        jmp drop_tiny
common_logarithm:
        jsr logarithm
drop_tiny:
    .if !TURBO
        lda FR0                 ; Atari BASIC takes a logarithm below 8E-10 for 0
        cmp #UNITS - 5
        bne :+
        lda FR0+1
        cmp #8
        bcc underflow
    .endif
:       rts

; The power of ten is split off, and the rest is brought close to 1 by the square root of 10.
logarithm:
        jsr to_decimal
        lda FR0
        beq error_3
        bmi error_3
        ldx FR0+1
        cpx #$10
        rol
        eor #$80
        sta wanted
        and #1
        jsr fetch_power_of_ten
        lda #UNITS
        sta FR0
        jsr divide_decimals
        lda #<root_of_ten
        ldx #>root_of_ten
        jsr near_zero
        lda #<logarithm_terms
        ldx #>logarithm_terms
        ldy #10
        jsr odd_polynomial
        lda #<half
        ldx #>half
        jsr add_cell
        jsr copy_to_fr1
        ldx #0
        lda wanted
        bpl :+
        dex
:       stx scratch
        ldy scratch
        jsr from_integer
        jsr add
        jmp to_decimal

exponential:
        lda #<log_of_e
        ldx #>log_of_e
        jsr multiply_cell
; A whole number is split off, and ten to the power of the rest is the square of a polynomial.
power_of_ten:
        lda FR0
        sta wanted
        and #$7F
        sta FR0
        ldx #0
        cmp #UNITS
        bcc @rest
    .if TURBO
        bne refuse_power
        ldy FR0+1
        lda binary_of_pair,y
        pha
        jsr fraction
    .else
        jsr round_decimal
        bcs refuse_power
        cpx #0
        bne refuse_power
        tax
        bmi refuse_power
        pha
        jsr copy_to_fr1
        txa
        jsr from_byte
        jsr swap
        jsr subtract
    .endif
        pla
        tax
@rest:  cpx #98
        bcs refuse_power
        txa
        pha
        lda #<power_terms
        ldx #>power_terms
        ldy #10
        jsr polynomial
        jsr square
        pla
        jsr scale
        bit wanted
        bmi :+
        rts
:       lda #<one
        ldx #>one
        jsr fetch_left
        jmp divide_decimals

; EXP calls it error 3, and ^ error 11.
refuse_power:
        lda power_error
        jmp raise
power_error:
        .res 1

exp:    lda #3
        sta power_error
        jmp exponential

; FR0 to the power of FR1.
power:  lda #11
        sta power_error
        jsr both_to_decimal
        lda FR1
        bne :+
        lda #1
        jmp from_byte
:       lda FR0
        bne :+
        lda FR1
        bmi error_3
        rts
:       sta quarters
        and #$7F
        sta FR0
        jsr swap
        ldx #EXPONENT
        jsr keep
        jsr drop_fraction
        sta is_inexact
        beq :+
        lda quarters
        bmi error_3
:       lda FR0                 ; the result is negative for an odd power of a negative number
        and #$7F
        sec
        sbc #UNITS
        cmp #5
        bcs :+
        tax
        lda FR0+1,x
        lsr
        bcs :++
:       lsr quarters
:       lda quarters
        pha
        jsr swap
        jsr raise_positive
        pla
        bmi negate
        rts

is_inexact:
        .res 1

    .if TURBO
; A whole power below 100 is multiplied out.
raise_positive:
        lda kept+EXPONENT
        eor #UNITS
        ora is_inexact
        bne by_logarithms
        ldx kept+EXPONENT+1
        lda binary_of_pair,x
        sta steps
        ldx #ARGUMENT
        jsr keep
        lda #<one
        ldx #>one
        jsr load
@bit:   lsr steps
        bcc :+
        ldx #ARGUMENT
        jsr fetch_kept
        jsr multiply_decimals
:       lda steps
        beq @done
        ldx #SAVED
        jsr keep
        ldx #ARGUMENT
        jsr recall
        jsr square
        ldx #ARGUMENT
        jsr keep
        ldx #SAVED
        jsr recall
        jmp @bit
@done:  rts
    .else
; A whole number to a positive whole power is rounded up to a whole number.
raise_positive:
        jsr copy_to_fr1
        jsr drop_fraction
        ora is_inexact
        pha
        jsr swap
        jsr by_logarithms
        pla
        bne :+
        lda kept+EXPONENT
        bmi :+
        jsr negate
        jsr floor
        jmp negate
:       rts
    .endif

by_logarithms:
        jsr logarithm
        ldx #EXPONENT
        jsr fetch_kept
        jsr multiply_decimals
        jmp power_of_ten

; The digits are drawn as the interpreter draws them, so that a seed gives the same numbers.
random: ldx #5
    .if TURBO
@pair:  lda RANDOM
        and #$F0
        cmp #$A0
        bcs @pair
        sta scratch
:       lda RANDOM
        and #$0F
        cmp #$0A
        bcs :-
        ora scratch
        sta FR0,x
    .else
@pair:  lda RANDOM
        cmp #$A0
        bcs @pair
        sta FR0,x
        and #$0F
        cmp #$0A
        bcs @pair
    .endif
        dex
        bne @pair
        lda #UNITS - 1
        sta FR0
        jsr normalize
        rts

two:    .hex 400200000000
half:   .hex 3F5000000000
ninety: .hex 409000000000
one_degree:
        .hex 3F0174532925
eighth_turn:
        .hex 3F7853981634
log_of_e:
        .hex 3F4342944819
root_of_ten:
        .hex 400316227766
