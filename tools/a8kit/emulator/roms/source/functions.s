; SIN, COS, ATN, SQR and the logarithms, with the errors that they have in Atari BASIC. Programs
; round these results to pixels, where 0.4999999999 is not 0.5.

QUARTERS = SCRATCH              ; of a turn
SIGN     = SCRATCH
POWER    = SCRATCH              ; of 100
STEPS    = SCRATCH + 1
ESTIMATE = FPSCR1

        patch SINE_TERMS, 6 * 6
        number $BD, $03, $54733858      ; sin(x*pi/2)/x, in powers of x*x
        number $3E, $01, $60433174
        number $BE, $46, $81745801
        number $3F, $07, $96926204
        number $BF, $64, $59640862
quarter_turns:                          ; RADFLG picks this, or the 90 that follows it
        number $40, $01, $57079632

        room FUNCTION_NAMES
one_degree:
        number $3F, $01, $74532925
two:    number $40, $02, $00000000

        operator $45, cosine
        operator $47, sine
        room TRIGONOMETRY
        rts                     ; VAL, just before, returned by way of the old ATN
        patch VAL_RETURNS, 2
        bcc TRIGONOMETRY
        room TRIGONOMETRY
cosine: lda #1
        bne :+
sine:   lda FR0                 ; a negative angle is half a turn on
        rol
        rol
        rol
        and #2
:       sta QUARTERS
        jsr absolute
        lda RADFLG
        clc
        adc #<quarter_turns
        tax
        ldy #>quarter_turns
        jsr FLD1R
        jsr FDIV
        bcs @refuse
        lda FR0
        cmp #UNITS + 4
        bcs @refuse
        sbc #UNITS - 1
        bcc @within
        tax
        lda FR0+1,x             ; the last two digits give the quarter, and ten is two more than 8
        and #$13
        cmp #$10
        bcc :+
        adc #1
:       adc QUARTERS
        sta QUARTERS
        lda #0
        cpx #3
        bcs :+
        sta FR0+5               ; Atari BASIC loses the last two digits along with the whole part
:       sta FR0+1,x
        dex
        bpl :-
        jsr NORM
@within:
        lsr QUARTERS
        bcc :+
        jsr FMOVE
        jsr LOAD_ONE
        jsr FSUB
:       jsr square_or_refuse
        lda #6
        with_address SINE_TERMS, odd_polynomial
        lsr QUARTERS
        bcc :+
        jmp NEGATE
:       rts
@refuse:
        jmp ERROR_3

; A tiny number's square overflows.
square_or_refuse:
        jsr square
        bcs refuse
        rts

; The ARGUMENT times a polynomial in its square, which is in FR0. X and Y point to the A terms.
odd_polynomial:
        jsr PLYEVL
        bcc times_argument
refuse: jmp ERROR_3

        formula_routines

absolute:
        asl FR0
        lsr FR0
        rts

        operator $44, arctangent
        room BIT_FUNCTIONS
; From 1 up, it is pi/4 more than the arctangent of (x-1)/(x+1).
arctangent:
        lda FR0
        sta SIGN
        bit SIGN
        bvc :+
        jsr absolute
        with_address FP9S, XFORM
:       jsr square_or_refuse
        lda #11
        with_address ATCOEF, odd_polynomial
        bit SIGN
        bvc :+
        plus PIOV4
        bit SIGN
        bpl :+
        jsr NEGATE
:       lda RADFLG
        beq :+
        over one_degree
:       rts

        operator $4D, square_root
        room PLAYERS
; Six steps of Newton's method from x*(2-x), where x is the argument's digits as a fraction.
square_root:
        lda FR0
        beq @done
        bpl :+
        jmp ERROR_3
:       clc
        adc #UNITS + 1
        sta POWER               ; plus $80, so that half of it is an exponent
        lda #UNITS - 1
        sta FR0
        lda #7
        sta STEPS
        jsr keep_argument
        jsr NEGATE
        plus two
        jsr times_argument
@step:  store_fr0 ESTIMATE
        dec STEPS
        beq @scale
        load_fr0 ARGUMENT
        over ESTIMATE
        jsr NEGATE
        plus ESTIMATE
        times minus_half
        lda FR0
        beq @scale
        plus ESTIMATE
        jmp @step
@scale: jsr LOAD_ONE
        lda POWER
        lsr
        sta FR0
        bcc :+
        lda #$10
        sta FR0+1
:       times ESTIMATE
@done:  rts

minus_half:
        number $BF, $50, $00000000

; A logarithm below 8E-10 is taken for 0. Only its exponent is cleared, so IF still finds it true.
        operator $4B, natural_logarithm
        operator $4C, common_logarithm
        room DIRECTORY
natural_logarithm:
        jsr LOG
        bcc :+
refuse_logarithm:
        jmp ERROR_3
common_logarithm:
        jsr LOG10
        bcs refuse_logarithm
:       lda FR0
        eor #UNITS - 5
        bne :+
        ldx FR0+1
        cpx #8
        bcs :+
        sta FR0
:       rts

; The number of a stick or a paddle must fit in a byte.
        replace CONTROLLER_NUMBER, {jsr to_byte}

; VAL, READ and INPUT keep AFP's sign on a zero. SGN takes that for negative; INT doesn't.
        replace VAL_CONVERTS, {jsr AFP}
        replace READ_CONVERTS, {jsr AFP}
        replace FLOOR, {jsr shift_out_sign}

        patch SIGNUM, 15
        lda FR0
        beq :+
        php
        jsr LOAD_ONE
        plp
        bpl :+
        jmp NEGATE
:       rts

        room FUNCTION_NAMES
shift_out_sign:
        lda FR0+1
        beq :+
        lda FR0
:       asl
        rts
