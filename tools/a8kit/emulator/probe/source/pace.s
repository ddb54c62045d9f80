; Slowing Altirra BASIC to the pace of Atari BASIC. It is loaded only if that is asked for.
;
; Most statements take two and a half times as long on Atari's ROMs, so after each one the probe
; waits in proportion to the time that it took. Interrupts go on, and with them frames and sound.
; Time is counted in ticks of VCOUNT, which are two scanlines each.

STMTAB       = $88
NEXT_TOKEN   = $09
RETURN_TOKEN = $24
VERTICAL_BLANK = 124            ; in ticks
OWN_TICKS = 1                   ; and the carry: about what these routines add to a statement
LONGEST_STATEMENT = 8           ; in frames. One that takes longer has waited for a key or a disk.

.segment "PACE"

; Before each statement, with its token in A. Changes X and FR0.
on_paced_statement:
        pha
        tya
        pha
        jsr slow_down
        ldx last_token
        cpx #NEXT_TOKEN
        beq @search
        cpx #RETURN_TOKEN
        bne @done

        ; Atari BASIC comes back to a line by searching the program from its start.
@search:
        lda STMTAB
        ldx STMTAB+1
@line:  sta FR0
        stx FR0+1
        cmp STMCUR
        txa
        sbc STMCUR+1
        bcs @done
        ldy #7                  ; as many cycles in all as it takes there for each line
:       dey
        cpy #2
        bne :-
        clc
        lda FR0
        adc (FR0),y
        bcc @line
        inx
        bne @line

@done:  jsr start_timing
        pla
        tay
        pla
        sta last_token
        rts

; Waits in proportion to the time since `start_timing`. Changes A, X and Y.
slow_down:
        lda frame
        sec
        sbc timed_frame
        tax
        jsr read_tick
        sec
        sbc timed_tick
        bcs :+
        dex
        adc ticks_per_frame
:       cpx #LONGEST_STATEMENT
        bcs waited
@frame: ldy activity
        cpy #IN_STATEMENT       ; The OS prints at much the same speed, and machine code is as it is.
        bcc waited
        beq @printed
        jsr wait
        lsr
        jsr wait
        lsr
@printed:
        lsr
        jsr wait
        lda ticks_per_frame
        dex
        bpl @frame
waited: rts

; Waits for as many ticks as A says. Changes Y.
wait:   tay
        beq waited
:       sta WSYNC
        sta WSYNC
        dey
        bne :-
        rts

; Keeps the flags, for the sake of the division that it follows. Changes A.
start_timing:
        php
        lda frame
        sta timed_frame
        jsr read_tick
        adc #OWN_TICKS
        sta timed_tick
        plp
        rts

; Returns the ticks since `frame` last went up, with the carry set.
read_tick:
        lda VCOUNT
        sec
        sbc #VERTICAL_BLANK
        bcs :+
        adc ticks_per_frame
:       rts
