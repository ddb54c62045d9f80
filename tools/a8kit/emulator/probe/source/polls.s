; Noticing that a BASIC program is about to read a control.

; The same values as events.Control.
KEY_WAIT  = $01
KEY       = $02
HELP      = $04
STICK_1   = $08
STICK_2   = $10
TRIGGER_1 = $20
TRIGGER_2 = $40
CONSOLE   = $80

.segment "TABLES"

; A paddle shares its port with the stick, and its trigger is the stick's left or right.
.define KEYS    CH, CH1, KBCODE, SKSTAT, KEYDEL, SRTIMR, HELPFG
.define PORT_1  STICK0, PADDL0, PADDL0+1, PTRIG0, PTRIG0+1
.define PORT_2  STICK0+1, PADDL0+2, PADDL0+3, PTRIG0+2, PTRIG0+3
.define OTHERS  PORTA, STRIG0, TRIG0, STRIG0+1, TRIG0+1, CONSOL
; The 800's ports 3 and 4 share the bits of ports 1 and 2. The driver goes by the address.
.define THE_800 PORTB, STICK0+2, STICK0+3, STRIG0+2, TRIG0+2, STRIG0+3, TRIG0+3
control_low:    .lobytes KEYS, PORT_1, PORT_2, OTHERS, THE_800
control_high:   .hibytes KEYS, PORT_1, PORT_2, OTHERS, THE_800
control_bits:   .res 6, KEY
                .byte HELP
                .res 5, STICK_1
                .res 5, STICK_2
                .byte STICK_1 | STICK_2, TRIGGER_1, TRIGGER_1, TRIGGER_2, TRIGGER_2, CONSOLE
                .byte STICK_1 | STICK_2, STICK_1, STICK_2
                .byte TRIGGER_1, TRIGGER_1, TRIGGER_2, TRIGGER_2
CONTROLS = control_high - control_low

.segment "CODE2"

; In place of LDA PADDL0,X or the like, with the low byte of that table in A. Changes Y and FR0.
read_controller:
        sta FR0
        lda #>PADDL0
        sta FR0+1
        txa
        tay
        jsr on_read
        lda (FR0),y
        rts

; Before BASIC reads (FR0),Y for the program. At a stop the address is in FR0 alone, so the
; driver can point it elsewhere. Changes A, Y and FR0.
on_read:
        inc other_reads
        lda FR0+1
        cmp #>CH
        beq @maybe
        cmp #>TRIG0
        bcc @leave
@maybe: lda watch
        bne @listen
@leave: rts
@listen:
        tya
        clc
        adc FR0
        sta FR0
        bcc @search
        inc FR0+1
@search:
        ldy #CONTROLS
@next:  dey
        bmi @done
        cmp control_low,y
        bne @next
        lda control_high,y      ; no two of the low bytes are alike
        cmp FR0+1
        bne @done
        dec other_reads
        lda control_bits,y
        sta polled_control
        and watch
        beq @done
        lda #STOP_POLL
        jsr stop
@done:  ldy #0
        rts
