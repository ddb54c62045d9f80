; Jumps, BASIC's stack, errors, and the start and the end of a program.
;
; An entry on the stack is the address of the last byte of the JSR that made it, and its kind. A FOR
; has its limit, its step and its counter's address below that.

HEADER  = 3
FOR_SIZE = 14

; A JMP follows each of these JSRs, and the call returns to just after that.
gosub:  lda #GOSUB_FRAME
push_frame:
        ldy #2
        sta (STACK_TOP),y
        dey
        lda CALLER+1
        sta (STACK_TOP),y
        dey
        lda CALLER
        sta (STACK_TOP),y
        lda #HEADER
grow_stack:
        clc
        adc STACK_TOP
        sta STACK_TOP
        bcs :+
        rts
:       inc STACK_TOP+1
        lda STACK_TOP+1
        cmp MEMTOP+1
        bcs error_2
        rts

exec:   lda #EXEC_FRAME
        jmp push_frame

; Returns the entry's kind, with its address in `destination`, or else N set for an empty stack.
pop:    lda STACK_TOP
        cmp RUNSTK
        bne :+
        ldx STACK_TOP+1
        cpx RUNSTK+1
        bne :+
        lda #$FF
        rts
:       sec
        sbc #HEADER
        sta STACK_TOP
        bcs :+
        dec STACK_TOP+1
:       ldy #0
        lda (STACK_TOP),y
        sta destination
        iny
        lda (STACK_TOP),y
        sta destination+1
        iny
        lda (STACK_TOP),y
        beq :+
        rts
:       sec
        lda STACK_TOP
        sbc #FOR_SIZE
        sta STACK_TOP
        bcs :+
        dec STACK_TOP+1
:       lda #FOR_FRAME
        rts

return: jsr pop
        bmi error_16
        cmp #GOSUB_FRAME
        beq after_call
        cmp #EXEC_FRAME
        bne return
        jmp error_16

endproc:
        jsr pop
        bmi error_28
        cmp #GOSUB_FRAME
        beq error_28
        cmp #EXEC_FRAME
        bne endproc
after_call:
        lda #3
; Returns to the entry that was popped, and A bytes further on.
resume: clc
        adc destination
        sta CALLER
        lda #0
        adc destination+1
        sta CALLER+1
        rts

; Pops a loop of kind X. Y is the error for an empty stack.
close_loop:
        stx scratch
        sty count
        jsr pop
        bpl :+
        lda count
        jmp raise
:       cmp scratch
        bne error_22
        rts

; The same, but it keeps the loop and goes back into it.
repeat_loop:
        jsr close_loop
        lda #HEADER
loop_again:
        jsr grow_stack
        lda #0
        jmp resume

; These take the counter's address in A and X. A FOR ends any loop that has its counter already.
drop_loop:
        sta entry
        stx entry+1
        lda STACK_TOP
        sta whole
        lda STACK_TOP+1
        sta whole+1
        jsr find_loop
        beq :+
        lda whole
        sta STACK_TOP
        lda whole+1
        sta STACK_TOP+1
:       rts

; Pops FORs down to the one whose counter is at `entry`. Returns Z clear if there is none.
find_loop:
        jsr pop
        bne @done
        ldy #12
        lda (STACK_TOP),y
        cmp entry
        bne find_loop
        iny
        lda (STACK_TOP),y
        cmp entry+1
        bne find_loop
@done:  rts

; The limit and the step are in the first two of the hidden variables.
for:    ldy #12
        sta (STACK_TOP),y
        iny
        txa
        sta (STACK_TOP),y
        ldy #11
:       lda hidden,y
        sta (STACK_TOP),y
        dey
        bpl :-
        lda #FOR_SIZE
        jsr grow_stack
        lda #FOR_FRAME
        jmp push_frame

next:   sta entry
        stx entry+1
        jsr find_loop
        bne error_13
        lda entry
        ldx entry+1
        jsr load
        ldx STACK_TOP+1
        lda STACK_TOP
        clc
        adc #6
        bcc :+
        inx
:       jsr fetch
        lda FR1
        bne :+
        lda FR1+3
:       pha
        jsr add
        lda entry
        ldx entry+1
        jsr store_whole
        lda STACK_TOP
        ldx STACK_TOP+1
        jsr compare_cell
        beq @equal
        pla
        bmi @down
        bcc @again
        rts
@down:  bcs @again
        rts
@equal: pla
@again: lda #FOR_SIZE + HEADER
        jmp loop_again

; ON. The JSR is followed by the number of targets and their addresses. Returns the carry set if A
; picks none, and otherwise the one that it picks in `destination`.
choose: tax
        pla
        sta pointer
        pla
        sta pointer+1
        ldy #1
        lda (pointer),y
        sta count
        asl
        sec
        adc pointer
        tay
        lda #0
        adc pointer+1
        pha
        tya
        pha
        dex
        cpx count
        bcs @done
        txa
        asl
        tay
        iny
        iny
        lda (pointer),y
        sta destination
        iny
        lda (pointer),y
        sta destination+1
@done:  rts

; Under Turbo, a number that is no byte picks none of ON's targets.
to_choice:
        lda FR0
        bne @decimal
        lda FR0+1
        ldx FR0+3
        bne @none
        ldx FR0+2
        beq @done
@none:  lda #0
@done:  rts
@decimal:
        jsr round_decimal
        bcs @none
        cpx #0
        bne @none
        rts

goto:   jsr check_positive
        jsr find_line
        bcs error_12
        ldx #$FF
        txs
        jmp (destination)

