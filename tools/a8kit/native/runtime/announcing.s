; What a traced or a paced build has beyond the one that ships. Each BIT is a place for a hook.

offset  = $C2

; The JSR is followed by the statement's offset, that of the next, and its token. These are put into
; a line's place in memory, where the probe would find an interpreter's.
announce:
        ldx #2
        jmp announce_x

; The same, and then the variable that it may set, and the line's number. Two lines that run one after
; the other must have different addresses.
announce_line:
        ldx #5
announce_x:
        lda CALLER
        sta pointer
        lda CALLER+1
        sta pointer+1
        txa
        sec
        adc CALLER
        sta CALLER
        bcc :+
        inc CALLER+1
:       cpx #2
        beq @statement
        ldy #5
        lda (pointer),y
        tax
        iny
        lda (pointer),y
        ldy #1
        cmp (STMCUR),y
        bne @other
        dey
        txa
        cmp (STMCUR),y
        beq @statement
@other: ldy #>line_in_memory
        lda STMCUR
        eor #<line_in_memory
        cmp #1
        lda #<line_in_memory
        bcs :+
        lda #<line_in_memory + 1
        ldy #>line_in_memory + 1
:       sta STMCUR
        sty STMCUR+1
        ldy #6
        lda (pointer),y
        ldy #1
        sta (STMCUR),y
        dey
        txa
        sta (STMCUR),y
@statement:
        ldy #4
:       lda (pointer),y
        pha
        dey
        bne :-
        pla
        tay
        .repeat 3, n
        pla
        sta (STMCUR),y
        iny
        .endrepeat
        dey
        sty offset
        ldy offset
        .hex 2CC200
        rts

line_in_memory:
        .res 260

note_false:
        lda #0
        .hex 2CC300
        rts

note_true:
        lda #1
        .hex 2CC300
        rts

note_choice:
        pha
        .hex 2CC400
        pla
        rts

; Waits for 32 cycles for each of A and X. The display slows that as it does an interpreter.
wait:   tay
:       jsr @done
        jsr @done
        bit offset
        dey
        bne :-
        dex
        bpl :-
@done:  rts
