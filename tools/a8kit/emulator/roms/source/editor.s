; The screen editor, E:.

WARNING_COLUMN = 113            ; typing here rings the bell
CURSOR_SIZE    = 12             ; the variables from ROWCRS, of which TXTROW has a second set
FORCED_READ    = 1              ; in ICAX1: read the screen without waiting for RETURN

        patch EDITRV, 2
        .word OPEN_MODE_0 - 1
        patch EDITRV + 4, 4
        .word editor_get - 1, editor_put - 1
        replace BOOT_ERROR_PUT, {jsr editor_put}
        replace KEYBOARD_FINDS_CODE, {jsr find_control_code}

        room EDITOR
; If there is a text window, its cursor takes the place of the graphics screen's.
enter_window:
        lda BOTSCR
        cmp #TEXT_ROWS
        beq swapped
        bit SWPFLG
        bpl swap
        rts

; Keeps the status in Y and sets N by it. Returns ATACHR in A.
leave_window:
        bit SWPFLG
        bpl swapped
swap:   sty TMPCHR
        ldx #CURSOR_SIZE - 1
:       ldy ROWCRS,x
        lda TXTROW,x
        sta ROWCRS,x
        tya
        sta TXTROW,x
        dex
        bpl :-
        ldy TMPCHR
        txa
        eor SWPFLG
        sta SWPFLG
swapped:
        lda ATACHR
        cpy #0
        rts

; Graphics without a text window make way for text. Returns as `check_cursor` does.
begin_editing:
        jsr enter_window
        lda DINDEX
        beq :+
        lda BOTSCR
        cmp #WINDOW_ROWS
        beq :+
        lda ATACHR
        pha
        jsr OPEN_MODE_0
        pla
        sta ATACHR
:       jmp check_cursor

editor_put:
        sta ATACHR
        spend 416
        jsr begin_editing
        bmi leave_window
        jsr edit
        jmp leave_window

edit:   jsr hide_cursor
        lda ESCFLG
        asl ESCFLG
        ora DSPFLG
        bne @show
        lda ATACHR
        jsr find_control_code
        bne @show
        jsr obey
        jmp show_cursor
@show:  jmp put_character

obey:   lda actions_high,x
        pha
        lda actions_low,x
        pha
        rts

; Returns Z set if A is a control code, and its number in X. Keeps A.
find_control_code:
        pha
        and #$1F
        tax
        pla
        cpx #$1B                ; most characters can be ruled out at once
        bcc @done
        ldx #actions_low - control_codes - 1
:       cmp control_codes,x
        beq @done
        dex
        bpl :-
@done:  rts

control_codes:
        .byte $1B, $1C, $1D, $1E, $1F, CLEAR, $7E, $7F, $9C, $9D, $9E, $9F, $FD, $FE, $FF, EOL
.define ACTIONS escape-1, up-1, down-1, left-1, right-1, clear_screen-1, backspace-1, tab-1, \
        delete_line-1, insert_line-1, clear_tab-1, set_tab-1, bell-1, delete_character-1, \
        insert_character-1, new_line-1
actions_low:
        .lobytes ACTIONS
actions_high:
        .hibytes ACTIONS

        room DISPLAY
escape: lda #$80
        sta ESCFLG
        rts

        room SPARE
bell:   ldy #0
        jmp SOUND_BELL

insert_line:
        sec
        jmp insert_row

        room EDITOR
down:   lda ROWCRS
        sec
        adc #0
        cmp BOTSCR
        bcc change_row
        lda #0
        beq change_row
up:     lda ROWCRS
        sec
        sbc #1
        bcs change_row
        adc BOTSCR
; What is read will be the line that the cursor has moved to.
change_row:
        sta ROWCRS
        jsr find_logical_column
        sty BUFSTR
        lda LMARGN
        sta BUFSTR+1
        rts

left:   ldx COLCRS
        dex
        bmi :+
        cpx LMARGN
        bcs change_column
:       ldx RMARGN
        bpl change_column
right:  ldx COLCRS
        cpx RMARGN
        inx
        bcc change_column
        ldx LMARGN
change_column:
        stx COLCRS
moved:  jmp find_logical_column

; Moves back and blanks the cell, but never leaves the logical line. A row that it empties goes.
backspace:
        ldx LMARGN
        cpx LOGCOL
        beq moved
        cpx COLCRS
        bne :+
        jsr delete_row_if_blank
:       jsr left
        lda RMARGN
        eor COLCRS
        bne @blank
        cmp ROWCRS
        beq @blank
        jsr up
@blank: lda #' '
        sta ATACHR              ; XIO's lines are drawn with this
        jsr plot
        jmp find_logical_column