; Puts the address of line A and X in `destination`, or returns the carry set. `targets` has the
; number and the address of each line that can be asked for, and is searched by halves.
find_line:
        sta whole
        stx whole+1
        lda #<targets - 4
        sta pointer
        lda #>targets - 4
        sta pointer+1
        lda first_stride
        sta factor
        lda first_stride+1
        sta factor+1
@half:  clc
        lda pointer
        adc factor
        sta entry
        tay
        lda pointer+1
        adc factor+1
        sta entry+1
        cpy #<targets_end
        sbc #>targets_end
        bcs @smaller
        ldy #1
        lda whole+1
        cmp (entry),y
        bne :+
        dey
        lda whole
        cmp (entry),y
        beq @found
:       bcc @smaller
        lda entry
        sta pointer
        lda entry+1
        sta pointer+1
@smaller:
        lsr factor+1
        ror factor
        lda factor
        and #3
        beq @half
        sec
        rts
@found: ldy #2
        lda (entry),y
        sta destination
        iny
        lda (entry),y
        sta destination+1
        clc
        rts

trap_line:
        cpx #$80
        bcs trap_off
        jsr find_line
        lda destination
        ldx destination+1
        bcc trap
trap_missing_line:
        lda #<missing_handler
        ldx #>missing_handler
trap:   sta handler
        stx handler+1
        rts

trap_off:
        lda #0
        sta handler+1
        rts

missing_handler:
        dex                     ; the failed statement's address is still at the bottom of the stack
        dex
        txs
        lda #12
        sta ERRNUM
        jmp report_error

error_2:
        lda #2
        jmp raise
error_3:
        lda #3
        jmp raise
error_5:
        lda #5
        jmp raise
error_6:
        lda #6
        jmp raise
error_7:
        lda #7
        jmp raise
error_8:
        lda #8
        jmp raise
error_9:
        lda #9
        jmp raise
error_11:
        lda #11
        jmp raise
error_12:
        lda #12
        jmp raise
error_13:
        lda #13
        jmp raise
error_16:
        lda #16
        jmp raise
error_18:
        lda #18
        jmp raise
error_20:
        lda #20
        jmp raise
error_22:
        lda #22
        jmp raise
error_28:
        lda #28
raise:  sta ERRNUM
        cld
        jsr note_line
        ldx handler+1
        beq report_error
        stx destination+1
        ldx handler
        stx destination
        sta handler+1
        lda ERRNUM
        sta ERRSAV
        ldx #$FF
        txs
        jmp (destination)

; Finds the running line in `lines`, and abandons its statement. Returns 0 in A.
; Each entry is a size and a step in the line's number. A step of 0 is followed by the number.
note_line:
        lda #<lines
        sta pointer
        lda #>lines
        sta pointer+1
        ldy #0
        sec
        lda CALLER
        sbc #<program
        sta whole
        lda CALLER+1
        sbc #>program
        sta whole+1
@entry: jsr next_of_lines
        sta count
        jsr next_of_lines
        bne @step
        jsr next_of_lines
        sta STOPLN
        jsr next_of_lines
        sta STOPLN+1
        lda #0
@step:  clc
        adc STOPLN
        sta STOPLN
        bcc :+
        inc STOPLN+1
:       sec
        lda whole
        sbc count
        sta whole
        bcs @entry
        lda whole+1
        dec whole+1
        tax
        bne @entry
        sta DSPFLG
        sta channel
        sta word_count
        rts

next_of_lines:
        lda (pointer),y
        iny
        bne :+
        inc pointer+1
:       tax
        rts

report_error:
        jsr print_line_end
        jsr print_literal
        .byte 9
        .text "ERROR-   "
        lda ERRNUM
        jsr from_byte
        jsr print_number
        jmp at_line

stop:   jsr note_line
        jsr print_line_end
        jsr print_literal
    .if TURBO
        .byte 7
        .text "STOPPED"
    .else
        .byte 8
        .text "STOPPED "
    .endif
at_line:
        jsr print_literal
        .byte 9
        .text " AT LINE "
        lda STOPLN
        ldx STOPLN+1
        jsr from_word
        jsr print_number
        jsr print_line_end
        jmp prompt

; In place of BASIC's prompt, a line that starts with R runs the program again, and one with D leaves.
end:    jsr close_all
ready:  jsr print_literal
        .byte 7, EOL
        .text "READY"
        .byte EOL
prompt: ldx #$FF
        txs
        inx
        stx handler+1
        lda #255
        jsr point_at_line_buffer
        lda #GET_RECORD
        jsr call_cio_x
        bmi prompt
        lda LBUFF
        cmp #ord("R")
        beq run
        cmp #ord("D")
        bne ready
dos:    jsr close_all
        jmp (DOSVEC)

bye:    jsr close_all
        jmp BLKBDV

start:  ldx #STACK_TOP - LOMEM - 1
:       lda pointers,x
        sta LOMEM,x
        dex
        bpl :-
        inx
        stx page
        stx COLOR
        stx ERRSAV
        lda #10
        sta PTABW
        jsr open_editor
run:    ldx #$FF
        txs
        cld
        stx BRKKEY
        inx
        stx handler+1
        stx channel
        stx word_count
        stx RADFLG
        stx STOPLN
        stx STOPLN+1
        jsr clear_variables
        jsr close_all
        jmp program

; The program that ran before may have closed it. If not, this changes nothing.
open_editor:
        ldx #0
        lda #<editor_name
        sta ICBAL
        lda #>editor_name
        sta ICBAL+1
        lda #OPEN
        sta ICCOM
        jmp CIOV

editor_name:
        .text "E:"
        .byte EOL
