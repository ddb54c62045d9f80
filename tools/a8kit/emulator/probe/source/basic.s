; What BASIC is doing.

.segment "CODE"

; Before each statement, with Y just past its token, which makes Y more than IN_STATEMENT.
on_statement:
        sty activity
        rts

; In place of USR's JMP (FR0).
on_usr: pha
        lda FR0
        sta usr_address
        lda FR0+1
        sta usr_address+1
        lda #IN_USR
        sta activity
        sta usr_called
        inc other_reads
        lda stops_at_usr
        beq @call
        jsr stop
@call:  pla
        jmp (FR0)

; Before BASIC reads a line, from the keyboard or for ENTER. It may change the program.
; Changes A and Y.
on_prompt:
        txa
        pha
        jsr end_run
        pla
        tax
        lda #1
        sta new_program
        lda #AT_PROMPT
        sta activity
        lda #LOG_PROMPT
        jmp log_record

; When an error that no TRAP catches is about to be printed.
on_error:
        pha
        lda #STOP_ERROR
        jsr stop
        pla
        rts

; Before a POKE to the page in Y. Returns a page where nothing is, if that one is the probe's.
divert_poke:
        cpy #>log_ring
        bcc @done
        cpy #>last_guard + 1
        bcs @done
        ldy #$D1
@done:  rts
