; Logical lines, and moving the rows of text. LOGMAP has a bit for each row that starts a line.

LINE_START = HOLD1              ; the first row of the cursor's line, after `find_logical_column`

        room EDITOR
; For the bit with the number in A, returns its mask in A and its byte in X. Keeps Y.
find_bit:
        pha
        and #7
        tax
        lda bits,x
        sta TMPCHR
        pla
        lsr
        lsr
        lsr
        tax
        lda TMPCHR
        rts

; These return the carry set, and Z clear, if the cursor's row or the row in A starts a line.
row_starts_line:
        lda ROWCRS
starts_line:
        jsr find_bit
        and LOGMAP,x
        cmp #1
        and #$FF
        rts

; Makes row Y start a line, or not, as the carry says.
mark_row:
        php
        tya
        jsr find_bit
        ora LOGMAP,x
        plp
        bcs :+
        eor TMPCHR
:       sta LOGMAP,x
        rts

find_logical_column:
        ldy ROWCRS
        lda COLCRS
@row:   sta LOGCOL
        sty LINE_START
        tya
        jsr starts_line
        bcs @done
        dey
        lda LOGCOL
        adc #COLUMNS
        jmp @row
@done:  rts

; Returns in X how many rows the text has.
count_rows:
        ldx #TEXT_ROWS
        bit SWPFLG
        bpl :+
        ldx #WINDOW_ROWS
:       rts

; Scrolls the first logical line off the screen. The cursor moves up with the text.
scroll:
    .if IS_XL
        jsr scroll_finely
    .endif
        lda SAVMSC
        ldx SAVMSC+1
        ldy #0
        jsr close_up
    .if IS_XL
        lda FINE
        beq :+
        lda #0
        sta VSCROL
:
    .endif
        inc SCRFLG
        dec ROWCRS
        lda BUFSTR
        beq :+
        dec BUFSTR
:       sec
        rol LOGMAP+2
        rol LOGMAP+1
        rol LOGMAP
        bpl scroll
        rts

; Moves the rows below row Y up over it, and clears the last. A and X are the row's address.
close_up:
        sta FRMADR
        stx FRMADR+1
        sty LINE_START
        jsr count_rows
@row:   lda FRMADR
        sta TOADR
        clc
        adc #COLUMNS
        sta FRMADR
        lda FRMADR+1
        sta TOADR+1
        adc #0
        sta FRMADR+1
        ldy #COLUMNS - 1
        cmp RAMTOP              ; a program may have moved SAVMSC part of the way down the screen
        beq clear_row
        dex
        cpx LINE_START
        beq clear_row
:       lda (FRMADR),y
        sta (TOADR),y
        dey
        bpl :-
        bmi @row

; Clears from TOADR to TOADR + Y.
clear_row:
        lda #0
:       sta (TOADR),y
        dey
        bpl :-
        rts

; Inserts a row at the cursor. It starts a line if the carry is set.
insert_row:
        php
        ldy #TEXT_ROWS - 1
@mark:  cpy ROWCRS
        beq :+
        bcc :+
        dey
        tya
        jsr starts_line
        iny
        jsr mark_row
        dey
        bpl @mark
:       plp
        jsr mark_row
        lda ROWCRS
        sta LINE_START
        jsr count_rows
        stx ROWCRS
        lda #0
        sta COLCRS
@row:   dec ROWCRS
        lda OLDADR
        sta TOADR
        lda OLDADR+1
        sta TOADR+1
        jsr find_cell
        jsr count_rows
        dex
        cpx ROWCRS
        beq @next               ; the last row is lost
        ldy #COLUMNS - 1
:       lda (OLDADR),y
        sta (TOADR),y
        dey
        bpl :-
@next:  lda LINE_START
        cmp ROWCRS
        bcc @row
        sta ROWCRS
        jsr find_margins
        lda #0
:       sta (OLDADR),y
        dey
        bpl :-
        jmp find_logical_column

; Moves the cursor to the left margin and finds its cell. Returns the right margin's offset in Y.
find_margins:
        jsr first_column
        jsr find_cell
        lda RMARGN
        sec
        sbc LMARGN
        tay
        rts

; With the cursor at the left margin, deletes its row if that is blank and continues a line.
delete_row_if_blank:
        lda LOGCOL
        cmp LMARGN
        beq @done
        jsr find_margins
:       lda (OLDADR),y
        bne @done
        dey
        bpl :-
        bmi delete_rows
@done:  rts

delete_line:
        jsr find_logical_column
        sty ROWCRS

; Deletes the cursor's row and the rest of its line.
delete_rows:
        ldy ROWCRS
@mark:  iny
        tya
        jsr starts_line
        dey
        jsr mark_row
        iny
        cpy #TEXT_ROWS
        bcc @mark
        lda #0
        sta COLCRS
        jsr find_cell
        lda OLDADR
        ldx OLDADR+1
        ldy ROWCRS
        jsr close_up
        jsr row_starts_line
        bcc delete_rows
        jsr first_column
        jmp find_logical_column

    .if IS_XL
        room SPARE
; If FINE is set, slides the text up by all but one scanline, and returns as the next frame ends.
scroll_finely:
        lda FINE
        beq @done
        ldx #0
@frame: stx VSCROL
        lda RTCLOK+2
:       cmp RTCLOK+2
        beq :-
        inx
        cpx #8
        bne @frame
@done:  rts
    .endif
