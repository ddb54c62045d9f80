; Logging what goes to E: and S:.

.segment "CODE"

; What decides whether printed text can be seen, and how it looks.
.define DISPLAY_CELLS SDMCTL, SDLSTL, SDLSTL+1, SAVMSC, SAVMSC+1, DINDEX, CHBAS, DSPFLG

.macro compare_display index, cell, c1, c2, c3, c4, c5, c6, c7
    .ifnblank cell
        lda cell
        cmp known_display + index
        bne new_display
        compare_display index + 1, c1, c2, c3, c4, c5, c6, c7
    .endif
.endmacro

; Before the PUT routines of S: and E:. Changes Y.
before_screen_put:
        ldy DINDEX
        cpy #3                  ; GRAPHICS 0 to 2 take characters, the rest colours
        ldy #LOG_SCREEN
        bcc before_put
        rts
before_editor_put:
        ldy #LOG_EDITOR
before_put:
        sta character
        sty printing
        ; The display can't change in the middle of a statement, so once in each is enough.
        lda #IN_STATEMENT
        cmp activity
        beq check_cursor
        bcs @check
        sta activity
@check: compare_display 0, DISPLAY_CELLS
        beq check_cursor
new_display:
        lda #STOP_DISPLAY
        jsr stop
check_cursor:
        lda ROWCRS
        ldy COLCRS
        bit printing
        bmi @known
        ldy BOTSCR              ; a text window has its own cursor
        cpy #24
        ldy COLCRS
        bcs @known
        lda TXTROW
        ldy TXTCOL
@known: and #LOG_EDITOR - 1
        ora printing
        cmp last_row
        bne @moved
        cpy last_column
        beq @done
@moved: sta last_row
        sty last_column
        jsr log_record
        lda last_column
        jsr log
@done:  inc last_column
        lda character
        rts

; After those routines, with their status in Y.
after_put:
        php
        pha
        tya
        pha
        bmi @done               ; an error, so nothing was shown
        lda printing
        beq @done

        lda character
        cmp #LOG_ESCAPE
        bne @plain
        jsr log
@plain: lda character
        jsr log
        lsr wake
        bcc @done
        ldy frame
        iny
        sty alarm
@done:  lda #0
        sta printing
        pla
        tay
        pla
        plp
        rts
