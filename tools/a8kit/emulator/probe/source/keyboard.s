; The OS's wait for a key.

NO_KEY = $FF

.segment "CODE"

; In place of the LDA CH with which K: looks for a key.
;
; A typed character must come out in the case and the video that the test asked for, without
; touching the program's SHFLOK and INVFLG. So when K: takes that key, it is made to return
; through `after_key`, which puts the right character in place of the one that the OS made.
on_key_wait:
        lda CH
        cmp #NO_KEY
        bne @key
        lda watch
        and #KEY_WAIT
        beq @idle
        lda #STOP_KEY_WAIT
        jsr stop
        lda CH
        cmp #NO_KEY
        bne @key
@idle:  lda #NO_KEY
        rts
@key:   cmp typed_code
        bne @done
        lda #NO_KEY
        sta typed_code
        pla
        sta key_return
        pla
        sta key_return+1
        lda #>(after_key - 1)
        pha
        lda #<(after_key - 1)
        pha
        lda key_return+1
        pha
        lda key_return
        pha
        lda CH
@done:  rts

after_key:
        php
        lda typed_character
        sta ATACHR
        plp
        rts
