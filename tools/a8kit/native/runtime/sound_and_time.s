; SOUND, SETCOLOR and the clock.

; The voice is in `third`, the pitch in `first`, the distortion in `second` and the volume in A.
sound:  ldy #0
        ldx third
        jsr prepare_voice
        lda first
        sta AUDF1,x
set_volume:
        lda second
        jsr join_nibbles
        sta AUDC1,x
        rts

double_sound:
        ldy #$78
        asl third
        ldx third
        jsr prepare_voice
        lda first
        sta AUDF1,x
        inx
        inx
        lda first+1
        sta AUDF1,x
        jmp set_volume

prepare_voice:
        sta scratch
        sty AUDCTL
        lda #3
        sta SKCTL
        txa
        asl
        tax
        rts

check_double_voice:
        cmp #2
        bcs error_3
        rts

check_voice:
        cmp #4
        bcs error_3
        rts

check_controller:
        cmp #8
        bcs error_3
        rts

check_register:
        cmp #5
        bcs error_3
        rts

join_nibbles:
        asl
        asl
        asl
        asl
    .if TURBO
        ora scratch
    .else
        clc
        adc scratch
    .endif
        rts

silence:
        lda #0
        ldx #7
:       sta AUDF1,x
        dex
        bpl :-
        rts

; The register is in `third`, the hue in `second` and the brightness in A.
set_colour:
    .if TURBO
        and #$0F
    .endif
        sta scratch
        lda second
        jsr join_nibbles
        ldx third
        sta COLOR0,x
        rts

; Waits for one more change of the clock than A and X say.
pause:  tay
@frame: lda RTCLOK+2
:       cmp RTCLOK+2
        beq :-
        dey
        cpy #$FF
        bne @frame
        dex
        bpl @frame
        rts

time:   lda #RTCLOK + 2
        ldx #0
        jsr peek
        ldx RTCLOK+1
        ldy RTCLOK
        cmp RTCLOK+2
        bne time
        cpy #$80
        bcc from_integer
        pha
        tya
        and #$7F
        tay
        pla
        jsr from_integer
        lda #<half_the_clock
        ldx #>half_the_clock
        jsr add_cell
        rts

half_the_clock:
        .hex 430838860800

; As Turbo-BASIC XL 1.5 does, these take a second for 50 frames on any machine.
time_text:
        jsr time
        lda #<frames_in_a_day
        ldx #>frames_in_a_day
        jsr divide_cell
        ldy #0
@unit:  sty steps
        jsr fraction
        lda #UNITS
        sta FR1
        ldy steps
        lda units_of_time,y
        sta FR1+1
        lda #0
        .repeat 4, n
        sta FR1+2+n
        .endrepeat
        jsr multiply_decimals
        lda steps
        asl
        tax
        lda FR0
        cmp #UNITS
        lda #0
        bcc :+
        lda FR0+1
:       jsr add_hex_byte
        ldy steps
        iny
        cpy #3
        bne @unit
        jmp made_text

frames_in_a_day:
        .hex 430432000000
units_of_time:
        .hex 24 60 60 50

set_time:
        lda length+1
        bne :+
        lda length
        cmp #6
        bcc error_18
:       jsr load_zero
        ldy #0
@unit:  sty steps
        tya
        asl
        tay
        jsr @digit
        asl
        asl
        asl
        asl
        sta scratch
        iny
        jsr @digit
        ora scratch
        ldy steps
        cmp units_of_time,y
        bcs error_18
        jsr @fetch
        jsr add
        ldy steps
        lda units_of_time+1,y
        jsr @fetch
        jsr multiply
        ldy steps
        iny
        cpy #3
        bne @unit
:       lda FR0+1
        sta RTCLOK+2
        ldx FR0+2
        stx RTCLOK+1
        ldx FR0+3
        stx RTCLOK
        cmp RTCLOK+2
        bne :-
        rts
@digit: lda (text),y
        eor #ord("0")
        cmp #10
        bcs error_18
        rts
@fetch: tax
        lda binary_of_pair,x
        sta FR1+1
        lda #0
        sta FR1
        sta FR1+2
        sta FR1+3
        rts
