; Which statements run, for coverage and the profile.
;
; A run is some statements of one line, executed one after the other. Runs are counted in a hash
; table, so a loop costs the driver nothing until the table is full. For the profile the table
; is a plain list instead, with the time at which each run ended.
;
; The driver may look at any moment. So each change is made in an order that lets it see too
; little for a moment, but never a statement or an outcome that didn't happen.

NO_OUTCOME = $FF
LOAD_TOKEN = $18
RUN_TOKEN  = $25

.segment "CODE2"

; As on_statement.
on_traced_statement:
        sty activity
        pha
        txa
        pha
        cpy run_next
        bne @start
        lda STMCUR
        cmp run_address
        bne @start
        lda STMCUR+1
        cmp run_address+1
        bne @start
        lda run_is_open
        bne @extend
@start: jsr end_run
        lsr new_program
        bcc @known
        lda #STOP_NEW_PROGRAM
        jsr empty_table
@known: ldy #1
@copy:  lda (STMCUR),y
        sta run_line,y
        lda STMCUR,y
        sta run_address,y
        dey
        bpl @copy
        lda activity
        sta run_first
@extend:
        lda #NO_OUTCOME
        sta run_outcome
        ldy activity
        sty run_last
        ldx #1
        stx run_is_open
        dey
        lda (STMCUR),y
        cmp #LOAD_TOKEN
        beq @load
        cmp #RUN_TOKEN
        bne @next
@load:  stx new_program
@next:  dey
        lda (STMCUR),y
        clc
        adc #2
run_next_step := * - 1          ; the driver makes this 0, so that each statement is a run
        sta run_next
        ldy activity
        pla
        tax
        pla
        rts

; When IF has its condition, with 0 in A for false. Changes A.
on_if:  cmp #1
        lda #0
        rol

; When ON has its number, in A. Changes A.
on_on:  cmp #NO_OUTCOME
        bne @store
        lda #NO_OUTCOME - 1
@store: sta run_outcome
        rts

; Changes A, X and Y.
end_run:
        lsr run_is_open
        bcc @ended
        ldx next_slot
        inc next_slot
        lda frame
        ldy VCOUNT
        bit trace_is_timed
        bmi @fill
        lda run_line
        lsr
        adc run_first
        adc run_outcome
        and #31
        tax
        dex
@next:  inx
        lda slot_first,x
        beq @first_time
        cmp run_first
        bne @next
        lda slot_line_low,x
        cmp run_line
        bne @next
        lda slot_line_high,x
        cmp run_line+1
        bne @next
        lda slot_last,x
        cmp run_last
        bne @next
        lda slot_outcome,x
        cmp run_outcome
        bne @next
        inc slot_count_low,x
        bne @ended
        inc slot_count_high,x
        bmi table_full
@ended: rts
@first_time:
        tay
        lda #1
@fill:  sta slot_count_low,x
        tya
        sta slot_count_high,x
        lda run_line
        sta slot_line_low,x
        lda run_line+1
        sta slot_line_high,x
        lda run_last
        sta slot_last,x
        lda run_outcome
        sta slot_outcome,x
        lda run_first
        sta slot_first,x
        cpx #SLOTS - 1          ; the last slot is never left full, so that every search ends
        bne @ended
table_full:
        lda #STOP_TRACE_FULL

; Lets the driver read the table, with the reason in A, and empties it. Changes A and X.
empty_table:
        inc is_emptying
        jsr stop
        lda #0
        sta next_slot
        ldx #SLOTS - 1
@clear: sta slot_first,x
        dex
        bpl @clear
        sta is_emptying
        rts
