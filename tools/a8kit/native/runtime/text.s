; Plain characters on a text screen. It sets the cells itself, and leaves the OS's cursor as the OS
; would. Control codes, the end of a row, text windows and other devices are left to the OS.

ESCAPE  = $1B
TEXT_ROWS = 24

put:    sta count
        and #$7F
        cmp #CLEAR_SCREEN
        bcs @os
        sbc #ESCAPE - 1
        cmp #ord(" ") - ESCAPE
        bcc @os
        lda ESCFLG
        ora SSFLAG
        bne @os
        jsr check_text_cursor
        bcs @os
        ldx channel
        jsr is_screen
        beq @screen
        lda ICPTL,x
        cmp EDITOR_PUT
        bne @os
        lda ICPTL+1,x
        eor EDITOR_PUT+1
        ora DINDEX
        bne @os
        lda BOTSCR
        cmp #TEXT_ROWS
        bne @os
        lda count               ; each JSR is a place for a hook
        jsr put_as_editor
        rts
@screen:
        lda count
        jsr put_as_screen
        rts
@os:    lda count
        jsr put_unchecked
        jmp check_status

; Returns Z set if channel X leads to the OS's S:. A program may have sent it elsewhere.
is_screen:
        lda ICPTL,x
        cmp SCREEN_PUT
        bne :+
        lda ICPTL+1,x
        cmp SCREEN_PUT+1
:       rts

; Returns the carry set unless the cursor is in GRAPHICS 0, 1 or 2, and before the last column.
check_text_cursor:
    .if PACED
        jmp @refuse
    .endif
        lda BRKKEY
        beq @refuse
        lda SWPFLG
        ora COLCRS+1
        bne @refuse
        ldx DINDEX
        cpx #3
        bcs @done
        lda ROWCRS
        cmp mode_rows,x
        bcs @done
        lda COLCRS
        dex
        bpl @wide
        ldx RMARGN
        cpx #40
        bcs @done
        cmp RMARGN
@done:  rts
@wide:  cmp #19
        rts
@refuse:
        sec
        rts

; Points OLDADR at the cursor's cell, and moves the cursor on. Returns 0 in Y.
take_cell:
        ldy #0
        sty OLDADR+1
        lda ROWCRS
        asl
        asl
        adc ROWCRS
        asl
        ldx DINDEX
        bne :+
        asl
        rol OLDADR+1
:       asl
        rol OLDADR+1
        adc COLCRS
        bcc :+
        inc OLDADR+1
        clc
:       adc SAVMSC
        sta OLDADR
        lda OLDADR+1
        adc SAVMSC+1
        sta OLDADR+1
        inc LOGCOL
        inc COLCRS
        rts

; These return the status in Y, as the OS's do. Only the editor takes the old cursor away.
put_as_editor:
        ldy OLDADR+1
        beq put_as_screen
        tax
        ldy #0
        lda OLDCHR
        sta (OLDADR),y
        txa
put_as_screen:
        sta ATACHR
        jsr keep_cursor
        jsr take_cell
        lda ATACHR
        jsr screen_code
        sta (OLDADR),y
        inc OLDADR
        bne :+
        inc OLDADR+1
:       lda (OLDADR),y
        sta OLDCHR
        ldx DINDEX
        bne :+
        ldx CRSINH
        bne :+
        eor #$80
        sta (OLDADR),y
:       iny
        rts

locate_character:
        ldx #SCREEN
        jsr is_screen
        bne @os
        jsr check_text_cursor
        bcs @os
        jsr take_cell
        lda (OLDADR),y
        ; Three changes of block bring a code back to itself, so two undo one.
        jsr screen_code
        jsr screen_code
        sta ATACHR
        rts
@os:    lda #SCREEN
        sta channel
        jsr get
        ldx #0
        stx channel
        rts
