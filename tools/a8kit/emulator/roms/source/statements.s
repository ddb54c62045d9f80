; Statements.

SCREEN = $60                    ; channel 6

; These numbers must fit in a byte.
        replace POKE_VALUE, {jsr evaluate_next_byte}
        replace SETCOLOR_REGISTER, {jsr evaluate_byte}

        room FILE_COMMANDS
; These return the byte in X, with the carry clear.
evaluate_next_byte:
        inc OFFSET
evaluate_byte:
        jsr EVALUATE_POSITIVE
to_byte_checked:
        beq :+
        jmp ERROR_3
:       rts
to_byte:
        jsr TO_INTEGER
        bcc to_byte_checked

; CLR goes back to the first DATA.
        statement $12, clear
        room FILE_COMMANDS
clear:  jsr RESTORE_DATA
        jmp CLEAR_VARIABLES

; RUN also ends DEG and TRAP, and forgets the last stop.
        replace RUN_STARTS, {jmp start_program}
        room FILE_COMMANDS
start_program:
        ldx #0
        stx RADFLG
        stx STOPLN
        stx STOPLN+1
        dex
        stx TRAP_LINE+1
        jmp EXECUTE

; A NEXT that finds a GOSUB takes only that off the stack.
        patch NEXT_READS_ENTRY, 6
        jsr read_entry
        jmp NEXT_READS_ENTRY + 6
        room STATEMENT_NAMES
read_entry:
        ldy #12
        lda (STACK_TOP),y
        beq :+
        rts
:       tya
        jsr GROW_STACK
        jmp ERROR_13

; POSITION sets the column before it works out the row.
        patch POSITION, POSITION_END - POSITION
        jsr EVALUATE_INTEGER
        stx COLCRS
        sta COLCRS+1
        jsr evaluate_next_byte
        stx ROWCRS
        lda COLOR
        ldx #SCREEN
        stx CHANNEL
        rts

; DRAWTO makes the screen readable again after a fill, whose XIO has changed ICAX1.
        statement $2F, draw_to
        room STATEMENT_NAMES
draw_to:
        jsr POSITION
        sta ATACHR
        lda #12
        sta ICAX1+SCREEN
        lda #0
        sta ICAX2+SCREEN
        lda #17
        jmp CALL_DEVICE

; GRAPHICS closes the screen before it works out the mode.
        patch GRAPHICS, 6
        jsr close_screen
        jsr EVALUATE_INTEGER
        room PLAYERS_START
close_screen:
        ldx #SCREEN
        jmp CLOSE_CHANNEL

; STATUS gives an error as its result.
        replace STATUS_ASKS, {jsr ask_status}
        room PLAYERS_START
ask_status:
        ldx CHANNEL
        sta ICCOM,x
        jmp CIOV

; The numbers of OPEN, XIO and POINT are below 32768.
        replace XIO_EVALUATES_COMMAND, {jsr EVALUATE_POSITIVE}
        replace OPEN_EVALUATES_MODE + 5, {jsr EVALUATE_NEXT_POSITIVE}
        replace POINT_EVALUATES_SECTOR, {jsr EVALUATE_NEXT_POSITIVE}
        replace POINT_EVALUATES_BYTE, {jsr EVALUATE_NEXT_POSITIVE}
        replace OPEN_EVALUATES_MODE, {jsr evaluate_mode}
        room PLAYERS_START
evaluate_mode:
        jsr EVALUATE_CHANNEL
        jmp EVALUATE_NEXT_POSITIVE

; XIO gives its string a length of 255, so that it can read or write a block.
        replace XIO_SETS_BUFFER, {jsr set_block}
        room HEXADECIMAL
set_block:
        jsr SET_BUFFER
        ldy #255
        jmp SET_LENGTH

; GET points the channel at the line buffer. If the channel is closed, DRAWTO or NOTE will take
; that for a device's name.
        replace GET_SETS_LENGTH, {jsr prepare_get}
        room TRIGONOMETRY
prepare_get:
        jsr USE_LINE_BUFFER
        ldy #0
        jmp SET_LENGTH

; RESTORE keeps the line of DATA if its number gives an error.
        replace RESTORE, {jsr forget_item}
        patch RESTORE + 6, 2
        beq RESTORE_DATA
        room BIT_FUNCTIONS
forget_item:
        lda #0
        sta DATA_POINTER+1
        rts

; LPRINT doesn't close channel 7 before it opens it.
        replace LPRINT_OPENS, {jsr open_printer}
        room FUNCTION_NAMES
open_printer:
        sty DEVICE_NAME
        ldx #$70
        stx CHANNEL
        jmp OPEN_NAMED_DEVICE

; PRINT leaves out a tenth digit. STR$ doesn't.
        replace PRINT_NUMBER, {jsr print_nine_digits}
        room FUNCTION_NAMES
print_nine_digits:
        lda #$F0
        bit FR0+1
        beq :+
        and FR0+5
        sta FR0+5
:       jmp SHOW_NUMBER

; LIST starts on a new line.
        statement $04, list
        room PLAYERS_START
list:   lda #0
        sta CHANNEL
        jsr SHOW_NEW_LINE
        jmp LIST_LINES

; READ notes each line that it looks at, and finds the end of the program at any of them.
        patch READ_BEGINS_LINE, 4
        jsr note_data_line
        nop
        patch READ_NOTES_LINE, 3
        jmp READ_BEGINS_LINE
        room BIT_FUNCTIONS
note_data_line:
        ldy #1
        lda (DATA_POINTER),y
        sta DATA_LINE+1
        dey
        lda (DATA_POINTER),y
        sta DATA_LINE
        sty DATA_OFFSET
        rts

; READ and INPUT leave the variable as it was if there is more after the number.
        replace READ_STORES, {jsr store_if_complete}
        room TRIGONOMETRY
store_if_complete:
        ldy CIX
        lda (INBUFF),y
        cmp #','
        beq :+
        cmp #EOL
        beq :+
        jmp ERROR_8
:       jmp STORE_VARIABLE
