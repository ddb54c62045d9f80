; PRINT, INPUT, READ, and the other statements that call CIO.

; Selects channel A for a statement that can't use channel 0 under Atari BASIC.
select_device:
    .if !TURBO
        tay
        beq error_20
    .endif
; Selects channel A. As in BASIC, 16 stands for 0.
select: asl
        asl
        asl
        asl
        bmi error_20
        sta channel
        rts

deselect:
        lda #0
        sta channel
        rts

begin_columns:
        lda #0
        sta printed
        lda PTABW
        sta next_tab
        rts

print_tab:
        ldy printed
        iny
        cpy next_tab
        bcc @fill
        lda PTABW
        bne :+
        inc PTABW
        bne print_tab
:       clc
        adc next_tab
        sta next_tab
        bcc print_tab
@fill:  lda printed
        cmp next_tab
        bcs @done
        inc printed
        lda #ord(" ")
        jsr put
        jmp @fill
@done:  rts

print_number:
    .if !TURBO
        lda FR0                 ; Atari BASIC leaves out a tenth digit
        beq :+
        lda FR0+1
        and #$F0
        beq :+
        lda FR0+5
        and #$F0
        sta FR0+5
    .endif
:       jsr text_of_number
        jmp print_text

print_literal_line:
        tsx
        jsr literal_of_caller
        jsr print_text
        jmp print_line_end

print_literal:
        tsx
        jsr literal_of_caller
print_text:
        clc
        lda length
        adc printed
        sta printed
@next:  lda length
        bne :+
        lda length+1
        beq @done
        dec length+1
:       dec length
        ldy #0
        lda (text),y
        inc text
        bne :+
        inc text+1
:       jsr put
        jmp @next
@done:  rts

print_line_end:
        lda #EOL
        jmp put

; Raises the error in Y, if it is one.
check_status:
        cpy #$80
        bcs :+
        rts
:       bne :+
        sty BRKKEY
        jmp stop
:       tya
        ldx channel
        cpx #SPARE_CHANNEL
        bne :+
        pha
        jsr close_x
        pla
:       jmp raise

; BASIC calls a device's PUT itself, which is quicker than CIO.
put_unchecked:
        tay
        ldx channel
        lda ICAX1,x
        sta ICAX1Z
        lda ICAX2,x
        sta ICAX2Z
        lda ICPTL+1,x
        pha
        lda ICPTL,x
        pha
        tya
        ldy #146                ; for a device that has no PUT
        rts

close_all:
        lda #0
        ldx #7
:       sta AUDF1,x
        dex
        bpl :-
        ldx #SPARE_CHANNEL
:       jsr close_x
        txa
        sec
        sbc #$10
        tax
        bne :-
        rts

close_x:
        lda #CLOSE
call_cio_x:
        sta ICCOM,x
        jmp CIOV

close:  lda #CLOSE
; Gives the command in A to the selected channel, and keeps what it returns.
command:
        ldx channel
        jsr call_cio_x
        jmp check_status

; OPEN and XIO. The command is in `third`, the two numbers in `first` and `second`.
xio:    jsr end_text
        ldx channel
        lda first
        sta ICAX1,x
        lda second
        sta ICAX2,x
        lda #255
        jsr point_at_inbuff
        lda third
        jsr call_cio_x
        jsr mend_text
        jmp check_status

; A is the number of bytes.
point_at_inbuff:
        sta ICBLL,x
        lda #0
        sta ICBLL+1,x
        lda INBUFF
        sta ICBAL,x
        lda INBUFF+1
        sta ICBAL+1,x
        rts

; Gives the command in A for the named file on the spare channel, with Y as its first number.
on_spare_channel:
        ldx #SPARE_CHANNEL
; The same on channel X.
on_channel_x:
        stx channel
        sta third
        sty first
        lda #0
        sta second
        jmp xio

open_printer:
        jsr literal
        .byte 2
        .text "P:"
        lda #OPEN
        ldy #8
        jmp on_spare_channel

close_spare_channel:
        ldx #SPARE_CHANNEL
        jsr close_x
        jmp deselect

get:    lda #0
        jsr point_at_line_buffer
        lda #GET_BYTES
        jmp command

point_at_line_buffer:
        ldx #<LBUFF
        stx INBUFF
        ldx #>LBUFF
        stx INBUFF+1
        ldx channel
        jmp point_at_inbuff

status: ldx channel
        lda #STATUS
        jsr call_cio_x
        tya
        rts

note_sector:
        lda #38
        jsr command
        lda ICAX3,x
        pha
        lda ICAX3+1,x
        tax
        pla
        rts

note_byte:
        ldx channel
        lda ICAX5,x
        rts

; The sector is in `first`, and the byte in A.
point:  ldx channel
        sta ICAX5,x
        lda first
        sta ICAX3,x
        lda first+1
        sta ICAX3+1,x
        lda #37
        jmp command

