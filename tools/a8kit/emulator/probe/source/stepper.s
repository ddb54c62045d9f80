; The debugger's hook on statements. It counts them, and stops at one count or on marked lines.
;
; It is not in probe.bin. The driver loads it over the routines of trace.s, and its variables
; take the room of that file's table, so a machine that isn't being debugged pays nothing.
;
; It runs the same instructions whether it stops or not. So a run takes the same cycles with
; any breakpoints, which is what lets the driver repeat the past exactly and stop elsewhere in it.

STOP_STATEMENT = 13

marked_lines    := slot_line_low        ; 128 bytes: a bit for each line number, modulo 1024
line_bits       := slot_count_low       ; 1, 2, 4... or all 0, to heed no mark
ignores_count   := line_bits + 8        ; 0 to stop when count_low gets to wanted_count
wanted_count    := line_bits + 9
exits_low       := line_bits + 10       ; the addresses of `pass` and `stop`
exits_high      := line_bits + 12
count_low       := line_bits + 14
count_high      := line_bits + 15
next_count_high := line_bits + 16       ; goes up first, since the driver may look at any moment
is_marked       := line_bits + 17
exit            := line_bits + 18
stepped_line    := line_bits + 20       ; kept here, since a search for a line moves STMCUR

.export on_traced_statement
.segment "STEPPER"

; As on_statement.
on_stepped_statement:
        sty activity
        pha
        txa
        pha
        ldy #0
        lda (STMCUR),y
        sta stepped_line
        cmp #$80
        and #$7F
        tax
        iny
        lda (STMCUR),y
        sta stepped_line+1
        rol
        and #7
        tay
        lda line_bits,y
        and marked_lines,x
        sta is_marked
        ldx count_low
        inx
        bne @count
        inc next_count_high
        stx count_low
        inc count_high
@count: stx count_low
        txa
        eor wanted_count
        ora ignores_count
        cmp #1
        lda #0
        sbc #0                  ; $FF at the wanted count, else 0
        ora is_marked
        cmp #1
        lda #0
        rol
        tax
        lda exits_low,x
        sta exit
        lda exits_high,x
        sta exit+1
        ldx log_read            ; a stop here must not move the moment when the log is full
        lda #STOP_STATEMENT
        jsr @leave
        stx log_read
        ldy activity
        pla
        tax
        pla
        rts
@leave: jmp (exit)

; `stop` without the breakpoint.
pass:   nop
        lda log_end
        sta log_read
        rts

.assert * <= end_run, lderror, "the stepper would overwrite end_run, which on_prompt calls"
