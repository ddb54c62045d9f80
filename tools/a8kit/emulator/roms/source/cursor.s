; The cursor, and the character or pixel that it is on.
;
; Programs can tell how Atari's OS keeps its variables, so these are kept in the same way. OLDADR
; follows every access to the screen. LOGCOL, the column in the logical line, is only counted up
; as characters are printed, so it is stale after a POSITION.

COLUMNS     = 40
TEXT_ROWS   = 24
WINDOW_ROWS = 4
MAY_GROW    = INSDAT            ; not 0 if passing the margin may insert a row, or scroll

OK            = 1
BREAK_PRESSED = 128
OFF_SCREEN    = 141

        room DISPLAY
; For each graphics mode
heights:
        .byte 24, 24, 12, 24, 48, 48, 96, 96, 192, 192, 192, 192, 24, 12, 192, 192
.define WIDTHS 40, 20, 20, 40, 80, 80, 160, 160, 320, 80, 80, 80, 40, 40, 160, 160
widths_low:
        .lobytes WIDTHS
widths_high:
        .hibytes WIDTHS
row_shifts:                     ; a row has 5 << this many bytes
        .byte 3, 2, 2, 1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 3
column_shifts:                  ; a byte has 1 << this many pixels
        .byte 0, 0, 0, 2, 3, 2, 3, 2, 3, 1, 1, 1, 0, 0, 3, 2

; For each column shift, the last pixel of a byte. It is also where that size starts below.
last_pixels:
        .byte 0, 1, 3, 7
pixel_shifts:
        .byte 0,  4, 0,  6, 4, 2, 0,  7, 6, 5, 4, 3, 2, 1, 0
pixel_masks:
        .byte $FF,  $F0, $0F,  $C0, $30, $0C, $03
bits:   .byte $80, $40, $20, $10, $08, $04, $02, $01

; Points OLDADR at the cursor's byte, and sets DMASK and SHFAMT for its pixel. Returns 0 in Y.
find_cell:
        spend 48
        lda #0
        sta OLDADR+1
        lda ROWCRS
        asl
        rol OLDADR+1
        asl
        rol OLDADR+1
        adc ROWCRS
        bcc :+
        inc OLDADR+1
:       ldx DINDEX
        ldy row_shifts,x
:       asl
        rol OLDADR+1
        dey
        bne :-
        adc SAVMSC
        sta OLDADR
        lda OLDADR+1
        adc SAVMSC+1
        sta OLDADR+1
        ldy column_shifts,x
        lda COLCRS
        and last_pixels,y
        clc
        adc last_pixels,y
        tax
        lda pixel_masks,x
        sta DMASK
        lda pixel_shifts,x
        sta SHFAMT
        lda COLCRS+1
        lsr
        lda COLCRS
        iny
@halve: dey
        beq :+
        ror
        clc
        bcc @halve
:       clc
        adc OLDADR
        sta OLDADR
        bcc :+
        inc OLDADR+1
:       rts

; Returns the screen code or the colour at the cursor, and sets Z by it.
read_cell:
        jsr find_cell
        lda (OLDADR),y
        and DMASK
        ldx SHFAMT
        beq @done
:       lsr
        dex
        bne :-
@done:  tax
        rts

; Puts the character or the colour in A at the cursor, where the next line will be drawn from.
plot:   sta TMPCHR
:       ldx SSFLAG              ; CTRL+1 holds the output
        bne :-
        ldx ROWCRS
        stx OLDROW
        ldx COLCRS
        stx OLDCOL
        ldx COLCRS+1
        stx OLDCOL+1
        and #$60                ; of ATASCII's four blocks, the first three change places
        beq @third
        cmp #$60
        beq @last
        sbc #$20 - 1
        bcs @last
@third: lda #$40
@last:  eor TMPCHR
        and #$60
        eor TMPCHR

; Puts the screen code or the colour in A at the cursor.
write_cell:
        pha
        jsr find_cell
        pla
        ldx SHFAMT
        beq @merge
:       asl
        dex
        bne :-
@merge: eor (OLDADR),y
        and DMASK
        eor (OLDADR),y
        sta (OLDADR),y
        rts

hide_cursor:
        lda OLDADR+1
        beq :+
        ldy #0
        lda OLDCHR
        sta (OLDADR),y
:       rts

; Returns OK in Y.
show_cursor:
        jsr read_cell
        sta OLDCHR
        lda DINDEX
        ora CRSINH
        bne :+
        txa
        eor #$80
        sta (OLDADR),y
:       ldy #OK
        rts

; Returns the carry set if the cursor is past the last column. X is the mode.
.macro compare_with_width
        lda COLCRS
        cmp widths_low,x
        lda COLCRS+1
        sbc widths_high,x
.endmacro

; Returns a status in Y, and sets N by it. A cursor that is off the screen goes home.
check_cursor:
        lda #COLUMNS - 1
        cmp RMARGN
        bcs :+
        sta RMARGN
:       ldx DINDEX
        lda ROWCRS
        cmp heights,x
        bcs @off
        compare_with_width
        bcs @off
        lda BRKKEY
        beq @break
        ldy #OK
        rts
@break: dec BRKKEY
        ldy #BREAK_PRESSED
        rts
@off:   jsr home
        ldy #OFF_SCREEN
        rts

; Clears up to RAMTOP, whatever the mode. Programs move SAVMSC and RAMTOP to clear other memory.
clear_screen:
        lda #0
        sta TOADR
        ldy SAVMSC
        ldx SAVMSC+1
@page:  stx TOADR+1
:       sta (TOADR),y
        iny
        bne :-
        inx
        cpx RAMTOP
        bcc @page
        lda #$FF
        ldx #3
:       sta LOGMAP,x
        dex
        bpl :-

home:   jsr first_column
        sta LOGCOL
        sta BUFSTR+1
        stx ROWCRS
        stx BUFSTR
        rts

; Returns the column in A, and 0 in X.
first_column:
        lda LMARGN
        ldx DINDEX
        beq :+
        lda #0
        tax
:       sta COLCRS
        stx COLCRS+1
        rts

; Moves the cursor on by one place. A is the new MAY_GROW.
advance:
        sta MAY_GROW
advance_again:
        inc LOGCOL
        jsr next_column
        ldx DINDEX
        bne @graphics
        lda RMARGN
        cmp COLCRS
        bcc @wrap
        rts
@graphics:
        compare_with_width
        bcs next_row
        rts
@wrap:  lda MAY_GROW
        beq next_row
        lda LOGCOL
        cmp #2 * COLUMNS + 1    ; a logical line has at most three rows
        bcs new_line
        jsr next_row
        jsr row_starts_line
        beq :+
        clc
        jmp insert_row
:       rts

new_line:
        lda #EOL
        sta MAY_GROW
next_row:
        jsr first_column
        inc ROWCRS
        lda DINDEX
        bne :+
        lda MAY_GROW
        beq :+
        jsr count_rows
        cpx ROWCRS
        bne :+
        jsr scroll
:       jmp find_logical_column