; BGET and BPUT, of as many bytes at `first` as A and X say.
get_block:
        ldy #GET_BYTES
        jmp transfer
put_block:
        ldy #PUT_BYTES
transfer:
        pha
        txa
        ldx channel
        sta ICBLL+1,x
        pla
        sta ICBLL,x
        lda first
        sta ICBAL,x
        lda first+1
        sta ICBAL+1,x
        tya
        jmp command

get_number:
        ldy #GET_BYTES
        jsr transfer_number
        lda FR0
        beq underflow
        rts

put_number:
        jsr to_decimal
        ldy #PUT_BYTES
transfer_number:
        lda #FR0
        sta first
        ldx #0
        stx first+1
        lda #6
        jmp transfer

get_key:
        jsr call_keyboard
        jmp check_status

call_keyboard:
        lda KEYGET+1
        pha
        lda KEYGET
        pha
        lda #4
        sta ICAX1Z
        rts

inkey:  lda #<CH
        ldx #>CH
        jsr peek
        ldx #0
        cmp #$C0
        bcs short_text
        ldy #14
:       cmp silent_keys,y
        beq short_text
        dey
        bpl :-
        jsr get_key
        jmp character

; The keys for which the OS would go on waiting.
silent_keys:
        .hex 27 3C 67 7C 98 9A 9B 9D A6 A7 B0 B2 B3 B5 BC

; INPUT. `third` is 0 if it is to ask with a question mark.
input_line:
        lda third
        bne :+
        lda #ord("?")
        jsr put
:       jsr read_record
        lda #0
        sta CIX
        rts

read_record:
        lda #255
        jsr point_at_line_buffer
        lda #GET_RECORD
        jmp command

; Goes on after a comma, or else reads another line.
input_more:
        ldy CIX
        inc CIX
        lda LBUFF,y
        cmp #ord(",")
        bne input_line
        rts

input_number:
        jsr parse_number
        bcs error_8
        ldy CIX
        lda (INBUFF),y
        cmp #ord(",")
        beq :+
        cmp #EOL
        bne error_8
:       rts

input_text:
        ldx #EOL
; The string reaches from CIX to the character in X, or to the end of the line.
text_up_to:
        stx scratch
        clc
        lda INBUFF
        adc CIX
        sta text
        lda INBUFF+1
        adc #0
        sta text+1
        ldy #$FF
:       iny
        lda (text),y
        cmp scratch
        beq :+
        cmp #EOL
        bne :-
:       sty length
        tya
        clc
        adc CIX
        sta CIX
        lda #0
        sta length+1
        rts

; DATA is stored as a line's number, the size of its text, and that text with its line end.
read_number:
        jsr find_item
        jsr input_number
        jmp pass_item

read_text:
        jsr find_item
        ldx #ord(",")
        jsr text_up_to
pass_item:
        inc DATAD
        clc
        lda INBUFF
        adc CIX
        sta data_pointer
        lda INBUFF+1
        adc #0
        sta data_pointer+1
        rts

find_item:
        lda data_pointer
        sta INBUFF
        lda data_pointer+1
        sta INBUFF+1
        ldy #0
        lda (INBUFF),y
        iny
        cmp #EOL
        bne @found
        lda (INBUFF),y
        sta DATALN
        iny
        lda (INBUFF),y
        sta DATALN+1
        bmi error_6
        lda #0
        sta DATAD
        ldy #4
@found: sty CIX
        rts

restore_line:
        sta first
        stx first+1
        lda #<data_start
        ldx #>data_start
@line:  sta pointer
        stx pointer+1
        ldy #1
        lda (pointer),y
        cmp first
        iny
        lda (pointer),y
        sbc first+1
        lda pointer
        bcs restore_at
        adc #3
        bcc :+
        inx
:       iny
        clc
        adc (pointer),y
        bcc @line
        inx
        jmp @line

directory:
        lda #OPEN
        ldy #6
        jsr on_spare_channel
@next:  lda #SPARE_CHANNEL
        sta channel
        lda #0
        jsr point_at_line_buffer
        lda #GET_BYTES
        jsr call_cio_x
        cpy #136
        beq close_spare_channel
        jsr check_status
        ldx #0
        stx channel
        jsr put
        jmp @next

clear_screen:
        jsr home
        lda DSPFLG
        pha
        stx DSPFLG
        lda #CLEAR_SCREEN
        jsr put
        pla
        sta DSPFLG
        rts

; Returns 0 in X.
home:   ldx #0
        stx ROWCRS
        stx COLCRS
        stx COLCRS+1
        rts

third_argument:
        lda third
        rts

; The command is in `third`.
command_file:
        lda third
        ldy #0
        jsr on_spare_channel
        jmp deselect
