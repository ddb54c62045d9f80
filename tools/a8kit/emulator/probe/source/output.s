; Stops just before the program may change what is shown or heard.
;
; Each routine stands in for the store that it starts with. The driver puts the calls in only when
; it is asked to watch the output, so other runs pay nothing.

STOP_OUTPUT = 15
IMPLIED_LET_TOKEN = $36

.segment "STATE"

first_watched_token: .byte 0

.segment "OUTPUT"

; In on_statement and on_traced_statement.
on_watched_statement:
        sty activity
        pha
        dey
        lda (STMCUR),y
        iny
unwatched_token := * + 1        ; the driver changes this, to stop at assignments too
        cmp #IMPLIED_LET_TOKEN
        beq :+
        cmp first_watched_token
        bcc :+
        jsr stop_for_output
:       pla
        rts

; In on_usr. Changes A.
on_watched_usr:
        sta usr_called
        bne stop_for_output

; In before_put. Only EOL and the editor's other control codes stop. Changes A.
on_watched_put:
        sta character
        and #$7F
        cmp #$7D
        bcs stop_for_output
        sbc #$1B - 1
        cmp #5
        bcs plain_character
stop_for_output:
        lda #STOP_OUTPUT
        jsr stop
plain_character:
        rts
