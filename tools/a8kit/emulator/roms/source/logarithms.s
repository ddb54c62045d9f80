; EXP and LOG. BASIC's ATN and Turbo-BASIC XL expect the constants at these addresses.
;
; The polynomials here and in functions.s are not Atari's. Each was fitted to what rev. C prints for
; a few hundred arguments: by least squares, and then by a search over the coefficients' last digits
; for the most exact matches. So they follow its errors too, such as 2^22 = 4194303.

WANTED = $F0                    ; negative for a reciprocal, or for a natural logarithm
POWER  = $F1                    ; of ten

        patch P10COF, XFORM - P10COF
        number $3D, $18, $46590904      ; 10^(x/2), from the ninth power of x down
        number $3D, $56, $02989823
        number $3E, $05, $55620506
        number $3E, $32, $19810322
        number $3F, $01, $68599797
        number $3F, $07, $32033079
        number $3F, $25, $43345959
        number $3F, $66, $27373010
        number $40, $01, $15129255
        number $3F, $99, $99999999
        number $3F, $43, $42944819      ; LOG10E
        number $40, $01, $00000000      ; FONE

        patch SQR10, PIOV4 + 6 - SQR10
        number $40, $03, $16227766
        number $3F, $50, $00000000      ; FHALF
        number $40, $01, $48887155      ; LGCOEF: log10((1+z)/(1-z))/z, in powers of z*z
        number $C0, $01, $82082745
        number $40, $01, $11790714
        number $BF, $26, $83611234
        number $3F, $14, $30265026
        number $3F, $08, $89946908
        number $3F, $12, $46096239
        number $3F, $17, $36975829
        number $3F, $28, $95300135
        number $3F, $86, $85889621
        number $3E, $15, $98338003      ; ATCOEF: atan(x)/x, in powers of x*x
        number $BE, $95, $31150179
        number $3F, $02, $67965742
        number $BF, $04, $91748107
        number $3F, $07, $02358938
        number $BF, $08, $91912413
        number $3F, $11, $08288667
        number $BF, $14, $28295935
        number $3F, $19, $99985908
        number $BF, $33, $33333043
        number $3F, $99, $99999999      ; also FP9S
        number $3F, $78, $53981634      ; PIOV4

; The nearest whole number is split off, and 10^rest is the square of a polynomial.
        patch EXP, EXP10 - EXP
        times LOG10E
        bcc EXP10
        rts
        patch EXP10, P10COF - EXP10
        lda FR0
        sta WANTED
        and #$7F
        sta FR0
        ldx #0
        stx POWER
        cmp #UNITS
        bcc @rest
        jsr keep_argument
        jsr FPI
        bcs @done
        lda FR0+1
        cmp #1
        bcs @done
        lda FR0
        bmi @overflow
        sta POWER
        jsr IFP
        asl FR0
        sec
        ror FR0
        plus ARGUMENT
@rest:  lda #10
        with_address P10COF, PLYEVL
        jsr square
        lda POWER
        beq :+
        jsr load_power_of_ten
        jsr FMUL
:       bit WANTED
        bpl @done
        jsr keep_argument
        load_fr0 FONE
        over ARGUMENT
        rts
@overflow:
        sec
@done:  rts

; The power of ten is split off, and the rest is brought close to 1 by the square root of 10.
        patch LOG, LOGARITHM_END - LOG
        lda #$80
        bne :+
        .assert * = LOG10, error
        lda #0
:       sta WANTED
        lda FR0
        beq @refuse
        bpl :+
@refuse:
        sec
        rts
:       ldx FR0+1
        cpx #$10
        rol
        eor #2 * UNITS
        sta POWER
        lsr
        bcc @scaled
        ldy #4                  ; leaves one digit before the point
:       lsr FR0+1
        .repeat 4, pair
        ror FR0+2+pair
        .endrepeat
        dey
        bne :-
@scaled:
        lda #UNITS
        sta FR0
        with_address SQR10, XFORM
        jsr square
        lda #10
        with_address LGCOEF, PLYEVL
        jsr times_argument
        plus FHALF
        jsr keep_argument
        jmp add_power

; FR1 = 10^A.
load_power_of_ten:
        lsr
        ora #UNITS
        sta FR1
        ldx #FR1+1
        jsr ZF1
        lda #$01
        bcc :+
        lda #$10
:       sta FR1+1
        rts

        room ARITHMETIC
add_power:
        lda POWER
        bpl :+
        eor #$FF
        clc
        adc #1
:       sta FR0
        lda #0
        sta FR0+1
        jsr IFP
        lda POWER
        and #$80
        ora FR0
        sta FR0
        plus ARGUMENT
        asl WANTED
        bcc :+
        over LOG10E
:       rts

        room SPARE
        formula_routines
