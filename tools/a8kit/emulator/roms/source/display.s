; The display handler, S:. AltirraOS still builds the display list.

DRAW = 17                       ; the commands of XIO
FILL = 18
UNKNOWN_COMMAND = 132

        patch SCRENV + 4, 4
        .word screen_get - 1, screen_put - 1
        patch SCRENV + 10, 2
        .word draw - 1

; Opening switches the players off. It keeps the last point that was plotted, and mode 0 always
; clears.
        replace OPEN_KEEPS_DMA, {and #0}
        patch OPEN_FORGETS_CURSOR, 14
        jsr begin_opening
        jmp OPEN_FORGETS_CURSOR + 14
        replace OPEN_ENTERS_WINDOW, {jsr enter_window}
        replace OPEN_CLEARS, {jmp clear_both_screens}
        replace OPEN_FINISHES, {jmp finish_opening}

        room DISPLAY
begin_opening:
        lda ICAX2Z
        and #$0F
        bne :+
        lda ICAX1Z
        and #$0F
        sta ICAX1Z
:       lda #0
        sta TINDEX
        sta SWPFLG
        rts

clear_both_screens:
        bit SWPFLG
        bmi :+
        jsr clear_screen
        stx TXTROW
        lda LMARGN
        sta TXTCOL
:       rts

finish_opening:
        lda SDLSTL+1            ; Atari's OS leaves this here, and PEEK(105) for PEEK(106) gets by
        sta FRMADR+1
        jsr leave_window
        jmp show_cursor

    .if IS_XL
; Closing ends fine scrolling for good.
        replace CLOSE_REOPENS, {jmp end_fine_scrolling}

        room SPARE
end_fine_scrolling:
        lda #0
        sta FINE
        jmp OPEN_MODE_0
    .endif

        room DISPLAY
screen_put:
        sta ATACHR
        cmp #CLEAR
        bne :+
        jsr clear_screen
        jmp show_cursor
:       jsr check_cursor
        bpl put_character
        rts

put_character:
        lda ATACHR
        cmp #EOL
        bne :+
        jsr new_line
        jmp show_cursor
:       jsr plot
        lda #EOL
        jsr advance
        jmp show_cursor

screen_get:
        jsr check_cursor
        bmi @done
        jsr read_cell
        sta ATACHR
        ldx DMASK
        inx
        bne @advance
        and #$60                ; a screen code becomes ATASCII
        cmp #$60
        beq @advance
        adc #$20
        cmp #$60
        bne :+
        lda #0
:       eor ATACHR
        and #$60
        eor ATACHR
        sta ATACHR
@advance:
        lda #0
        jsr advance
        lda ATACHR
        ldy #OK
@done:  rts

; Draws from the last point to the cursor. Each step is one place along the longer side. It is also
; one place along the shorter, whenever the shortfall adds up to a whole one. A line that leaves
; the screen is drawn as far as the edge.
LONGER    = ENDPT
SHORTER   = COLAC
SHORTFALL = ROWAC
IS_STEEP  = DELTAR
draw:   lda ICCOMZ
        cmp #DRAW
        beq :+
        cmp #FILL
        beq :+
        ldy #UNKNOWN_COMMAND
        rts
:       jsr measure_line
        ldx #2
:       lda OLDROW,x
        sta ROWCRS,x
        dex
        bpl :-
        lda LONGER+1
        sta COUNTR+1
        lsr
        sta SHORTFALL+1
        lda LONGER
        sta COUNTR
        ror
        sta SHORTFALL
@step:  ldy #OK
        lda COUNTR
        bne :+
        lda COUNTR+1
        beq @done
        dec COUNTR+1
:       dec COUNTR
        lda IS_STEEP
        jsr step
        lda SHORTFALL
        clc
        adc SHORTER
        sta SHORTFALL
        bcc :+
        inc SHORTFALL+1
:       sec
        sbc LONGER
        tax
        lda SHORTFALL+1
        sbc LONGER+1
        bcc :+
        stx SHORTFALL
        sta SHORTFALL+1
        lda IS_STEEP
        eor #$FF
        jsr step
:       spend 16
        jsr check_cursor
        bmi @done
        lda ATACHR
        jsr plot
        lda ICCOMZ
        cmp #FILL
        bne :+
        jsr fill_row
        bmi @done
:       ldy #OK
        bit COUNTR+1            ; Atari's OS counts with a sign
        bpl @step
@done:  rts

; Moves the cursor along the line by a column if Z is set, or else by a row.
step:   beq @column
        lda ROWCRS
        clc
        adc ROWINC
        sta ROWCRS
        rts
@column:
        bit COLINC
        bpl next_column
        lda COLCRS
        bne :+
        dec COLCRS+1
:       dec COLCRS
        rts

next_column:
        inc COLCRS
        bne :+
        inc COLCRS+1
:       rts

; Sets the lengths of the line's sides, IS_STEEP, and its directions in ROWINC and COLINC.
measure_line:
        ldx #1
        stx COLINC
        lda ROWCRS
        sec
        sbc OLDROW
        bcs :+
        eor #$FF
        adc #1
        ldx #<-1
:       sta SHORTER
        stx ROWINC
        lda COLCRS
        sec
        sbc OLDCOL
        tax
        lda COLCRS+1
        sbc OLDCOL+1
        bcs :+
        lda #<-1
        sta COLINC
        lda OLDCOL
        sec
        sbc COLCRS
        tax
        lda OLDCOL+1
        sbc COLCRS+1
:       ldy #0
        sta LONGER+1
        cmp #0
        bne :+
        cpx SHORTER
        bcs :+
        txa
        ldx SHORTER
        sta SHORTER
        dey
:       stx LONGER
        sty IS_STEEP
        rts

; Fills with FILDAT to the right of the cursor, round the edge, up to a pixel that is set. Returns
; a status as `check_cursor` does.
FILL_START = DELTAR + 1         ; the column, in two bytes
fill_row:
        lda COLCRS
        ldx COLCRS+1
        sta FILL_START
        stx FILL_START+1
        bpl @next
@paint: lda FILDAT
        jsr plot
@next:  lda ROWCRS
        pha
        jsr advance_again
        pla
        sta ROWCRS
        jsr check_cursor
        bmi @done
        jsr read_cell
        beq @paint
        lda FILL_START
        ldx FILL_START+1
        sta COLCRS
        stx COLCRS+1
        ldy #OK
@done:  rts