tab:    jsr right
        lda COLCRS
        cmp LMARGN
        bne :+
        jsr next_row
        jsr row_starts_line
        bcs @done
:       lda LOGCOL
        jsr find_bit
        and TABMAP,x
        beq tab
@done:  rts

set_tab:
        lda LOGCOL
        jsr find_bit
        ora TABMAP,x
        sta TABMAP,x
        rts

clear_tab:
        jsr set_tab
        eor TMPCHR
        sta TABMAP,x
        rts

; Advances as `advance` does, and returns the carry set if that has left the logical line.
advance_in_line:
        sta MAY_GROW
        lda LOGCOL
        pha
        jsr advance_again
        pla
        cmp LOGCOL
        rts

.macro push_cursor
        lda COLCRS
        pha
        lda ROWCRS
        pha
.endmacro

; The line grows only if the character that is pushed past the margin is not a blank.
insert_character:
        push_cursor
        lda #0
        sta SCRFLG
@cell:  pha
        jsr read_cell
        pla
        sta (OLDADR),y
        txa
        pha
        jsr advance_in_line
        pla
        bcc @cell
        pla
        sbc SCRFLG
        bcs pull_column
        lda #0
; Puts the cursor in row A, at the column that `push_cursor` left on the stack.
pull_column:
        sta ROWCRS
        pla
        sta COLCRS
        jmp find_logical_column

delete_character:
        push_cursor
        jsr find_cell
@cell:  lda OLDADR
        sta TOADR
        lda OLDADR+1
        sta TOADR+1
        lda #0
        jsr advance_in_line
        bcs @last
        lda ROWCRS
        cmp BOTSCR
        bcs @last
        jsr read_cell
        sta (TOADR),y
        jmp @cell
@last:  ldy #0
        jsr clear_row
        lda LOGCOL
        cmp LMARGN
        bne :+
        dec ROWCRS
:       jsr find_logical_column
        jsr delete_row_if_blank
        pla
        jmp pull_column

        room DISPLAY
; BUFCNT counts what is left of the line that was entered, with its EOL.
editor_get:
        jsr begin_editing
        bmi @done
        sty DSTAT
        lda BUFCNT
        bne :+
        jsr take_line
:       dec BUFCNT
        beq @end
        jsr screen_get
        jmp leave_window
@end:   jsr new_line
        jsr show_cursor
        lda #EOL
        sta ATACHR
        ldy DSTAT
@done:  jmp leave_window

        room EDITOR
; Edits until RETURN, and leaves the cursor at the start of the line. BREAK gives an empty line.
take_line:
        lda ROWCRS
        sta BUFSTR
        lda COLCRS
        sta BUFSTR+1
@key:   lda ICAX1Z
        and #FORCED_READ
        bne @entered
        jsr KEYBOARD_GET
        sty DSTAT
        bmi @entered
        cmp #EOL
        beq @entered
        jsr edit
        lda LOGCOL
        cmp #WARNING_COLUMN
        bne @key
        jsr bell
        jmp @key
@entered:
        jsr hide_cursor
        jsr rewind
        lda #1
        sta BUFCNT
        sta COUNTR
        bit DSTAT
        bmi rewind
; LOGCOL is short of the margin if that has just been moved, or in a new text window, which counts
; from 0.
        lda LMARGN
        clc
        sbc LOGCOL
        bcc @cell
        ldx ROWCRS
        beq @short
        ldx COLCRS
        cpx LMARGN
        bcc :+
@short: jmp count_short_line
:       dex
        bmi rewind
        cpx LOGCOL
        bcc rewind
@cell:  inc COUNTR
        jsr read_cell
        bne @kept
        lda COLCRS              ; blanks are trimmed only as far as the left margin
        cmp LMARGN
        bcs :+
@kept:  lda COUNTR
        sta BUFCNT
:       lda ROWCRS
        pha
        lda #0
        jsr advance
        pla
        cmp ROWCRS
        beq @cell
        jsr count_rows
        cpx ROWCRS
        beq rewind
        jsr row_starts_line
        bcc @cell
rewind: lda BUFSTR
        sta ROWCRS
        lda BUFSTR+1
        sta COLCRS
        rts

        room SPARE
; Gives as many cells as LOGCOL is short by, which is A + 1. Below the top row, the last of them
; are trimmed for blanks in the row above.
count_short_line:
        tay
        dec ROWCRS
        bmi @counted
        pha
        jsr find_cell
        pla
        tay
:       lda (OLDADR),y
        bne @counted
        dey
        bpl :-
@counted:
        iny
        iny
        sty BUFCNT
        jmp rewind
